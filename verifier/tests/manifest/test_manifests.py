import codecs
import json
from pathlib import Path

import pytest

from harness.kernels import MANIFEST, bytecode, copy_of_demo, corpus, demo, manifest
from harness.programs import (
    FIXTURES,
    SOUND,
    assemble,
    assert_refused,
    check,
    nvcc,
    plumbline,
    schema,
)

CLAMP = "clamp: ct.minimum("
CONSTANT = {"subprogram": "scale", "file": "kernel.py", "line": 19, "definition_line": 15}


def holds(entry, *files):
    report = check(*(files or [demo()]), "--manifest", manifest(entry))
    assert report["verdict"] in ("pass", "fail")
    return report["verdict"] == "pass"


def test_the_demo_manifest_fits_the_schema():
    schema("manifest").validate(json.loads(MANIFEST.read_text()))


@pytest.mark.parametrize(
    ("chain", "expected"),
    [
        ([CLAMP, "..."], True),
        (["...", "scale: scaled("], True),
        ([CLAMP, "...", "scale: scaled("], True),
        ([CLAMP, "...", "scaled: clamp(", "...", "scale: scaled(", "..."], True),
        ([CLAMP, {}, {"subprogram": "scale"}], True),
        ([CLAMP], False),
        ([CLAMP, "scale: scaled("], False),
        ([CLAMP, "...", "scale: put(out"], False),
        (["scale: scaled(", "..."], False),
    ],
    ids=str,
)
def test_gaps(chain, expected):
    assert holds({"op": "minf", "chains": [chain]}) == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, True),
        ({"file": "demo/kernel.py", "column": 14, "linkage_name": "scale"}, True),
        ({"file": "ernel.py"}, False),
        ({"file": "other/kernel.py"}, False),
        ({"subprogram": "scaled"}, False),
        ({"line": 20}, False),
        ({"column": 15}, False),
        ({"definition_line": 16}, False),
        ({"linkage_name": "other"}, False),
    ],
    ids=str,
)
def test_each_given_field_is_compared(fields, expected):
    assert holds({"op": "constant", "value": 128, "chains": [[CONSTANT | fields]]}) == expected


def test_a_field_that_a_cubin_cannot_carry_is_listed_as_not_checked():
    frame = {"line": 14, "column": 99, "definition_line": 99}
    promise = manifest({"op": "store_view_tko", "chains": [[frame, "..."]]})
    report = check(assemble(demo()), "--manifest", promise)
    assert report["verdict"] == "pass"
    assert {"columns in the cubin", "definition lines in the cubin"} <= {
        gap["what"] for gap in report["not_checked"]
    }
    assert check(assemble(demo(), "full"), "--manifest", promise)["verdict"] == "fail"


def test_a_mismatch_shows_the_nearest_chain_with_its_source():
    wrong = manifest({"chains": [[CLAMP, "scaled: product = ", "scale: scaled("]]})
    (finding,) = check(demo(), "--manifest", wrong).standing()
    assert [frame["line"] for frame in finding["expected"]] == [5, 9, 20]
    assert [frame["line"] for frame in finding["chain"]] == [5, 10, 20]
    assert finding["expected"][1]["source"] == "product = tile * factor"
    assert finding["chain"][1]["source"] == "return clamp(product, 100.0)"


def test_anchors_survive_an_edit_and_another_checkout():
    built = copy_of_demo("built")
    helpers = built / "helpers.py"
    helpers.write_text("# A new first line.\n" + helpers.read_text())
    path = bytecode(built / "kernel.py", "scale")
    moved = built.rename("other checkout")
    assert check(path, "--manifest", moved / "manifest.json")["verdict"] == "pass"
    assert check(path, "--manifest", MANIFEST, "--source-root", moved)["verdict"] == "pass"
    assert check(path, "--manifest", MANIFEST)["verdict"] == "fail"


def test_files_as_an_editor_on_windows_saves_them():
    source = copy_of_demo("größe und breite")
    for path in [*source.glob("*.py"), source / "manifest.json"]:
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    path = bytecode(source / "kernel.py", "scale", name="mein kernel ü.bin")
    report = check(path, "--manifest", source / "manifest.json", "--toolchain", SOUND)
    assert (report["verdict"], report.rules) == ("pass", {"escaped-file-name"})
    assert {finding["chain"][0]["source"] for finding in report.standing()} >= {"@ct.kernel"}


def test_anchors_in_cuda_cpp_hold_for_a_line_mode_cubin():
    chains = [["put: out[index]", "powers: put(out"], ["put: out[index]", "powers: put(copy"]]
    document = {"schema_version": 1, "sources": ["kernels.cu", "helpers.cuh"]}
    document["kernels"] = [
        {"name": "powers", "expect": [{"op": "store", "exact": True, "chains": chains}]}
    ]
    Path("m.json").write_text(json.dumps(document))
    cubin = nvcc("kernels.cu", "k.cubin", "-arch=sm_80", "-lineinfo")
    report = check(cubin, "--manifest", "m.json", "--source-root", FIXTURES / "cuda")
    assert report["verdict"] == "pass"


def test_a_short_anchor_means_one_line_each_time_that_it_is_used():
    Path("k.cu").write_text("__global__ void k(int* p) {\n  p[0] = 7;\n  p[9] = 8;\n}\n")
    ptx = nvcc(Path("k.cu").resolve(), "k.ptx", "-arch=sm_80", "-lineinfo", kind="-ptx")

    def verdict(*anchors):
        expect = [{"op": "store", "chains": [[anchor]]} for anchor in anchors]
        kernels = [{"name": "k", "expect": expect}]
        Path("m.json").write_text(
            json.dumps({"schema_version": 1, "sources": ["k.cu"], "kernels": kernels})
        )
        return check(ptx, "--manifest", "m.json")["verdict"]

    assert verdict("k: 7", "k: [9]", "k: 7", "k: = 8;") == "pass"
    assert verdict("k: 7", "k: }") == "fail"


def test_a_lambda_can_be_an_anchors_function():
    chain = ["<lambda>: value - 2.0", "apply: function(tile)", "lambdas: - 2.0"]
    promise = manifest({"chains": [chain]}, kernel="lambdas", sources=FIXTURES / "kernels")
    assert (
        check(corpus("lambdas"), "--manifest", promise, "--toolchain", SOUND)["verdict"] == "pass"
    )


@pytest.mark.parametrize(
    ("entry", "cause", "schema_sees_it"),
    [
        ({"chains": [["..."]], "exactly": True}, 'unknown key "exactly"', True),
        ({"chains": [[{"lineno": 3}]]}, 'chains[0][0]: unknown key "lineno"', True),
        ({"chains": [[{"line": "3"}]]}, "expected a whole number", True),
        ({"chains": [["..."]], "exact": "yes"}, "expected true or false", True),
        ({"chains": [["..."]], "value": "128"}, "expected a number", True),
        ({"op": "store"}, '"chains" is missing', True),
        ({"chains": []}, "must not be empty", True),
        ({"chains": [[]]}, "must not be empty", True),
        ({"chains": [["put"]]}, "neither", True),
        ({"chains": [["..."]], "op": "stor"}, "neither a Tile IR operation", False),
        ({"chains": [["put: ct.load("]]}, "no line of put holds", False),
        ({"chains": [["get: ct.store("]]}, "no function get", False),
        ({"chains": [["scale: block"]]}, "ambiguous", False),
        ({"chains": [["put: }"]]}, "no line of put holds", False),
        ({"chains": [["scale: ("]]}, "ambiguous", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_entry_is_refused(entry, cause, schema_sees_it):
    path = manifest(entry)
    assert_refused(plumbline("check", demo(), "--manifest", path), path, "expect[0]", cause)
    assert schema("manifest").is_valid(json.loads(path.read_text())) != schema_sees_it


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (MANIFEST.read_bytes()[:100], "not valid JSON"),
        (MANIFEST.read_text().encode("utf-16"), "UTF-16"),
        (MANIFEST.read_bytes(), "kernel.py: No such file"),
        (b"[]", "expected an object"),
        (b"[" * 100_000, "limit of 64"),
        (b'{"schema_version": 2, "future": 1}', "version 2 is not supported"),
        (b'{"schema_version": 1, "kernels": []}', "must not be empty"),
        (b'{"schema_version": 1, "kernels": [], "kernels": []}', "twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_file_is_refused(content, cause):
    Path("m.json").write_bytes(content)
    assert_refused(plumbline("check", demo(), "--manifest", "m.json"), "m.json", cause)
