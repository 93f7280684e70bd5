"""For each rule, input on which it fires and a sound look-alike, as arguments of `check`.

A faulty cubin is real output too: it is assembled from bytecode or PTX with the fault in it, and
checked against the sound bytecode.
"""

import dataclasses
import functools
from pathlib import Path

from cuda.tile import _bytecode as bc

from harness import kernels
from harness.kernels import change, corpus, demo, manifest, redefine, without_frames_of
from harness.modules import UNKNOWN, module, one_store
from harness.programs import LOSSY, assemble, dump, nvcc, plumbline

FIRES, PASSES = [], []


def case(cases, rule, modes):
    def register(make):
        for mode in modes:
            name = "-".join([rule, make.__name__, *filter(None, [mode])])
            cases.append((name, rule, functools.partial(make, mode) if mode else make))
        return make

    return register


def fires(rule, *modes):
    return case(FIRES, rule, modes or [None])


def passes(rule, *modes):
    return case(PASSES, rule, modes or [None])


BOTH = ("line", "full")
STORE = ["put: ct.store(", "scale: put(out"]


def demo_against(locate, mode, **options):
    return [demo(), assemble(demo(locate=locate, name="changed"), mode, **options)]


def with_section(section):
    path = one_store(lambda m: m.at(5))
    content = path.read_bytes()[:-1] + section + b"\0"
    path.write_bytes(content)
    return [path]


NO_GLOBALS, A_PRODUCER = b"\x06\x01\x00", b"\x07\x01\x00"


@fires("repeated-section")
def two_global_sections():
    return with_section(NO_GLOBALS + NO_GLOBALS)


@passes("repeated-section")
def optional_sections_in_any_order():
    return with_section(A_PRODUCER + NO_GLOBALS)


def two_functions(edit_first_list):
    with module(functions=2) as m:
        with m.function():
            m.store(m.at(5))
        edit_first_list(m.writer.debug_info[0])
        other = m.subprogram("other", 8)
        with m.function(m.at(9, other), symbol="other"):
            m.store(m.at(9, other), m.constant(m.at(9, other)))
    return ["k.tileirbc"]


@fires("debug-list-length")
def surplus_id():
    return two_functions(lambda ids: ids.append(UNKNOWN))


@fires("debug-list-length")
def short_list():
    return two_functions(list.pop)


@passes("debug-list-length")
def one_list_after_another():
    return two_functions(lambda ids: None)


def constant_at(location):
    with module() as m, m.function():
        m.store(m.at(5), m.constant(location(m)))
    return ["k.tileirbc"]


@fires("unknown-debug-attribute")
def tag_99():
    return constant_at(lambda m: m.table[b"\x63"])


@passes("unknown-debug-attribute")
@passes("unlocated-effect")
def unknown_location_of_a_constant():
    return constant_at(lambda m: m.table[b"\0"])


def subprogram_with_flags(version):
    with module(version=version) as m, m.function():
        m.store(m.at(5))
        (fields,) = (item for item, number in m.table.items() if number == m.kernel)
        m.table[fields[:7] + b"\0"]
    return ["k.tileirbc"]


@fires("debug-attribute-surplus")
def flags_in_an_older_version():
    return subprogram_with_flags("13.4")


@passes("debug-attribute-surplus")
def flags_where_they_belong():
    return subprogram_with_flags("13.5")


@fires("line-overflow")
def line_of_33_bits():
    return [one_store(lambda m: m.at(2**32 + 5))]


@passes("line-overflow")
def line_of_32_bits():
    return [one_store(lambda m: m.at(2**32 - 1))]


@fires("reader-disagreement")
def attribute_that_one_library_follows():
    # DW_AT_decl_line becomes DW_AT_sibling, which only libdwarf obeys.
    cubin = assemble(demo(), "full")
    declaration = b"\x3a\x0b\x3b\x0b"
    assert declaration in cubin.read_bytes()
    cubin.write_bytes(cubin.read_bytes().replace(declaration, b"\x3a\x0b\x01\x11"))
    return [cubin, "--cross-check"]


@passes("reader-disagreement")
def references_between_units():
    return [assemble(demo(), "full"), "--cross-check"]


def unlocated():
    return demo(locate=lambda attributes, location: UNKNOWN)


@fires("no-debug-info")
def cubin_built_without_a_flag():
    return [assemble(demo(), "none")]


@fires("no-debug-info")
def bytecode_without_locations():
    return [unlocated(), "--mode", "line"]


@fires("no-debug-info")
def only_the_function_is_located():
    with module() as m, m.function():
        m.constant(UNKNOWN)
    return ["k.tileirbc"]


@passes("no-debug-info")
def none_was_asked_for():
    return [unlocated(), assemble(unlocated(), "none"), "--mode", "none"]


@passes("no-debug-info")
def kernel_with_only_a_return():
    with module() as m, m.function():
        pass
    return ["k.tileirbc"]


@fires("wrong-mode", *BOTH)
def the_other_mode(mode):
    return [assemble(demo(), mode), "--mode", "full" if mode == "line" else "line"]


@fires("wrong-mode")
def lines_where_none_were_asked_for():
    return [assemble(demo()), "--mode", "none"]


@passes("wrong-mode", *BOTH)
def one_bytecode_serves_each_mode(mode):
    return [demo(), assemble(demo(), mode), "--mode", mode]


@fires("kernel-missing")
def bytecode_without_its_cubin():
    return [demo(), corpus("no_calls"), assemble(demo())]


@fires("kernel-missing")
def cubin_without_its_bytecode():
    return [demo(), assemble(demo()), assemble(corpus("no_calls"))]


@passes("kernel-missing")
def left_out_by_name():
    return [*bytecode_without_its_cubin(), "--kernel", "scale"]


def in_block(m):
    return m.at(5, m.table.lexical_block(m.kernel, m.file, 4, 0))


def in_helper(m, caller, name="helper", line=20, linkage_name=None):
    return m.at(line + 1, m.subprogram(name, line, linkage_name), caller)


@fires("function-scope")
def function_in_a_lexical_block():
    return [one_store(lambda m: m.at(5), in_block)]


@fires("function-scope")
def function_at_a_call_site():
    return [one_store(lambda m: m.at(5), lambda m: in_helper(m, m.at(4)))]


@passes("function-scope", *BOTH)
def operation_in_a_lexical_block(mode):
    return [one_store(in_block), assemble("k.tileirbc", mode)]


def kernel_called(name, linkage_name):
    with module() as m:
        m.kernel = m.subprogram(name, 3, linkage_name)
        with m.function():
            m.store(m.at(5))
    return ["k.tileirbc"]


@fires("linkage-mismatch")
def another_linkage_name():
    return kernel_called("k", "other")


@passes("linkage-mismatch")
def another_plain_name():
    return kernel_called("other", "k")


@fires("unlocated-function")
def located_operations():
    return [one_store(lambda m: m.at(5), lambda m: UNKNOWN)]


@passes("unlocated-function")
def nothing_is_located():
    return [unlocated(), "--mode", "none"]


@fires("foreign-chain")
def helper_without_a_caller():
    return [one_store(lambda m: in_helper(m, None))]


@fires("foreign-chain")
def helper_under_an_unknown_caller():
    return [one_store(lambda m: in_helper(m, UNKNOWN))]


@fires("foreign-chain")
def callee_and_caller_swapped():
    return [one_store(lambda m: m.at(5, caller=in_helper(m, None)))]


@passes("foreign-chain", *BOTH)
@passes("wrong-name", *BOTH)
def kernel_inlined_into_a_wrapper_of_its_name(mode):
    path = one_store(lambda m: m.at(5, m.subprogram("k", 3, "k@k:3:0_s0"), m.at(3)))
    return [path, assemble(path, mode)]


def two_helpers(first, second):
    with module() as m, m.function():
        m.store(in_helper(m, m.at(5), *first))
        m.store(in_helper(m, m.at(6), *second))
    return ["k.tileirbc"]


@fires("linkage-collision")
def one_name_for_two_helpers():
    return two_helpers(("first", 20, "helper"), ("second", 30, "helper"))


@fires("linkage-collision")
def the_same_in_a_full_mode_cubin():
    cubin = assemble(two_helpers(("first", 20, "name_1"), ("second", 30, "name_2"))[0], "full")
    cubin.write_bytes(cubin.read_bytes().replace(b"name_2", b"name_1"))
    return [cubin]


@passes("linkage-collision")
def overloads_and_repeated_calls():
    return two_helpers(("helper", 20, "helper@k:20:0_s0"), ("helper", 30, "helper@k:30:0_s1"))


@fires("unlocated-effect")
def store_without_a_location():
    return [one_store(lambda m: UNKNOWN)]


@fires("generated-file")
def cubin_of_a_mixed_toolchain():
    return [assemble(demo(), toolchain=LOSSY)]


@fires("generated-file", *BOTH)
def unknown_file(mode):
    return [assemble(unlocated(), mode, "13.5.79")]


@passes("generated-file")
def real_file_with_such_a_name():
    return [assemble(demo(locate=redefine("put", filename="/src/tile-ir-cafe.py")))]


@fires("invented-file", *BOTH)
def helper_in_another_file(mode):
    return demo_against(redefine("put", filename="/elsewhere/helpers.py"), mode)


@passes("invented-file", *BOTH)
def subprograms_file_for_the_locations(mode):
    path = demo(locate=change("put", filename="/src/included.py"))
    return [path, assemble(path, mode)]


@fires("invented-line", *BOTH)
def helper_line_outside_its_helper(mode):
    return demo_against(change("clamp", line=2), mode)


@fires("invented-line", *BOTH)
def call_on_another_line(mode):
    return demo_against(change("scaled", at=10, line=11), mode)


@fires("invented-line")
def call_in_another_column():
    return demo_against(change("scaled", at=10, col=30), "full")


@passes("invented-line", *BOTH)
@passes("frame-dropped", *BOTH)
@passes("helpers-lost", *BOTH)
def one_helper_charged_to_its_call(mode):
    return demo_against(without_frames_of("clamp"), mode)


@fires("frame-dropped", "line")
def middle_frame(mode):
    def skip_caller(location):
        if location.function.name != "clamp":
            return location
        return dataclasses.replace(location, call_site=location.call_site.call_site)

    return demo_against(kernels.each_frame(skip_caller), mode)


@fires("wrong-name", *BOTH)
def helper_of_another_name(mode):
    return demo_against(redefine("clamp", name="limit"), mode)


@passes("wrong-name", *BOTH)
def name_that_is_not_ascii(mode):
    path = demo(locate=redefine("put", name="größe"))
    return [path, assemble(path, mode)]


@fires("wrong-name")
def helper_defined_on_another_line():
    return demo_against(redefine("clamp", line=3), "full")


@fires("wrong-call-site", *BOTH)
def name_of_the_other_call(mode):
    first, second = ("helper", 20, "helper@k:20:0_s0"), ("helper", 20, "helper@k:20:0_s1")
    cubin = assemble(two_helpers(second, first)[0], mode)
    return [*two_helpers(first, second), cubin]


@fires("wrong-call-site")
@fires("effect-misplaced")
def store_charged_to_the_other_call():
    path = corpus("repeated_stores")
    return [path, assemble(path), "--no-limitations"]


@passes("wrong-call-site", *BOTH)
def calls_from_one_position(mode):
    path = corpus("unrolled_calls")
    return [path, assemble(path, mode)]


@fires("effect-misplaced", *BOTH)
def store_on_the_line_of_its_call(mode):
    return demo_against(without_frames_of("put"), mode)


@fires("effect-misplaced", *BOTH)
def trap_on_another_legal_line(mode):
    moved = corpus("scalar_assert", "13.2", locate=change("scalar_assert", at=63, line=64))
    cubin = assemble(moved, mode, "13.2.86")
    return [corpus("scalar_assert", "13.2"), cubin]


@passes("effect-misplaced", *BOTH)
def store_in_a_dead_branch(mode):
    path = corpus("dead_branch")
    return [path, assemble(path, mode)]


@passes("effect-misplaced", *BOTH)
def descriptor_written_for_a_load(mode):
    path = corpus("listed_matmul")
    cubin = assemble(path, mode)
    writes = [site for site in dump(cubin)["functions"][0]["sites"] if site["kind"] == "write"]
    assert "make_partition_view" in {site["mapped_op"]["op"] for site in writes}
    return [path, cubin]


@fires("effect-misplaced")
def store_on_the_line_of_an_ordinary_load():
    moved = corpus("no_calls", locate=change("no_calls", at=34, line=33), name="moved")
    return [corpus("no_calls"), assemble(moved, toolchain="13.3.36")]


@passes("effect-misplaced")
def stack_check_of_a_debug_build():
    path = corpus("print_in_kernel")
    return [path, assemble(path, "full")]


@fires("helpers-lost", *BOTH)
def with_the_operation_map(mode):
    flat = corpus("local_helper", locate=without_frames_of("blend"), name="flat")
    return [corpus("local_helper"), assemble(flat, mode)]


@fires("helpers-lost", *BOTH)
def without_the_operation_map(mode):
    flat = corpus("local_helper", locate=without_frames_of("blend"), name="flat")
    return [corpus("local_helper"), assemble(flat, mode, "13.3.36")]


@passes("helpers-lost", *BOTH)
def helper_whose_result_is_unused(mode):
    with module() as m, m.function():
        value = m.constant(m.at(4))
        with m.code.debug_attr(in_helper(m, m.at(5))):
            bc.encode_SinOp(m.code, m.types.tile(m.types.F32, []), value)
        m.store(m.at(6), value)
    return ["k.tileirbc", assemble("k.tileirbc", mode, "13.3.36")]


def demo_with(*entries, files=None):
    return [*(files or [demo()]), "--manifest", manifest(*entries)]


@fires("manifest-selects-nothing")
def operation_that_is_not_there():
    return demo_with({"op": "atomic", "may_vanish": True, "chains": [STORE]})


@fires("manifest-selects-nothing")
def value_that_is_not_there():
    return demo_with({"op": "constant", "value": 127, "chains": [["..."]]})


@passes("manifest-selects-nothing")
def effect_that_only_the_cubin_lacks():
    path = corpus("true_assert")
    entry = {"op": "assert", "may_vanish": True, "chains": [[{"subprogram": "true_assert"}]]}
    return [path, assemble(path), "--manifest", manifest(entry, kernel="true_assert")]


@fires("manifest-missing-chain")
def chain_without_its_caller():
    return demo_with({"op": "store", "chains": [STORE[:1]]})


@fires("manifest-missing-chain", *BOTH)
def store_moved_in_the_cubin(mode):
    cubin = assemble(demo(locate=without_frames_of("put")), mode)
    return demo_with({"op": "store", "chains": [STORE]}, files=[cubin])


@passes("manifest-missing-chain", *BOTH)
def chain_that_may_vanish(mode):
    entry = {"may_vanish": True, "chains": [["clamp: ct.minimum(", "..."]]}
    return demo_with(entry, files=demo_against(without_frames_of("clamp"), mode))


@fires("manifest-unexpected-chain")
def second_constant():
    return demo_with({"op": "constant", "exact": True, "chains": [["scale: 128.0"]]})


def stores_of_spin_lock(*files):
    entry = {"op": "store", "exact": True, "chains": [["spin_lock: ct.store("]]}
    sources = kernels.CORPUS["spin_lock"].parent
    return [*files, "--manifest", manifest(entry, kernel="spin_lock", sources=sources)]


@fires("manifest-unexpected-chain", *BOTH)
def write_that_nothing_accounts_for(mode):
    return stores_of_spin_lock(assemble(corpus("spin_lock"), mode))


@passes("manifest-unexpected-chain", *BOTH)
def write_of_an_atomic_in_the_bytecode(mode):
    return stores_of_spin_lock(corpus("spin_lock"), assemble(corpus("spin_lock"), mode))


@passes("manifest-unexpected-chain", *BOTH)
def prologue_under_an_entry_for_every_site(mode):
    path = one_store(lambda m: in_helper(m, m.at(5)))
    entry = {
        "exact": True,
        "may_vanish": True,
        "chains": [[{"line": 4}], [{"line": 21}, {"line": 5}]],
    }
    return [path, assemble(path, mode), "--manifest", manifest(entry, kernel="k", sources=Path())]


def against_snapshot(path):
    root = ["--source-root", kernels.DEMO]
    assert plumbline("snapshot", demo(), "-o", "m.json", *root).returncode == 0
    return [path, "--manifest", "m.json", *root]


@fires("manifest-moved-operation")
def one_operation_on_its_neighbours_line():
    """Its own line has other operations, so the sets of chains are as they were."""
    moves = iter([18])

    def edit(location):
        line = next(moves, 17) if location.line == 17 else location.line
        return dataclasses.replace(location, line=line)

    return against_snapshot(demo(locate=kernels.each_frame(edit), name="moved"))


@passes("manifest-moved-operation")
def other_operations_on_the_same_lines():
    arguments = against_snapshot(demo())
    snapshot = Path("m.json").read_text()
    assert "reshape broadcast mulf" in snapshot
    Path("m.json").write_text(snapshot.replace("reshape broadcast mulf", "broadcast mulf"))
    return arguments


def helper_in(directory, mode):
    path = demo(locate=redefine("put", filename=f"/{directory}/helpers.py"))
    return [path, assemble(path, mode)]


@fires("escaped-file-name", *BOTH)
def path_that_ptx_must_escape(mode):
    return helper_in("größe\\n\t", mode)


@passes("escaped-file-name", *BOTH)
def path_with_spaces(mode):
    return helper_in("my kernels", mode)


@fires("overlapping-scopes")
def interleaved_helpers():
    return [assemble(demo(), "full")]


@passes("overlapping-scopes")
def nested_and_consecutive_calls():
    return [nvcc("kernels.cu", "k.cubin", "-arch=sm_90", "-G")]
