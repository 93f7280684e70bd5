"""As rule_cases.py, for the rules on a run. Their arguments are those of `step`."""

from harness.ptx_dwarf import PtxDwarf, register
from harness.rule_cases import fires, passes
from harness.values import by_nvcc, stop_at, trace_of

STORE = "ints[0] = total / 7"
TOTAL = 1000003 * 10


def sums(*stops, edit=None):
    run = by_nvcc("sums", with_cubin=edit is None)
    if edit is not None:
        dwarf = PtxDwarf(run.files[0])
        edit(dwarf)
        run.files = [dwarf.write()]
    return [*run.words, trace_of(*stops)]


def item_in_loop(hit, **keys):
    return stop_at("sums", "total += item", {"item": 1000003 * (hit - 1)}, hit=hit, **keys)


@fires("wrong-value")
def another_number():
    return sums(stop_at("sums", STORE, {"total": TOTAL + 1}))


@fires("wrong-value")
def register_of_another_value():
    return sums(
        item_in_loop(3),
        edit=lambda dwarf: dwarf.named("item", within="sums").place(register("%r1")),
    )


@fires("wrong-value")
def memory_that_is_not_there():
    return sums(stop_at("sums", STORE, {"ints[64]": 0, "n": 5}))


@passes("wrong-value")
def float_that_is_written_with_more_digits_than_it_has():
    values = {"single": 0.75, "root": 5.75**0.5, "twice": 1.25}
    return [*by_nvcc("rounds").words, trace_of(stop_at("rounds", "unsigned count", values))]


@fires("variable-missing")
def name_of_a_block_that_has_ended():
    return sums(stop_at("sums", STORE, {"item": 0}))


@fires("variable-missing")
def member_that_the_type_lacks():
    return [*by_nvcc("structs").words, trace_of(stop_at("structs", "Point other", {"point.y": 0}))]


@passes("variable-missing")
def inherited_member_and_global():
    values = {"tally.count": 12, "launches": 7, "gains[3]": 3.5}
    return [*by_nvcc("methods").words, trace_of(stop_at("methods", "tally.add(ints", values))]


@fires("value-unavailable")
def register_that_the_cubin_has_given_up():
    return [*by_nvcc("swaps").words, trace_of(stop_at("swaps", "left -= 1", {"next": 3, "n": 5}))]


@passes("value-unavailable")
def the_same_in_its_ptx():
    run = by_nvcc("swaps", with_cubin=False)
    return [*run.words, trace_of(stop_at("swaps", "left -= 1", {"next": 3}))]


@fires("stop-missed")
def one_hit_too_many():
    return sums(item_in_loop(6))


@fires("stop-missed")
def line_that_is_not_reached():
    return [*by_nvcc("switches").words, trace_of(stop_at("switches", "phase = kBusy", {}))]


@passes("stop-missed")
def line_that_an_oracle_counts_otherwise():
    return sums(item_in_loop(6, hits=6), stop_at("sums", STORE, {"total": TOTAL}))


@passes("stop-missed")
def heading_of_a_function():
    return sums(stop_at("sums", "KERNEL", {"n": 5}))
