"""What is compared with what, and what counts as not checked."""

import pytest

from harness.kernels import MANIFEST, change, corpus, demo, manifest, without_frames_of
from harness.programs import SOUND, assemble, assert_refused, check, nvcc, plumbline

STORE = {"op": "store", "chains": [["put: ct.store(", "scale: put(out"]]}


def cells(report):
    return [(one["arch"], one["mode"]) for one in report["artifacts"] if one["assembled"]]


def gaps(report):
    return {gap["what"] for gap in report["not_checked"]}


def test_bytecode_is_assembled_for_sm_120_in_both_modes():
    report = check(demo(), "--toolchain", SOUND, "--manifest", MANIFEST)
    assert cells(report) == [("sm_120a", "line"), ("sm_120a", "full")]
    compared = [artifact["functions"][0]["compared_with"] for artifact in report["artifacts"]]
    assert compared == [["manifest"], ["bytecode", "manifest"], ["bytecode", "manifest"]]
    assert "constant 128 in the cubin" in gaps(report)


def test_mode_and_architectures_choose_what_is_assembled():
    report = check(
        "--arch", "sm_80", "--arch", "sm_90a", demo(), "--toolchain", SOUND, "--mode", "full"
    )
    assert cells(report) == [("sm_80", "full"), ("sm_90a", "full")]


def test_bytecode_alone_says_that_no_cubin_was_checked():
    report = check(demo())
    assert (report["verdict"], gaps(report)) == ("pass", {"the cubin"})


def test_each_cubin_is_judged_alone():
    sound = assemble(demo(), name="sound.cubin")
    flat = assemble(demo(locate=without_frames_of("put"), name="flat"), name="flat.cubin")
    report = check(sound, flat, demo())
    assert {report["artifacts"][f["artifact"]]["path"] for f in report.standing()} == {"flat.cubin"}


def test_coverage_counts_what_an_optimiser_leaves():
    def coverage(locate):
        cubin = assemble(demo(locate=locate, name="source"))
        report = check(demo(), cubin, "--manifest", MANIFEST)
        assert report["verdict"] == "pass"
        figures = report["artifacts"][1]["functions"][0]["coverage"]
        return [(share["kept"], share["total"]) for share in figures.values()]

    assert coverage(None) == [(7, 7), (3, 3), (3, 3)]
    assert coverage(without_frames_of("clamp")) == [(6, 7), (2, 3), (2, 3)]


def test_two_different_earlier_definitions_are_refused():
    other = demo(locate=change("clamp", line=6), name="other.tileirbc")
    cubin = assemble(demo())
    assert_refused(plumbline("check", demo(), other, cubin), "scale.tileirbc", other, "differently")
    assert check(demo(), demo(name="copy"), cubin)["verdict"] == "pass"


def test_arch_selects_among_cubins_and_must_find_one():
    cubins = [assemble(demo()), assemble(demo(), "none", arch="sm_80")]
    report = check(*cubins, "--arch", "sm_120")
    assert report["verdict"] == "pass"
    assert str(cubins[1]) in gaps(report)
    assert_refused(plumbline("check", *cubins, "--arch", "sm_90"), "no cubin is for sm_90")


def test_a_kernel_is_selected_by_its_source_name():
    cubin = nvcc("kernels.cu", "k.cubin", "-lineinfo")
    (function,) = check(cubin, "--kernel", "effects")["artifacts"][0]["functions"]
    assert function["symbol"] == "_Z7effectsPiPfi"
    assert_refused(plumbline("check", cubin, "--kernel", "effect"), cubin, "no kernel")


def test_an_entry_that_no_stage_can_check_is_not_a_pass():
    done = plumbline("check", assemble(demo()), "--manifest", MANIFEST)
    assert_refused(done, MANIFEST, "kernels[0].expect[1]", "checked at no stage")


@pytest.mark.parametrize("options", [[], ["--kernel", "scale"]])
def test_a_manifest_of_other_kernels_is_not_a_pass(options):
    done = plumbline("check", demo(), "--manifest", manifest(STORE, kernel="scaled"), *options)
    assert_refused(done, "manifest.json", "kernel")


def test_a_kernel_that_the_manifest_omits_is_listed():
    report = check(demo(), corpus("no_calls"), "--manifest", MANIFEST)
    assert report["verdict"] == "pass"
    assert "no_calls against the manifest" in gaps(report)


def test_missing_debug_information_is_one_finding_even_with_a_manifest():
    report = check(assemble(demo(), "none"), "--manifest", MANIFEST)
    assert [finding["rule"] for finding in report["findings"]] == ["no-debug-info"]
    assert report["verdict"] == "fail"


def test_fail_on_warning_spares_only_what_is_waived():
    path = corpus("trigonometry")
    options = ["--toolchain", SOUND, "--mode", "line"]
    assert check(path, *options, "--no-limitations")["verdict"] == "pass"
    assert check(path, *options, "--no-limitations", "--fail-on", "warning")["verdict"] == "fail"
    assert check(path, *options, "--fail-on", "warning")["verdict"] == "pass-with-limitations"


def test_a_map_of_another_module_is_not_used():
    cubin = assemble(corpus("no_calls"))
    cubin.write_bytes(cubin.read_bytes().replace(b"= addf ", b"= subf "))
    report = check(corpus("no_calls"), cubin)
    assert any("another module" in gap["reason"] for gap in report["not_checked"])
