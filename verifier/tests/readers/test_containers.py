"""Fatbins, and the host files that hold them."""

import json
from pathlib import Path

import pytest

from harness.programs import (
    NVIDIA,
    SOUND,
    assert_refused,
    check,
    component_files,
    dump,
    nvcc,
    nvidia_tool,
    plumbline,
    tool,
)

TWO_ARCHS = [
    "-gencode=arch=compute_80,code=sm_80",
    "-gencode=arch=compute_90,code=[sm_90,compute_90]",
]
RUNTIME = NVIDIA / "cu13" / "lib"


def images(path, *options):
    done = plumbline("dump", path, "--format", "json", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["artifacts"]


def kinds(path, *options):
    return sorted((image["kind"], image["arch"]) for image in images(path, *options))


@pytest.mark.parametrize("compression", ["none", "speed", "size"])
def test_a_fatbin_holds_the_cubin_that_nvcc_writes(compression):
    flags = ["-lineinfo", f"--compress-mode={compression}", "-Xfatbin=-compress-all"]
    fatbin = nvcc("kernels.cu", "k.fatbin", *TWO_ARCHS, *flags, kind="-fatbin")
    assert kinds(fatbin) == [("cubin", "sm_80"), ("cubin", "sm_90"), ("ptx", "sm_90")]
    loose = dump(nvcc("kernels.cu", "k.cubin", "-arch=sm_80", "-lineinfo"))
    assert dump(fatbin, "--arch", "sm_80")["functions"] == loose["functions"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    flags = [*TWO_ARCHS, "-lineinfo", "-Xcompiler=-fPIC"]
    objects = [
        nvcc(f"{name}.cu", folder / f"{name}.o", *flags, kind="-dc")
        for name in ("kernels", "other_unit")
    ]
    (folder / "main.cpp").write_text("int main() {}\n")
    tool("g++", "-c", folder / "main.cpp", "-o", folder / "a host object with a long name.o")
    host = folder / "a host object with a long name.o"
    tool("ar", "rcs", folder / "lib.a", host, *objects)
    nvidia_tool("nvcc", *flags, f"-L{RUNTIME}", "-shared", *objects, "-o", folder / "lib.so")
    nvidia_tool("nvcc", *flags, f"-L{RUNTIME}", host, *objects, "-o", folder / "program")
    return folder


@pytest.mark.parametrize("name", ["kernels.o", "lib.a", "lib.so", "program"])
def test_a_host_file_is_checked_image_by_image(name, built):
    report = check(built / name)
    assert (report["errors"], report.rules) == ([], set())
    compared = {
        (image["arch"], *function["compared_with"])
        for image in report["artifacts"]
        for function in image["functions"]
        if image["kind"] == "cubin" and function["symbol"] == "powers"
    }
    assert {("sm_80",), ("sm_90", "ptx")} <= compared
    assert all(image["member"] for image in report["artifacts"])


def test_arch_and_kernel_select(built):
    report = check(built / "lib.a", "--arch", "sm_80", "--kernel", "powers")
    (image,) = report["artifacts"]
    assert image["member"].startswith("kernels.o, ")
    assert [function["symbol"] for function in image["functions"]] == ["powers"]
    assert any(gap["reason"] == "--arch leaves it out" for gap in report["not_checked"])
    assert_refused(plumbline("check", built / "lib.a", "--arch", "sm_120"), "lib.a", "sm_80")
    assert_refused(plumbline("dump", built / "lib.a", "--kernel", "absent"), "lib.a", "absent")


def test_where_reads_a_program(built):
    assert_refused(plumbline("where", built / "program", "--traps"), "program", "--arch")
    text = plumbline("where", built / "program", "--traps", "--arch", "sm_90").stdout
    assert text.count("__trap();") == 1


def test_a_toolkit_library_without_debug_information_gives_one_finding():
    report = check(RUNTIME / "libcudadevrt.a")
    (finding,) = report["findings"]
    assert (finding["rule"], finding["count"]) == ("no-debug-info", len(report["artifacts"]))
    assert finding["count"] > 5
    assert len(plumbline("check", RUNTIME / "libcudadevrt.a").stdout.splitlines()) < 8
    assert check(RUNTIME / "libcudadevrt.a", "--mode", "none")["verdict"] == "pass"


def test_a_large_library_is_checked_in_parts_and_each_image_once():
    whole = nvcc("kernels.cu", "whole.o", "-arch=sm_90", "-lineinfo", kind="-c")
    unit = nvcc("kernels.cu", "unit.o", "-arch=sm_90", "-lineinfo", "-rdc=true", kind="-c")
    bare = nvcc("kernels.cu", "bare.o", "-arch=sm_90", kind="-c")
    tool("ar", "qcS", "small.a", whole, unit, bare)
    tool("ar", "qcS", "large.a", unit, *[whole] * 99, bare, *[whole] * 99, unit)

    def outline(report):
        return {
            (one["kind"], function["symbol"], tuple(function["compared_with"]))
            for one in report["artifacts"]
            for function in one["functions"]
        }, {(one["rule"], one["limitation"]) for one in report["findings"]}

    large = check("large.a", "--no-locations")
    assert len({one["member"] for one in large["artifacts"]}) == len(large["artifacts"]) == 402
    assert outline(large) == outline(check("small.a"))
    assert large["artifacts"][-1]["member"].startswith("unit.o")
    assert large["verdict"] == "fail"


def test_a_kernel_of_the_ptx_must_be_in_the_container(built):
    ptx = nvcc("kernels.cu", "k.ptx", "-arch=sm_80", "-lineinfo", kind="-ptx")
    assert "kernel-missing" in check(ptx, built / "other_unit.o").rules


@pytest.mark.parametrize("name", ["kernels.o", "lib.a"])
def test_a_host_file_that_is_cut_short_is_refused(name, built):
    content = (built / name).read_bytes()
    Path("cut").write_bytes(content[: len(content) * 2 // 3])
    assert_refused(plumbline("check", "cut"), "cut")


@pytest.mark.parametrize("compression", ["speed", "size"])
def test_a_damaged_fatbin_is_refused(compression):
    flags = ["-arch=sm_90", "-lineinfo", f"--compress-mode={compression}", "-Xfatbin=-compress-all"]
    content = nvcc("kernels.cu", "k.fatbin", *flags, kind="-fatbin").read_bytes()
    unpacked_size = 16 + 56
    for damaged in [
        content[:-100],
        content[:200] + bytes(400) + content[600:],
        content[:unpacked_size] + (2**50).to_bytes(8, "little") + content[unpacked_size + 8 :],
    ]:
        Path("damaged").write_bytes(damaged)
        assert_refused(plumbline("check", "damaged"), "damaged")


@pytest.mark.parametrize("flags", [["-lineinfo", "--compress-mode=speed"], ["-G"], []])
def test_concatenated_images_are_those_of_a_plain_fatbin(flags):
    archs = [f"-gencode=arch=compute_{n},code=[sm_{n},compute_{n}]" for n in (80, 86, 90)]

    def contents(*more):
        fatbin = nvcc(
            "other_unit.cu", "k.fatbin", *archs, "-rdc=true", *flags, *more, kind="-fatbin"
        )
        return {(one["kind"], one["arch"]): one["functions"] for one in images(fatbin)}

    together = contents("--concat")
    assert b"\x00\x01\x01\x01" in Path("k.fatbin").read_bytes()[:20]
    assert (len(together), together) == (6, contents())


def test_tile_ir_in_an_object_is_the_stage_before_its_cubin(monkeypatch):
    source = Path("tile.cu").resolve()
    source.write_text('#include "cuda_tile.h"\n__tile_global__ void put(int* p) {\n  *p = 1;\n}\n')
    monkeypatch.setenv("PATH", str(component_files(SOUND)["tileiras"].parent), prepend=":")
    nvcc(source, "tile.o", "-std=c++20", "--enable-tile", "-arch=sm_120", "-lineinfo", kind="-c")
    report = check("tile.o", "--toolchain", SOUND)
    judged = [
        (one["kind"], f["compared_with"]) for one in report["artifacts"] for f in one["functions"]
    ]
    assert (report.rules, judged) == (set(), [("bytecode", []), ("cubin", ["bytecode"])])


def test_each_member_with_gpu_code_is_read_or_listed():
    flags = ["-arch=sm_90", "-lineinfo"]
    nvcc("kernels.cu", "a.ptx", *flags, kind="-ptx")
    nvcc("other_unit.cu", "b.o", *flags, kind="-dc")
    nvcc("linked_lines.cu", "slim.o", *flags, "-Xcompiler=-flto", kind="-c")
    Path("notes.txt").write_text("No code.")
    tool("ar", "rcS", "inner.a", "b.o")
    tool("ar", "rcS", "lib.a", "notes.txt", "a.ptx", "inner.a", "slim.o")
    report = check("lib.a")
    members = [one["member"].partition(", fatbin")[0] for one in report["artifacts"]]
    assert set(members) == {"a.ptx", "inner.a, b.o"}
    listed = [gap["what"] for gap in report["not_checked"] if "member" in gap["what"]]
    assert listed == ["the GPU code of the member slim.o in lib.a"]
    assert_refused(plumbline("check", "slim.o"), "link-time optimiser")
    for depth in range(8):
        tool("ar", "rcS", f"{depth}.a", f"{depth - 1}.a" if depth else "inner.a")
    assert_refused(plumbline("check", "7.a"), "limit of 8")
