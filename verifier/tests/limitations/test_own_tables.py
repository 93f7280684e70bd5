"""A team's own table, with --limitations."""

import json
from pathlib import Path

import pytest

from harness.kernels import MANIFEST, change, demo
from harness.programs import SOUND, assemble, assert_refused, check, plumbline, schema

ENTRY = {
    "id": "ours",
    "title": "helpers.py is charged to the wrong lines",
    "component": "tileiras",
    "affects": [{"tileiras": [SOUND]}],
    "modes": ["line"],
    "rules": ["invented-line", "manifest-missing-chain"],
    "symptom": {"files": ["help*.py"], "kernels": ["sc*"]},
    "cause": "Unknown.",
    "remedy": "None yet.",
    "reproducer": {"source": "kernel.py"},
}


def table(**changes):
    entry = {key: value for key, value in (ENTRY | changes).items() if value is not None}
    document = {"schema_version": 1, "limitations": [entry]}
    Path("ours.json").write_text(json.dumps(document))
    return document


def checked(*options):
    cubin = assemble(demo(locate=change("clamp", line=2), name="moved"))
    return check(demo(), cubin, "--limitations", "ours.json", *options)


def test_an_entry_waives_and_is_shown():
    schema("limitations").validate(table())
    report = checked("--toolchain", SOUND)
    assert (report["verdict"], report.limitations) == ("pass-with-limitations", {"ours"})
    assert "None yet." in plumbline("explain", "ours", "--limitations", "ours.json").stdout
    assert checked("--toolchain", SOUND, "--no-limitations")["verdict"] == "fail"


def test_tileiras_is_never_guessed_from_a_cubin_but_ptxas_is_read():
    table()
    assert checked()["verdict"] == "fail"
    table(component="ptxas", affects=[{"ptxas": [SOUND]}])
    assert checked()["verdict"] == "pass-with-limitations"


@pytest.mark.parametrize(
    "changes",
    [
        {"affects": [{"tileiras": [SOUND], "libnvvm": ["13.4.59"]}]},
        {"modes": ["full"]},
        {"archs": ["sm_90"]},
        {"rules": ["invented-file"]},
        {"symptom": {"files": ["kernel.py"]}},
        {"symptom": {"kernels": ["other"]}},
    ],
    ids=str,
)
def test_every_condition_must_hold(changes):
    table(**changes)
    assert checked("--toolchain", SOUND).rules == {"invented-line"}


def test_no_entry_reaches_the_bytecode():
    table(symptom={"kernels": ["*"]})
    path = demo(locate=change("clamp", line=2))
    report = check(path, "--manifest", MANIFEST, "--toolchain", SOUND, "--limitations", "ours.json")
    assert {finding["stage"] for finding in report.standing()} == {"bytecode"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"affects": [{"tileiras": ["13.4"]}]}, "exact version"),
        ({"affects": [{"ptxas": [SOUND]}]}, "no version of tileiras"),
        ({"rules": ["invented"]}, "is not a rule"),
        ({"rules": None}, "refusal_exit_code"),
        ({"symptom": {}}, "predicate"),
        ({"symptom": {"predicate": "several-compile-units"}}, "not a predicate on findings"),
        ({"symptom": {"predicate": "line-after-operation"}}, "operations"),
        ({"id": "assert-lines-counted"}, "taken"),
        ({"remedy": None}, "remedy"),
        ({"versions": []}, "unknown key"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_entry_is_refused(changes, cause):
    table(**changes)
    assert_refused(plumbline("check", demo(), "--limitations", "ours.json"), "ours.json", cause)
