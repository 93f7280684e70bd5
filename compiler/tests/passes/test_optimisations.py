"""What each pass changes, what it must leave, and where the result is located."""

import pytest

from compiler_harness import machine
from compiler_harness.plumbc import REFERENCE, fixture, place, sites, text_of, write_kernel


def lines_of(path, operation):
    return [site["chain"][0]["line"] for site in sites(path) if site["op"] == operation]


def line(text):
    return place(REFERENCE / "locations.py", "^" + text)[0]


def names(body, *options):
    return [op.name for op in machine.walk(machine.parse(text_of(write_kernel(body), *options)))]


def test_the_earlier_of_two_survives():
    assert lines_of(fixture("merges"), "sqrt") == [line("early =")]
    assert lines_of(fixture("merges", "-O0"), "sqrt") == [line("early ="), line("late =")]


def test_a_folded_constant_is_where_its_operation_was():
    folded = place(REFERENCE / "locations.py", "folded = ^ct.full")

    def operations_there(path):
        return [
            s["op"]
            for s in sites(path)
            if s["chain"] and (s["chain"][0]["line"], s["chain"][0]["column"]) == folded
        ]

    assert operations_there(fixture("merges")) == ["constant"]
    assert operations_there(fixture("merges", "-O0")) == ["mulf"]


def test_a_hoisted_operation_keeps_its_line():
    for level, is_hoisted in (("-O1", True), ("-O0", False)):
        path = fixture("merges", level)
        order = [site["op"] for site in sites(path)]
        assert (order.index("exp") < order.index("for")) == is_hoisted
        assert lines_of(path, "exp") == [line("invariant =")]


def test_dead_code_goes():
    assert lines_of(fixture("merges"), "sin") == []
    assert lines_of(fixture("merges", "-O0"), "sin") == [line("unused =")]


def test_equal_literals_keep_their_own_lines():
    assert names("print(n + 7)\nprint(n * 7)").count("constant") == 2
    assert names("print(n + 7)\nprint(n + 7)").count("addi") == 1


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("ct.full(2, 200, ct.uint8) + 100", "44"),
        ("ct.full(2, 200, ct.uint8).astype(ct.int32)", "200"),
        ("ct.full(2, 200, ct.int8).astype(ct.int32)", "-56"),
        ("ct.full(2, 300, ct.int32).astype(ct.int8)", "44"),
        ("ct.full(2, 200, ct.uint8) > 100", "1"),
        ("ct.full(2, 200, ct.int8) > 100", "0"),
        ("ct.maximum(ct.full(2, 200, ct.uint8), 100)", "-56"),
        ("ct.full(2, 2048, ct.float16) + 1.0", "2048"),
        ("ct.where(ct.zeros(2, ct.bool_), 1.5, ct.full((2, 2), 2.5, ct.float32))", "2.5"),
    ],
)
def test_folding_computes_as_the_gpu_does(expression, value):
    _, constant, printing, _ = machine.parse(
        text_of(write_kernel(f"print({expression})"))
    ).operations
    assert (constant.fields["value"], printing.operands[0]) == (value, constant.results[0])


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("print(ct.add(ct.ones(2, ct.float32), 1e-9, rounding_mode=ct.RoundingMode.RP))", ["addf"]),
        ("print(ct.ones(2, ct.int32) // 0)", ["divi"]),
        (
            "a = ct.gather(x, 0)\nct.scatter(x, 0, 1.0)\nprint(a, ct.gather(x, 0))",
            ["load_ptr_tko"] * 2,
        ),
        ("if n > 0:\n    print(n * n)\nprint(n * n)", ["muli"] * 2),
        ("print(ct.uint32(n) < 5, n < 5)", ["cmpi"] * 2),
        (
            "ct.load(x, 0, 4, memory_order=ct.MemoryOrder.ACQUIRE,"
            " memory_scope=ct.MemoryScope.SYS)",
            ["load_view_tko"],
        ),
        ("ct.atomic_add(x, 0, 1.0)", ["atomic_rmw_tko"]),
        ("while n != 1:\n    n = n * 3", ["loop"]),
    ],
    ids=[
        "rounding",
        "by zero",
        "loads",
        "branch",
        "signedness",
        "acquire",
        "atomic",
        "endless loop",
    ],
)
def test_what_must_stay(body, kept):
    assert [name for name in names(body) if name in kept] == kept


def test_a_division_is_not_hoisted():
    order = names("for i in range(n):\n    print(i + 7 // n)")
    assert order.index("for") < order.index("divi")


def test_a_loop_whose_values_are_unused_goes_with_its_loads():
    body = "t = 0.0\nfor i in range(n):\n    t += ct.gather(x, i)"
    assert names(body) == ["make_token", "return"]
    assert "mulf" not in names("t = 1.0\nfor i in range(n):\n    t *= 2.0\n    print(i)")
