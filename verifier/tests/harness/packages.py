"""What ci/package built, installed outside the checkout."""

import functools
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from harness.programs import ROOT, environment, tool

OUTSIDE = tempfile.TemporaryDirectory(prefix="plumbline ")
# A test that sets one of them does so on purpose.
NOT_INHERITED = dict.fromkeys(
    [
        "CI",
        "GITHUB_ACTIONS",
        "PYTHONPATH",
        "CUDA_HOME",
        "PYTEST_XDIST_WORKER",
        "PLUMBLINE_PYTHON",
        "PLUMBLINE_STEPS",
    ]
)


def built(suffix):
    (package,) = (ROOT / "build" / "dist").glob(f"*{suffix}")
    return package


@functools.cache
def wheel_environment():
    """The bin folder of a new environment that has the wheel and pytest."""
    folder = Path(OUTSIDE.name, "venv")
    tool(sys.executable, "-m", "venv", "--without-pip", folder)
    tool(
        sys.executable,
        "-m",
        "pip",
        "--python",
        folder / "bin/python",
        "install",
        built(".whl"),
        "pytest",
    )
    return folder / "bin"


@functools.cache
def unpacked_tarball():
    with tarfile.open(built(".tar.gz")) as archive:
        archive.extractall(Path(OUTSIDE.name, "tarball"))
    (prefix,) = Path(OUTSIDE.name, "tarball").iterdir()
    return prefix


def source_as_built():
    """A copy of the source, and the variables with which ccache has each of its objects already."""
    source = Path("source").resolve()
    for name in ("verifier", "compiler", "docs", "ci"):
        shutil.copytree(ROOT / name, source / name)
    for name in ("CMakeLists.txt", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    return source, {
        "SKBUILD_BUILD_DIR": "build",
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "CCACHE_BASEDIR": source,
        "CCACHE_NOHASHDIR": 1,
        "CMAKE_ARGS": " ".join(
            f"-D{name}={value}"
            for name, value in re.findall(
                r"(?m)^(CMAKE_CXX_COMPILER|PLUMBLINE_WARNINGS_AS_ERRORS):\w+=(.*)",
                (ROOT / "build/CMakeCache.txt").read_text(),
            )
        ),
    }


def run(*command, cwd=None, **variables):
    return subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=environment(**NOT_INHERITED | variables),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def succeeds(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


def front_end_test(text, *options, is_cutile=False):
    """Runs a file of tests with the wheel and its pytest, where the front ends are installed."""
    Path("test_kernels.py").write_text(text)
    (packages,) = wheel_environment().parent.glob("lib/*/site-packages")
    python = sys.executable if is_cutile else ROOT / "build/frontends/bin/python"
    pytest = [python, "-m", "pytest", "test_kernels.py", *options]
    return run(*pytest, PYTHONPATH=f"{packages}:.", WARP_CACHE_PATH=Path("warp-cache").resolve())
