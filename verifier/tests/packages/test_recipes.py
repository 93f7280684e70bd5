"""Runs the recipes as docs/recipes.md prints them, with the wheel."""

import os
import re
import shutil
from pathlib import Path

import pytest

from harness.frontends import FRONTENDS
from harness.packages import front_end_test, succeeds, wheel_environment
from harness.programs import FIXTURES, NVIDIA, ROOT

# What a user's program does on a GPU, as far as the cache is concerned.
PROGRAMS = {
    "Triton's cache": """
import triton
from own import SIGNATURES, nested
source = triton.compiler.ASTSource(nested, SIGNATURES["nested"])
triton.compile(source, target=triton.backends.compiler.GPUTarget("cuda", 90, 32))
""",
    "Warp's cache": """
import warp as wp
wp.config.lineinfo = True
import own
wp.compile_aot_module(own, arch=90, use_ptx=True)
""",
}


def recipe(title):
    section = (ROOT / "docs/recipes.md").read_text().split(f"\n### {title}\n")[1]
    return re.search(r"(?s)```\w+\n(.*?)```", section)[1]


def run_in_a_shell(title):
    path = (
        f"{ROOT}/build/frontends/bin:{wheel_environment()}:{NVIDIA}/cu13/bin:{os.environ['PATH']}"
    )
    # NVIDIA's Python packages keep their libraries where nvcc does not look.
    return succeeds("bash", "-ec", recipe(title), PATH=path, LIBRARY_PATH=NVIDIA / "cu13/lib")


@pytest.mark.parametrize("title", ["Triton", "numba-cuda", "cuTile Python", "Warp"])
def test_a_recipe_for_a_test_passes(title):
    done = front_end_test(recipe(title), is_cutile=title == "cuTile Python")
    assert (done.returncode, "1 passed" in done.stdout) == (0, True), done.stdout


@pytest.mark.parametrize("title", PROGRAMS)
def test_a_recipe_for_a_cache_passes(title):
    front_end = title.split("'")[0]
    shutil.copy(FRONTENDS / front_end.lower() / "kernels.py", "own.py")
    shutil.copy(FRONTENDS / front_end.lower() / "helpers.py", ".")
    Path("kernels.py").write_text(PROGRAMS[title])
    assert f"found 1 {front_end} build" in run_in_a_shell(title)


@pytest.mark.parametrize("title", ["nvcc", "CMake"])
def test_a_recipe_for_cuda_cpp_passes(title):
    shutil.copy(FIXTURES / "cmake/kernel.cu", "kernels.cu")
    project = "cmake_minimum_required(VERSION 3.25)\nproject(P CUDA)\nadd_library(k kernels.cu)\n"
    Path("CMakeLists.txt").write_text(project)
    assert "against ptx" in run_in_a_shell(title)
