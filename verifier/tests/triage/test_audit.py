"""Drafts, the audit, and the limitations whose reproducers came from triage."""

import json
from pathlib import Path

import pytest

from harness.kernels import bytecode
from harness.programs import FIXTURES, LOSSY, SOUND, assemble, check, plumbline, schema, triage
from harness.table import ENTRIES, FROM_TRIAGE, OF_ASSEMBLERS, versions_of

PLAIN = FIXTURES / "limitations" / "plain_kernels.py"
OLDER_MIXES = ["13.3.36,libnvvm=13.3.73,ptxas=13.3.73"]


@pytest.mark.slow
@pytest.mark.assembler
def test_the_built_in_table_is_true_of_every_release():
    toolchains = ["all", LOSSY, *OLDER_MIXES, "ptxas=12.4.131"]
    audit = triage("--audit", toolchains=toolchains)
    assert audit["verdict"] == "pass", [
        one
        for one in audit["entries"]
        if one["missed"] or one["no_longer_shows"] or one["not_replayed"]
    ]
    confirmed = {entry["id"]: entry["confirmed"] for entry in audit["entries"]}
    assert confirmed.keys() == ENTRIES.keys()
    assert [name for name in OF_ASSEMBLERS if not confirmed[name]] == []
    for limitation in FROM_TRIAGE:
        assert len(confirmed[limitation]) >= len(
            [one for one in versions_of(limitation) if one > "13.2"]
        ), limitation


def test_an_audit_says_what_it_does_not_run():
    entries = {one["id"]: one for one in triage("--audit", toolchains=["ptxas=13.4.92"])["entries"]}
    needs = {name: (one["needs_front_end"], one["needs_run"]) for name, one in entries.items()}
    assert needs["triton-lines-counted"] == ("triton", False)
    assert needs["lone-jump-removed"] == (None, True)
    assert needs["same-line-merged"] == (None, False)


def own_audit(table, *toolchains):
    return triage("--audit", "--no-limitations", "--limitations", table, toolchains=toolchains)


@pytest.fixture
def draft():
    Path("tables").mkdir()
    options = ["--no-limitations", "--draft-limitation=tables/draft.json"]
    triage(bytecode(PLAIN, "one_assert"), *options, toolchains=["13.2.86", "13.3.36"])
    return Path("tables/draft.json")


def test_a_draft_has_the_exact_versions_and_a_narrow_symptom(draft):
    table = json.loads(draft.read_text())
    schema("limitations").validate(table)
    (entry,) = table["limitations"]
    assert entry["affects"] == [
        {"tileiras": ["13.3.36"], "libnvvm": ["13.3.33"], "ptxas": ["13.3.33"]}
    ]
    assert entry["component"] == "libnvvm"
    assert entry["symptom"] == {
        "predicate": "line-after-operation",
        "operations": ["assert"],
        "offsets": [3, 4, 6, 7, 10],
    }
    assert own_audit(draft, "13.2.86", "13.3.36")["entries"][0]["confirmed"] == ["13.3.36"]


def test_a_draft_for_a_probe_or_a_refusal_can_be_audited():
    triage("--no-limitations", "--draft-limitation=draft.json", toolchains=["13.3.36"])
    audit = own_audit("draft.json", "13.3.36")
    assert "draft-several-compile-units" in {entry["id"] for entry in audit["entries"]}
    assert all(entry["confirmed"] == ["13.3.36"] for entry in audit["entries"])


def test_an_audit_fails_on_a_version_that_is_missed(draft):
    audit = own_audit(draft, "13.3.36", SOUND)
    assert (audit["verdict"], audit["entries"][0]["missed"]) == ("fail", [SOUND])


def test_an_audit_fails_on_an_entry_that_no_longer_shows(draft):
    table = json.loads(draft.read_text())
    table["limitations"][0]["affects"].append({"libnvvm": ["13.2.86"]})
    draft.write_text(json.dumps(table))
    audit = own_audit(draft, "13.2.86")
    assert (audit["verdict"], audit["entries"][0]["no_longer_shows"]) == ("fail", ["13.2.86"])


def test_a_reproducer_that_cannot_be_replayed_is_no_pass(draft):
    Path("one_assert.tileirbc").unlink()
    audit = own_audit(draft, "13.3.36")
    assert audit["verdict"] == "error"
    assert "one_assert.tileirbc" in audit["entries"][0]["not_replayed"][0]


# An edit of the PTX that resembles the fault, and the rule that must then stand.
ON_A_LINE_OF_NO_CODE = r"s/^\s*st\.global.*/.loc 1 9999 1\n&/"
NEAR_MISSES = {
    "scatter-after-mma-misplaced": (SOUND, ON_A_LINE_OF_NO_CODE, "effect-misplaced"),
    "store-in-loop-displaced": (SOUND, ON_A_LINE_OF_NO_CODE, "effect-misplaced"),
    "twin-stores-share-code": (
        SOUND,
        r"s/(inlined_at [0-9]+) 16 /\1 18 /; s/(\.loc\s+[0-9]+) 16 /\1 18 /",
        "effect-misplaced",
    ),
    "inlined-call-without-range": (SOUND, r"s/(\.loc\s+[0-9]+) 10 9/\1 9 9/", "effect-misplaced"),
    "call-on-line-zero": ("13.5.79", r"/^\.b8 3$/{n;s/^\.b8 0$/.b8 99/}", "invented-line"),
    "row-faults-combined": (SOUND, r"s/(\.loc\s+[0-9]+) 8 /\1 9 /", "effect-misplaced"),
}


@pytest.mark.parametrize("limitation", FROM_TRIAGE)
@pytest.mark.slow
def test_a_near_miss_stands_with_the_limitation_in_force(limitation):
    toolchain, edit, rule = NEAR_MISSES[limitation]
    entry = ENTRIES[limitation]
    kernel = FIXTURES.parent / entry["reproducer"]["source"]
    if not kernel.exists():
        triage("--mode=line", "--reduce=bug", "--cause", limitation)
        kernel = Path("bug/reduced.tileirbc")

    def checked(edit_ptx):
        cubin = assemble(kernel, entry["modes"][0], toolchain, edit_ptx=edit_ptx)
        return check(kernel, cubin, "--toolchain", toolchain)

    exact = checked(None)
    assert (limitation in exact.limitations, exact.rules) == (True, set())
    assert rule in checked(edit).rules


def test_a_fault_that_needs_a_run_is_named_and_not_replayed():
    done = plumbline("triage", "--audit", "--toolchain", "ptxas=12.4.131")
    assert "lone-jump-removed: only `step` shows it" in done.stdout
