import json
import os
import re
import shutil
from pathlib import Path

import pytest

from harness.caches import (
    PYTHON,
    builds_in,
    cupy_entry,
    cute_entry,
    gaps_in,
    numba_dumps,
    triton_cache,
)
from harness.frontends import FRONTENDS, edited
from harness.programs import FIXTURES, NVIDIA, SOUND, assert_refused, check, nvcc, plumbline, tool

KERNELS = ("nested", "softmax", "unmasked", "resumes")


def with_a_wrong_store(cache):
    (ptx,) = cache.glob("*/softmax.ptx")
    return edited(
        ptx, r"(\n\s*// begin inline asm\n\s*@%p\d+ st\.global)", r"\n.loc 1 2 1\1", name=ptx
    )


def test_tritons_cache_passes_with_the_version_that_it_records():
    report = check(triton_cache(*KERNELS))
    assert (report["verdict"], report.rules) == ("pass-with-limitations", set())
    assert [[Path(path).suffix for path in build] for build in builds_in(report)] == [
        [".llir", ".ptx", ".cubin"]
    ] * 4
    assert report["artifacts"][0]["provenance"][0]["version"] == "3.9.0"
    assert report["folders"] == [
        {"path": "cache", "builds": [{"cache": "Triton", "count": 4}], "other_files": 20}
    ]
    assert (
        "cache: found 4 Triton builds; passed over 20 files" in plumbline("check", "cache").stdout
    )


def test_one_wrong_line_in_a_copy_fails_whatever_the_times_of_its_files():
    cache = triton_cache(*KERNELS)
    ptx = with_a_wrong_store(cache)
    for path in cache.rglob("*"):
        os.utime(path, (0, 0))
    report = check(cache)
    assert report["verdict"] == "fail"
    assert {
        Path(report["artifacts"][one["artifact"]]["path"]).parent for one in report.standing()
    } == {ptx.parent}


def test_a_development_build_can_be_stated_but_another_release_cannot():
    cache = triton_cache(*KERNELS)
    assert check(cache, "--made-by=triton=3.9.0+git1f2e")["verdict"] == "fail"
    assert "but --made-by says 3.8.0" in check(cache, "--made-by=triton=3.8.0")["errors"][0]


@pytest.mark.parametrize(
    "name", ["nested.cubin", "nested.llir", "nested.json", "__grp__nested.json"]
)
def test_a_damaged_file_hides_no_other_build_and_is_no_pass(name):
    cache = triton_cache(*KERNELS)
    with_a_wrong_store(cache)
    (path,) = cache.glob(f"*/{name}")
    path.write_bytes(path.read_bytes()[:40])
    report = check(cache)
    assert (report["verdict"], len(report["errors"])) == ("error", 1)
    assert name in report["errors"][0]
    assert len(builds_in(report)) >= 3
    assert report.rules


def test_the_cache_of_torchinductor_has_its_own_sources():
    cache = triton_cache("nested", name="inductor/triton/0")
    source = Path("inductor/ab", "cab" + "q7" * 24 + "x.py")
    source.parent.mkdir()
    shutil.copy(FRONTENDS / "triton" / "kernels.py", source)
    (module,) = cache.glob("*/nested.llir")
    edited(
        module,
        r'filename: "kernels.py", directory: "[^"]*"',
        f'filename: "{source.name}", directory: "/gone/ab"',
        name=module,
    )
    for stage in [*cache.glob("*/*.ptx"), *cache.glob("*/*.cubin")]:
        stage.unlink()
    assert "source-missing" not in gaps_in(check("inductor"))
    source.unlink()
    assert "source-missing" in gaps_in(check("inductor"))


def test_an_entry_that_is_being_written_is_passed_over():
    cache = triton_cache("nested")
    half = next(cache.iterdir()) / "tmp.pid_7_1f2e"
    half.mkdir()
    (half / "nested.cubin").write_bytes(b"\x7fELF")
    report = check(cache)
    assert (report["errors"], "entry-unfinished" in gaps_in(report)) == ([], True)


def test_warps_cache_names_its_version_even_in_a_copy():
    program = (
        "import warp as wp\nwp.config.lineinfo = True\nimport looping\n"
        "for ptx in True, False: wp.compile_aot_module(looping, arch=90, use_ptx=ptx)"
    )
    tool(
        PYTHON,
        "-c",
        program,
        PYTHONPATH=FRONTENDS / "warp",
        WARP_CACHE_PATH=Path("cache").resolve(),
    )
    shutil.move("cache", "copy")
    report = check("copy")
    assert (report.rules, len(builds_in(report))) == (set(), 1)
    assert "warp-loop-end-runs-on" in report.limitations
    assert "source-missing" not in gaps_in(report)
    shutil.move("copy/1.19.0", "nameless")
    assert "--made-by warp=" in check("nameless").standing()[0]["near_limitation"]["command"]


@pytest.mark.parametrize("mode", ["line", "full"])
def test_numbas_dumps_are_grouped_by_what_they_hold(mode):
    folder = numba_dumps(mode, "nested", "two_scalars", "reassigns")
    report = check(folder, "--made-by=numba-cuda=0.30.4", "--made-by=ptxas=12.9.86")
    assert (report.rules, report["errors"], len(builds_in(report))) == (set(), [], 3)
    assert not gaps_in(report) & {"earlier-stage-not-given", "callee-not-given", "ptx-not-given"}
    assert len(report["artifacts"]) == len(list(folder.iterdir()))


def test_cupys_cache_may_have_entries_without_debug_information():
    located = cupy_entry(
        nvcc("kernels.cu", "k.cubin", "-arch=sm_90", "-lineinfo"), names=[b"_Z1kv"]
    )
    bare = cupy_entry(nvcc("kernels.cu", "bare.cubin", "-arch=sm_90"))
    report = check("cupy")
    assert (report.rules, builds_in(report)) == (set(), [[str(located)]])
    assert [gap["what"] for gap in report["not_checked"] if gap["id"] == "entry-unlocated"] == [
        str(bare)
    ]
    assert check("cupy", "--mode=line").rules == {"no-debug-info"}
    assert check(located)["errors"] == []
    located.unlink()
    assert_refused(plumbline("check", "cupy"), "no build has debug information", "-lineinfo")


@pytest.mark.parametrize(("entry", "kind"), [(cupy_entry, "-cubin"), (cute_entry, "-fatbin")])
def test_an_entry_is_stale_only_by_its_hash(entry, kind):
    path = entry(nvcc("kernels.cu", "k.out", "-arch=sm_90", "-lineinfo", kind=kind))
    stale = path.with_stem(path.stem[:-1] + "z")
    shutil.copy(path, stale)
    os.utime(stale, (0, 0))
    assert len(builds_in(check(path.parent))) == 2
    stale.write_bytes(path.read_bytes()[:-1] + b"?")
    report = check(path.parent)
    assert {one["path"] for one in report["artifacts"]} == {str(path)}
    assert "entry-stale" in gaps_in(report)
    assert check(path.parent, "--fail-on=unchecked")["verdict"] == "fail"
    assert_refused(plumbline("check", stale), stale, "hash")


@pytest.mark.slow
def test_a_cmake_tree_passes_with_the_version_of_its_compiler():
    shutil.copy(FIXTURES / "cmake" / "kernel.cu", ".")
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(P CUDA)\nadd_library(k STATIC kernel.cu)\n"
    )
    flags = [
        f"-DCMAKE_CUDA_COMPILER={NVIDIA}/cu13/bin/nvcc",
        f"-DCMAKE_CUDA_FLAGS=-lineinfo -L{NVIDIA}/cu13/lib",
    ]
    tool("cmake", "-Bbuild", "-GNinja", "-DCMAKE_CUDA_ARCHITECTURES=90", *flags, CUDA_HOME=None)
    tool("cmake", "--build", "build", CUDA_HOME=None)
    report = check("build")
    assert (report.rules, report["errors"]) == (set(), [])
    assert [re.sub(".*/", "", build[0]) for build in builds_in(report)] == ["kernel.cu.o", "libk.a"]
    assert {artifact["toolchain"]["libnvvm"] for artifact in report["artifacts"]} == {SOUND}
    Path("saved.json").write_text(json.dumps(report))
    assert json.loads(plumbline("report", "saved.json", "--format=json").stdout) == report
