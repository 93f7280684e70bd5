"""Which memory operations must wait for which, by following tokens."""

import pytest

from compiler_harness import machine
from compiler_harness.plumbc import text_of, write_kernel


class Flow:
    """Where each value may come from, through branches and loops."""

    def __init__(self, body):
        self.sources = {}
        self.accesses = []
        self.visit(body, None, None)

    def connect(self, operands, targets):
        for operand, target in zip(operands, targets, strict=True):
            self.sources.setdefault(target, []).append(operand)

    def visit(self, block, parent, loop):
        for op in block.operations:
            if op.name.endswith("_tko") or op.name == "join_tokens":
                self.sources[op.results[-1]] = machine.values_in(
                    op.fields.get("token") or op.fields["tokens"]
                )
                self.accesses += [op.results[-1]] * (op.name != "join_tokens")
            elif op.name in ("for", "loop"):
                self.connect(machine.values_in(op.fields.get("init_values", "")), carried(op))
            elif op.name in ("yield", "break"):
                self.connect(op.operands, (parent if op.name == "yield" else loop).results)
            elif op.name == "continue":
                self.connect(op.operands, carried(loop))
            if op.name == "for":
                self.connect(carried(op), op.results)
            for region in op.regions:
                self.visit(region, op, op if op.name in ("for", "loop") else loop)

    def waits(self):
        """For each access in order, the numbers of those that it can wait for."""
        for access in self.accesses:
            seen, pending = set(), list(self.sources[access])
            while pending:
                if (value := pending.pop()) not in seen:
                    seen.add(value)
                    pending += self.sources.get(value, [])
            yield {number for number, other in enumerate(self.accesses) if other in seen}


def carried(loop):
    return loop.regions[0].arguments[1 if loop.name == "for" else 0 :]


LOAD = "ct.load(x, 0, 4)"
STORE = "ct.store(x, 0, 1.0)"


@pytest.mark.parametrize(
    ("body", "waits"),
    [
        ("L\nL\nS\nL\nL", [set(), set(), {0, 1}, {0, 1, 2}, {0, 1, 2}]),
        ("S\nprint(n)\nct.atomic_add(x, 0, 1.0)", [set(), {0}, {0, 1}]),
        ("L\nif n:\n    S\nelse:\n    L\nL", [set(), {0}, set(), {0, 1, 2}]),
        ("S\nfor i in range(n):\n    L\nL\nS", [set(), {0}, {0}, {0, 1, 2}]),
        ("for i in range(n):\n    L\n    S\nL", [{0, 1}, {0, 1}, {0, 1}]),
        ("while True:\n    L\n    if n:\n        break\n    L\nS", [set(), set(), {0, 1}]),
        ("for i in range(n):\n    L\n    if i:\n        continue\n    S", [{0, 1}, {0, 1}]),
        ("L\n" * 40 + "S", [set()] * 40 + [set(range(40))]),
    ],
    ids=[
        "straight",
        "effects",
        "branch",
        "reading loop",
        "writing loop",
        "break",
        "continue",
        "many loads",
    ],
)
def test_waits(body, waits):
    path = write_kernel(body.replace("L", LOAD).replace("S", STORE))
    assert list(Flow(machine.parse(text_of(path, "-O0"))).waits()) == waits
