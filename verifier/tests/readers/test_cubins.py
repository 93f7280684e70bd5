"""The cubin reader against nvdisasm, on the output of tileiras, nvcc and nvlink."""

import re
from pathlib import Path

import pytest

from harness.disassemblers import nvdisasm_instructions
from harness.kernels import PUT_CALL, STORE_LINE, corpus, demo
from harness.programs import (
    NVIDIA,
    RELEASES,
    assemble,
    check,
    dump,
    nvcc,
    nvidia_tool,
    schema,
    tool,
)

ARCHS = ["sm_75", "sm_80", "sm_89", "sm_90", "sm_100", "sm_120"]
NVCC_MODES = {"line": "-lineinfo", "full": "-G"}
KINDS = dict.fromkeys(["STG", "ATOMG", "RED", "REDG", "UTMASTG", "UTMAREDG"], "write")
KINDS["BPT"] = "trap"


def dumped_instructions(artifact):
    return {
        (site["section"], offset): (site["kind"], [(f["file"], f["line"]) for f in site["chain"]])
        for function in artifact["functions"]
        for site in function["sites"]
        for offset in range(site["begin"], site["end"], 16)
    }


def assert_agrees_with_nvdisasm(path, mode):
    """nvdisasm prints a chain only when the innermost line changes, so it may keep a stale one."""
    artifact = dump(path, "--cross-check")
    assert artifact["mode"] == mode
    ours, theirs = dumped_instructions(artifact), nvdisasm_instructions(path)
    assert ours.keys() == theirs.keys()
    same_line = []
    for place, (mnemonic, printed) in theirs.items():
        kind, chain = ours[place]
        assert kind == KINDS.get(mnemonic), (place, mnemonic)
        if place[1] == 0 or not chain or not same_line[-1] or same_line[-1][0][1] != chain[0][1]:
            same_line = []
        same_line.append(chain)
        assert printed in same_line, place
    assert any(chain for _, chain in ours.values())
    return artifact


def assert_sound(path, mode):
    report = check(path, "--mode", mode, "--cross-check")
    assert (report["errors"], report.rules) == ([], set())
    assert report.limitations <= {
        "linked-inline-names-shifted",
        "inlined-entry-shifts-callers",
        "label-before-line-zero-lost",
    }


@pytest.mark.parametrize("mode", NVCC_MODES)
@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.matrix(sample=6)
def test_nvcc_whole_program(arch, mode):
    path = nvcc("kernels.cu", "k.cubin", f"-arch={arch}", NVCC_MODES[mode])
    artifact = assert_agrees_with_nvdisasm(path, mode)
    assert artifact["arch"] == arch
    assert artifact["tools"] == [{"name": "ptxas", "version": "13.4.92"}]
    kernels = {f["subprogram"]["name"] for f in artifact["functions"] if f["kernel"]}
    assert kernels == {"powers", "calls", "effects"}
    assert_sound(path, mode)


@pytest.mark.parametrize("mode", NVCC_MODES)
@pytest.mark.parametrize("arch", ["sm_75", "sm_90", "sm_120"])
@pytest.mark.slow
@pytest.mark.matrix(sample=2)
def test_nvcc_relocatable_and_linked(arch, mode):
    flags = [f"-arch={arch}", "-rdc=true", NVCC_MODES[mode]]
    units = [nvcc(f"{name}.cu", f"{name}.cubin", *flags) for name in ("kernels", "other_unit")]
    nvidia_tool("nvlink", f"-arch={arch}", *["-g"] * (mode == "full"), *units, "-o", "all.cubin")
    for path in [*units, "all.cubin"]:
        artifact = assert_agrees_with_nvdisasm(path, mode)
        assert_sound(path, mode)
    assert {made_by["name"] for made_by in artifact["tools"]} == {"nvlink", "ptxas"}
    is_kept = any("never_called" in function["symbol"] for function in artifact["functions"])
    assert is_kept == (mode == "full")


def by_ptxas_12(arch, mode):
    ptx = nvcc("kernels.cu", "k.ptx", "-arch=sm_80", NVCC_MODES[mode], kind="-ptx")
    ptx.write_text(".version 8.4\n" + re.sub(r"\.version \S+|\.language \S+", "", ptx.read_text()))
    flag = {"line": "-lineinfo", "full": "-g"}[mode]
    tool(NVIDIA / "cuda_nvcc/bin/ptxas", f"-arch={arch}", flag, ptx, "-o", "old.cubin")
    return "old.cubin"


@pytest.mark.parametrize(("arch", "mode"), [("sm_80", "line"), ("sm_90a", "full")])
def test_the_older_abi_of_cuda_12(arch, mode):
    artifact = assert_agrees_with_nvdisasm(by_ptxas_12(arch, mode), mode)
    assert (artifact["arch"], artifact["tools"]) == (arch, [])


def test_a_row_that_ptxas_12_inlines_into_itself_is_a_finding():
    (finding,) = check(by_ptxas_12("sm_90", "line")).standing()
    assert (finding["rule"], names_and_lines(finding["chain"])) == ("foreign-chain", [("put", 13)])


@pytest.mark.parametrize(("arch", "mode"), [("sm_80", "line"), ("sm_90", "full")])
@pytest.mark.slow
@pytest.mark.matrix(sample=1)
def test_deeply_inlined_library_code(arch, mode):
    path = nvcc("cub_kernels.cu", "cub.cubin", f"-arch={arch}", NVCC_MODES[mode])
    assert_agrees_with_nvdisasm(path, mode)
    assert_sound(path, mode)
    # Only a cubin of over a mebibyte is read by several threads.
    assert path.stat().st_size > 2**20
    assert check(path, "-j1") == check(path, "-j3")


@pytest.mark.parametrize("mode", ["line", "full"])
@pytest.mark.parametrize("toolchain", RELEASES)
@pytest.mark.matrix(sample=4)
def test_tileiras(toolchain, mode):
    for kernel, arch in [("lambdas", "sm_80"), ("spin_lock", "sm_100"), ("transpose", "sm_120")]:
        assert_agrees_with_nvdisasm(assemble(corpus(kernel, "13.2"), mode, toolchain, arch), mode)
    path = assemble(corpus("scalar_assert", "13.2"), mode, toolchain)
    schema("dump").validate({"schema_version": 1, "artifacts": [dump(path)]})
    assert_agrees_with_nvdisasm(path, mode)


def powers(arch, flag):
    functions = dump(nvcc("kernels.cu", "k.cubin", f"-arch={arch}", flag))["functions"]
    return next(function for function in functions if function["symbol"] == "powers")


def names_and_lines(chain):
    return [(frame["subprogram"], frame["line"]) for frame in chain]


def test_a_change_without_a_row_tells_two_calls_apart():
    writes = [site for site in powers("sm_75", "-lineinfo")["sites"] if site["kind"] == "write"]
    assert [names_and_lines(site["chain"]) for site in writes] == [
        [("put", 13), ("powers", 20)],
        [("put", 13), ("powers", 21)],
    ]


@pytest.mark.parametrize("arch", ["sm_75", "sm_90", "sm_120"])
def test_inlined_scopes_are_relocated_onto_their_rows(arch):
    function = powers(arch, "-G")
    stores = [s for s in function["inlined_scopes"] if s["subprogram"]["name"] == "put"]
    assert [names_and_lines(s["call_path"]) for s in stores] == [[("powers", 20)], [("powers", 21)]]
    for scope in stores:
        assert (Path(scope["subprogram"]["file"]).name, scope["subprogram"]["line"]) == (
            "helpers.cuh",
            12,
        )
        inside = [s for s in function["sites"] if scope["begin"] <= s["begin"] < scope["end"]]
        assert {site["chain"][0]["line"] for site in inside} == {13}


def test_a_write_is_mapped_to_its_operation_and_keeps_its_chain():
    artifact = dump(assemble(demo()))
    (write,) = (site for site in artifact["functions"][0]["sites"] if site["kind"] == "write")
    operations = [site["op"] for site in dump(demo())["functions"][0]["sites"]]
    assert artifact["arch"] == "sm_120a"
    assert write["mapped_op"] == {"op": "store_view_tko", "index": len(operations) - 2}
    assert names_and_lines(write["chain"]) == [("put", STORE_LINE), ("scale", PUT_CALL)]
    assert (write["op"], write["chain"][0]["column"]) == (None, None)


def test_a_full_mode_site_has_only_its_row():
    function = dump(assemble(demo(), "full"))["functions"][0]
    assert {len(site["chain"]) for site in function["sites"]} == {1}
    scopes = {scope["subprogram"]["name"]: scope for scope in function["inlined_scopes"]}
    assert names_and_lines(scopes["clamp"]["call_path"]) == [("scaled", 10), ("scale", 20)]
