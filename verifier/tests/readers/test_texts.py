"""LLVM IR and PTX, and what a cubin takes from its PTX."""

import re
from pathlib import Path

import pytest

from harness.frontends import (
    FRONTENDS,
    clang,
    edited,
    line_of,
    numba,
    nvcc_ptx,
    ptxas,
    stored,
    triton,
    warp,
)
from harness.programs import FIXTURES, assert_refused, check, dump, plumbline, schema, tool

CUDA_KERNELS = FIXTURES / "cuda" / "kernels.cu"


def function_of(path, name):
    (function,) = dump(path, "--kernel", name)["functions"]
    return function


def places(site):
    return [(Path(frame["file"]).name, frame["line"]) for frame in site["chain"]]


@pytest.mark.parametrize("suffix", [".ll", ".ptx"])
def test_tritons_store_has_its_kind_and_its_chain(suffix):
    sites = function_of(*triton("nested", suffix), "nested")["sites"]
    (store,) = (site for site in sites if site["kind"] == "store")
    assert places(store) == [
        ("helpers.py", line_of(FRONTENDS / "triton" / "helpers.py", "tl.store(pointers")),
        ("kernels.py", line_of(FRONTENDS / "triton" / "kernels.py", "put(out + offsets, result")),
    ]
    assert [site["kind"] for site in sites if site["kind"]] == ["load", "store"]


def test_a_store_through_a_cast_to_generic_is_an_effect_only_in_global_memory():
    source = Path("casts.cu")
    source.write_text("""
        __attribute__((device)) int far[2];
        __attribute__((shared)) int near[2];
        extern "C" __attribute__((global)) void casts() {
          near[1] = 1;
          far[1] = 2;
        }""")
    clang("-g", name="casts.ll", source=source)
    assert len(re.findall("store .*addrspacecast", Path("casts.ll").read_text())) == 2
    sites = [site for site in function_of("casts.ll", "casts")["sites"] if site["kind"]]
    assert [places(site) for site in sites] == [[("casts.cu", line_of(source, "far[1]"))]]


def test_each_instruction_of_ptx_has_the_loc_before_it():
    ptx = nvcc_ptx(CUDA_KERNELS)
    lines = ptx.read_text().splitlines()
    for function in dump(ptx)["functions"]:
        assert function["sites"]
        for site in function["sites"]:
            assert site["op"] in lines[site["artifact_line"] - 1]
            loc = next(line for line in lines[site["artifact_line"] - 1 :: -1] if ".loc\t" in line)
            assert int(loc.split()[2]) == site["chain"][0]["line"]
            assert ("inlined_at" in loc) == (len(site["chain"]) > 1)


def test_kinds_in_ptx_and_in_the_cubin_that_embeds_it():
    ptx = nvcc_ptx(CUDA_KERNELS)
    kinds = [site["kind"] for site in function_of(ptx, "effects")["sites"] if site["kind"]]
    assert sorted(kinds) == ["assert", *["atomic"] * 5, "store"]
    lines = ptx.read_text().splitlines()
    described = [site["ptx"] for site in function_of(ptxas(ptx), "effects")["sites"] if site["ptx"]]
    assert {one["kind"] for one in described} == {"assert", "atomic", "store"}
    assert all(one["op"] in lines[one["line"] - 1] for one in described)


@pytest.mark.parametrize("suffix", [".ll", ".ptx", ".cubin"])
def test_signature_and_variables(suffix):
    function = function_of(*stored("0.29.0", "used_in_branch", suffix), "used_in_branch")
    assert function["signature"]["returns"] == "void"
    assert function["signature"]["parameter_types"][1:] == ["int32", "int32"]
    parameters = [
        (one["argument"], one["name"]) for one in function["variables"] if one["argument"]
    ]
    assert parameters == [(1, "out"), (2, "wanted"), (3, "value")]


def test_the_dies_of_ptx_give_the_inlined_calls_of_its_cubin():
    ptx = nvcc_ptx(CUDA_KERNELS, "-G")

    def calls(path):
        scopes = function_of(path, "powers")["inlined_scopes"]
        return sorted(
            (scope["subprogram"]["name"], places({"chain": scope["call_path"]})) for scope in scopes
        )

    assert [name for name, _ in calls(ptx)] == ["fourth_power", "put", "put", "square", "square"]
    assert calls(ptx) == calls(ptxas(ptx, "-g"))


def test_debug_records_and_intrinsics_give_the_same_variables():
    records = clang("-g", name="records.ll")
    calls = clang("-g", "-mllvm", "--write-experimental-debuginfo=false", name="calls.ll")
    assert "#dbg_declare" in records.read_text()
    assert "@llvm.dbg.declare" in calls.read_text()
    variables = function_of(records, "scale")["variables"]
    assert [one["name"] for one in variables] == ["x", "out", "factor", "index", "scaled"]
    assert variables == function_of(calls, "scale")["variables"]


def test_every_dump_fits_the_schema():
    for path in [*numba("nested", mode="full"), *triton("outlined"), *warp(".ptx")]:
        schema("dump").validate({"schema_version": 1, "artifacts": [dump(path)]})
        assert "mode " in plumbline("dump", path).stdout


@pytest.mark.parametrize("suffix", [".ll", ".ptx"])
def test_a_text_as_windows_saves_it(suffix):
    (clean,) = triton("nested", suffix)
    saved = Path("größe 1.txt")
    saved.write_bytes(clean.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert dump(saved)["functions"] == dump(clean)["functions"]
    saved.write_bytes(clean.read_text().encode("utf-16"))
    assert_refused(plumbline("check", saved), saved, "UTF-16")


def test_bitcode_gets_the_way_to_text():
    tool("llvm-as-19", clang("-g", name="k.ll"), "-o", "k.bc")
    assert_refused(plumbline("check", "k.bc"), "k.bc", "llvm-dis")


@pytest.mark.parametrize("suffix", [".ll", ".ptx"])
def test_a_text_that_is_cut_short_never_passes(suffix):
    (whole,) = triton("nested", suffix)
    text = whole.read_text()
    # What follows the last .file and the names of inlined functions is not needed in line mode.
    needed = len(text) - 3 if suffix == ".ll" else text.rindex("\t.file")
    for length in range(needed, 0, -needed // 40):
        Path("cut").write_text(text[:length])
        done = plumbline("check", "cut")
        assert done.returncode in (1, 2), length


@pytest.mark.parametrize(
    ("suffix", "pattern", "replacement", "cause"),
    [
        (".ll", r"inlinedAt: !\d+", "inlinedAt: !99999", "!99999"),
        (".ll", r"(?m)^(!\d+)( = !DILocation\(.*inlinedAt: )!\d+", r"\1\2\1", "512"),
        (".ll", r"@nested\(", "", "a bracket closes nothing"),
        (".ptx", r"\.loc\s+1 ", ".loc x ", "line"),
        (".ptx", r"function_name \S+,", "function_name gone,", "gone"),
    ],
)
def test_a_damaged_text_is_refused(suffix, pattern, replacement, cause):
    damaged = edited(*triton("nested", suffix), pattern, replacement)
    assert_refused(plumbline("check", damaged), damaged, cause)


def test_a_directive_needs_the_version_that_brought_it():
    ptx = nvcc_ptx(CUDA_KERNELS, arch="sm_75")
    for version, rules in [("7.1", {"directive-too-new"}), ("7.2", set())]:
        assert check(edited(ptx, r"\.version \S+", f".version {version}")).rules == rules
