"""What is not compiled is named, at its place, with exit code 1."""

from pathlib import Path

import pytest

from compiler_harness.plumbc import attempt, attempt_marked, write_kernel

PRELUDE = """
    def forever(n):
        return forever(n + 1)
    def countdown(n):
        if n > 0:
            countdown(n - 1)
    def doubling(depth):
        if depth > 0:
            doubling(depth - 1)
            doubling(depth - 1)
    def sometimes(n):
        if n > 0:
            return n
    class Settings:
        size = 4
"""

# `^` marks the position, where that is in the kernel.
CASES = {
    "forever(0)": "recursion in forever()",
    "countdown(n)": "recursion",
    "doubling(60)": "does not end within",
    "ct.static_eval([len(list(range(10**5))) for i in range(10**5)])": "does not end within",
    "ct.static_eval([0] * 10**9)": "may hold",
    "ct.static_eval(2**200)": "more than 127 bits",
    "for i in ^ct.static_iter(range(10**9)): pass": "unrolled may have",
    "t = ^ct.load(x, 0, (n,))": "must be integers that are compile-time constants",
    "^ct.zeros((3,), ct.float32)": "power of two",
    "^ct.zeros((2**20, 2**20), ct.float32)": "more than 16777216 elements",
    "^ct.load(x, (0, 0), 4)": "'index' of load() must be 1 integer scalar",
    "^ct.load(x, 0, (4, 4))": "does not fit an array of rank 1",
    "^ct.load(n, 0, 4)": "must be an array, not a run-time int32",
    "^ct.load(x, 0, 4, colour=1)": "no keyword argument 'colour'",
    "^ct.load(x, 0)": "lacks the argument 'shape'",
    "^ct.load(x, 0, 4, latency=11)": "from 1 to 10",
    "^ct.load(x, 0, 4, memory_order=ct.MemoryOrder.RELEASE)": "memory order release",
    "^ct.load(x, 0, 4, memory_order=ct.MemoryOrder.ACQUIRE)": "the scope none",
    "^ct.store(x, 0, ct.float64(n))": "does not become float32",
    "^ct.atomic_max(x, 0, 1.0)": "does not take an array of float32",
    "^ct.load(x, 0, 4) + ct.load(x, 0, 8)": "do not broadcast",
    "a = ^n is True": "'is' does not take a run-time int32 and True",
    "^ct.uint8(n) + n": "no common dtype",
    "^ct.int8(n) + 300": "out of the range of int8",
    "^ct.add(n, n, flush_to_zero=True)": "flush_to_zero is for float32",
    "^ct.exp(ct.float32(n), rounding_mode=ct.RoundingMode.RZ)": "no rounding mode zero",
    "^ct.float32(n).astype(ct.float8_e8m0fnu)": "no conversion of float32 to float8_e8m0fnu",
    "^ct.full(4, -1.0, ct.float8_e8m0fnu)": "float8_e8m0fnu has no value -1.0",
    "^ct.astype(n, ct.float8_e8m0fnu)": "only a float can become",
    "^ct.astype(n, ct.float4_e2m1fn)": "at least two elements",
    "^ct.bitcast(n, ct.tfloat32)": "does not take tfloat32",
    "^ct.load(x, 0, 4) @ ct.load(x, 0, 8)": "no matrix product",
    "^ct.extract(ct.load(x, 0, 4), 2, 2)": "out of range",
    "^ct.sum(ct.load(x, 0, 4), 1)": "no axis 1",
    "ct.reduce(ct.load(x, 0, 4), 0, lambda a, b: ^a if a > b else b, 0.0)": "cannot branch",
    "^ct.printf('%d', 1.5)": "does not suit float32",
    "^ct.printf('%d %d', n)": "needs more than 1 argument",
    "^ct.bid(3)": "0, 1 or 2",
    "^x[0]": "use ct.load or ct.gather",
    "^x[0] = 1.0": "assignment to a subscript",
    "^(1, 2)[n]": "constant integer",
    "^a, b = 1, 2, 3": "cannot unpack 3 values",
    "a = ^1 // 0": "division by zero",
    "a = ^missing": "'missing' is not defined",
    "^forever\nforever = 1": "used before it has a value",
    "if n:\n    a = 1\nprint(^a)": "'a' has no value on some path",
    "a = n\nif n:\n    a = x\nprint(^a)": "on one path and a run-time int32 on another",
    "a = 0\nfor i in range(n):\n    ^a += ct.load(x, i, 4)": "before the loop and a tile",
    "for i in range(n): pass\nprint(^i)": "'i' has no value",
    "print(^sometimes(n))": "sometimes() is a run-time int32 on one path and None",
    "if ^ct.load(x, 0, 4) > 0: pass": "a condition is a scalar",
    "for i in ^range(n, 0, -1): pass": "is positive",
    "for i in ^(1, 2): pass": "range(...) or ct.static_iter(...)",
    "for i in ct.static_iter((1, 2)):\n    if n: ^break": "cannot depend on a run-time condition",
    "ct.static_eval(1 if ^n else 2)": "at compile time",
    "^ct.static_assert(1 > 2, f'{x.dtype} is wrong')": "fails: float32 is wrong",
    "^ct.static_assert(n > 2)": "a constant True or False",
    "^ct.ensure_constant(n)": "a compile-time constant",
    "^raise ct.static_exception(ValueError('no'))": "ValueError: no",
    "^return n": "a kernel returns nothing",
    "^break": "outside a loop",
    "^k(x, n)": "a kernel is launched",
    "^Settings()": "the class Settings can have no instance: it is no dataclass",
    "^while n: pass\nelse: pass": "'else' after a loop",
    "^with x: pass": "'with' takes a context manager, not an array",
    "^try: pass\nfinally: pass": "a 'try' statement is not supported",
    "^match n:\n    case 1: pass": "a 'match' statement is not supported",
    "^assert n > 0": "use ct.assert_",
    "^del n": "'del' is not supported",
    "^global a": "'global' is not supported",
    "^import math": "an import is not supported in a kernel",
    "a = ^[1, 2]": "a list is not supported in a kernel",
    "a = ^{1, 2}": "a set is not supported",
    "a = ^2j": "a complex number is not supported",
    "(^a := 1)": "(:=) is not supported",
    "^yield n": "'yield' is supported once in a function with @contextmanager",
}


@pytest.mark.parametrize("body", CASES)
def test_rejected(body):
    done, start = attempt_marked(body, PRELUDE)
    assert (done.returncode, done.stdout) == (1, "")
    first_line = done.stderr.splitlines()[0]
    assert CASES[body] in first_line
    assert len(done.stderr.splitlines()) < 20
    if start:
        assert first_line.startswith(start)


def test_an_error_shows_its_line_and_the_calls():
    Path("sizes.py").write_text(
        "import cuda.tile as ct\ndef inner(x, n):\n\té = ct.load(x, 0, n)\n"
    )
    prelude = "from sizes import inner\ndef outer(x, n):\n    return inner(x, n)"
    assert attempt(write_kernel("outer(x, n)", prelude=prelude)).stderr == (
        "sizes.py:3:7: error: 'shape' of load() must be integers that are compile-time constants,"
        " not a run-time int32\n"
        "    3 |  é = ct.load(x, 0, n)\n"
        "      |      ^~~~~~~~~~~~~~~~\n"
        "k.py:4:12: note: in inner, called here\n"
        "    4 |     return inner(x, n)\n"
        "      |            ^~~~~~~~~~~\n"
        "k.py:7:5: note: in outer, called here\n"
        "    7 |     outer(x, n)\n"
        "      |     ^~~~~~~~~~~\n"
    )


def test_half_bytes_need_a_known_stride():
    path = write_kernel("ct.load(x, 0, 4)")
    assert "one stride that is known to be 1" in attempt(path, arguments="f4e2m1[?], i32").stderr
    assert attempt(path, arguments="f4e2m1[?]:aligned, i32").returncode == 0


def test_text_from_the_source_cannot_steer_a_terminal():
    done = attempt(write_kernel("ct.static_assert(False, '\x1b[2J\\n::error::x')"))
    assert "\x1b" not in done.stderr
    assert len(done.stderr.splitlines()) == 3


@pytest.mark.parametrize(
    ("hint", "words"),
    [
        ("num_ctas=3", "power of two"),
        ("occupancy=0", "from 1 to 32"),
        ("speed=1", "no hint 'speed'"),
        ("occupancy=ct.ByTarget(hopper=1)", "like 'sm_120'"),
    ],
)
def test_bad_hint(hint, words):
    Path("k.py").write_text(f"import cuda.tile as ct\n@ct.kernel({hint})\ndef k(x, n): pass\n")
    done = attempt("k.py")
    assert done.returncode == 1
    assert words in done.stderr
