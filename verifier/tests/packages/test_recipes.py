"""Runs the recipes as docs/recipes.md prints them, with the wheel."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from harness.packages import succeeds, wheel_environment
from harness.programs import FIXTURES, NVIDIA, ROOT

FRONT_ENDS = ROOT / "build/frontends/bin/python"


def recipe(title):
    section = (ROOT / "docs/recipes.md").read_text().split(f"\n## {title}\n")[1]
    return re.search(r"(?s)```\w+\n(.*?)```", section)[1]


@pytest.mark.parametrize(
    ("title", "python", "words"),
    [
        ("cuTile Python", sys.executable, "against bytecode"),
        ("Triton", FRONT_ENDS, "against ptx"),
        ("numba-cuda", FRONT_ENDS, "(PTX sm_90 line)"),
    ],
)
def test_a_python_recipe_passes(title, python, words):
    Path("recipe.py").write_text(recipe(title))
    (packages,) = wheel_environment().parent.glob("lib/*/site-packages")
    printed = succeeds(
        python, "recipe.py", PYTHONPATH=packages, TRITON_CACHE_DIR=os.path.abspath("cache")
    )
    assert words in printed
    assert "\nPASS" in printed
    assert "the lines of" not in printed


def test_the_nvcc_recipe_passes():
    shutil.copy(FIXTURES / "cmake/kernel.cu", "kernels.cu")
    path = f"{wheel_environment()}:{NVIDIA}/cu13/bin:{os.environ['PATH']}"
    assert "against ptx" in succeeds("bash", "-ec", recipe("nvcc"), PATH=path)
