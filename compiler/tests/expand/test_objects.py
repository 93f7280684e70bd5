"""Dataclasses, enumerations, `with` and decorators do what CPython does with the same source."""

import re
import textwrap

import numpy as np
import pytest

from compiler_harness import machine
from compiler_harness.plumbc import (
    KERNELS,
    attempt,
    attempt_marked,
    build,
    fixture,
    place,
    plumbc,
    positions,
    sites,
    text_of,
    write_kernel,
)
from compiler_harness.python_oracle import run_in_python
from harness.programs import SOUND, assert_refused, plumbline

PRELUDE = """
    import dataclasses, enum, functools, operator, typing
    from contextlib import contextmanager
    from dataclasses import dataclass, field

    @dataclass(frozen=True, order=True)
    class Pair:
        low: int
        high: int = 9
        LIMIT: typing.ClassVar[int] = 100
        def __len__(self): return 2
        def __neg__(self): return Pair(-self.low, -self.high)
        def __sub__(self, other):
            return Pair(self.low - other, self.high) if isinstance(other, int) else NotImplemented
        def __contains__(self, item): return self.low <= item and item < self.high
        def width(self): return self.high - self.low
        @staticmethod
        def twice(a): return 2 * a
        @classmethod
        def around(cls, a): return cls(a - 1, a + 1)

    @dataclass(frozen=True)
    class Tagged(Pair):
        tag: int = field(default_factory=lambda: 3, compare=False)
        _: dataclasses.KW_ONLY
        hidden: int = field(default=0, repr=False)
        def __post_init__(self): print("made", self.low)
        def __rsub__(self, other): return other.low - self.tag
        def width(self): return Pair.width(self) * self.tag

    @dataclass(frozen=True)
    class Named:
        value: int
        def __str__(self): return f"named {self.value}"
        def __eq__(self, other): return self.value % 2 == other.value % 2
        def __enter__(self): return self.value
        def __exit__(self, kind, error, traceback): print("left", self.value)

    class Colour(enum.Enum):
        RED = enum.auto()
        GREEN = 5
        BLUE = enum.auto()
        LEAF = 5
        def is_warm(self): return self is Colour.RED

    class Size(enum.IntEnum):
        SMALL = 1
        LARGE = SMALL + 3

    class Settings:
        tiles = 4

    @dataclass
    class Thawed:
        value: int

    @contextmanager
    def noisy(name):
        print("in", name)
        yield name + 1
        name += 100
        print("out", name)

    @contextmanager
    def twice_noisy(name):
        with noisy(name) as inner:
            yield inner * 2
            print("between")
        print("after")

    def repeated(times):
        def decorate(function):
            @functools.wraps(function)
            def wrapper(value, **keywords):
                for _ in ct.static_iter(range(times)):
                    value = function(value, **keywords)
                return value
            wrapper.times = times
            return wrapper
        return decorate

    @repeated(3)
    def grown(value, by=1):
        return value * 2 + by
"""

CASES = {
    "fields and defaults": "p = Pair(a); print(p.low, p.high, Pair(high=b, low=1).high, p.LIMIT)",
    "methods": "print(Pair(a, b).width(), Pair.twice(a), Pair.around(b).high, Pair(1).twice(b))",
    "a base": "t = Tagged(a, b, hidden=1); print(t.width(), t.hidden, Pair(b) - t, t)",
    "replace": "print(dataclasses.replace(Tagged(a), high=b).high)",
    "a merge": """
        p = Pair(0, 0)
        for i in range(b):
            p = Pair(p.high, p.low + i) if i > a else -p
        print(p, len(p), 1 if p else 0)
    """,
    "order": """
        p, q = Pair(a, b), Pair(1, 3)
        print(1 if p < q else 0, 1 if p <= q else 0, 1 if p > q else 0, 1 if p >= q else 0)
        print(1 if p == q else 0, 1 if p != q else 0, 1 if p == 1 else 0, 1 if 2 in p else 0)
    """,
    "fields that are not compared": "print(1 if Tagged(a, 1, 2) == Tagged(1, 1, b) else 0)",
    "an equality of its own": """
        print(1 if Named(a) != Named(b) else 0, 1 if (Named(a), 1) == (Named(b), 1) else 0)
        print(1 if Named(a) in (Named(2), Named(b)) else 0)
    """,
    "texts": 'print(Named(a), (Named(b), Colour.RED), f"{Named(a)} {Named(b)!r} {Size.LARGE}")',
    "members": """
        print(Colour.BLUE.value, Colour(5), Colour["LEAF"].name, Colour.RED.is_warm(), len(Colour))
        print(Colour.RED == 1, Colour.LEAF is Colour.GREEN, Colour.RED in (Colour.BLUE, 1))
        for one in ct.static_iter(Colour):
            print(one.name, isinstance(one, Colour))
    """,
    "integer members": """
        print(Size.LARGE * a, Size.SMALL < Size.LARGE, (4, 5)[Size.SMALL], int(Size(4)))
    """,
    "a plain class": "print(Settings.tiles + a)",
    "with": """
        with noisy(a) as c, twice_noisy(c) as d, Named(b) as e:
            print(c, d, e)
    """,
    "jumps out of with": """
        with noisy(0):
            for i in range(4):
                with twice_noisy(i):
                    if i == a:
                        break
                    if i == b:
                        continue
                    if i == a + b:
                        return
                    print(i)
    """,
    "a return through with and a loop": """
        def find():
            with noisy(1):
                for i in range(3):
                    with noisy(10 * i):
                        if i == a:
                            return i
                return -1
        print(find())
    """,
    "with in an unrolled loop": """
        for i in ct.static_iter(range(3)):
            with noisy(i):
                if i == 1:
                    break
    """,
    "decorators": "print(grown(a), grown(b, by=a), grown.times)",
    "questions about objects": """
        print(callable(grown), callable(Pair), callable(Pair(1)), callable("text"), type(2) is int)
        print(hasattr(Pair(1), "low"), hasattr(grown, "low"), getattr(Pair(a), "other", 7))
        print(isinstance(Tagged(1), Pair), isinstance(Pair(1), Tagged), type(Pair(1)).__name__)
    """,
    "functions of functions": """
        print(functools.partial(grown, by=b)(a), functools.reduce(operator.sub, (a, b, 1), 20))
        print(1 if operator.ge(a, b) else 0, operator.neg(Pair(a)).low, operator.getitem((a, b), 1))
        print(ct.static_eval(dict({"a": 1, **dict(b=2)}, c=3)["b"]), tuple(filter(None, (0, 2))))
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_prints_as_python(case):
    path = write_kernel(CASES[case], "a, b", PRELUDE)
    text = text_of(path, arguments="i32, i32")
    for arguments in [(1, 3), (0, 2), (2, 1), (1, 1), (5, -2), (1, 0)]:
        assert machine.run(text, *arguments) == run_in_python(path, *arguments), arguments


def manager(body):
    return f"@contextmanager\ndef own():\n{textwrap.indent(body, '    ')}\nwith own(): pass"


# `^` marks the position.
ERRORS = {
    "^Thawed(1)": "the class Thawed can have no instance: it lacks frozen=True",
    "^Pair()": "Pair() lacks the argument 'low'",
    "^Tagged(1, 2, 3, 4)": "at most 3 positional arguments",
    "^Pair(1).middle": "the attribute 'middle' of an instance of Pair is not known",
    "^Pair(1).low = 2": "assignment to an attribute is not supported",
    "^grown.times = 2": "assignment to an attribute is not supported",
    "^Pair(1)[0] += 2": "an instance of Pair takes no index",
    "^dataclasses.replace(Pair(1), middle=2)": "no keyword argument 'middle'",
    "^Pair(1) - 0.5": "'-' does not take an instance of Pair and 0.5",
    "^Named(1) < Named(2)": "'<' does not take an instance of Named",
    "^Pair(1)(2)": "cannot call an instance of Pair",
    "p = ^Pair(1) if n else Named(1)": "an instance of Pair on one path",
    "^Colour(n)": "Colour() takes a constant, not a run-time int32",
    "^Colour(2)": "2 is the value of no member of Colour",
    "^Colour['PINK']": "Colour has no member 'PINK'",
    "^Colour.RED < Colour.BLUE": "'<' does not take Colour.RED and Colour.BLUE",
    "c = ^Colour.RED if n else Colour.BLUE": "Colour.RED on one path and Colour.BLUE on another",
    "^class Inner: pass": "a class is not supported in a kernel",
    "^callable(typing.Any)": "callable() cannot tell of typing.Any",
    manager("yield\n^yield"): "'yield' is supported once",
    manager("if n:\n    ^yield"): "outside any branch or loop",
    manager("^if n: return\nyield"): "a function with @contextmanager cannot return",
    "@contextmanager\n^def own(): pass\nwith own(): pass": "reaches no 'yield'",
}


@pytest.mark.parametrize("body", ERRORS)
def test_rejected(body):
    done, start = attempt_marked(body, PRELUDE)
    assert done.returncode == 1
    assert done.stderr.startswith(start)
    assert ERRORS[body] in done.stderr.splitlines()[0]


def test_a_method_that_is_never_called_may_use_any_library():
    prelude = """
        import dataclasses, missing
        @dataclasses.dataclass(frozen=True)
        class Config:
            size: int
            @missing.compiled(fast=True)
            def on_the_host(self): ...
        class Layer(missing.Module):
            table = missing.zeros(4)
    """
    assert attempt(write_kernel("print(Config(4).size)", prelude=prelude)).returncode == 0
    assert "the class Layer" in attempt(write_kernel("Layer()", prelude=prelude)).stderr
    changed = write_kernel("print(Config.scale)", prelude=prelude + "\n        Config.scale = 2")
    assert "'Config' is changed on line" in attempt(changed).stderr


SOURCE = KERNELS["moments"][0]


def chains_of(kernel, operation):
    found = sites(fixture(kernel, "-O0"))
    return [positions(site) for site in found if site["op"] == operation]


def frames(*places):
    return [(function, *place(SOURCE, text)) for function, text in places]


def test_a_method_a_property_and_an_operator_are_frames():
    assert chains_of("moments", "addf") == [
        frames(("added", "total=^self.total + tile"), ("moments", "seen = ^seen.added"))
    ]
    assert chains_of("moments", "divf") == [
        frames(("mean", "return ^self.total * self.weight"), ("moments", "^seen.mean"))
    ]
    in_sum = frames(("__add__", "Point(^self.row + other.row"), ("overloads", "= ^Point(n, row"))
    assert in_sum in chains_of("overloads", "addi")
    assert chains_of("overloads", "store_ptr_tko")[0] == frames(
        ("__setitem__", "^ct.scatter(self.array"),
        ("__call__", "^self[0] = "),
        ("overloads", "^row(point)"),
    )


def test_a_member_chooses_its_branch_and_leaves_no_frame():
    assert chains_of("modes", "maxf") == [
        frames(("activated", "^ct.maximum(tile"), ("modes", "tile = ^activated(ct.load"))
    ]
    assert chains_of("modes", "if") == []


def test_both_halves_of_a_manager_are_called_from_its_with():
    outer, inner = ("managed", "^with counted(x, 0)"), ("managed", "^with counted(x, 2)")
    enters, leaves = (
        ("counted", "= ^ct.atomic_add(x, slot, 1"),
        ("counted", "^ct.atomic_add(x, slot +"),
    )
    assert chains_of("managed", "atomic_rmw_tko") == [
        frames(enters, outer),
        frames(enters, inner),
        frames(leaves, inner),
        frames(("managed", "^ct.atomic_add(x, 4")),
        frames(leaves, inner),
        frames(leaves, outer),
    ]


def test_a_wrapper_is_a_frame_under_its_own_name():
    assert chains_of("decorated", "addf") == [
        frames(
            ("shifted", "return ^tile + 1.0"),
            ("wrapper", "return ^function(*arguments)"),
            ("decorated", "^shifted(ct.load"),
        )
    ]


def test_an_argument_may_be_a_dataclass():
    body = "ct.scatter(x.low, x.high[0], x.high[1] + n.high)"
    path = write_kernel(body, prelude=PRELUDE)
    signature = "Pair(i32[?], (i32, 5)), Pair(1)"
    assert len(re.findall(r"%\d+: ", text_of(path, arguments=signature).splitlines()[1])) == 4
    ptx = build(
        path, "k", signature, "--emit=ptx", "--debug=full", f"--toolchain={SOUND}", name="k.ptx"
    )
    given = "--args=Pair(a.npy, (i32=2, 5)), Pair(1)"
    for run in (
        lambda: plumbc("run", path, "--kernel=k", given),
        lambda: plumbline("step", ptx, given, "--write-arrays"),
    ):
        np.save("a.npy", np.zeros(4, np.int32))
        assert run().returncode == 0
        assert np.load("a.npy").tolist() == [0, 0, 14, 0]
    assert_refused(attempt(path, arguments="Pair(i32), 1"), "Pair has 2 fields, not 1")
    assert_refused(attempt(path, arguments="Thawed(i32), 1"), "Thawed is no frozen dataclass")
