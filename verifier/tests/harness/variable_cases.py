"""As rule_cases.py, for the rules on variables and types."""

from pathlib import Path

from elftools.elf.elffile import ELFFile

from harness.frontends import FRONTENDS, SOURCES, edited, libnvvm, stored
from harness.ptx_dwarf import ADDRESS, INDIRECT, PLUS, PtxDwarf, label, register
from harness.rule_cases import fires, passes
from harness.variables import (
    REPRODUCERS,
    SOUND_CPP,
    debug_ptx,
    full_cubin,
    full_ir,
    full_ptx,
    numba_variables,
    variable_promises,
    with_dies,
)

UNWAIVED = "--no-limitations"
UNSIGNED = 7


def setting(name, attribute, value, kind=None):
    return [with_dies(lambda dwarf: dwarf.named(name, kind).__setitem__(attribute, value))]


def retyping(name, type_name):
    return [with_dies(lambda dwarf: dwarf.named(name).__setitem__("type", dwarf.named(type_name)))]


def placing(name, expression):
    return [with_dies(lambda dwarf: dwarf.named(name).place(expression))]


def in_depot(offset):
    return [ADDRESS, *label("__local_depot1"), PLUS, offset]


def numba_ir(kernel, *edit):
    """With the flag that is warned of put right."""
    module = edited(numba_variables(kernel, ".ll")[0], r'i32 2, (!"Debug Info)', r"i32 1, \1")
    return [edited(module, *edit) if edit else module, *SOURCES]


def cubin_with(section, edit):
    """`edit` changes a bytearray in place."""
    cubin = full_cubin(full_ptx())
    content = bytearray(cubin.read_bytes())
    with cubin.open("rb") as file:
        header = ELFFile(file).get_section_by_name(section).header
    whole = slice(header.sh_offset, header.sh_offset + header.sh_size)
    content[whole] = edit(content[whole])
    cubin.write_bytes(content)
    return [cubin]


def sound_cpp():
    ptx = full_ptx(SOUND_CPP)
    return [ptx, full_cubin(ptx)]


def sound_shapes():
    ptx = full_ptx()
    return [ptx, full_cubin(ptx)]


def sound_ir():
    return [full_ir()]


for _rule in (
    "undefined-debug-symbol",
    "call-frame-mismatch",
    "register-map-broken",
    "malformed-location",
    "malformed-location-list",
    "storage-misfit",
    "parameter-is-constant",
    "jump-changes-value",
    "variable-changed",
    "type-layout",
):
    passes(_rule)(sound_shapes)

for _rule in (
    "parameter-undescribed",
    "too-few-parameters",
    "shared-undescribed",
    "name-not-in-source",
    "type-layout",
    "misaligned-member",
    "type-mismatch",
    "sign-mismatch",
    "overlapping-slots",
    "wrong-address-class",
    "duplicate-variable",
):
    passes(_rule)(sound_cpp)
    passes(_rule)(sound_ir)


@fires("undefined-debug-symbol")
def symbol_spelled_otherwise():
    return [edited(full_ptx(), r"\.b64 gains\b", ".b64 gains.0")]


@fires("undefined-debug-symbol")
def label_that_is_gone():
    return [edited(full_ptx(), r"\$L__tmp7:", "")]


@fires("shared-line-table")
def two_units_in_one_file():
    modules = [REPRODUCERS / "picks_one.ll", REPRODUCERS / "bit_fields.ll"]
    return [libnvvm(*modules, version="12.9.86", arch="compute_90", flags=["-g", "-opt=0"])]


@passes("shared-line-table")
def units_that_are_linked():
    return [*numba_variables("scalars", ".cubin", sm=120), *SOURCES, "--made-by=ptxas=12.9.86"]


@fires("call-frame-mismatch")
def frame_of_another_size():
    return cubin_with(
        ".debug_frame", lambda frames: frames.replace(b"\x28\x48\x04", b"\x28\x38\x04")
    )


@fires("call-frame-mismatch")
def no_frames():
    return cubin_with(".debug_frame", lambda frames: bytes(len(frames)))


@fires("register-map-broken")
def map_of_another_function():
    return cubin_with(
        ".nv_debug_info_reg_sass", lambda entries: entries.replace(b"shapes", b"others")
    )


@fires("register-map-broken")
def map_that_is_cut_short():
    return cubin_with(".nv_debug_info_reg_sass", lambda entries: entries[:-40] + b"\xff" * 40)


@fires("parameter-undescribed")
def kernel_with_no_parameter_described():
    def edit(dwarf):
        for name in ("out", "in", "count", "mask"):
            dwarf.named(name).remove()

    return [with_dies(edit)]


@fires("parameter-undescribed")
def parameter_of_the_def_that_is_missing():
    return [*stored("0.28.2", "used_in_branch", ".ptx"), *SOURCES]


@fires("too-few-parameters")
def one_parameter_less():
    return [with_dies(lambda dwarf: dwarf.named("count").remove())]


@fires("shared-undescribed")
def shared_array_with_no_die():
    return [with_dies(lambda dwarf: dwarf.named("stage").remove())]


@fires("shared-undescribed")
def shared_array_with_no_attachment():
    return [edited(full_ir(), r"(addrspace\(3\) global \[4 x i32\].*), !dbg !\d+", r"\1")]


@passes("shared-undescribed")
def shared_array_of_python():
    return numba_ir("staged")


@fires("name-not-in-source")
def temporary_of_the_compiler():
    return numba_ir("scalars", '"is_odd", scope', '"bool14", scope')


@fires("name-not-in-source")
def renamed_with_no_source_at_hand():
    module, *_ = numba_ir("scalars", '"mask", scope', '"mask$1", scope')
    return [edited(module, str(FRONTENDS), "/gone")]


@fires("name-not-in-source")
def name_that_cpp_does_not_have():
    return setting("share", "name", "quotient")


@fires("type-layout")
def member_past_the_end():
    return setting("x", "offset", [PLUS, 24])


@fires("type-layout")
def members_that_overlap():
    return setting("x", "offset", [PLUS, 12])


@fires("type-layout")
def struct_that_contains_itself():
    return retyping("id", "Node")


@fires("type-layout")
def enumerator_that_does_not_fit():
    return setting("kBusy", "value", 1 << 40)


@fires("type-layout")
def array_of_another_size():
    return [edited(full_ir(), r"(DW_TAG_array_type, baseType: !\d+, size:) 128", r"\1 96")]


@fires("type-layout")
def tuple_without_padding_in_a_cubin_alone():
    return [*numba_variables("mixed_tuple", ".cubin"), *SOURCES]


@fires("misaligned-member")
def member_after_a_hole():
    return setting("x", "offset", [PLUS, 17])


@fires("wrong-encoding")
def int_that_is_unsigned():
    return setting("int", "encoding", UNSIGNED)


@fires("wrong-encoding")
def bytes_that_are_booleans():
    return numba_ir("scalars", 'DW_ATE_unsigned, name: "i8"', 'DW_ATE_boolean, name: "i8"')


@fires("wrong-encoding")
def tuple_of_int64_with_unsigned_elements():
    return [*stored("0.27.0", "skips_one", ".ll"), *SOURCES]


@passes("wrong-encoding")
def integer_of_llvm_that_is_unsigned():
    return numba_ir("uniform_tuple")


@fires("type-mismatch")
def handle_that_is_a_float():
    return numba_ir("scalars", 'DW_ATE_unsigned, name: "uint32"', 'DW_ATE_float, name: "Handle"')


@fires("type-mismatch")
def packed_struct_described_with_padding():
    return [edited(full_ir(), r'(name: "length".*offset:) 16', r"\1 8")]


@fires("type-mismatch")
def slot_of_another_size():
    return [edited(full_ir(), r'(name: "Header".*size:) 112', r"\1 128")]


@passes("type-mismatch")
def complex_numbers():
    return numba_ir("rotates")


@fires("sign-mismatch")
def signed_value_that_is_unsigned():
    return numba_ir("scalars", 'DW_ATE_signed, name: "int32"', 'DW_ATE_unsigned, name: "Lane"')


@fires("sign-mismatch")
def signed_value_that_is_unsigned_in_ptx():
    return retyping("turn", "unsigned int")


@fires("wrong-address-class")
def generic_pointer_of_the_class_shared():
    return numba_ir("staged", "size: 64, tag: DW_TAG_pointer", r"dwarfAddressSpace: 8, \g<0>")


@fires("wrong-address-class")
def shared_array_of_the_class_global():
    return setting("stage", "address_class", 5)


@fires("wrong-address-class")
def slot_of_the_class_register():
    return setting("wire", "address_class", 2)


@fires("malformed-location")
def operand_that_is_cut_short():
    return placing("share", register("%r6")[:-1])


@fires("malformed-location")
def operation_with_an_empty_stack():
    return placing("share", [PLUS, 4])


@fires("malformed-location")
def register_that_is_no_address():
    return placing("share", [*register("%rs1", INDIRECT), 0])


@fires("malformed-location")
def constant_with_no_stack_value():
    return placing("share", [0x10, 5])


@passes("malformed-location")
def constant_that_is_a_value():
    return placing("share", [0x10, 5, 0x9F])


def with_entry(edit):
    return [with_dies(lambda dwarf: edit(dwarf.named("turn")["location"]))]


@fires("malformed-location-list")
def range_that_runs_backwards():
    return with_entry(lambda entries: entries[0].insert(0, entries[0].pop(1)))


@fires("malformed-location-list")
def range_in_another_function():
    return with_entry(lambda entries: entries[0].__setitem__(0, label("$L__func_begin0")))


@fires("malformed-location-list")
def ranges_that_overlap():
    return with_entry(lambda entries: entries[0].__setitem__(1, entries[2][1]))


@fires("storage-misfit")
def register_that_is_not_declared():
    return placing("share", register("%r999"))


@fires("storage-misfit")
def register_that_is_too_narrow():
    return placing("share", register("%rs1"))


@fires("storage-misfit")
def register_that_is_too_narrow_in_a_cubin_alone():
    return [full_cubin(*placing("share", register("%rs1")))]


@fires("storage-misfit")
def slot_past_the_frame():
    return placing("node", in_depot(48))


@fires("storage-misfit")
def slot_past_the_frame_in_a_cubin_alone():
    return [full_cubin(*placing("node", in_depot(48)))]


@fires("storage-misfit")
def parameters_in_each_others_places():
    def edit(dwarf):
        one, other = dwarf.named("count"), dwarf.named("mask")
        one["location"], other["location"] = other["location"], one["location"]

    return [with_dies(edit)]


@fires("overlapping-slots")
def slot_moved_onto_its_neighbour():
    return placing("bits", in_depot(32))


@fires("parameter-is-constant")
def parameter_in_a_cleared_slot():
    return [debug_ptx(REPRODUCERS / "cleared_parameter.ll"), UNWAIVED]


@fires("jump-changes-value")
def operand_that_takes_the_result():
    return [debug_ptx(REPRODUCERS / "picks_one.ll"), UNWAIVED]


@fires("variable-lost")
def local_that_the_cubin_lacks():
    return [full_ptx(), full_cubin(with_dies(lambda dwarf: dwarf.named("share").remove()))]


@fires("variable-lost")
def slot_that_loses_its_location():
    module = REPRODUCERS / "bit_fields.ll"
    dwarf = PtxDwarf(debug_ptx(module))
    dwarf.named("flags").place([])
    return [module, dwarf.write()]


@passes("variable-lost")
def local_of_code_that_never_runs():
    module = edited(REPRODUCERS / "value_from_slot.ll", "br i1 %is_set, label %body,", "br")
    return [module, debug_ptx(module)]


@passes("variable-lost")
def arrays_that_an_optimiser_takes_apart():
    module, *sources = numba_ir("scalars")
    return [module, libnvvm(module, version="12.9.86", arch="compute_90", flags=["-g"]), *sources]


@fires("variable-changed")
def member_that_has_moved_in_the_cubin():
    return [full_ptx(), full_cubin(*setting("x", "offset", [PLUS, 20]))]


@fires("variable-changed")
def type_that_differs_from_the_ir():
    module = REPRODUCERS / "picks_one.ll"
    other = edited(module, 'name: "int", size: 32, encoding: DW_ATE_signed', r"\g<0>_char")
    return [module, debug_ptx(other)]


@fires("variable-without-location")
def local_that_is_set_and_has_none():
    return placing("share", [])


@passes("variable-without-location")
def local_that_is_never_set():
    source = Path("unused.cu").resolve()
    source.write_text("__global__ void unused(int* out) {\n  int spare;\n  out[0] = 1;\n}\n")
    dwarf = PtxDwarf(full_ptx(source))
    spare = dwarf.named("out")
    twin = type(spare)(0x34, False, spare.parent)
    twin.forms, twin.values = dict(spare.forms), {**spare.values, "name": "spare", "line": 2}
    twin.place([])
    spare.parent.children.append(twin)
    return [dwarf.write()]


@fires("manifest-wrong-variable")
def another_type_than_promised():
    return [full_ptx(), *variable_promises({"name": "total", "type": "int"})]


@passes("manifest-wrong-variable")
def one_of_two_namesakes():
    return [full_ptx(), *variable_promises({"name": "lane", "scope": "block"})]
