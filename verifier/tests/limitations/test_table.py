"""Each built-in limitation still shows where it says, and hides nothing that only resembles it."""

import dataclasses
import itertools
from pathlib import Path

import pytest

from harness.kernels import (
    bytecode,
    change,
    each_frame,
    redefine,
    usual_location,
    without_frames_of,
)
from harness.programs import LOSSY, ROOT, SOUND, assemble, check, plumbline, schema, script
from harness.table import ENTRIES, TABLE, WITH_TILEIRAS

NEWEST_PTXAS = "13.5.37"


def reproducer(limitation, kernel=None, **options):
    how = ENTRIES[limitation]["reproducer"]
    version = "13.3" if limitation.startswith("four-bit") else "13.2"
    return bytecode(ROOT / how["source"], kernel or how["kernels"][0], version, **options)


def releases():
    rows = plumbline("toolchain", "list").stdout.partition("\n\n")[0].splitlines()[1:]
    return [dict(zip(["tileiras", "libnvvm", "ptxas"], row.split(), strict=False)) for row in rows]


def toolchains_with(versions):
    """Where a component is left open: the releases, then the older tileiras, which mix freely."""
    known = releases()
    fitting = [release for release in known if versions.items() <= release.items()]
    mixes = [{**release, "ptxas": NEWEST_PTXAS, **versions} for release in known[2:4]]
    return ["{tileiras},libnvvm={libnvvm},ptxas={ptxas}".format(**one) for one in fitting + mixes]


def shows(entry, toolchain, paths):
    options = ["--toolchain", toolchain, "--arch", entry["reproducer"]["arch"]]
    return any(entry["id"] in check(path, *options).limitations for path in paths)


def test_the_table_fits_its_schema_and_the_manual():
    schema("limitations").validate(TABLE)
    manual = (ROOT / "docs" / "limitations.md").read_text()
    for name, entry in ENTRIES.items():
        assert f"| `{name}` |" in manual
        assert f"`{entry['symptom']['predicate']}`" in manual
        assert f"`{entry.get('mechanism', name)}`" in manual
        assert entry["remedy"].split()[0] in plumbline("explain", name).stdout


@pytest.mark.parametrize("limitation", WITH_TILEIRAS)
@pytest.mark.slow
@pytest.mark.assembler
def test_shows_on_every_version_that_it_names(limitation):
    entry = ENTRIES[limitation]
    paths = [reproducer(limitation, kernel) for kernel in entry["reproducer"]["kernels"]]
    for group in entry["affects"]:
        for combination in itertools.product(*group.values()):
            versions = dict(zip(group, combination, strict=True))
            if min(combination) < "13.2":
                continue  # test_other_front_ends.py has these.
            assert any(shows(entry, one, paths) for one in toolchains_with(versions)), versions


def test_the_loss_is_entered_for_exactly_two_assemblers():
    (group,) = ENTRIES["older-libnvvm-loses-locations"]["affects"]
    assert group["tileiras"] == ["13.4.59", "13.4.92"]


def shifted(function, lines):
    def edit(location):
        moved = location.function.name == function
        return dataclasses.replace(location, line=location.line + lines * moved)

    return each_frame(edit)


@dataclasses.dataclass
class NearMiss:
    """The reproducer, checked as its own cubin and then with one side changed."""

    toolchain: str
    rule: str
    bytecode: object = None
    cubin: object = None
    edit_ptx: str | None = None
    kernel: str | None = None


NEAR_MISSES = {
    "older-libnvvm-loses-locations": NearMiss(
        LOSSY, "generated-file", edit_ptx="s/tile-ir-./tile-ir-/"
    ),
    "assert-lines-counted": NearMiss(SOUND, "effect-misplaced", cubin=shifted("one_assert", 1)),
    "mma-lines-counted": NearMiss(SOUND, "invented-line", cubin=shifted("one_product", 2)),
    "conversion-lines-counted": NearMiss(SOUND, "invented-line", cubin=shifted("one_narrowing", 1)),
    "four-bit-conversion-lines-counted": NearMiss(
        "13.5.79", "invented-line", cubin=shifted("to_four_bits", 1)
    ),
    "left-nested-call-sites": NearMiss("13.5.79", "effect-misplaced", bytecode=usual_location),
    "inlined-frame-named-after-kernel": NearMiss(
        "13.5.79", "wrong-name", edit_ptx=r"s/(function_name \S+),/\1+1,/"
    ),
    "call-frame-repeated": NearMiss(
        SOUND, "effect-misplaced", bytecode=shifted("require_few_blocks", -2)
    ),
    "unknown-file-invented": NearMiss("13.5.79", "generated-file", bytecode=usual_location),
    "dash-file-invented": NearMiss("13.5.79", "generated-file", bytecode=usual_location),
    "inline-context-dropped": NearMiss(
        SOUND, "frame-dropped", edit_ptx="s/, function_name .*//", kernel="product_in_a_loop"
    ),
    "same-line-merged": NearMiss(
        "13.2.86", "effect-misplaced", bytecode=change("store_after_helper", at=12, line=13)
    ),
    "same-line-frame-dropped": NearMiss(
        SOUND, "effect-misplaced", bytecode=shifted("put_twice", 1)
    ),
    "scatter-after-conversion-misplaced": NearMiss(
        SOUND, "effect-misplaced", edit_ptx=r"s/^\s*st\.global.*/.loc 1 9999 1\n&/"
    ),
    "ambiguous-caller": NearMiss(SOUND, "effect-misplaced", bytecode=shifted("put_doubled", 1)),
}


@pytest.mark.parametrize("limitation", NEAR_MISSES)
def test_a_near_miss_stands_with_the_limitation_in_force(limitation):
    miss = NEAR_MISSES[limitation]
    arch = ENTRIES[limitation]["reproducer"]["arch"]

    def checked(earlier=None, assembled=None, edit_ptx=None):
        source = reproducer(limitation, miss.kernel, locate=assembled, name="source")
        cubin = assemble(source, "line", miss.toolchain, arch, edit_ptx)
        given = reproducer(limitation, miss.kernel, locate=earlier)
        return check(given, cubin, "--toolchain", miss.toolchain)

    exact = checked()
    assert limitation in exact.limitations
    assert miss.rule not in exact.rules
    assert miss.rule in checked(miss.bytecode, miss.cubin, miss.edit_ptx).rules


@pytest.mark.parametrize("limitation", NEAR_MISSES)
def test_no_other_entry_stands_in_for_a_forbidden_one(limitation):
    miss, how = NEAR_MISSES[limitation], ENTRIES[limitation]["reproducer"]
    options = ["--toolchain", miss.toolchain, "--arch", how["arch"], "--mode=line"]
    arguments = [reproducer(limitation, miss.kernel), *options]
    allowed, forbidden = check(*arguments), check(*arguments, "--forbid-limitation", limitation)
    assert limitation in allowed.limitations - forbidden.limitations
    assert len(forbidden.standing()) > len(allowed.standing())


def test_every_limitation_has_a_near_miss():
    tested_below = {
        "two-compile-units-refused",
        "scalar-product-charged-to-store",
        "constant-product-charged-to-scan",
    }
    assert {*NEAR_MISSES, *tested_below} == set(WITH_TILEIRAS)


@pytest.mark.parametrize(
    ("limitation", "kernel", "helper", "toolchain"),
    [
        ("scalar-product-charged-to-store", "scaled_and_grown", "scale_and_grow", "13.3.36"),
        ("constant-product-charged-to-scan", "grows_then_scans", "shrink_and_grow", "13.2.86"),
    ],
)
def test_the_loss_of_a_helper_that_does_more_than_scale_stands(
    limitation, kernel, helper, toolchain
):
    flat = reproducer(limitation, kernel, locate=without_frames_of(helper), name="flat")
    cubin = assemble(flat, "line", toolchain)
    report = check(reproducer(limitation, kernel), cubin, "--toolchain", toolchain)
    assert report.rules == {"helpers-lost"}


def test_a_refusal_is_explained_only_for_two_units_and_never_waived():
    refuses = script(
        "fake/bin/tileiras",
        'echo "Cuda compilation tools, release 13.3, V13.3.36"; [ "$1" = --version ] || exit 5',
    )
    Path("fake/lib").mkdir()
    Path("fake/lib/libnvvm.so.4").write_text("Cuda compilation tools, release 13.3, V13.3.33\n")
    limitation = "two-compile-units-refused"
    for kernel, named in [("helper_in_second_file", {limitation}), ("one_helper", set())]:
        arguments = [reproducer(limitation, kernel), "--toolchain", refuses, "--mode", "full"]
        report = check(*arguments, CUDA_ROOT="fake")
        assert (report["verdict"], report.limitations) == ("error", named)


def test_a_misnamed_middle_scope_stands_in_full_mode():
    limitation = "inlined-frame-named-after-kernel"
    kernel = "two_calls_of_a_nested_store"
    renamed = reproducer(limitation, kernel, locate=redefine("put_doubled", name="other"), name="r")
    cubin = assemble(renamed, "full", "13.5.79")
    report = check(reproducer(limitation, kernel), cubin, "--toolchain", "13.5.79")
    assert (report.rules, report.limitations) == ({"wrong-name"}, {limitation})
