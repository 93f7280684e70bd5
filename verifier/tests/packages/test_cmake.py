import re
import shutil
from pathlib import Path

from harness.packages import run, succeeds, unpacked_tarball
from harness.programs import FIXTURES, NVIDIA, ROOT
from harness.reports import project


def test_a_separate_project_builds_against_the_installed_package():
    shutil.copytree(FIXTURES / "cmake", "a user")
    project(folder="a user/sound")
    project("--inject=constants-on-header", folder="a user/faulty")
    # CMake looks for a toolkit's libraries where NVIDIA's installer puts them, not its wheels.
    toolkit = NVIDIA / "cu13"
    cuda = [f"-DCMAKE_CUDA_COMPILER={toolkit}/bin/nvcc", f"-DCMAKE_CUDA_FLAGS=-L{toolkit}/lib"]
    succeeds(
        "cmake",
        "-S",
        "a user",
        "-B",
        "built",
        "-GNinja",
        f"-DCMAKE_PREFIX_PATH={unpacked_tarball()}",
        *cuda,
    )
    succeeds("cmake", "--build", "built")
    assert str(ROOT / "verifier") not in Path("built/build.ninja").read_text()

    log = run("ctest", "--test-dir", "built", "--output-on-failure").stdout
    assert dict(re.findall(r"#\d+: (\w+) [. *]+(\w+)", log)) == {
        "matcher": "Passed",
        "library": "Passed",
        "objects": "Passed",
        "artifact": "Passed",
        "no_lineinfo": "Failed",
        "wrong_line": "Failed",
    }
    assert "error[no-debug-info]" in log


def test_an_unset_variable_does_not_switch_a_check_off():
    Path("CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 3.25)
project(User NONE)
find_package(Plumbline REQUIRED)
plumbline_add_test(NAME k FILES k.bc MANIFEST "${unset}")
""")
    done = run("cmake", "-GNinja", "-B", "built", f"-DCMAKE_PREFIX_PATH={unpacked_tarball()}")
    assert "MANIFEST has no value" in done.stdout
