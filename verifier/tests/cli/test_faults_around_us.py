"""Each gives a clear message, and leaves no partial file and no process."""

import json
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness.kernels import DEMO, corpus, demo
from harness.programs import (
    BIN,
    SOUND,
    assemble,
    component_files,
    environment,
    plumbline,
    triage,
    watched_tileiras,
)

pytestmark = pytest.mark.assembler
COMPILE = [BIN / "plumbc", DEMO / "kernel.py", "--kernel=scale", "--args=f32[?], f32[?], f32"]
ASSEMBLING = {
    "check": lambda: [BIN / "plumbline", "check", demo(), "--cache=cache"],
    "triage": lambda: [BIN / "plumbline", "triage", demo(), "--cache=cache"],
    "plumbc": lambda: [*COMPILE, "--emit=cubin", "-o", "kept"],
}
WRITING = {
    "check": lambda: [BIN / "plumbline", "check", demo(), "--format=html"],
    "dump": lambda: [BIN / "plumbline", "dump", demo()],
    "snapshot": lambda: [BIN / "plumbline", "snapshot", demo(), "--source-root", DEMO],
    "plumbc": lambda: [*COMPILE, "--emit=tileir"],
}


@pytest.fixture(autouse=True)
def nothing_is_left(in_empty_directory, monkeypatch):
    Path("temporary").mkdir()
    Path("pids").touch()
    Path("kept").write_text("old")
    monkeypatch.setenv("TMPDIR", str(Path("temporary").resolve()))
    yield
    assert list(Path().rglob(".plumbline-*")) == []
    assert Path("kept").read_text() == "old"
    for pid in Path("pids").read_text().split():
        wait_until(lambda pid=pid: has_ended(pid))


def has_ended(pid):
    try:
        return Path("/proc", pid, "stat").read_text().rpartition(") ")[2].startswith("Z")
    except (FileNotFoundError, ProcessLookupError):
        return True


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def assembler(body):
    """It has a child of its own, which outlives it unless its whole group is ended."""
    litter = f'touch "$TMPDIR/litter"; sleep 600 & echo $$ $! >> {Path("pids").resolve()}'
    return watched_tileiras(f"{litter}\n{body}; exit")[0]


def start(command, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    # A shell that runs the tests in the background has them ignore Ctrl-C, and children inherit it.
    command = ["env", "--default-signal=INT", *command]
    return subprocess.Popen(command, text=True, start_new_session=True, **options)


def assert_ends_with(running, *words):
    output = "".join(filter(None, running.communicate(timeout=600)))
    assert running.returncode == 2, output
    for word in words:
        assert word in " ".join(output.split())


@pytest.mark.parametrize("command", ASSEMBLING)
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("wait", "did not finish in 2 s"),
        ("kill -SEGV $$", "killed by signal 11"),
        ("yes flood", "printed more than the limit of 64 MiB"),
        ("exit 0", "wrote no cubin"),
    ],
    ids=["hangs", "crashes", "floods", "writes nothing"],
)
def test_a_broken_assembler(command, body, cause):
    variables = environment(PLUMBLINE_TIME_LIMIT=2 if body == "wait" else None)
    running = start([*ASSEMBLING[command](), "--toolchain", assembler(body)], env=variables)
    assert_ends_with(running, cause)
    assert list(Path().glob("cache/*")) == []


@pytest.mark.parametrize("command", ASSEMBLING)
def test_ctrl_c_while_an_assembler_runs(command):
    running = start([*ASSEMBLING[command](), "--toolchain", assembler("wait")])
    wait_until(Path("pids").read_text)
    os.killpg(running.pid, signal.SIGINT)
    assert_ends_with(running, "error: interrupted")


def test_ctrl_c_at_another_time():
    running = start([BIN / "plumbline", "where", assemble(demo())], stdin=subprocess.PIPE)
    print("scale+0x0", file=running.stdin, flush=True)
    assert running.stdout.readline().startswith("scale+0x0")
    os.killpg(running.pid, signal.SIGINT)
    assert_ends_with(running, "plumbline: error: interrupted")


@pytest.mark.parametrize("command", WRITING)
def test_a_disk_that_fills_up_keeps_the_old_file(command):
    limited = ["prlimit", "--fsize=100", *WRITING[command]()]
    assert_ends_with(start([*limited, "-o", "kept"]), "kept: cannot write: File too large")
    assert_ends_with(start([*WRITING[command](), "-o", "/dev/full"]), "No space left on device")


@pytest.mark.parametrize("command", ASSEMBLING)
def test_no_place_for_temporary_files(command):
    running = start(
        [*ASSEMBLING[command](), f"--toolchain={SOUND}"], env=environment(TMPDIR="gone")
    )
    assert_ends_with(running, "cannot write in gone")


def closed_pipe():
    read_end, write_end = os.pipe()
    os.close(read_end)
    return os.fdopen(write_end)


@pytest.mark.parametrize("command", WRITING)
def test_a_closed_pipe(command):
    with closed_pipe() as pipe:
        running = start([*WRITING[command](), "-o", "-"], stdout=pipe)
    assert_ends_with(running, "standard output: cannot write: Broken pipe")


def test_a_closed_pipe_does_not_keep_the_other_reports_stale():
    with closed_pipe() as pipe:
        running = start([BIN / "plumbline", "check", demo(), "--report=json=r.json"], stdout=pipe)
    assert_ends_with(running, "Broken pipe")
    assert json.loads(Path("r.json").read_text())["artifacts"]


def test_runs_that_share_a_cache_agree():
    inputs = [demo(), corpus("deep_calls"), "--mode=line", "--cache=cache"]
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(lambda _: triage(*inputs), range(4)))
    assert reports == [triage(*inputs)] * 4
    assert (reports[0]["verdict"], len(list(Path("cache").iterdir()))) == ("pass", 2)


@pytest.mark.parametrize(
    "damage",
    [lambda entry: b"", lambda entry: entry[:-1], lambda entry: entry.replace(b"ELF", b"ELK")],
    ids=["empty", "cut short", "changed"],
)
@pytest.mark.parametrize("name", ["check", "triage"])
def test_a_damaged_cache_entry_is_made_again(name, damage):
    command = [name, demo(), "--mode=line", f"--toolchain={SOUND}", "--cache=cache"]
    first = plumbline(*command)
    (entry,) = Path("cache").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    second, third = plumbline(*command), plumbline(*command)
    assert f"{entry}: the cache entry is damaged" in second.stderr
    assert (second.returncode, second.stdout) == (0, first.stdout)
    assert "damaged" not in third.stderr


def test_a_failure_that_a_full_disk_may_have_caused_is_not_kept():
    real, mended = component_files(SOUND)["tileiras"], Path("mended").resolve()
    tileiras = assembler(f'[ -e {mended} ] && exec {real} "$@"; echo No space left; exit 5')
    options = {"toolchains": [tileiras], "CUDA_ROOT": Path("root").resolve()}
    assert triage(demo(), "--mode=line", **options).states == ["refused"]
    mended.touch()
    assert triage(demo(), "--mode=line", **options).states == ["pass"]
