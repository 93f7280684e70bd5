"""The cases of rule_cases.py for the rules that rest on links."""

from compiler_harness.nvidia import through_nvvm
from harness.compiler_bugs import BUGS, Frame, each_chain, with_bug
from harness.frontends import edited, nvcc_ptx, ptxas
from harness.kernels import bytecode, copy_of_demo, demo
from harness.programs import FIXTURES, assemble
from harness.rule_cases import fires, passes

SOURCE = FIXTURES / "cuda" / "linked_lines.cu"


def cubin_with(bug):
    sound = nvcc_ptx(SOURCE)
    return [sound, ptxas(with_bug(sound, BUGS[bug], "faulty.ptx"))]


def ptx_with(bug, kernel="deep_calls"):
    ir, ptx, _ = through_nvvm(kernel)
    return [ir, with_bug(ptx, bug, "faulty.ptx")]


def all_but_stores(chain_for):
    def bug(code):
        for one in code[1:]:
            if not one.has(r"st\.global"):
                one.chain = chain_for(one.chain, code[0].chain)

    return bug


@fires("stage-mismatch")
def a_cubin_of_older_bytecode():
    older = assemble(demo())
    source = copy_of_demo() / "kernel.py"
    source.write_text(source.read_text().replace("tile + 128.0", "tile * tile + 128.0"))
    return [bytecode(source, "scale"), older]


@fires("stage-mismatch")
def a_cubin_that_lost_full_mode():
    full = nvcc_ptx(SOURCE, "-G")
    return [full, ptxas(edited(full, ", debug", ""))]


@fires("stage-mismatch")
def ptx_with_another_parameter():
    ir, ptx, _ = through_nvvm("no_calls")
    return [ir, edited(ptx, r"\.entry \w+\(", r"\g<0>.param .u32 more,")]


@passes("stage-mismatch")
def a_cubin_for_a_later_architecture():
    ptx = nvcc_ptx(SOURCE, arch="sm_80")
    return [ptx, ptxas(ptx, arch="sm_90")]


@fires("wrong-location")
def a_barrier_on_the_statement_before():
    return cubin_with("barriers on the statement before")


@fires("wrong-location")
def loads_that_changed_places_in_ptx():
    def swap(code):
        first, second = (one for one in code if one.has(r"ld\.global"))
        first.chain, second.chain = second.chain, first.chain

    return ptx_with(swap, "no_calls")


@passes("wrong-location")
def a_load_on_line_zero_in_ptx():
    def hoist(code):
        next(one for one in code if one.has(r"ld\.global")).chain = [Frame(1, 0, 0)]

    return ptx_with(hoist, "no_calls")


@fires("merged-rows")
def rows_that_ptxas_merges():
    ptx = nvcc_ptx(SOURCE)
    return [ptx, ptxas(ptx)]


@passes("merged-rows")
def lines_that_all_differ():
    return [demo(), "--toolchain=13.4.92", "--mode=full"]


@fires("locations-lost")
def nearly_all_on_line_zero():
    return ptx_with(all_but_stores(lambda chain, first: [Frame(1, 0, 0)]))


@fires("locations-lost")
def nearly_all_on_the_definition_line():
    return ptx_with(all_but_stores(lambda chain, first: first), "no_calls")


@fires("locations-lost")
def nearly_all_on_line_zero_with_no_earlier_stage():
    return ptx_with(all_but_stores(lambda chain, first: [Frame(1, 0, 0)]))[1:]


@passes("locations-lost")
def one_line_on_line_zero():
    def lose(chain):
        return [Frame(1, 0, 0)] if len(chain) > 3 else chain

    return ptx_with(each_chain(lose))
