import re

import pytest

from harness import frontend_cases, link_cases, value_cases, variable_cases  # noqa: F401  They add the cases.
from harness.kernels import CORPUS, corpus, demo, each_frame, without_frames_of
from harness.programs import RELEASES, ROOT, SOUND, assemble, check, plumbline
from harness.rule_cases import FIRES, PASSES
from harness.table import OF_VARIABLES, RUN_RULES
from harness.values import step


def parameters(cases):
    return [pytest.param(rule, make, id=name) for name, rule, make in cases]


def listed_rules():
    listing = plumbline("explain").stdout.partition("Limitations")[0]
    return dict(re.findall(r"^  (\S+) +(\w+) ", listing, re.MULTILINE))


@pytest.mark.parametrize(("rule", "make"), parameters(FIRES))
def test_fires(rule, make):
    report = (step if rule in RUN_RULES else check)(*make())
    assert [finding for finding in report.findings(rule) if not finding["limitation"]]
    assert report["verdict"] == ("fail" if listed_rules()[rule] == "error" else "pass")


@pytest.mark.parametrize(("rule", "make"), parameters(PASSES))
def test_look_alike_passes(rule, make):
    report = (step if rule in RUN_RULES else check)(*make())
    assert report.findings(rule) == []
    # Only a known fault in variables, which most builds in full mode have, may be waived.
    assert (report.rules, report.limitations - set(OF_VARIABLES)) == (set(), set())
    assert report["verdict"].startswith("pass")


def test_every_rule_has_both_cases():
    assert {rule for _, rule, _ in FIRES} == set(listed_rules())
    assert {rule for _, rule, _ in PASSES} == set(listed_rules())


def test_every_rule_is_explained_and_in_the_manual():
    manual = (ROOT / "docs" / "rule-reference.md").read_text()
    for rule, severity in listed_rules().items():
        heading, _, explanation = plumbline("explain", rule).stdout.partition("\n\n")
        assert heading.startswith(f"{rule} ({severity})\n")
        assert len(explanation) > 100
        assert f"### {rule}\n\n**{severity}**" in manual


@pytest.mark.parametrize("rule", ["function-scope", "linkage-mismatch", "unlocated-function"])
def test_bytecode_that_tileiras_refuses_fails_with_the_reason(rule):
    make = next(make for _, fired, make in FIRES if fired == rule)
    report = check(*make(), "--toolchain", SOUND)
    assert (report["verdict"], report.rules) == ("fail", {rule})
    assert any("exited with 3" in gap["reason"] for gap in report["not_checked"])


def on_definition_line(location):
    while location.call_site is not None:
        location = location.call_site
    return type(location)(location.function.line, 0, location.filename, function=location.function)


TOTAL_LOSSES = {
    "helpers charged to their calls": {"locate": without_frames_of("put", "scaled", "clamp")},
    "everything on the definition line": {"locate": each_frame(on_definition_line)},
    "contexts stripped": {"edit_ptx": "s/, function_name .*//"},
}


@pytest.mark.parametrize("loss", TOTAL_LOSSES)
@pytest.mark.parametrize("toolchain", RELEASES)
def test_a_total_loss_fails_with_every_limitation_in_force(toolchain, loss):
    how = TOTAL_LOSSES[loss]
    damaged = demo(version="13.2", locate=how.get("locate"), name="damaged")
    cubin = assemble(damaged, toolchain=toolchain, edit_ptx=how.get("edit_ptx"))
    report = check(demo(version="13.2"), cubin, "--toolchain", toolchain)
    assert {"effect-misplaced", "helpers-lost"} <= report.rules


@pytest.mark.parametrize("kernel", CORPUS)
@pytest.mark.matrix(sample=8)
def test_no_false_alarm(kernel):
    """Against its own snapshot. Only -g with two files may fail to assemble."""
    path = corpus(kernel, "13.2")
    options = ["--source-root", ROOT, "--cross-check"]
    if kernel != "does_nothing":
        assert plumbline("snapshot", path, "-o", "m.json", "--source-root", ROOT).returncode == 0
        options += ["--manifest", "m.json"]
    for toolchain in RELEASES:
        report = check(path, "--toolchain", toolchain, *options)
        assert report.standing() == []
        for error in report["errors"]:
            assert toolchain < "13.4"
            assert b"tile_helpers.py" in path.read_bytes()
            assert "for sm_120 in full mode:" in error
            assert "two-compile-units-refused" in error
