"""What is read of variables and types, from each stage."""

import json
import re
from pathlib import Path

import pytest

from harness.frontends import edited, line_of, rust_on_device, triton
from harness.kernels import demo
from harness.programs import assemble, assert_refused, check, plumbline
from harness.ptx_dwarf import register
from harness.variables import (
    REPRODUCERS,
    SHAPES,
    clang_shapes,
    debug_ptx,
    full_cubin,
    full_ptx,
    graph_of,
    with_dies,
    with_variant_parts,
)

STAGES = {
    "nvcc's PTX": full_ptx,
    "its cubin": lambda: full_cubin(full_ptx()),
    "IR with intrinsics": lambda: clang_shapes("14.0.6")[0],
    "IR with records": lambda: clang_shapes("22.1.5")[0],
    "clang's PTX": lambda: clang_shapes("22.1.5")[1],
}


def bit_offsets(struct):
    return [one.get("bit_offset", one.get("offset", 0) * 8) for one in struct["members"]]


@pytest.mark.parametrize("stage", STAGES)
def test_each_stage_has_the_types_of_the_source(stage):
    artifact, functions = graph_of(STAGES[stage]())
    types = {name: artifact["types"][one["type"]] for name, one in functions["shapes"].items()}
    layouts = {
        name: (bit_offsets(types[name]), types[name]["size"])
        for name in ("point", "wire", "flags", "bits", "node")
    }
    assert layouts == {
        "point": ([0, 64, 128], 24),
        "wire": ([0, 8], 5),
        "flags": ([0, 3, 12], 4),
        "bits": ([0, 0], 4),
        "node": ([0, 64, 128], 32),
    }
    assert [one["bit_size"] for one in types["flags"]["members"]] == [3, 9, 12]
    assert types["phase"]["enumerators"] == {"kIdle": 0, "kBusy": 4, "kBroken": -1}
    base, link, grid = (artifact["types"][one["type"]] for one in types["node"]["members"])
    assert (base["name"], link["target"], grid["counts"]) == ("Base", "Node", [2, 3])
    assert [types[name]["encoding"] for name in ("count", "mask")] == ["signed", "unsigned"]
    assert {"launches", "gains"} <= {one["name"] for one in artifact["globals"]}


@pytest.mark.parametrize("stage", STAGES)
def test_each_stage_has_the_scopes_of_the_source(stage):
    artifact, _ = graph_of(STAGES[stage]())
    (kernel,) = (one for one in artifact["functions"] if one["kernel"])
    variables = kernel["graph"]["variables"]
    outer, inner = sorted(
        (one for one in variables if one["name"] == "lane"), key=lambda v: v["line"]
    )
    use, after = (line_of(SHAPES, text) for text in ("total += twice", "out[lane] ="))
    assert (use in inner["available_on"], after in inner["available_on"]) == (True, False)
    assert after in outer["available_on"]
    assert [one["name"] for one in variables if one["argument"] and one["scope"] is None] == [
        "out",
        "in",
        "count",
        "mask",
    ]
    assert [one["subprogram"] for one in variables if one["name"] == "doubled"] == ["twice"]


def test_a_cubin_covers_less_than_its_ptx_where_a_register_is_free_again():
    ptx = full_ptx()
    shares = [graph_of(path)[1]["weigh"]["gain"]["coverage"] for path in (ptx, full_cubin(ptx))]
    assert [0 < one["kept"] < one["total"] for one in shares] == [False, True]


def test_variant_parts_survive_to_the_cubin():
    module = with_variant_parts()
    ptx = debug_ptx(module)
    for stage in module, ptx, full_cubin(ptx):
        artifact, functions = graph_of(stage)
        members = artifact["types"][functions["changes_type"]["amount"]["type"]]["members"]
        assert [(one["role"], one["offset"], one.get("discriminant")) for one in members] == [
            ("discriminator", 0, None),
            ("variant", 8, 0),
            ("variant", 4, 1),
        ]


def test_rust_has_its_variables():
    for stage in rust_on_device("-g"):
        artifact, functions = graph_of(stage)
        assert sum(map(len, functions.values())) > 10
        assert {"pointer", "base", "struct"} <= {one["kind"] for one in artifact["types"].values()}


def test_the_tree_is_readable():
    text = plumbline("dump", "--variables", full_ptx()).stdout
    assert re.search(r"\n  parameter count: int, line \d+, in parameters\+16 ", text)
    assert re.search(r"\n {8}inlined twice .*\n {10}parameter amount: int", text)
    assert "struct Wire: 5 bytes\n  byte 0    kind: char\n  byte 1    length: int\n" in text


def gaps_of(*arguments):
    report = check(*arguments)
    return report.rules, [gap["id"] for gap in report["not_checked"]]


def test_an_expression_that_is_not_understood_is_a_gap():
    piece = [*register("%r6"), 0x93, 4]
    rules, gaps = gaps_of(with_dies(lambda dwarf: dwarf.named("share").place(piece)))
    assert (rules, "expression-unknown" in gaps) == (set(), True)
    assert "expression-unknown" not in gaps_of(full_ptx())[1]


def test_what_an_optimiser_drops_is_a_gap():
    assert "variables-optimised" in gaps_of(*clang_shapes("19.1.7", "-O2"))[1]
    assert "variables-optimised" not in gaps_of(*clang_shapes("19.1.7"))[1]


def test_a_full_build_with_no_variable_is_a_gap():
    assert "no-variables" in gaps_of(assemble(demo(), "full"))[1]


def test_the_variables_of_triton_are_one_gap():
    files = triton("nested", with_variables=True)
    done = plumbline("check", *files, "--made-by=triton=3.9.0")
    assert (done.returncode, done.stdout.count("variables-not-values")) == (0, 1)


def with_types(*nodes):
    """The module's `int` is the first of these, which count from !100."""
    module = edited(REPRODUCERS / "constant_then_load.ll", r"!6\b(?! =)", "!100")
    lines = (f"!{100 + index} = {node}\n" for index, node in enumerate(nodes))
    module.write_text(module.read_text() + "".join(lines))
    return module


def struct_of(*types):
    member = '!DIDerivedType(tag: DW_TAG_member, name: "m{}", baseType: !{})'
    members = ", ".join(member.format(*one) for one in enumerate(types))
    return (
        f'!DICompositeType(tag: DW_TAG_union_type, name: "U", size: 32, elements: !{{{members}}})'
    )


def through_every_command(module):
    assert plumbline("dump", "--variables", module).returncode == 0
    assert plumbline("diff", module, module).returncode == 0
    assert plumbline("snapshot", module, "-o", "snapshot.json").returncode == 0
    report = check(module, "--manifest=snapshot.json", "--report=html=report.html")
    assert max(Path(name).stat().st_size for name in ("snapshot.json", "report.html")) < 200_000
    return report


def test_a_type_that_doubles_at_each_level_ends():
    levels = [struct_of(101 + level, 101 + level) for level in range(200)]
    module = with_types(*levels, struct_of(6))
    assert through_every_command(module).rules == set()
    assert (
        len(json.loads(Path("snapshot.json").read_text())["recorded_variables"][0]["types"]) > 200
    )


@pytest.mark.parametrize("tag", ["typedef", "const_type", "pointer_type", "array_type", "union"])
def test_a_type_that_leads_to_itself_ends(tag):
    kind = "Composite" if tag == "array_type" else "Derived"
    node = struct_of(100) if tag == "union" else f"!DI{kind}Type(tag: DW_TAG_{tag}, baseType: !100)"
    report = through_every_command(with_types(node))
    assert ("type-layout" in report.rules) == (tag != "pointer_type")


def test_types_that_nest_past_the_limit_are_refused():
    module = with_types(*(struct_of(101 + level) for level in range(3000)), struct_of(6))
    assert_refused(plumbline("check", module), module, 2048)
