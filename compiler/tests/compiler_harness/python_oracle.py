"""Kernels of integers alone are Python too, so CPython says what they must print."""

import collections
import contextlib
import io
import random
import sys
from pathlib import Path
from types import SimpleNamespace

STAND_IN = SimpleNamespace(
    kernel=lambda function: function,
    static_iter=lambda items: items,
    static_eval=lambda value: value,
    cdiv=lambda left, right: -(-left // right),
)


def run_in_python(path, *arguments):
    names = {"ct": STAND_IN}
    exec(Path(path).read_text().replace("import cuda.tile as ct", ""), names)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        names["k"](*arguments)
    return output.getvalue()


def stops_in_python(path, *arguments):
    """By line: the locals that CPython has there, each time."""
    stops = collections.defaultdict(list)

    def watch(frame, event, _):
        if event == "line" and frame.f_code.co_filename == "<string>":
            stops[frame.f_lineno].append(dict(frame.f_locals))
        return watch

    sys.settrace(watch)
    try:
        run_in_python(path, *arguments)
    finally:
        sys.settrace(None)
    return stops


class RandomProgram:
    """Helpers and a kernel body that nest branches, loops, jumps and calls. All of them end."""

    VARIABLES = ("a", "b", "c")

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.helpers = []
        self.loops = 0
        self.prelude = "".join(self.helper() for _ in range(3))
        self.body = "\n".join(["c = 1", *self.block(3, None, "return"), "print(a, b, c)"])

    def helper(self):
        name = f"helper{len(self.helpers)}"
        lines = ["c = 2", *self.block(2, None, "return {}"), f"return {self.value(2)}"]
        self.helpers.append(name)
        return f"def {name}(a, b=3):\n" + "".join(f"    {line}\n" for line in lines)

    def value(self, depth):
        choose = self.random.choice
        if depth == 0:
            return choose([*self.VARIABLES, *self.VARIABLES, str(self.random.randint(-4, 9))])
        left, right = self.value(depth - 1), self.value(self.random.randrange(depth))
        forms = [
            f"({left} {choose('+-*&|^')} {right}) % 101",
            f"({left} {choose(['//', '%'])} {choose([-3, 2, 5])})",
            f"{choose(['min', 'max'])}({left}, {right})",
            f"({left} if {self.condition(depth - 1)} else {right})",
            f"(lambda d: d - {right})({left})",
        ]
        if self.helpers:
            forms += [f"{choose(self.helpers)}({left}{choose(['', f', b={right}'])})"]
        return choose(forms)

    def condition(self, depth):
        choose = self.random.choice
        test = f"{self.value(depth)} {choose(['<', '<=', '==', '!=', '>'])} {self.value(0)}"
        if depth == 0:
            return test
        other = self.condition(depth - 1)
        return choose(
            [test, f"not {test}", f"{test} and {other}", f"({test} or {other})", f"0 < {test}"]
        )

    def block(self, depth, loop, way_out):
        """`loop` is the kind of the nearest one, if any."""
        count = self.random.randint(1, 3)
        return [line for _ in range(count) for line in self.statement(depth, loop, way_out)]

    def statement(self, depth, loop, way_out):
        choose = self.random.choice
        first, second = self.random.sample(self.VARIABLES, 2)
        kind = choose(
            [
                "set",
                "set",
                "swap",
                "print",
                *(["if", "jump", "for", "while", "unroll"] if depth else []),
            ]
        )

        def inner(kind_of_loop=loop):
            return [f"    {line}" for line in self.block(depth - 1, kind_of_loop, way_out)]

        if kind == "set":
            return [f"{first} = {self.value(2)}"]
        if kind == "swap":
            return [f"{first}, {second} = {second}, {first}"]
        if kind == "print":
            return [f"print({self.value(1)})"]
        if kind == "if":
            return [f"if {self.condition(1)}:", *inner(), *choose([[], ["else:", *inner()]])]
        if kind == "jump":
            jump = choose(
                [
                    way_out.format(self.value(1)),
                    *(["break", "continue"] * 2 if loop == "run" else []),
                ]
            )
            leaving, staying = [*inner(), f"    {jump}"], inner()
            arms = choose([[*leaving, "else:", *staying], [*staying, "else:", *leaving], leaving])
            return [f"if {self.condition(1)}:", *arms]
        if kind == "for":
            step = choose([1, 2])
            return [
                f"for {first} in range({self.value(0)} % 2, {self.value(1)} % 5, {step}):",
                *inner("run"),
            ]
        if kind == "unroll":
            return [f"for {first} in ct.static_iter(range(2)):", *inner("unrolled")]
        self.loops += 1
        fuel = f"fuel{self.loops}"
        return [
            f"{fuel} = 3",
            f"while {fuel} > 0 and {self.condition(1)}:",
            f"    {fuel} -= 1",
            *inner("run"),
        ]
