"""The rules of docs/locations.md, on fixtures/reference/locations.py."""

import json
import re
import shutil
from pathlib import Path

import pytest

from compiler_harness.plumbc import (
    KERNELS,
    REFERENCE,
    build,
    fixture,
    place,
    positions,
    sites,
    write_kernel,
)
from harness.programs import BIN, check, tool

SOURCE = REFERENCE / "locations.py"


def frame(function, text):
    return (function, *place(SOURCE, text))


def as_text(path):
    return tool(BIN / "plumbline", "dump", path, "--format", "tileir")


def chains_of_constant(path, value):
    """From the bytecode, whose text has a line for each site."""
    lines = [
        line
        for line in as_text(path).splitlines()[2:]
        if re.search(r" at \S+$", line) and line[0] != "#"
    ]
    return [
        positions(site)
        for site, line in zip(sites(path), lines, strict=True)
        if f"constant value={value} : tile<1x64" in line
    ]


KERNEL_CALL = frame("literals", "0, ^shifted_twice(tile))")


@pytest.mark.parametrize("level", ["-O0", "-O1"])
@pytest.mark.parametrize(
    ("value", "chain"),
    [
        (11, [frame("literals", "^def literals")]),
        (12, [frame("literals", "* ^MODULE_CONSTANT")]),
        (
            13,
            [frame("shifted", "amount=^13"), frame("shifted_twice", "^shifted(once)"), KERNEL_CALL],
        ),
        (14, [frame("shifted_twice", "^14.0"), KERNEL_CALL]),
        (15, [frame("literals", "^15.0")]),
        (16, [frame("literals", "^8.0 + 8.0")]),
        (17, [frame("literals", "^17.0")]),
    ],
    ids=[
        "argument",
        "module constant",
        "default",
        "passed to a helper",
        "named",
        "computed",
        "continued line",
    ],
)
def test_where_a_constant_is(value, chain, level):
    assert chains_of_constant(fixture("literals", level), value) == [chain]


def test_the_prologue_is_on_the_def_and_not_the_decorator():
    prologue = [
        site for site in sites(fixture("literals")) if site["op"] in ("make_token", "assume")
    ]
    assert len(prologue) == 9
    assert all(positions(site) == [frame("literals", "^def literals")] for site in prologue)


def subprograms(path):
    return re.findall(r'subprogram "(.*)" #\d+:(\d+) linkage_name="(.*)" unit', as_text(path))


def test_each_call_has_its_own_subprogram():
    def own(name, text, number, stem="locations"):
        line, column = place(REFERENCE / f"{stem}.py", text)
        return (name, str(line), f"{name.strip('<>')}@{stem}:{line}:{column}_s{number}")

    assert set(subprograms(fixture("callees"))) == {
        ("callees", str(place(SOURCE, "^def callees")[0]), "callees"),
        own("nested", "^def nested", 0),
        own("load_block", "^def load_block", 1, "tiling"),
        own("nested", "^def nested", 2),
        own("load_block", "^def load_block", 3, "tiling"),
        own("<lambda>", "^lambda tile", 4),
        own("store_block", "^def store_block", 5, "tiling"),
    }


def test_a_decorated_helper_is_defined_at_its_def():
    lines = {line for name, line, _ in subprograms(fixture("literals")) if name == "shifted"}
    assert lines == {str(place(SOURCE, "^def shifted(")[0])}


def test_a_stem_becomes_an_identifier():
    path = write_kernel(
        "put(x)", prelude="def put(x):\n    ct.store(x, 0, 1.0)", name="my kérnel-2.v1.py"
    )
    assert subprograms(build(path, "k", "f32[?], i32"))[1][2] == "put@my_k_rnel_2_v1:2:1_s0"


def test_a_built_in_is_on_its_callers_line():
    inside_scan = [
        site for site in sites(fixture("callees")) if site["op"] in ("scan", "addf", "yield")
    ]
    assert [positions(site) for site in inside_scan] == [[frame("callees", "^ct.cumsum")]] * 3


def test_only_a_written_return_is_located():
    path = fixture("returns")
    line = place(SOURCE, "^if row < 0")[0] + 1
    assert [positions(site) for site in sites(path) if site["op"] == "return"] == [
        [("returns", line, 9)],
        [],
    ]
    call = frame("returns", "= ^first_positive_row")
    breaks = [positions(site) for site in sites(path) if site["op"] == "break"]
    assert [frame("first_positive_row", "^return row"), call] in breaks
    assert [frame("first_positive_row", "^return -1"), call] in breaks


@pytest.mark.parametrize("kernel", KERNELS)
def test_nothing_else_is_unlocated_and_none_changes_no_operation(kernel):
    located = fixture(kernel, "--verify-locations")
    assert all(site["chain"] for site in sites(located)[:-1])
    bare = fixture(kernel, "--debug", "none", name="bare.bc")
    assert not any(site["chain"] for site in sites(bare))
    assert b".py" not in bare.read_bytes()

    def operations(path):
        return [
            re.sub(r" at \S+( \{)?$", "", line)
            for line in as_text(path).splitlines()
            if line[0] != "#"
        ]

    assert operations(bare) == operations(located)


def test_the_shape_that_every_assembler_takes():
    text = as_text(fixture("attention"))
    assert text.count("compile_unit of") == 1
    call_sites = dict(re.findall(r"(#\d+) = call_site (#\d+)", text))
    assert len(call_sites) > 20
    assert not set(call_sites.values()) & set(call_sites)


def test_path_map_makes_the_output_independent_of_the_checkout():
    outputs = []
    for checkout in (Path("one").resolve(), Path("some where/else").resolve()):
        shutil.copytree(REFERENCE, checkout / "src")
        options = ["--path-map", f"{checkout}/sr=/wrong", "--path-map", f"{checkout}=/project"]
        output = build(
            checkout / "src/softmax.py", "softmax_rows", KERNELS["softmax_rows"][1], *options
        )
        outputs.append((output.read_bytes(), output.with_suffix(".json").read_text()))
        files = {f["file"] for site in sites(output) for f in site["chain"] or []}
        assert files == {"/project/src/softmax.py", "/project/src/tiling.py"}
        assert check(output, "--manifest", "softmax_rows.json")["verdict"] == "pass"
    assert outputs[0] == outputs[1]
    assert json.loads(outputs[0][1])["sources"] == ["softmax.py", "tiling.py"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.rstrip(),
    ],
    ids=["BOM", "CRLF", "no last newline"],
)
def test_a_file_as_people_save_it_gives_the_same_bytes(save):
    shutil.copytree(REFERENCE, "src")
    clean = build("src/locations.py", "literals", KERNELS["literals"][1]).read_bytes()
    for path in Path("src").glob("*.py"):
        path.write_bytes(save(path.read_bytes()))
    assert build("src/locations.py", "literals", KERNELS["literals"][1]).read_bytes() == clean
