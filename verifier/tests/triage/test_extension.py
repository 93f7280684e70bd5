"""How a release that an entry does not list gets into it."""

import json
import shlex
from pathlib import Path

import pytest

from harness.kernels import bytecode
from harness.programs import FIXTURES, SOUND, assert_refused, check, plumbline, schema
from harness.table import ENTRIES

BUILT_IN = "assert-lines-counted"
OURS = ["--limitations=our table.json", f"--forbid-limitation={BUILT_IN}"]


@pytest.fixture
def kernel():
    """With a table whose entry knows only the release before."""
    made = bytecode(FIXTURES / "limitations" / "plain_kernels.py", "one_assert")
    entry = ENTRIES[BUILT_IN] | {
        "id": "ours",
        "affects": [{"libnvvm": ["13.3.33"]}],
        "reproducer": {"source": str(made)},
    }
    Path("our table.json").write_text(json.dumps({"schema_version": 1, "limitations": [entry]}))
    return made


def test_the_report_names_the_entry_and_a_command_that_extends_it(kernel):
    report = check(kernel, "--toolchain", SOUND, *OURS)
    assert report["verdict"] == "fail"
    near = report.standing()[0]["near_limitation"]
    assert near["id"] == "ours"
    assert near["command"] in plumbline("check", kernel, "--toolchain", SOUND, *OURS).stdout
    plumbline(*shlex.split(near["command"])[1:], "--no-limitations")
    table = json.loads(Path("more-limitations.json").read_text())
    schema("limitations").validate(table)
    assert table["extensions"] == [{"id": "ours", "affects": [{"libnvvm": [SOUND]}]}]
    assert check(kernel, "--toolchain", SOUND, *OURS)["verdict"] == "fail"
    extended = check(kernel, "--toolchain", SOUND, *OURS, "--limitations=more-limitations.json")
    assert (extended.rules, extended.limitations) == (set(), {"ours"})


@pytest.mark.usefixtures("kernel")
def test_a_table_keeps_its_entries_and_gains_only_what_was_reproduced():
    before = json.loads(Path("our table.json").read_text())
    audit = ["triage", "--audit", "--no-limitations", OURS[0], "--extend=our table.json"]
    plumbline(*audit, "--toolchain=13.2.86")
    assert json.loads(Path("our table.json").read_text()) == before
    assert plumbline(*audit, "--toolchain", SOUND).returncode == 1
    assert plumbline(*audit, "--toolchain", SOUND).returncode == 0
    after = json.loads(Path("our table.json").read_text())
    assert (after["limitations"], len(after["extensions"])) == (before["limitations"], 1)


def test_no_other_file_is_replaced(kernel):
    content = kernel.read_bytes()
    assert_refused(plumbline("triage", "--audit", "--toolchain", SOUND, "--extend", kernel), kernel)
    assert kernel.read_bytes() == content


def test_an_unknown_id_is_refused(kernel):
    extension = {"id": "nothing", "affects": [{"ptxas": [SOUND]}]}
    table = {"schema_version": 1, "limitations": [], "extensions": [extension]}
    Path("t.json").write_text(json.dumps(table))
    assert_refused(plumbline("check", kernel, "--limitations=t.json"), "t.json", "extensions[0].id")
    assert_refused(plumbline("check", kernel, "--forbid-limitation=nothing"), "nothing")
