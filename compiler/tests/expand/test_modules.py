"""Imports, module constants and host code."""

import math
import textwrap
from pathlib import Path

import pytest

from compiler_harness import machine
from compiler_harness.plumbc import attempt, plumbc, text_of, write_kernel


def write(**files):
    """A double underscore in a name is a slash."""
    for name, text in files.items():
        path = Path(name.replace("__", "/").replace("INIT", "__init__") + ".py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))


def printed(prelude, expression, *options, name="k.py"):
    path = write_kernel(f"print({expression}, end='')", "", prelude, name)
    return machine.run(text_of(path, *options, arguments=""))


@pytest.mark.parametrize(
    "expression",
    [
        "2**100 // 3**40 % -1000, -7 // 2, 7 % -2, -7.5 // 2, 7.5 % -2, 2**-2, 1 << 70 >> 68, ~5",
        "1 / 3, 1e16, 1e-5, 100.0, -0.0, round(2.5), int(-3.9), int('12')",
        "float('-inf'), True + True",
        "math.log(8, 2), math.ceil(2.1), math.sqrt(2), math.gcd(12, -18)",
        "math.pi, math.prod((2, 3))",
        "0 or 'x', 1 and None, not (), 1 < 2 <= 2 != 3, (1, 2) < (1, 3)",
        "'b' in 'abc', 2 not in [1]",
        "(1, 2, 3, 4)[::-1], [1, 2, 3][-2:], (1,) * 2 + (3,)",
        "sorted((3, 1, 2)), (255).bit_length()",
        "[i * j for i in range(4) if i for j in (1, 2)], {k: v for k, v in zip((1, 2), (3, 4))}[2]",
        "sum(i for i in range(10, 0, -3)), max([4, 9, 2]), any(())",
        "list(enumerate(reversed((5, 6))))",
        "f'{3:04d}|{2.5:.2f}|{\"a\"!r}|{7:>{2 + 1}}', '-'.join(map(str, (1, 2)))",
        "isinstance(1, (float, int))",
    ],
)
def test_constants_are_computed_as_python_does(expression):
    expected = eval(f"({expression})", {"math": math})
    assert printed(f"import math\nVALUE = {expression}", "VALUE") == str(expected)


def test_only_what_the_kernel_reaches_is_evaluated():
    write(broken="this is not Python")
    prelude = """
        import broken, missing.module
        from torch.nn import functional
        class Host(functional.Module):
            async def run(self): await 1j
        with open("nowhere") as file:
            DATA = {b"bytes", file.read()}
        def helper(size=8, device=functional.device()):
            "A size \\N{EM DASH} or its default."
            return size
        SIZE = helper(device=None)
        if __name__ == "__main__":
            SIZE = ct.launch(1 / 0)
    """
    assert printed(prelude, "SIZE") == "8"


def test_a_name_has_the_value_of_its_moment():
    prelude = """
        SIZE = 2
        def size(fixed=SIZE):
            return fixed, SIZE
        EARLY = size()
        SIZE *= 4
        if SIZE > 100:
            SIZE = 1
        elif SIZE == 8:
            SIZE, OTHER = 16, 3
        try:
            LAST: int = SIZE + OTHER
        except ImportError:
            LAST = 0
    """
    assert printed(prelude, "EARLY, size(), LAST") == "(2, 2) (2, 16) 19"


def test_dtypes_and_constants_of_numpy_and_torch():
    prelude = "import numpy as np, torch, cuda.tile\nfrom cuda import tile\nfrom math import *"
    names = (
        "np.float32, np.bool_, torch.bfloat16, torch.long, torch.float, tile.int8, cuda.tile.uint8"
    )
    assert printed(prelude, f"{names}, -np.inf, tau") == (
        "float32 bool_ bfloat16 int64 float32 int8 uint8 -inf 6.283185307179586"
    )


def test_packages_and_every_form_of_import():
    write(
        lib__pack__INIT="from .inner import A\nfrom . import sibling\n",
        lib__pack__inner="from .deep.leaf import B as A\n",
        lib__pack__sibling="C = 3\n_HIDDEN = 0\n",
        lib__pack__deep__leaf="from ..sibling import *\nB = C + 1\n",
        beside="__all__ = ['D']\nD = 5\nE = 0\n",
    )
    prelude = """
        E = _HIDDEN = 6
        import pack.deep.leaf
        import pack.sibling as renamed
        from pack import A, sibling
        from pack.sibling import *
        from beside import *
    """
    values = "A, pack.deep.leaf.B, renamed.C, sibling.C, D, E, _HIDDEN"
    assert printed(prelude, values, "-I", "lib") == "4 4 3 3 5 6 6"
    done = attempt("k.py", arguments="")
    assert done.returncode == 1
    assert "pack.A, from a module that plumbc neither knows nor finds (see -I)" in done.stderr


def test_a_kernel_in_a_package_finds_its_package():
    write(top__INIT="", top__sizes="SIZE = 7\n")
    assert printed("from top.sizes import SIZE", "SIZE", name="top/k.py") == "7"


def test_a_kernel_that_a_function_makes():
    write(
        made="""
        import functools
        import cuda.tile as ct

        @functools.cache
        def make(size):
            while size & (size - 1):
                size += 1
            def shifted(n):
                print(n + size)
            return ct.kernel(shifted)

        k = make(5)
        """
    )
    assert machine.run(text_of("made.py", arguments="i32"), 1) == "9\n"


@pytest.mark.parametrize(
    ("prelude", "words"),
    [
        ("V = 1\nfor V in (2, 3): pass", "set by a 'for' loop on line 3"),
        ("V = 1\ndef change():\n    global V\n    V = 2\nchange()", "declared global"),
        ("V = [1]\nV.append(2)", "changed on line 3"),
        ("V = {}\nV['size'] = 2", "changed on line 3"),
        ("W = V = [1]\nV += [2]", "changing a list"),
        ("V = 1\ndel V", "set by 'del'"),
        ("import os\nV = 1\nif os.environ: V = 2", "os.environ"),
        ("import os\nV = int(os.getenv('V'))", "cannot call os.getenv"),
        ("from k import V", "has no 'V'"),
    ],
)
def test_a_value_that_only_running_the_module_would_give_is_refused(prelude, words):
    done = attempt(write_kernel("print(V)", prelude=prelude))
    assert done.returncode == 1
    assert words in done.stderr


def test_a_fault_in_an_imported_file_names_that_file():
    write(other="SIZE = (\n")
    path = write_kernel("print(SIZE)", prelude="from other import SIZE")
    assert attempt(path).stderr.startswith("other.py:1:8: error: '(' was never closed")


def test_annotations():
    prelude = """
        from typing import Annotated, TYPE_CHECKING
        import torch
        if TYPE_CHECKING:
            from elsewhere import Unknown
        Size = ct.Constant[int]
        Wide = Annotated[ct.Array, ct.ArrayAnnotation(index_dtype=ct.int64)]
    """
    path = write_kernel(
        "print(a.shape[0].dtype, b.dtype)",
        "a: Wide, b: ct.ScalarInt64, c: Unknown, d: torch.Tensor | None, e: Size",
        prelude,
    )
    assert 'format="int64 int64' in text_of(path, arguments="f32[?], i32, i32, i32, 4")
    done = plumbc(path, "--kernel", "k", "--args", "f32[?], i32, i32, i32, i32", "-o", "k.bc")
    assert done.returncode == 1
    assert "'e' is a compile-time constant" in done.stderr
