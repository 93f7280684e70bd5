"""A compiled kernel prints what CPython prints for the same source, with passes and without."""

import itertools

import pytest

from compiler_harness import machine
from compiler_harness.plumbc import build, text_of, write_kernel
from compiler_harness.python_oracle import RandomProgram, run_in_python
from harness.programs import assemble

INPUTS = list(itertools.product([-7, 0, 1, 4], [-2, 0, 3, 9]))

CASES = {
    "a variable that only the break assigns": """
        while True:
            a += 1
            if a > b:
                last = a * 2
                break
        print(last)
    """,
    "a variable whose type changes unread": """
        t = (a, b)
        for i in range(b):
            t = i + a
            print(t)
    """,
    "a return from two loops deep": """
        def find():
            for i in range(4):
                for j in range(4):
                    if i * j == a:
                        return i, (j, True)
            return -1, (b, False)
        i, (j, found) = find()
        print(i, j, 1 if found else 0)
    """,
    "a loop that only a return leaves": """
        def halve(n):
            while True:
                if n < 2:
                    return n
                n //= 2
        print(halve(a * b))
    """,
    "a closure sees later assignments": """
        def current():
            return a
        a = a + 1
        for i in range(b):
            a = current() + i
        print(current())
    """,
    "a closure returned with different values": """
        def make(n):
            def get(extra=n):
                return n + extra
            if n > 0:
                n = 10
                return get
            n = 20
            return get
        chosen = make(a) if b > 0 else make(b)
        print(chosen(), chosen(1))
    """,
    "recursion that a constant ends": """
        def power(base, exponent):
            return 1 if exponent == 0 else base * power(base, exponent - 1)
        print(power(a, 3))
    """,
    "short circuits skip effects": """
        def loud(n):
            print(n)
            return n > 0
        if loud(a) and loud(b) or loud(a + b):
            print(-1)
        if a < b < loud(a) + 5:
            print(-2)
    """,
    "a step that would overflow the counter": """
        for i in range(b, 2**31 - 1, 2**30):
            if i < 0 and i < b:
                break
            print(i)
    """,
    "jumps in an unrolled loop": """
        for i in ct.static_iter(range(9, 0, -2)):
            if i == 7:
                continue
            if i == 3:
                break
            if a == i - 1:
                return
            print(i)
    """,
    "arguments of every kind": """
        def f(p, /, q, *rest, r=5, **more):
            return p - q * 2 + len(rest) * 3 + r * 4 + more.get("s", 0)
        first, *others = a, b, 7
        print(f(a, b), f(b, q=a, r=1), f(first, *others, s=b), f(*(1, 2), 3, 4))
    """,
    "division rounds as Python's does": """
        if b != 0:
            print(a // b, a % b, ct.cdiv(a, b), divmod(a, b))
        print(-a >> 1, ~a, abs(a), a << 3, 1 if (a, b) == (0, 0) else 0, 1 if a in (1, b) else 0)
    """,
}


def assert_prints_as_python(path, inputs):
    for level in ("-O0", "-O1"):
        text = text_of(path, level, arguments="i32, i32")
        for arguments in inputs:
            assert machine.run(text, *arguments) == run_in_python(path, *arguments), (
                level,
                arguments,
            )


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    path = write_kernel(CASES[case], "a, b")
    assert_prints_as_python(path, INPUTS)
    assemble(build(path, "k", "i32, i32", "--bytecode-version", "13.2"), toolchain="13.2.86")


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.matrix(sample=10)
def test_random_program(seed):
    program = RandomProgram(seed)
    path = write_kernel(program.body, "a, b", program.prelude)
    assert_prints_as_python(path, INPUTS[seed % 4 :: 4])
    if seed % 6 == 0:
        assemble(build(path, "k", "i32, i32"))
