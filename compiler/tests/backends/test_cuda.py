import json
import re
from pathlib import Path

import pytest

from compiler_harness.nvidia import with_nvcc, with_nvrtc
from compiler_harness.plumbc import KERNELS, build, fixture, write_kernel
from harness.programs import check


@pytest.mark.parametrize("kernel", KERNELS)
def test_nvrtcs_cubin_keeps_the_manifests_promises(kernel):
    report = check(with_nvrtc(fixture(kernel, "--emit=cuda", name="k.cu")), "--manifest=k.json")
    assert (report.rules, report["errors"]) == (set(), [])


@pytest.mark.parametrize("mode", ["line", "full"])
@pytest.mark.parametrize(
    "kernel", ["scale", "atomics", "messages", "conversions", "float_functions", "attention"]
)
def test_so_does_nvccs(kernel, mode):
    report = check(
        with_nvcc(fixture(kernel, "--emit=cuda", name="k.cu"), mode),
        "--manifest=k.json",
        "--mode",
        mode,
    )
    assert (report.rules, report["errors"]) == (set(), [])


def test_each_line_of_the_kernel_has_its_own_directive_and_the_manifest_only_lines():
    text = fixture("returns", "--emit=cuda", name="k.cu").read_text()
    lines = text[text.index("#line") :].splitlines()
    assert all(re.fullmatch(r'#line [1-9]\d*( ".*")?', line) for line in lines[::2])
    assert not any(line.startswith("#") for line in lines[1::2])
    (kernel,) = json.loads(Path("k.json").read_text())["kernels"]
    frames = {
        tuple(tuple(frame) for frame in chain)
        for entry in kernel["expect"]
        for chain in entry["chains"]
    }
    assert frames == {(("file", "line"),)}
    assert "#line" not in fixture("returns", "--emit=cuda", "--debug=none", name="k.cu").read_text()


def test_a_path_and_a_message_stay_text():
    path = write_kernel(
        "ct.assert_(n > 0, '\"); ??/ %s\\\\')\nct.store(x, 0, 1.0)", name="a \\ größe.py"
    )
    cubin = with_nvcc(build(path, "k", "f32[?], i32", "--emit=cuda", name="k.cu"))
    report = check(cubin, "--manifest=k.json")
    assert (report["verdict"], report["artifacts"][0]["functions"][0]["compared_with"]) == (
        "pass",
        ["manifest"],
    )
    quoted = build(path.rename('"??=".py'), "k", "f32[?], i32", "--emit=cuda", name="k.cu")
    assert r'/\"\?\?=\".py"' in quoted.read_text()
