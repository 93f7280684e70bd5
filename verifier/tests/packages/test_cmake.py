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
        "shared": "Passed",
        "static_runtime": "Passed",
        "library": "Passed",
        "objects": "Passed",
        "artifact": "Passed",
        "no_lineinfo": "Failed",
        "wrong_line": "Failed",
    }
    assert "error[no-debug-info]" in log


def test_the_library_links_and_runs_with_glibc_2_28():
    project(folder="sound")
    project("--inject=constants-on-header", folder="faulty")
    (sysroot,) = (ROOT / "build/portable").glob("*/sysroot")
    (runtime,) = (ROOT / "build/portable").glob("lib/gcc/*/*")
    prefix, libraries = unpacked_tarball(), sysroot / "usr/lib64"
    sources = [FIXTURES / "cmake/verdict.cpp", FIXTURES / "cmake/verdict_main.cpp"]
    # Debian's headers of C++ want the flag from the library; those of an older system do not.
    Path("flag.c").write_text("char __libc_single_threaded;\n")
    succeeds("c++", "-c", f"-I{prefix}/include", *sources, "-xc", "flag.c")
    old = [
        f"--sysroot={sysroot}",
        *(f"-{kind}{one}" for kind in "BL" for one in (libraries, runtime)),
    ]
    static = ["-static-libstdc++", "-static-libgcc", "-pthread", "-ldl"]
    succeeds("c++", *old, *Path().glob("*.o"), prefix / "lib/libplumbline.a", *static)
    succeeds(sysroot / "lib64/ld-2.28.so", "--library-path", sysroot / "lib64", "./a.out")


def test_an_unset_variable_does_not_switch_a_check_off():
    Path("CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 3.25)
project(User NONE)
find_package(Plumbline REQUIRED)
plumbline_add_test(NAME k FILES k.bc MANIFEST "${unset}")
""")
    done = run("cmake", "-GNinja", "-B", "built", f"-DCMAKE_PREFIX_PATH={unpacked_tarball()}")
    assert "MANIFEST has no value" in done.stdout
