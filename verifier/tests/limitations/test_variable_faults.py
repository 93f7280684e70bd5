"""The limitations on variables: each shows where it is listed, and waives nothing beside it."""

import pytest

from harness.frontends import edited, ptxas, rust_on_device
from harness.programs import FIXTURES, SOUND, check
from harness.ptx_dwarf import INDIRECT, PLUS, PtxDwarf, register
from harness.table import ENTRIES, OF_VARIABLES, versions_of
from harness.variables import (
    NUMBA,
    REPRODUCERS,
    clang_shapes,
    debug_ptx,
    full_ptx,
    full_ptx_of_cuda_12,
    numba_variables,
    with_dies,
    with_variant_parts,
)

UNDESCRIBED = FIXTURES / "limitations" / "undescribed.cu"
FROM_IR = [name for name in OF_VARIABLES if ENTRIES[name]["reproducer"]["source"].endswith(".ll")]
NEAR_MISSES = {}


def reproduced(limitation, version=None):
    how = ENTRIES[limitation]["reproducer"]
    module = REPRODUCERS / how["artifacts"][0]
    return module, debug_ptx(module, version or versions_of(limitation)[-1], how["arch"][3:])


@pytest.mark.parametrize("limitation", FROM_IR)
@pytest.mark.slow
def test_it_shows_with_each_libnvvm_that_it_names(limitation):
    for version in versions_of(limitation):
        report = check(*reproduced(limitation, version))
        assert (limitation in report.limitations, report.rules) == (True, set()), version


@pytest.mark.slow
def test_each_ptxas_loses_the_label():
    ptx = REPRODUCERS / "label_before_line_zero.ptx"
    for version in versions_of("label-before-line-zero-lost"):
        report = check(ptx, ptxas(ptx, "-g", version=version), f"--made-by=ptxas={version}")
        assert (report.limitations, report.rules) == ({"label-before-line-zero-lost"}, set())


def test_nvcc_loses_the_parameter_that_only_dead_code_lends():
    report = check(full_ptx(UNDESCRIBED))
    assert (report.limitations, report.rules) == ({"parameter-lent-in-dead-code"}, set())


def test_cuda_12_loses_a_shared_array_and_a_bool():
    report = check(full_ptx_of_cuda_12(UNDESCRIBED))
    assert {
        "shared-in-device-function-undescribed",
        "boolean-without-location",
    } <= report.limitations
    assert report.rules == set()


def test_a_slot_that_is_too_small_for_its_variants_is_the_same_fault():
    module = with_variant_parts()
    report = check(module, debug_ptx(module), NUMBA)
    assert ("numba-union-slot-too-small" in report.limitations, report.rules) == (True, set())


def near_miss(*limitations):
    """The function gives the arguments of a check in which the entry is in force."""

    def register_it(function):
        NEAR_MISSES.update(dict.fromkeys(limitations, function))
        return function

    return register_it


def rewritten(ptx, edit):
    dwarf = PtxDwarf(ptx)
    edit(dwarf)
    return dwarf.write()


def as_of_cuda_12(ptx):
    return edited(ptx, f"V{SOUND}", "V12.9.86")


@near_miss("label-before-line-zero-lost")
def address_that_is_null_with_no_line_zero():
    ptx = REPRODUCERS / "label_before_line_zero.ptx"
    return [edited(ptx, r"\.loc\s+1 0 1", ".loc 1 4 1"), ptxas(ptx, "-g")]


@near_miss("bit-field-offset-doubled")
def member_past_the_end():
    return [with_dies(lambda dwarf: dwarf.named("x").__setitem__("offset", [PLUS, 24]))]


@near_miss("constant-read-as-address")
def expression_that_is_cut_short():
    _, ptx = reproduced("constant-read-as-address")
    return [rewritten(ptx, lambda dwarf: dwarf.named("out").place([PLUS, 4]))]


@near_miss("parameter-follows-cleared-slot")
def parameter_that_is_another_constant():
    _, ptx = reproduced("parameter-follows-cleared-slot")
    return [edited(ptx, r"(mov\.[bu]32\s+%r\d+,) 0;", r"\1 7;")]


@near_miss("location-runs-through-join")
def join_on_a_release_that_is_not_listed():
    _, ptx = reproduced("location-runs-through-join", SOUND)
    return [edited(ptx, f"V{SOUND}", "V13.4.93")]


@near_miss("value-record-dropped")
def slot_that_is_lost():
    module = REPRODUCERS / "bit_fields.ll"
    return [module, rewritten(debug_ptx(module), lambda dwarf: dwarf.named("flags").remove())]


@near_miss("narrow-integer-read-as-address")
def int_at_the_address_in_its_own_register():
    return [with_dies(lambda dwarf: dwarf.named("turn").place([*register("%r3", INDIRECT), 0]))]


@near_miss("parameter-lent-in-dead-code")
def parameter_that_was_never_lent():
    return [with_dies(lambda dwarf: dwarf.named("count").remove())]


@near_miss("shared-in-device-function-undescribed")
def shared_array_of_a_kernel():
    return [as_of_cuda_12(with_dies(lambda dwarf: dwarf.named("stage").remove()))]


@near_miss("boolean-without-location")
def integer_without_location():
    return [as_of_cuda_12(with_dies(lambda dwarf: dwarf.named("share").place([])))]


def numba_edited(kernel, pattern, replacement):
    return [edited(numba_variables(kernel, ".ll")[0], pattern, replacement), NUMBA]


@near_miss("numba-tuple-without-padding")
def member_at_a_third_offset():
    return numba_edited("mixed_tuple", '"f2", offset: 72', '"f2", offset: 64')


@near_miss("numba-union-slot-too-small")
def slot_that_fits_no_member():
    return numba_edited("changes_type", r"\[1 x i32\]", "[1 x i16]")


@near_miss("numba-integer-described-as-float")
def plain_integer_that_is_a_float():
    return numba_edited("stamps", r'DW_ATE_signed, name: "int64"', 'DW_ATE_float, name: "Count"')


@near_miss("numba-temporaries-listed")
def another_temporary():
    return numba_edited("counts_down", '"quot", scope', '"quotient", scope')


@near_miss("clang-struct-parameter-unlocated")
def scalar_parameter_without_location():
    module, ptx = clang_shapes("14.0.6")
    return [module, rewritten(ptx, lambda dwarf: dwarf.named("count").place([]))]


def of_llvm(limitation):
    is_optimised = "constant" in limitation
    if limitation.startswith("rustc"):
        return rust_on_device("-g", *["-O"] * is_optimised)
    return clang_shapes("22.1.5", "-O2" if is_optimised else "-O0")


def near_miss_of_llvm(limitation, edit):
    def build():
        module, ptx = of_llvm(limitation)
        return [module, rewritten(ptx, edit)]

    NEAR_MISSES[limitation] = build


def slot_in_the_class_of_a_register(dwarf):
    slots = (one for one in dwarf.all("variable") if one.values.get("address_class") == 6)
    next(slots)["address_class"] = 2


def operation_with_no_operand(dwarf):
    next(one for one in dwarf.all("variable", "parameter") if "location" in one).place([PLUS, 4])


for _tool in "clang", "rustc":
    near_miss_of_llvm(
        f"{_tool}-struct-parameter-in-register-class", slot_in_the_class_of_a_register
    )
    near_miss_of_llvm(f"{_tool}-constant-read-as-address", operation_with_no_operand)


@pytest.mark.parametrize("limitation", OF_VARIABLES)
def test_a_near_miss_stands(limitation):
    assert check(*NEAR_MISSES[limitation]()).rules & set(ENTRIES[limitation]["rules"])
