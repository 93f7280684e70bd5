"""What `check` and `triage` keep of the assemblers' output."""

import os
import shutil
from pathlib import Path

import pytest

from harness.kernels import change, demo
from harness.programs import (
    LOSSY,
    SOUND,
    assert_refused,
    check,
    component_files,
    plumbline,
    watched_tileiras,
)

pytestmark = pytest.mark.assembler
COMMANDS = ["check", "triage"]
LINE_MODE = ["--mode=line", f"--toolchain={SOUND}"]


@pytest.fixture
def runs():
    """How often a command runs the assembler."""
    tileiras, root = watched_tileiras(f"echo >> {Path('runs').resolve()}")

    def count(command, *arguments, **variables):
        Path("runs").write_text("")
        words = [command, *arguments, "--mode=line", "--toolchain", tileiras]
        done = plumbline(*words, **root, **variables)
        assert done.returncode == 0, done.stdout + done.stderr
        return len(Path("runs").read_text())

    return count


@pytest.mark.parametrize("commands", [COMMANDS, COMMANDS[::-1]], ids=" then ".join)
def test_the_two_commands_share_it(runs, commands):
    assert [runs(command, demo()) for command in commands] == [1, 0]


def test_a_kept_cubin_gives_the_same_report_and_never_another_builds_verdict():
    sound = check(demo(), *LINE_MODE)
    assert (sound["verdict"], check(demo(), *LINE_MODE)) == ("pass", sound)
    assert check(demo(), "--mode=line", f"--toolchain={LOSSY}", "--no-limitations").rules
    assert check(demo(), *LINE_MODE, "--arch=sm_100")["artifacts"][1]["arch"] == "sm_100a"
    assert check(demo(), "--mode=full", f"--toolchain={SOUND}")["artifacts"][1]["mode"] == "full"
    # The first build's cubin would have its store on another line than this bytecode has.
    moved = check(demo(locate=change("put", line=13)), *LINE_MODE)
    assert "effect-misplaced" not in moved.rules


def test_a_program_that_changed_in_place_is_run_again(runs):
    assert runs("check", demo()) == 1
    tileiras = Path("root/bin/tileiras")
    before = tileiras.stat()
    tileiras.write_text(tileiras.read_text().replace("echo >>", "echo  >>")[:-1])
    os.utime(tileiras, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (tileiras.stat().st_size, runs("check", demo())) == (before.st_size, 1)
    Path("root/lib/libnvvm.so.4").unlink()
    Path("root/lib/libnvvm.so.4").symlink_to(component_files(LOSSY)["libnvvm"])
    assert runs("check", demo()) == 1


@pytest.mark.parametrize("command", COMMANDS)
def test_it_can_be_turned_off(runs, command):
    kept = ["--cache=cache"]
    assert runs(command, demo(), *kept, "--cache-limit=0") == 1
    assert runs(command, demo(), *kept, PLUMBLINE_CACHE_LIMIT=0) == 1
    assert runs(command, demo(), "--no-cache", PLUMBLINE_CACHE="cache") == 1
    assert not Path("cache").exists()
    assert [runs(command, demo(), *words) for words in ([], ["--no-cache"], [])] == [1, 1, 0]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_limit_removes_what_was_used_longest_ago_and_only_entries(runs, command):
    runs(command, demo(), "--cache=cache")
    (used,) = Path("cache").iterdir()
    unused = [Path(shutil.copy(used, f"cache/{number:064x}")) for number in range(100)]
    foreign = [Path("cache/notes.txt"), Path("cache", "f" * 64)]
    for path in foreign:
        path.write_text("mine")
    for age, path in enumerate([*foreign, used, *unused]):
        os.utime(path, (age, age))
    assert sum(path.stat().st_size for path in unused) > 1 << 20

    assert runs(command, demo(), "--cache=cache") == 0
    assert runs(command, demo(version="13.2"), "--cache=cache", "--cache-limit=1") == 1
    assert 1 << 19 < sum(path.stat().st_size for path in Path("cache").iterdir()) <= 1 << 20
    assert [path.exists() for path in (*foreign, used, unused[-1], unused[0])] == [True] * 4 + [
        False
    ]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_usual_folder_is_used_but_not_needed(runs, command):
    usual = {"PLUMBLINE_CACHE": None, "XDG_CACHE_HOME": Path("home").resolve()}
    assert [runs(command, demo(), **usual) for _ in range(2)] == [1, 0]
    assert len(list(Path("home/plumbline/assemblies").iterdir())) == 1
    Path("taken").write_text("mine")
    assert runs(command, demo(), **usual | {"XDG_CACHE_HOME": "taken"}) == 1
    assert runs(command, demo(), **usual | {"XDG_CACHE_HOME": None, "HOME": None}) == 1


@pytest.mark.parametrize("command", COMMANDS)
def test_a_wrong_setting_is_refused(command):
    Path("taken").write_text("mine")
    words = [command, demo(), *LINE_MODE]
    assert_refused(plumbline(*words, "--cache=taken"), "taken", "cache")
    assert_refused(plumbline(*words, "--cache-limit=1G"), "--cache-limit")
    assert_refused(plumbline(*words, "--cache-limit=-1"), "--cache-limit")
    assert_refused(plumbline(*words, PLUMBLINE_CACHE_LIMIT="1G"), "PLUMBLINE_CACHE_LIMIT")
