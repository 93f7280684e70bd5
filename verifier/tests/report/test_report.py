import json
import os
import pty
import subprocess
from pathlib import Path

import pytest

from harness.kernels import CONSTANT_LINE, MANIFEST, change, demo
from harness.modules import module, one_store
from harness.programs import BIN, LOSSY, SOUND, check, environment, plumbline

LINE_MODE = ["--manifest", MANIFEST, "--mode", "line"]


def on_a_terminal(*arguments, **variables):
    ours, theirs = pty.openpty()
    command = [BIN / "plumbline", *arguments]
    subprocess.run(command, stdout=theirs, env=environment(TERM="xterm", **variables), check=False)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    return shown


def test_a_waived_loss_is_a_visible_warning_with_its_remedy():
    text = plumbline("check", demo(), *LINE_MODE, "--toolchain", LOSSY).stdout
    assert "tileiras 13.4.92, libnvvm 13.3.33, ptxas 13.4.92" in text
    assert "warning[older-libnvvm-loses-locations]" in text
    assert "unset CUDA_HOME" in " ".join(text.split())
    assert text.splitlines()[-1].startswith("PASS WITH LIMITATIONS: 1 note; checked 2 functions")


def test_findings_with_one_cause_are_told_once():
    text = plumbline("check", demo(), *LINE_MODE, "--toolchain", LOSSY, "--no-limitations").stdout
    assert text.count("error[") == 1
    assert "also: invented-file, effect-misplaced, helpers-lost" in text
    assert text.endswith("FAIL: 1 error, 1 note\n")


def test_a_mismatch_shows_both_source_lines():
    path = demo(locate=change("scale", at=CONSTANT_LINE, line=CONSTANT_LINE + 3))
    text = plumbline("check", path, "--manifest", MANIFEST).stdout
    assert "  expected scale kernel.py:19    | shifted = tile + 128.0\n" in text
    assert "  actual   scale kernel.py:22:14 | put(out, block, doubled)\n" in text


def test_colour_only_on_a_terminal():
    assert "\x1b[1;32mPASS" in on_a_terminal("check", demo(), NO_COLOR=None)
    assert "\x1b" not in on_a_terminal("check", demo(), NO_COLOR="1")
    assert "\x1b" not in plumbline("check", demo(), TERM="xterm").stdout


@pytest.mark.parametrize("output_format", ["text", "json"])
def test_the_same_inputs_give_the_same_bytes(output_format):
    arguments = [demo(), "--toolchain", "13.5.79", "--no-limitations", "--format", output_format]
    first = plumbline("check", *arguments, "--manifest", MANIFEST)
    assert plumbline("check", *arguments, "--manifest", MANIFEST, "-o", "report").stdout == ""
    assert Path("report").read_text() == first.stdout
    assert first.returncode == 1


def test_text_from_an_artifact_stays_text():
    name = "evil\x1b[2J\n::error::\u009b"
    with module() as m, m.function():
        m.store(m.at(21, m.subprogram(name, 20), path=f"/src/{name}.py"))
    path = Path("k.tileirbc")
    path.write_bytes(path.read_bytes().replace(b"evil", b"ev\xff\xfe"))
    for command in (["check"], ["dump"], ["dump", "--format", "tileir"]):
        text = plumbline(*command, path).stdout
        assert r"ev\xff\xfe\x1b[2J\x0a::error::\xc2\x9b" in text
        assert "\x1b" not in text
    assert check(path)["findings"][0]["chain"][0]["subprogram"] == "ev\ufffd\ufffd" + name[4:]


def test_an_artifact_draws_only_source_files_into_a_report():
    for name, excerpt in [("secret.txt", None), ("helper.py", "a line")]:
        Path(name).write_text("a line\n")
        path = one_store(lambda m, name=name: m.at(1, m.subprogram("helper", 1), path=name))
        assert check(path)["findings"][0]["chain"][0]["source"] == excerpt


def test_a_check_that_could_not_be_made_leaves_no_stale_pass():
    arguments = ["--toolchain", SOUND, "--format", "json", "-o", "report.json"]
    assert plumbline("check", demo(), *arguments).returncode == 0
    assert plumbline("check", "absent.cubin", *arguments).returncode == 2
    report = json.loads(Path("report.json").read_text())
    assert (report["verdict"], report["toolchain"]["tileiras"]) == ("error", SOUND)
