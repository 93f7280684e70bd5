"""However the wheel was installed, it finds its programs and installs toolchains from the user's
own index."""

import os
import sys
from pathlib import Path

import pytest

from harness.packages import built, run, succeeds
from harness.programs import ROOT, SOUND
from harness.small_wheels import write_small_wheels

TOOLS = Path(sys.executable).parent
OLDEST_PYTHON = ROOT / "build/oldest-python/bin/python3.10"
INSTALL = ["toolchain", "install", SOUND]


@pytest.fixture
def user():
    """The variables of a user with an empty cache and no index, in a stranger's checkout."""
    write_small_wheels()
    for module in ("pip", "runpy", "shutil"):
        Path(f"{module}.py").write_text("open('forged', 'w')\n")
    Path("uv.toml").write_text('find-links = ["absent"]\n')
    Path("config/uv").mkdir(parents=True)
    Path("config/pip").mkdir()
    Path("elsewhere").mkdir()
    inherited = {name: None for name in os.environ if name.startswith(("PIP_", "UV_"))}
    yield inherited | {
        "XDG_CACHE_HOME": Path("my cache").resolve(),
        "XDG_CONFIG_HOME": Path("config").resolve(),
        "PATH": "/usr/bin:/bin",
        "PIP_NO_INDEX": 1,
        "UV_OFFLINE": 1,
    }
    assert not Path("forged").exists()


def set_index_of_pip(path):
    Path(path).write_text("[global]\nfind-links = wheels\n")


def installs(program, **variables):
    assert "tileiras 13.4.92, libnvvm 13.4.92" in succeeds(program, *INSTALL, **variables)


@pytest.mark.parametrize("python", [sys.executable, OLDEST_PYTHON], ids=["current", "oldest"])
def test_a_venv_uses_its_own_pip_and_settings(user, python):
    succeeds(python, "-m", "venv", "../venv", cwd="elsewhere")
    succeeds("venv/bin/pip", "install", built(".whl"), **user)
    set_index_of_pip("venv/pip.conf")
    installs("venv/bin/plumbline", **user)


def test_uv_serves_its_own_environment_and_pip_one_where_uv_is_gone(user):
    uv = [TOOLS / "uv", "--no-config"]
    succeeds(*uv, "venv", "--python", "/usr/bin/python3", "venv", **user)
    succeeds(*uv, "pip", "install", "--python", "venv", built(".whl"), **user)
    Path("config/uv/uv.toml").write_text(f'find-links = ["{Path("wheels").resolve()}"]\n')
    installs("venv/bin/plumbline", **user | {"PATH": f"{TOOLS}:{user['PATH']}"})

    set_index_of_pip("config/pip/pip.conf")
    installs("venv/bin/plumbline", **user | {"XDG_CACHE_HOME": Path("second").resolve()})


def test_pipx(user):
    places = {f"PIPX_{name}": Path(name).resolve() for name in ("HOME", "BIN_DIR", "MAN_DIR")}
    succeeds(TOOLS / "pipx", "install", built(".whl"), UV_NO_CONFIG=1, **places)
    set_index_of_pip("config/pip/pip.conf")
    installs("BIN_DIR/plumbline", **user)


@pytest.mark.parametrize("installer", [[TOOLS / "pip"], [TOOLS / "uv", "--no-config", "pip"]])
def test_the_api_finds_its_programs_in_a_target_folder(user, installer):
    target = Path("deep/down/target").resolve()
    succeeds(*installer, "install", "--target", target, built(".whl"), **user)
    code = "import plumbline; print(plumbline.program('plumbc'))"
    found = succeeds("/usr/bin/python3", "-c", code, cwd="elsewhere", PYTHONPATH=target)
    assert found == f"{target}/bin/plumbc\n"
    set_index_of_pip("config/pip/pip.conf")
    installs(target / "bin/plumbline", **user)


def test_a_python_with_no_installer_is_named(user):
    Path("python").write_text('#!/bin/sh\nexec /usr/bin/python3 -S "$@"\n')
    Path("python").chmod(0o755)
    done = run(ROOT / "build/bin/plumbline", *INSTALL, **user, PLUMBLINE_PYTHON="./python")
    assert done.returncode == 2
    assert "has no pip, and uv is not on PATH" in done.stdout
