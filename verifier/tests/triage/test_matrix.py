"""Cells, the cache, interruption and shards."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness.frontends import nvcc_ptx
from harness.kernels import bytecode, corpus, demo
from harness.programs import (
    BIN,
    FIXTURES,
    LOSSY,
    SOUND,
    assemble,
    assert_refused,
    check,
    environment,
    plumbline,
    tool,
    triage,
    watched_tileiras,
)

LIMITATIONS = FIXTURES / "limitations"


def test_each_input_meets_each_toolchain_architecture_and_mode():
    report = triage(demo(), "--arch=sm_100", "--arch=sm_120", toolchains=[SOUND, "13.3.36"])
    cells = [(one["arch"], one["mode"], one["toolchain"]) for one in report["matrix"]["cells"]]
    assert cells == [
        (a, m, t)
        for a in ("sm_100", "sm_120")
        for m in ("line", "full")
        for t in ("13.3.36", SOUND)
    ]


def test_all_is_every_release_and_newer_bytecode_is_rewritten():
    one_file = bytecode(LIMITATIONS / "plain_kernels.py", "one_helper", "13.5")
    report = triage(one_file, "--mode=line", toolchains=["all"])
    versions = [cell["rewritten_to"] for cell in report["matrix"]["cells"]]
    assert versions == ["13.2"] * 3 + ["13.3"] + ["13.4"] * 2 + [None] * 2
    assert report.states == ["pass"] * 6 + ["pass-with-limitations"] * 2


def test_a_cell_that_cannot_run_is_no_pass():
    too_new = bytecode(LIMITATIONS / "narrow_and_scaled.py", "to_four_bits")
    for arguments, reason in [
        ([too_new], "cannot be rewritten"),
        ([demo(), "--arch=sm_90"], "sm_90"),
    ]:
        report = triage(*arguments, "--mode=line", toolchains=["13.2.86", SOUND])
        assert (report["verdict"], report.states, report["causes"]) == (
            "error",
            ["not-run", "pass"],
            [],
        )
        assert reason in report["matrix"]["cells"][0]["reason"]


def test_a_known_refusal_of_an_input_is_explained_and_not_waived():
    report = triage(demo(), "--mode=full", toolchains=["13.3.36", SOUND])
    assert (report["verdict"], report.states) == ("error", ["refused", "pass"])
    assert report.causes["two-compile-units-refused"]["first_fixed"] == SOUND


def test_the_time_limit_ends_a_cell_which_is_then_not_kept():
    tileiras, root = watched_tileiras("sleep 600")
    report = triage(
        demo(), "--mode=line", "--time-limit=1", "--cache=cache", toolchains=[tileiras], **root
    )
    assert (report["verdict"], report.states) == ("error", ["not-run"])
    assert "did not finish in 1 s" in report["errors"][0]
    assert list(Path("cache").iterdir()) == []


def test_the_cache_is_keyed_by_content_flags_and_toolchain():
    tileiras, root = watched_tileiras(f"echo >> {Path('runs').resolve()}")

    def runs(*arguments):
        Path("runs").write_text("")
        assert (
            triage(*arguments, "--cache=cache", toolchains=[tileiras], **root)["verdict"] == "pass"
        )
        return len(Path("runs").read_text())

    assert runs(demo(), "--mode=line") == 1
    assert runs(demo(name="copy"), "--mode=line") == 0
    assert runs(demo()) == 1
    assert runs(demo(version="13.2"), "--mode=line") == 1
    for entry in Path("cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert runs(demo()) == 2
    os.utime(tileiras, (0, 0))
    assert runs(demo()) == 2


def test_an_interrupted_run_leaves_no_child_and_resumes():
    here = Path.cwd()
    tileiras, root = watched_tileiras(
        f'echo "$*" >> {here}/runs; case "$*" in *-O0*) '
        f"[ -e {here}/go ] || {{ echo $$ > {here}/pid; sleep 600; }};; esac"
    )
    command = [BIN / "plumbline", "triage", demo(), "--toolchain", tileiras, "--cache=cache", "-j2"]
    with subprocess.Popen(
        command, env=environment(**root), stderr=subprocess.PIPE, text=True
    ) as running:
        assert "1 of 2 cells" in running.stderr.readline()
        while not (Path("pid").exists() and Path("pid").read_text()):
            time.sleep(0.01)
        running.send_signal(signal.SIGTERM)
        assert running.wait(timeout=120) == 2
    assert not Path("/proc", Path("pid").read_text().strip()).exists()
    Path("go").touch()
    assert triage(demo(), "--cache=cache", toolchains=[tileiras], **root).states == ["pass", "pass"]
    assert Path("runs").read_text().count("--lineinfo") == 1


def test_ptx_meets_each_ptxas_once():
    ptx = nvcc_ptx(LIMITATIONS / "same_line.cu")
    report = triage(ptx, "--no-limitations", toolchains=["13.5.37", "13.5.79", "ptxas=12.9.86"])
    assert [one["name"] for one in report["matrix"]["toolchains"]] == [
        "ptxas=12.9.86",
        "ptxas=13.5.37",
    ]
    assert {(cause["component"], cause["first_bad"]) for cause in report["causes"]} == {
        ("ptxas", "ptxas=12.9.86")
    }


@pytest.fixture
def shards():
    inputs = [
        demo(),
        corpus("does_nothing"),
        bytecode(LIMITATIONS / "plain_kernels.py", "one_assert"),
    ]
    arguments = [
        *inputs,
        *(f"--toolchain={one}" for one in ("13.2.86", LOSSY, "13.5.79")),
    ]
    for index in range(1, 5):
        plumbline("triage", *arguments, f"--shard={index}/4", "--format=json", f"-o{index}.json")
    return arguments, [f"{index}.json" for index in range(1, 5)]


@pytest.mark.slow
def test_shards_merge_into_what_one_run_gives(shards):
    arguments, files = shards
    for form in ("json", "text"):
        whole = plumbline("triage", *arguments, "--format", form)
        merged = plumbline("report", *reversed(files), "--format", form)
        assert (merged.stdout, merged.returncode) == (whole.stdout, whole.returncode)
    assert len(json.loads(Path(files[0]).read_text())["matrix"]["cells"]) == 6


def test_a_shard_that_is_missing_repeated_foreign_or_damaged_is_refused(shards):
    arguments, files = shards
    assert_refused(plumbline("report", *files[1:]), "shard 1 of 4 is missing")
    assert_refused(plumbline("report", *files, files[0]), "it is shard 1")
    plumbline(
        "triage", *arguments, "--no-limitations", "--shard=1/4", "--format=json", "-oother.json"
    )
    assert_refused(plumbline("report", *files[1:], "other.json"), "other.json", "same triage")
    short = json.loads(Path(files[0]).read_text())
    del short["matrix"]["cells"][-1]
    Path(files[0]).write_text(json.dumps(short))
    assert_refused(plumbline("report", *files), files[0], "is missing")


def test_a_saved_check_is_rendered_again():
    arguments = [demo(), assemble(demo(), toolchain=LOSSY), "--toolchain", LOSSY]
    Path("saved.json").write_text(json.dumps(check(*arguments)))
    for form in ("json", "text"):
        assert (
            tool(BIN / "plumbline", "report", "saved.json", "--format", form)
            == plumbline("check", *arguments, "--format", form).stdout
        )
    Path("failed.json").write_text(json.dumps(check(*arguments, "--no-limitations")))
    assert plumbline("report", "saved.json", "failed.json").returncode == 1


def test_bad_arguments_are_refused_before_anything_runs():
    given = ["triage", "--toolchain", SOUND, "--no-cache"]
    for shard in ("0/2", "3/2", "1", "a/b"):
        assert_refused(plumbline(*given, "--shard", shard), "I/N")
    assert_refused(plumbline(*given, assemble(demo())), "scale-line.cubin", "bytecode or PTX")
    assert_refused(plumbline(*given, "--kernel", "absent"), "absent")
    assert_refused(plumbline(*given, "--toolchain", "13.9.1"), "13.9.1", "not installed")
    assert_refused(plumbline(*given, demo(), "--draft-limitation", demo()), "scale.tileirbc")
