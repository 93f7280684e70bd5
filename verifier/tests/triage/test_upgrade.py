import json
from pathlib import Path

import pytest

from harness.kernels import demo
from harness.programs import LOSSY, SOUND, assert_refused, plumbline, triage
from harness.waived_builds import REPRODUCERS


def upgrade(old, new, *arguments):
    report = triage(*arguments, "--from", old, "--to", new, toolchains=())
    return report["verdict"], report["matrix"]["upgrade"], report


@pytest.mark.parametrize("inputs", [lambda: [], lambda: [demo()]], ids=["probes", "demo"])
def test_only_what_gets_worse_fails_even_if_it_is_known(inputs):
    verdict, changes, report = upgrade(SOUND, LOSSY, *inputs())
    assert (verdict, changes["newly_broken"][0]) == ("fail", "older-libnvvm-loses-locations")
    Path("saved.json").write_text(json.dumps(report))
    again = plumbline("report", "saved.json", "--report=junit=r.xml", "--report=github=r.txt")
    assert (again.returncode, "newly broken: older-libnvvm" in again.stdout) == (1, True)
    assert ("<failure" in Path("r.xml").read_text(), "::error" in Path("r.txt").read_text()) == (
        True,
        True,
    )
    verdict, changes, _ = upgrade(LOSSY, SOUND, *inputs())
    assert (verdict, changes["newly_broken"]) == ("pass-with-limitations", [])
    assert changes["fixed"][0] == "older-libnvvm-loses-locations"


def test_a_fault_that_both_have_does_not_fail():
    verdict, changes, _ = upgrade(
        "13.4.59", SOUND, REPRODUCERS / "one_assert.tileirbc", "--no-limitations", "--mode=line"
    )
    assert (verdict, changes["newly_broken"], len(changes["unchanged"])) == ("pass", [], 1)


def test_a_new_refusal_is_worse_and_one_that_stays_tells_nothing():
    arguments = [demo(), "--mode=full"]
    assert upgrade(SOUND, "13.3.36", *arguments)[0] == "fail"
    verdict, changes, _ = upgrade("13.3.36", SOUND, *arguments)
    assert (verdict, changes["fixed"]) == ("pass-with-limitations", ["two-compile-units-refused"])
    assert upgrade("13.2.86", "13.3.36", *arguments)[0] == "error"


@pytest.mark.parametrize(
    "options",
    [[], ["--to=all"], [f"--to={SOUND}", "--shard=1/2"], [f"--to={SOUND}", "--toolchain=all"]],
)
def test_it_takes_just_two_toolchains(options):
    assert_refused(plumbline("triage", f"--from={SOUND}", *options), "--from")
