"""A run that ends in exit 2 leaves no passing report where its own was to go."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness.programs import BIN, SOUND, assert_refused, environment, plumbline, watched_tileiras
from harness.reports import FORMATS, annotations, junit, sarif
from harness.writers import WRITERS, write_inputs, write_to

JUDGING = [
    "check",
    "check --report",
    "triage",
    "triage --report",
    "triage --audit",
    "report",
    "diff",
]
EVERY_FORMAT = [f"--report={name}=report.{name}" for name in FORMATS]


@pytest.fixture(autouse=True)
def inputs(in_empty_directory):
    write_inputs()


def assert_withdrawn(path, earlier):
    """`diff` and an audit have no form for an error, so theirs are removed."""
    now = Path(path).read_text() if Path(path).exists() else "COULD NOT CHECK"
    assert now != earlier
    assert any(sign in now for sign in ("COULD NOT CHECK", '"verdict": "error"', "<error"))


@pytest.mark.parametrize("writer", JUDGING)
def test_a_usage_error(writer):
    for slip in (["--frobnicate"], ["--format="], ["--format", "pdf"], [""], ["--report=pdf=r"]):
        assert write_to(writer, "out").returncode == 0
        earlier = Path("out").read_text()
        assert_refused(write_to(writer, "out", *slip))
        assert_withdrawn("out", earlier)


@pytest.mark.parametrize("writer", JUDGING)
def test_an_input_that_is_gone(writer):
    formats = [] if writer in ("report", "check --report", "triage --report") else ["--format=json"]
    assert write_to(writer, "out", *formats).returncode == 0
    earlier = Path("out").read_text()
    for name in ("k.bc", "saved.json"):
        Path(name).unlink()
    gone = ["--limitations=gone.json"] if "--audit" in writer else []
    assert_refused(write_to(writer, "out", *formats, *gone), "No such file")
    assert_withdrawn("out", earlier)


@pytest.mark.parametrize(
    "words",
    [
        ["check", "k.bc", "--mode", ""],
        ["check", "k.bc", "--manifest"],
        ["check", "k.bc", "--install"],
        ["check", "k.bc", "-o", "k.bc"],
        ["check"],
        ["chek", "k.bc"],
        ["k.bc"],
    ],
    ids=" ".join,
)
def test_each_format_then_tells_the_error_to_its_reader(words):
    assert plumbline("check", "k.bc", *EVERY_FORMAT).returncode == 0
    assert_refused(plumbline(*words, *EVERY_FORMAT))
    texts = {name: Path(f"report.{name}").read_text() for name in FORMATS}
    assert json.loads(texts["json"])["verdict"] == "error"
    assert junit(texts["junit"]) == {"plumbline the check": "Error"}
    assert [one["level"] for one in annotations(texts["github"])] == ["error"]
    (run,) = sarif(texts["sarif"]).values()
    assert not run["invocations"][0]["executionSuccessful"]
    assert all("COULD NOT CHECK" in texts[name] for name in ("text", "markdown", "html"))


@pytest.mark.parametrize("spelling", [["-o", "out"], ["-oout"], ["--output", "link"]], ids=" ".join)
def test_any_spelling_of_the_output(spelling):
    Path("link").symlink_to("out")
    assert plumbline("check", "k.bc", "-o", "out").returncode == 0
    assert_refused(plumbline("check", "--jobs=0", *spelling, "k.bc"))
    assert Path("link").read_text().endswith("COULD NOT CHECK\n")


def test_an_output_may_have_the_name_of_another_options_value():
    words = ["check", "k.bc", "--format", "json", "-o", "json"]
    assert plumbline(*words).returncode == 0
    assert_refused(plumbline(*words, "--frobnicate"))
    assert json.loads(Path("json").read_text())["verdict"] == "error"


def test_a_usage_error_touches_no_other_file():
    Path("notes").write_text("PASS the salt\n")
    saved = Path("saved.json").read_text()
    for options in (["-o", "notes"], ["-o", "new"], ["--baseline=saved.json", "-o", "saved.json"]):
        assert_refused(plumbline("check", "k.bc", "--frobnicate", *options))
    assert (Path("notes").read_text(), Path("new").exists()) == ("PASS the salt\n", False)
    assert Path("saved.json").read_text() == saved


@pytest.mark.parametrize("writer", JUDGING)
def test_a_full_disk(writer):
    assert write_to(writer, "out").returncode == 0
    (program, *words), option = WRITERS[writer]
    command = ["prlimit", "--fsize=10", BIN / program, *words, f"{option}out"]
    assert subprocess.run(command, capture_output=True, check=False).returncode == 2
    assert not Path("out").exists()


@pytest.mark.parametrize("failure", ["--report=html=absent/r", "--cause=9"])
def test_a_failure_after_the_verdict_is_in_the_reports_that_were_written(failure):
    options = [f"--toolchain={SOUND}", "--mode=line", "--reduce=bug", "--report=json=r.json"]
    assert plumbline("triage", "k.bc", *options, failure).returncode == 2
    report = json.loads(Path("r.json").read_text())
    assert (report["verdict"], len(report["errors"]), len(report["artifacts"])) == ("error", 1, 2)


@pytest.mark.parametrize("command", ["check", "triage"])
def test_a_stop_signal_while_an_assembler_runs(command):
    Path("out").write_text(earlier := Path("saved.json").read_text())
    tileiras, root = watched_tileiras(f"touch {Path('started').resolve()}; sleep 600")
    words = [command, "k.bc", "--toolchain", tileiras, "--report=json=out"]
    with subprocess.Popen([BIN / "plumbline", *words], env=environment(**root)) as running:
        while running.poll() is None and not Path("started").exists():
            time.sleep(0.01)
        running.send_signal(signal.SIGTERM)
        assert running.wait() == 2
    assert_withdrawn("out", earlier)


def test_a_stop_signal_at_another_time():
    """Nobody reads the second pipe, so the run waits there, before it comes to `out`."""
    Path("out").write_text(Path("saved.json").read_text())
    for name in ("first", "second"):
        os.mkfifo(name)
    words = ["check", "k.bc", "-o", "first", "--report=text=second", "--report=json=out"]
    with subprocess.Popen([BIN / "plumbline", *words]) as running:
        assert Path("first").read_text().splitlines()[-1].startswith("PASS")
        running.send_signal(signal.SIGTERM)
        assert running.wait() == 2
    assert not Path("out").exists()
