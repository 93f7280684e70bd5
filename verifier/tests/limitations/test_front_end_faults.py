"""The faults of front ends: waived on their exact releases, and on nothing else."""

import json
from pathlib import Path

import pytest

from harness.frontends import (
    FRONTENDS,
    clang,
    edited,
    libnvvm,
    line_of,
    numba,
    ptxas,
    rust_on_device,
    triton,
    warp,
)
from harness.programs import assert_refused, check, plumbline, schema
from harness.table import ENTRIES, OF_FRONT_ENDS, OF_VARIABLES, versions_of
from harness.waived_builds import CLANG_FLAGS, FRONT_END_BUILDS

NUMBA, TRITON, WARP = "numba-cuda=0.30.4", "triton=3.9.0", "warp=1.19.0"


def test_each_has_a_build():
    assert list(FRONT_END_BUILDS) == OF_FRONT_ENDS


@pytest.mark.parametrize("limitation", OF_FRONT_ENDS)
def test_only_the_release_is_waived(limitation):
    files = FRONT_END_BUILDS[limitation]()
    tool, version = ENTRIES[limitation]["component"], versions_of(limitation)[0]
    if tool in ("clang", "rustc"):
        # Their IR names them.
        exact = check(*files)
        later = check(edited(files[0], rf"({tool} version [\d.]+)", r"\g<1>1"), *files[1:])
        development = check(edited(files[0], rf"({tool} version [\d.]+)", r"\1git"), *files[1:])
    else:
        exact, later, development = (
            check(*files, f"--made-by={tool}={version}{suffix}") for suffix in ("", "1", "+git1f2e")
        )
    assert (limitation in exact.limitations, exact.rules) == (True, set())
    for report in later, development:
        assert (limitation in report.limitations, bool(report.rules)) == (False, True)
    named = [finding["near_limitation"] for finding in later.standing()]
    assert {"id": limitation, "command": f"plumbline explain {limitation}"} in named
    assert not any(finding["near_limitation"] for finding in development.standing())


@pytest.mark.parametrize("version", versions_of("clang-callers-not-written"))
def test_each_clang_writes_no_callers(version):
    report = check(
        *(clang(*CLANG_FLAGS, name=f"k.{end}", version=version) for end in ("ll", "ptx"))
    )
    assert (report.rules, report.limitations) == (set(), {"clang-callers-not-written"})
    assert report["artifacts"][1]["provenance"] == [
        {"name": "clang", "version": version, "stage": "ptx"}
    ]


def test_a_version_is_never_guessed_but_asked_for():
    report = check(*triton("unmasked"))
    assert report["verdict"] == "fail"
    assert "--made-by triton=VERSION" in report.standing()[0]["near_limitation"]["command"]
    assert report["artifacts"][-1]["provenance"] == [
        {"name": "triton", "version": None, "stage": "ptx"},
        {"name": "ptxas", "version": "13.4.59", "stage": "cubin"},
    ]


def test_ptx_alone_shows_which_lines_were_counted():
    source = FRONTENDS / "triton" / "kernels.py"
    load = line_of(source, "values = tl.load(x + offsets)")
    (ptx,) = triton("unmasked", ".ptx")
    # As if a blank line came after the load: only what stands outside the assembly moves.
    spaced = edited(ptx, rf"(\b1) {load + 1} (\d+)\b(?!.*\n\s*ld\.global)", rf"\1 {load + 2} \2")
    Path("kernels.py").write_text(
        source.read_text().replace("    put(out + offsets, sc", "\n    put(out + offsets, sc")
    )
    arguments = ["--source-root=.", "--made-by", TRITON]
    report = check(spaced, *arguments)
    assert (report.rules, report.limitations) == (set(), {"triton-lines-counted"})
    assert "line-without-code" in check(ptx, *arguments).rules


def test_a_load_that_is_later_than_its_assembly_says_stands():
    module, ptx = triton("unmasked", ".ll", ".ptx")
    late = line_of(FRONTENDS / "triton" / "kernels.py", "values = tl.load(x + offsets)") + 1
    later = edited(ptx, rf"(\.loc\s+1) {late} (\d+.*\n\s*ld\.global)", rf"\1 {late + 1} \2")
    assert "invented-line" in check(module, later, "--made-by", TRITON).rules


def test_a_store_without_a_location_beside_a_print_stands():
    (module,) = triton("prints", ".ll")
    bare = edited(module, r"(st\.global.*), !dbg !\d+", r"\1")
    assert check(bare, "--made-by", TRITON).rules == {"unlocated-effect"}


def test_a_flag_that_merges_in_a_third_way_stands():
    module = edited(*numba("two_scalars", ".ll"), r'i32 2, (!"Debug Info)', r"i32 7, \1")
    assert check(module, "--made-by", NUMBA).rules == {"debug-version-merge"}


def test_two_parameters_of_one_name_stand():
    module = numba("reassigns", ".ll", mode="full")[0]
    twice = edited(module, 'name: "out"', 'name: "value"')
    assert "duplicate-variable" in check(twice, "--made-by", NUMBA).rules


@pytest.mark.parametrize("limitation", ["clang-callers-not-written", "rustc-callers-not-written"])
def test_a_wrong_line_without_callers_stands(limitation):
    module, ptx = FRONT_END_BUILDS[limitation]()
    moved = edited(ptx, r"(\n\s*st(\.global)?\.[bf]32)", r"\n.loc 1 1 1\1")
    assert check(module, moved).rules & {"effect-misplaced", "invented-line"}


def test_a_front_end_does_not_answer_for_libnvvm():
    modules = numba("nested", ".ll")
    flat = edited(libnvvm(*modules, arch="compute_90"), ", function_name .*", "")
    assert "helpers-lost" in check(*modules, flat, "--made-by=clang=19.1.7").rules


def test_a_store_on_a_blank_line_of_a_derivative_stands():
    (ptx,) = warp(".ptx", module="looping")
    blank = line_of(FRONTENDS / "warp" / "looping.py", "# The jump") - 1
    moved = edited(ptx, r"(\n\s*(atom|red)\.)", rf"\n.loc 1 {blank} 1\1")
    assert "line-without-code" in check(moved, "--made-by", WARP).rules


@pytest.mark.parametrize("flags", [["-g"], ["-O", "-g"]], ids=" ".join)
def test_rust_is_sound_on_the_device(flags):
    report = check(*rust_on_device(*flags), "--mode=full")
    assert (report.rules, report.limitations - set(OF_VARIABLES)) == (set(), set())
    assert report["artifacts"][1]["provenance"][0]["version"] == "1.96.0"


def test_the_address_ranges_that_rustc_writes_are_named_as_the_fault():
    _, ptx = rust_on_device("-O", "-g", aranges=True)
    words = [ptx, ".debug_aranges", "-Zno-generate-arange-section"]
    label = line_of(ptx, "$L__sec_end0:")
    assert_refused(plumbline("check", ptx), *words, f"line {label}:", "$L__sec_end0")
    rest = edited(ptx, r"\$L__sec_end0:", "")
    assert_refused(plumbline("check", rest), *words[1:], '".b84"')


@pytest.mark.parametrize("value", ["triton", "triton=", "=3", "Triton=3.9.0"])
def test_a_malformed_maker_is_refused(value):
    assert_refused(plumbline("check", *triton("nested"), f"--made-by={value}"), "--made-by", value)


def test_a_maker_that_contradicts_a_file_is_refused():
    done = plumbline("check", *triton("nested"), "--made-by=ptxas=12.9.86")
    assert_refused(done, "kernel.cubin", "13.4.59", "12.9.86")


def test_a_table_may_name_any_tool():
    entry = ENTRIES["triton-lines-counted"] | {
        "id": "ours",
        "component": "acme",
        "affects": [{"acme": ["2.1"]}],
    }
    table = {"schema_version": 1, "limitations": [entry]}
    schema("limitations").validate(table)
    Path("table.json").write_text(json.dumps(table))
    Path("plumbline.toml").write_text('[check]\nmade-by = "acme=2.1"\nlimitations = "table.json"\n')
    report = check(*triton("unmasked"))
    assert (report.rules, report.limitations) == (set(), {"ours"})
    Path("saved.json").write_text(json.dumps(report))
    assert json.loads(plumbline("report", "saved.json", "--format=json").stdout) == report


def test_a_cubin_may_inherit_a_parameter_that_is_declared_again_but_not_add_one():
    *earlier, cubin = sorted(
        numba("reassigns", mode="full"), key=lambda one: one.suffix == ".cubin"
    )
    assert not check(*earlier, cubin, "--made-by", NUMBA, "--made-by=ptxas=12.9.86").rules
    (ptx,) = (one for one in earlier if one.suffix == ".ptx" and ".entry" in one.read_text())
    renamed = edited(
        ptx, r"(?s)(.*)118(\s*\.b8 97\s*\.b8 108\s*\.b8 117|,97,108,117)", r"\g<1>119\2"
    )
    assert "duplicate-variable" in check(renamed, cubin, "--made-by", NUMBA).rules


def test_callers_that_are_dropped_where_no_line_zero_came_before_stand():
    module, ptx = triton("resumes", ".ll", ".ptx")
    bare = edited(ptx, ", function_name .*", "")
    assert "helpers-lost" in check(module, bare, "--made-by", TRITON).rules


def test_a_file_that_a_call_kept_stays_for_the_rows_under_it():
    ptx, cubin = sorted(warp(".ptx", ".cubin", module="in_place"), reverse=True)
    for files in [ptx, cubin], [cubin]:
        report = check(*files, "--made-by", WARP)
        assert (report.rules, "call-site-keeps-file" in report.limitations) == (set(), True)
    for line, given in (2167, [ptx]), (1349, []):
        moved = edited(ptx, rf"(\.loc\s+\d+) {line} ", r"\1 1 ")
        moved.write_text(moved.read_text().rstrip("\0"))
        assert check(*given, ptxas(moved), "--made-by", WARP).rules
