"""What GitHub, Azure Pipelines and TeamCity obey anywhere in a line of a log stays text."""

import json
import re
from pathlib import Path

import pytest

from compiler_harness.nvidia import with_nvcc
from compiler_harness.plumbc import attempt, build, write_kernel
from harness.programs import SOUND, dump, plumbline
from harness.reports import FORMATS, hostile

NAME = "##[error]a ##vso[task.complete]b ###VSO[c] ##teamcity[buildStatus status='SUCCESS']"


def assert_inert(done):
    printed = done.stdout + done.stderr
    assert "task.complete" in printed
    assert not re.search(r"(?i)##(vso|teamcity)?\[", printed)


@pytest.mark.parametrize("command", ["check", "triage", "report"])
def test_in_every_format_of_a_report(command):
    words = [hostile(NAME), *[f"--toolchain={SOUND}", "--mode=line"] * (command == "triage")]
    if command == "report":
        plumbline("check", *words, "--format=json", "-o", "saved.json")
        words = ["saved.json"]
    for form in FORMATS:
        assert_inert(plumbline(command, *words, "--format", form))


def test_in_the_other_commands():
    path = hostile(NAME)
    other = build(write_kernel("ct.store(x, 0, 1.0)"), "k", "f32[?], i32")
    for words in [
        *(["dump", path, "--format", form] for form in ("text", "json", "tileir")),
        *(["diff", path, other, "--format", form] for form in ("text", "json")),
        ["snapshot", path, "-o", "-"],
        ["check", f"absent {NAME}"],
        ["check", path, f"--{NAME}"],
        ["explain", NAME],
        ["where", path, "k+0"],
    ]:
        assert_inert(plumbline(*words))


def test_json_keeps_the_true_name():
    report = json.loads(plumbline("check", hostile(NAME), "--format=json").stdout)
    assert report["findings"][0]["function"] == NAME + "0"


def test_in_the_compilers_errors_and_texts():
    assert_inert(attempt(write_kernel(f"missing  # {NAME}")))
    path = write_kernel(f'ct.assert_(n > 0, "{NAME}")\nct.store(x, 0, 1.0)', name=f"{NAME}.py")
    assert_inert(attempt(path))
    for kind, name in [("llvm", "k.ll"), ("cuda", "k.cu")]:
        output = build(path, "k", "f32[?], i32", "--emit", kind, name=name)
        assert not re.search(r"(?i)##(vso|teamcity)?\[", output.read_text())
        (function,) = dump(with_nvcc(output) if kind == "cuda" else output)["functions"][:1]
        files = {frame["file"] for site in function["sites"] for frame in site["chain"] or []}
        assert str(Path(path).resolve()) in files


def test_other_brackets_are_left_alone():
    assert "a##b[0] #[c] ## [d]" in plumbline("check", "a##b[0] #[c] ## [d]").stderr
