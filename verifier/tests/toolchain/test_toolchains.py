import json
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness.kernels import demo
from harness.programs import (
    BIN,
    LOSSY,
    ROOT_VARIABLES,
    SOUND,
    assemble,
    assert_refused,
    check,
    component_files,
    cuda_root,
    environment,
    plumbline,
    script,
)
from harness.small_wheels import BANNER, write_small_wheels

pytestmark = pytest.mark.assembler
NO_ROOT = dict.fromkeys(ROOT_VARIABLES)


@pytest.fixture
def offline():
    """An empty cache, and a pip that sees only small wheels which call the real tools."""
    write_small_wheels()
    return {
        "XDG_CACHE_HOME": Path("my cache").resolve(),
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": Path("wheels").resolve(),
        "PLUMBLINE_PYTHON": sys.executable,
    }


def cached(component):
    folder = Path("my cache/plumbline/toolchains") / component
    return sorted(path.name for path in folder.iterdir() if path.is_dir())


def test_install_fetches_each_component_once_with_progress(offline):
    first = plumbline("toolchain", "install", SOUND, **offline)
    assert first.stdout == "installed: tileiras 13.4.92, libnvvm 13.4.92, ptxas 13.4.92\n"
    assert first.stderr.count("Installing tileiras 13.4.92") == 1
    mix = plumbline("toolchain", "install", LOSSY, **offline)
    assert "Installing libnvvm 13.3.33" in mix.stderr
    assert "Installing tileiras" not in mix.stderr
    listing = plumbline("toolchain", "list", **offline).stdout
    assert [line.split()[0] for line in listing.splitlines() if "installed" in line] == [SOUND]
    assert "libnvvm   13.3.33 13.4.92\n" in listing


def test_concurrent_installs_fetch_once(offline):
    with ThreadPoolExecutor(4) as pool:
        runs = list(
            pool.map(lambda _: plumbline("toolchain", "install", SOUND, **offline), range(4))
        )
    assert [done.returncode for done in runs] == [0] * 4
    assert sum(done.stderr.count("Installing ptxas") for done in runs) == 1
    assert cached("ptxas") == [SOUND]


@pytest.mark.parametrize(("version", "cause"), [("13.0.48", "pip exited"), ("13.2.86", "13.0.1")])
def test_a_failed_install_leaves_nothing(offline, version, cause):
    done = plumbline("toolchain", "install", f"{SOUND},libnvvm={version}", **offline)
    assert done.returncode == 2
    assert f"cannot install libnvvm {version}" in done.stderr.splitlines()[-1]
    assert cause in done.stderr.splitlines()[-1]
    assert cached("libnvvm") == []


def test_check_installs_only_when_asked(offline):
    done = plumbline("check", demo(), "--toolchain", LOSSY, **offline)
    assert_refused(done, f"plumbline toolchain install {LOSSY}")
    assert not Path("my cache").exists()
    plumbline("check", demo(), "--toolchain", LOSSY, "--install", **offline)
    assert [cached(name) for name in ("tileiras", "libnvvm")] == [[SOUND], ["13.3.33"]]


def test_a_cubin_needs_no_installed_toolchain(offline):
    assert check(assemble(demo()), "--toolchain", SOUND, **offline)["verdict"] == "pass"


@pytest.mark.parametrize(
    "name", ["13.4", "13.4.92,nvvm=13.3.33", "13.4.92,libnvvm=--upgrade", "./absent", "/bin/true"]
)
def test_a_bad_toolchain_is_refused(name):
    assert_refused(plumbline("check", demo(), "--toolchain", name), name)
    assert_refused(plumbline("toolchain", "install", name), name)


def test_a_toolchain_must_have_the_cubins_ptxas():
    cubin = assemble(demo())
    assert_refused(plumbline("check", cubin, "--toolchain", "13.3.36"), cubin, "13.4.92", "13.3.33")


def test_bytecode_newer_than_the_assembler_is_named_as_such():
    done = plumbline("check", demo(), "--toolchain", "13.2.86")
    assert_refused(done, demo(), "version 13.3 is newer than tileiras 13.2.86")


@pytest.mark.parametrize("variable", ROOT_VARIABLES)
def test_a_release_ignores_the_machines_cuda_and_a_path_obeys_it(variable):
    variables = NO_ROOT | {variable: cuda_root(Path("root"), LOSSY)}
    arguments = [demo(), "--mode", "line", "--toolchain"]
    assert check(*arguments, SOUND, **variables)["verdict"] == "pass"
    report = check(*arguments, component_files(SOUND)["tileiras"], **variables)
    assert report["toolchain"]["libnvvm"] == "13.3.33"
    assert report.limitations == {"older-libnvvm-loses-locations"}


def assembler(body):
    return script(
        "root/bin/tileiras", f'[ "$1" = --version ] && exec echo {BANNER.format(SOUND)}\n{body}'
    )


def test_components_are_found_beside_a_tileiras():
    root = cuda_root(Path("root"), "13.3.36")
    Path("link").symlink_to(assembler("exit 1"))
    done = plumbline("toolchain", "fingerprint", "./link", "--format", "json", **NO_ROOT)
    found = json.loads(done.stdout)
    assert found["toolchain"] == {"tileiras": SOUND, "libnvvm": "13.3.33", "ptxas": "13.3.33"}
    assert found["files"]["ptxas"] == str(root / "bin/ptxas")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("exit 0", "wrote no cubin"),
        ("echo out of luck; exit 7", "exited with 7 (out of luck)"),
        ("kill -SEGV $$", "killed by signal 11"),
        ("sleep 600", "did not finish in 3 s"),
        ('for last; do :; done; echo junk > "$last"', "neither Tile IR bytecode nor a cubin"),
    ],
)
def test_a_failing_assembler_is_never_a_pass(body, cause):
    arguments = [demo(), "--mode", "line", "--toolchain", assembler(body)]
    assert_refused(plumbline("check", *arguments, PLUMBLINE_TIME_LIMIT=3), demo(), cause)


def test_a_file_name_reaches_the_assembler_as_data():
    path = demo(name="-x $(touch hacked); 'a'.bin")
    assert check("--toolchain", SOUND, f"./{path}")["verdict"] == "pass"
    assert not Path("hacked").exists()


def test_an_interrupt_leaves_no_child_and_no_file():
    Path("temporary").mkdir()
    hangs = assembler("echo $$ > started.part; mv started.part started; exec sleep 600")
    command = [BIN / "plumbline", "check", demo(), "--toolchain", hangs]
    with subprocess.Popen(command, env=environment(TMPDIR="temporary")) as running:
        while not Path("started").exists() and running.poll() is None:
            time.sleep(0.01)
        running.send_signal(signal.SIGTERM)
        assert running.wait() == 2
    assert not Path("/proc", Path("started").read_text().strip()).exists()
    assert list(Path("temporary").iterdir()) == []


def test_list_shows_what_each_assembler_on_the_machine_would_load():
    tileiras = component_files(SOUND)["tileiras"]
    for folder in ("on_path", "packages/nvidia/cu13/bin"):
        script(f"{folder}/tileiras", f'exec {tileiras} "$@"')
    variables = {
        "PATH": f"{Path('on_path').resolve()}:/usr/bin:/bin",
        "PYTHONPATH": Path("packages").resolve(),
        "CUDA_ROOT": None,
    }

    def found(root, toolchain):
        listing = plumbline(
            "toolchain", "list", CUDA_HOME=cuda_root(Path(root), toolchain), **variables
        ).stdout
        return listing.partition("On this machine:")[2]

    sound = found("own", SOUND)
    assert [
        "on_path/tileiras (PATH)" in sound,
        "bin/tileiras (Python)" in sound,
        "warning" in sound,
    ] == [True, True, False]
    mixed = found("foreign", LOSSY)
    assert "libnvvm 13.3.33" in mixed
    assert "warning: a mix; its own libnvvm is 13.4.92" in mixed
