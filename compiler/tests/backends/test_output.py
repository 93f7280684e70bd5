"""plumbc's bytecode and manifest through the real assemblers."""

import json
from pathlib import Path

import pytest

from compiler_harness.plumbc import (
    KERNELS,
    REFERENCE,
    attempt,
    build,
    fixture,
    plumbc,
    write_kernel,
)
from harness.programs import (
    LOSSY,
    RELEASES,
    SOUND,
    assert_refused,
    check,
    component_files,
    dump,
    tool,
)

ALGORITHMS = [
    kernel
    for kernel, (path, _) in KERNELS.items()
    if path.parent == REFERENCE and path.stem != "language"
]


def checked(path, toolchain):
    return check(path, "--manifest", path.with_suffix(".json"), "--toolchain", toolchain)


def assert_passes(report):
    assert not report.standing()
    assert report["verdict"].startswith("pass")


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.matrix(sample=12)
def test_every_fixture_passes_in_both_modes(kernel):
    assert_passes(checked(fixture(kernel), SOUND))


@pytest.mark.parametrize(
    ("kernel", "toolchain", "limitation"),
    [
        ("lambdas", "13.3.36", "scalar-product-charged-to-store"),
        ("conversions", "13.5.79", "four-bit-conversion-lines-counted"),
    ],
)
def test_faults_of_one_release_are_named(kernel, toolchain, limitation):
    report = checked(fixture(kernel), toolchain)
    assert_passes(report)
    assert limitation in report.limitations


@pytest.mark.parametrize("kernel", ALGORITHMS)
@pytest.mark.parametrize("toolchain", [*(each for each in RELEASES if each != SOUND), LOSSY])
@pytest.mark.slow
@pytest.mark.matrix(sample=6)
def test_the_other_toolchains(kernel, toolchain):
    assert_passes(checked(fixture(kernel, "--toolchain", toolchain), toolchain))


def test_a_misnamed_helper_just_above_its_kernel_is_only_that_limitation():
    path = fixture("managed")
    report = check(path, "--manifest=managed.json", "--toolchain=13.5.79", "--mode=full")
    assert report["verdict"] == "pass-with-limitations"
    assert report.limitations == {"inlined-frame-named-after-kernel"}


@pytest.mark.parametrize("kernel", ALGORITHMS)
@pytest.mark.matrix(sample=3)
def test_without_passes(kernel):
    assert_passes(checked(fixture(kernel, "-O0"), SOUND))


@pytest.mark.parametrize("version", ["13.1", "13.2", "13.3", "13.4", "13.5"])
@pytest.mark.parametrize("kernel", ["messages", "persistent_matmul"])
@pytest.mark.matrix(sample=5)
def test_each_version(kernel, version):
    path = fixture(kernel, "--bytecode-version", version)
    assert path.read_bytes()[8:10] == bytes(map(int, version.split(".")))
    assert_passes(checked(path, "13.5.79"))
    assert "entry" in tool(component_files("13.5.79")["tileiras"].with_name("tileirdisasm"), path)


def test_the_version_rises_only_if_it_was_not_given():
    assert "version 13.3" in attempt(write_kernel("pass")).stdout
    path = write_kernel("print(ct.insert(ct.load(x, 0, 4), 0, 1.0))")
    assert "version 13.4" in attempt(path).stdout
    for options in (["--bytecode-version", "13.3"], ["--toolchain", "13.3.36"]):
        done = attempt(path, *options)
        assert done.returncode == 1
        assert "k.py:4:11: error: insert needs bytecode 13.4, and the target is 13.3" in done.stderr


@pytest.mark.parametrize("mode", ["line", "full"])
@pytest.mark.parametrize("kernel", ["softmax_rows", "array_list"])
def test_a_cubin_passes_alone_with_its_manifest(kernel, mode):
    options = ["--emit", "cubin", "--toolchain", SOUND, "--debug", mode, "--arch", "sm_100"]
    path = fixture(kernel, *options, name="out.cubin")
    assert (dump(path)["mode"], dump(path)["arch"][:6]) == (mode, "sm_100")
    assert_passes(checked(path, SOUND))


def test_opt_level_reaches_the_assembler():
    def cubin(hint):
        source = write_kernel("ct.store(x, 0, ct.exp(ct.load(x, 0, 64)))")
        source.write_text(source.read_text().replace("@ct.kernel", f"@ct.kernel({hint})"))
        return build(
            source, "k", "f32[?], i32", "--emit", "cubin", "--toolchain", SOUND, "--debug", "none"
        )

    def length(path):
        assert dump(path)["mode"] == "none"
        return len(path.read_bytes())

    assert length(cubin("opt_level=0")) > length(cubin(""))


def test_a_refusal_to_assemble_leaves_the_old_output():
    Path("out.cubin").write_text("old")
    options = ["--emit", "cubin", "--toolchain", SOUND, "--arch", "sm_50", "-o", "out.cubin"]
    done = plumbc(write_kernel("pass", ""), "--kernel", "k", *options)
    assert_refused(done, "k.py", "tileiras 13.4.92 exited")
    assert Path("out.cubin").read_text() == "old"


def entries(path, operation):
    (kernel,) = json.loads(path.with_suffix(".json").read_text())["kernels"]
    return [
        (
            entry.get("exact", False),
            entry.get("may_vanish", False),
            [chain[0]["line"] for chain in entry["chains"]],
        )
        for entry in kernel["expect"]
        if entry["op"] == operation
    ]


def test_only_a_write_that_always_runs_must_reach_the_cubin():
    body = """
        ct.store(x, 0, 1.0)
        if n != n:
            ct.store(x, 1, 1.0)
        ct.assert_(n != n)
        ct.store(x, 2, 1.0)
    """
    path = build(write_kernel(body), "k", "f32[?], i32")
    assert entries(path, "store") == [(False, False, [4]), (True, True, [4, 6, 8])]
    assert entries(path, "assert") == [(True, True, [7])]
    assert_passes(checked(path, SOUND))
    assert entries(fixture("scale"), "store") == [(True, False, [14])]


def test_the_manifest_is_of_this_source_and_no_other():
    build(write_kernel("ct.store(x, 0, 1.0)"), "k", "f32[?], i32")
    moved = build(write_kernel("pass\nct.store(x, 0, 1.0)"), "k", "f32[?], i32", name="moved.bc")
    assert "manifest-missing-chain" in check(moved, "--manifest", "k.json").rules
