"""The limitations that show without tileiras, on each version and with a near miss."""

from pathlib import Path

import pytest

from harness.frontends import edited, libnvvm, numba, nvcc_ptx, ptxas
from harness.programs import ROOT, SOUND, check, component_files, tool
from harness.table import ENTRIES, WITHOUT_TILEIRAS, versions_of

SAME_LINE = ROOT / "fixtures" / "limitations" / "same_line.cu"
SHARED_WITH_TILEIRAS = ["same-line-merged", "same-line-frame-dropped"]


def source_of(limitation):
    return ROOT / ENTRIES[limitation]["reproducer"]["source"]


def each_version(*limitations):
    return [(one, version) for one in limitations for version in versions_of(one)]


def assert_waived(limitation, *arguments):
    report = check(*arguments)
    assert limitation in report.limitations
    assert report["verdict"] == "pass-with-limitations"
    assert check(*arguments, "--no-limitations").rules


def test_each_is_tested_here():
    assert set(WITHOUT_TILEIRAS) == {
        "inlined-name-kept",
        "inlined-entry-shifts-callers",
        "call-site-keeps-file",
        "linked-inline-names-shifted",
        "assembly-lines-counted",
        "repeated-call-merged",
        "omitted-call-counted",
    }


@pytest.fixture(scope="module")
def ptx_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ptx")

    def compiled(source, *flags):
        output = folder / f"{source.stem}{len(flags)}.ptx"
        return output if output.exists() else nvcc_ptx(source, "-lineinfo", *flags, name=output)

    return compiled


@pytest.mark.parametrize(("limitation", "version"), each_version(*SHARED_WITH_TILEIRAS))
@pytest.mark.matrix(sample=6)
def test_a_fault_of_ptxas_shows_on_cuda_cpp_too(limitation, version, ptx_of):
    ptx = ptx_of(SAME_LINE)
    assert_waived(limitation, ptx, ptxas(ptx, version=version), "--toolchain", f"ptxas={version}")


@pytest.mark.parametrize("version", versions_of("inlined-name-kept"))
def test_a_name_is_kept(version, ptx_of):
    ptx = ptx_of(source_of("inlined-name-kept"))
    made_by = [ptxas(ptx, version=version), "--toolchain", f"ptxas={version}"]
    assert_waived("inlined-name-kept", ptx, *made_by)
    assert_waived("inlined-name-kept", *made_by)


def test_the_name_of_a_function_that_is_no_sibling_stands(ptx_of):
    ptx = ptx_of(source_of("inlined-name-kept"))
    renamed = edited(ptx, r"(function_name \S+),", r"\1+1,")
    assert check(ptx, ptxas(renamed)).rules == {"wrong-name"}


@pytest.mark.parametrize("arch", ENTRIES["inlined-entry-shifts-callers"]["archs"])
@pytest.mark.parametrize("version", versions_of("inlined-entry-shifts-callers"))
@pytest.mark.matrix(sample=8)
def test_an_inlined_entry_shifts_the_callers(version, arch, ptx_of):
    limitation = "inlined-entry-shifts-callers"
    arch = "sm_90" if version == "12.4.131" else arch  # The newest that it knows.
    made_by = ["--toolchain", f"ptxas={version}"]
    whole = ptx_of(source_of(limitation))
    assert_waived(limitation, whole, ptxas(whole, version=version, arch=arch), *made_by)
    unit = ptx_of(source_of(limitation), "-rdc=true")
    cubin = ptxas(unit, "-lineinfo", "-c", version=version, arch=arch)
    assert_waived(limitation, unit, cubin, *made_by)
    assert_waived(limitation, cubin, *made_by)


def test_a_wrong_line_after_an_inlined_entry_stands(ptx_of):
    ptx = ptx_of(source_of("inlined-entry-shifts-callers"))
    assert check(ptx, ptxas(edited(ptx, r"\.loc\s1 7 ", ".loc 1 6 "))).rules == {"invented-line"}


@pytest.mark.parametrize("version", versions_of("call-site-keeps-file"))
def test_a_call_keeps_the_file_before_it(version, ptx_of):
    ptx = ptx_of(source_of("call-site-keeps-file"))
    made_by = [ptxas(ptx, version=version), "--toolchain", f"ptxas={version}"]
    assert_waived("call-site-keeps-file", ptx, *made_by)
    assert_waived("call-site-keeps-file", *made_by, "--source-root", SAME_LINE.parent)


def test_a_call_on_another_line_of_that_file_stands(ptx_of):
    ptx = ptx_of(source_of("call-site-keeps-file"))
    moved = edited(ptx, r"(\d) 12 3\b", r"\1 11 3")
    assert check(ptx, ptxas(moved)).rules == {"invented-line", "effect-misplaced"}


@pytest.mark.parametrize(
    ("limitation", "version"), each_version("repeated-call-merged", "omitted-call-counted")
)
@pytest.mark.matrix(sample=5)
def test_a_fault_of_repeated_calls_shows(limitation, version, ptx_of):
    ptx = ptx_of(source_of(limitation))
    assert_waived(limitation, ptx, ptxas(ptx, version=version), f"--made-by=ptxas={version}")


def test_another_outermost_call_beside_a_merged_one_stands(ptx_of):
    ptx = ptx_of(source_of("repeated-call-merged"))
    moved = edited(ptx, r"\b1 18 3\b", "1 19 3")
    assert "effect-misplaced" in check(ptx, ptxas(moved)).rules


def test_a_wrong_line_after_an_omitted_call_stands(ptx_of):
    ptx = ptx_of(source_of("omitted-call-counted"))
    cubin = ptxas(edited(ptx, r"\.loc\s1 12 ", ".loc 1 7 "), version="12.4.131")
    assert "effect-misplaced" in check(ptx, cubin, "--made-by=ptxas=12.4.131").rules


@pytest.mark.parametrize("version", versions_of("row-faults-combined"))
@pytest.mark.matrix(sample=3)
def test_two_faults_of_rows_need_both_entries(version, ptx_of):
    ptx = ptx_of(SAME_LINE.with_name("two_faults_of_rows.cu"))
    arguments = [ptx, ptxas(ptx, version=version), f"--made-by=ptxas={version}"]
    assert_waived("row-faults-combined", *arguments)
    for part in "row-faults-combined", "inlined-entry-shifts-callers", "repeated-call-merged":
        assert check(*arguments, "--forbid-limitation", part).rules, part


def test_a_caller_that_is_not_the_predicted_one_stands(ptx_of):
    """The line is right and only its callers are wrong, as with the fault itself."""
    ptx = ptx_of(source_of("inlined-entry-shifts-callers"))
    cubin = ptxas(edited(ptx, r"\b1 12 3\b", "1 11 5"))
    assert any(len(finding["chain"]) == 2 for finding in check(ptx, cubin).standing())


def linked(units, version=SOUND):
    cubins = [ptxas(unit, "-lineinfo", "-c", version=version) for unit in units]
    nvlink = component_files(f"ptxas={version}")["ptxas"].with_name("nvlink")
    tool(nvlink, "-arch=sm_90", *cubins, "-o", "linked.cubin")
    return Path("linked.cubin")


@pytest.fixture
def units(ptx_of):
    return [
        ptx_of(one, "-rdc=true") for one in (source_of("inlined-entry-shifts-callers"), SAME_LINE)
    ]


@pytest.mark.parametrize("version", versions_of("linked-inline-names-shifted"))
def test_linking_shifts_the_names(version, units):
    report = check(*units, linked(units, version), "--kernel", "two_stores_by_one_helper")
    assert "linked-inline-names-shifted" in report.limitations
    assert (report["toolchain"]["nvlink"], report.rules) == (version, set())


def test_a_wrong_line_in_a_linked_unit_stands(units):
    moved = [units[0], edited(units[1], r"\.loc\s1 8 ", ".loc 1 12 ")]
    assert check(*units, linked(moved), "--kernel", "two_stores_by_one_helper").rules == {
        "invented-line"
    }


@pytest.mark.parametrize("version", versions_of("assembly-lines-counted"))
def test_lines_of_assembly_are_counted(version):
    module = source_of("assembly-lines-counted")
    assert_waived("assembly-lines-counted", module, libnvvm(module, version=version))


def test_an_earlier_libnvvm_counts_no_lines():
    module = source_of("assembly-lines-counted")
    assert check(module, libnvvm(module, version="13.2.86"))["verdict"] == "pass"


def test_a_line_past_the_end_of_the_assembly_stands():
    module = source_of("assembly-lines-counted")
    late = edited(libnvvm(module), r"\.loc\s1 7 ", ".loc 1 8 ")
    assert check(module, late).rules == {"invented-line", "assembly-misplaced"}


@pytest.mark.parametrize(
    "version", [v for v in versions_of("inline-context-dropped") if v < "13.2"]
)
def test_callers_are_dropped_from_numba_too(version):
    modules, (own,) = numba("sines", ".ll"), numba("sines", ".ptx")
    ptx = own if version == "12.9.86" else libnvvm(*modules, version=version, arch="compute_90")
    report = check(*modules, ptx)
    assert report["toolchain"]["libnvvm"] == version
    assert (report.limitations, report.rules) == (
        {"inline-context-dropped"},
        {"debug-version-merge"},
    )


def test_callers_that_are_dropped_everywhere_stand():
    (ptx,) = numba("sines", ".ptx")
    report = check(*numba("sines", ".ll"), edited(ptx, ", function_name .*", ""))
    assert {"frame-dropped", "helpers-lost"} <= report.rules
