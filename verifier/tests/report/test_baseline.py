import json
from pathlib import Path

import pytest

from harness.programs import (
    FIXTURES,
    LOSSY,
    SOUND,
    assert_refused,
    check,
    plumbline,
    schema,
    triage,
)
from harness.reports import project, rendered
from harness.units import archive, unit

FAULT = "--inject=constants-on-header"
ONLY_NEW = ["--baseline=old.json", "--fail-on=new"]


def save(*arguments, name="old.json", command="check"):
    plumbline(command, *arguments, "--format=json", "-o", name)
    return json.loads(Path(name).read_text())


def states(report):
    return [finding["baseline_state"] for finding in report.standing()]


def test_findings_are_unchanged_after_lines_move_in_another_checkout():
    old = save(*project(FAULT), "--toolchain", SOUND)
    moved = project(
        FAULT,
        folder="b",
        edit=lambda text: text.replace("    block =", "    # Moved.\n\n    block ="),
    )
    report = check(*moved, "--toolchain=13.3.36", "--mode=line", *ONLY_NEW)
    assert (report["verdict"], states(report)) == ("pass", ["unchanged"] * 3)
    assert report["baseline"]["fixed"] == []
    assert {one["identity"] for one in report["findings"]} <= {
        one["identity"] for one in old["findings"]
    }
    assert check(*moved, "--baseline=old.json")["verdict"] == "fail"


def test_a_new_finding_fails_and_comes_first():
    arguments = project(FAULT)
    save(arguments[0])
    exit_code, texts = rendered(*arguments, *ONLY_NEW)
    assert exit_code == 1
    assert "### Findings\n\n**new error** `manifest-missing-chain`" in texts["markdown"]
    assert "1 new, 0 fixed, 2 unchanged against old.json" in texts["text"]
    assert texts["github"].count("::error ") == 1


def test_the_same_rule_on_another_line_is_new():
    arguments = project(FAULT)
    save(*arguments)
    manifest = Path("src/manifest.json")
    manifest.write_text(manifest.read_text().replace("tile + 128.0", "result + result"))
    report = check(*arguments, *ONLY_NEW)
    assert (report["verdict"], states(report).count("new")) == ("fail", 1)
    assert [one["rule"] for one in report["baseline"]["fixed"]] == ["manifest-missing-chain"]


def test_one_more_of_the_same_is_new():
    save(project(FAULT)[0])
    assert states(check("src/k.bc", project(FAULT, folder="b")[0], *ONLY_NEW)).count("new") == 2


def test_only_what_was_looked_for_is_fixed():
    save(*project(FAULT), "--toolchain", LOSSY, "--no-limitations")
    fixed = check(*project(folder="b"), *ONLY_NEW)["baseline"]["fixed"]
    assert {one["rule"] for one in fixed} == {"line-outside-function", "manifest-missing-chain"}


def test_what_a_limitation_waived_is_no_excuse():
    arguments = [*project(), "--toolchain", LOSSY]
    save(*arguments)
    assert set(states(check(*arguments, "--no-limitations", *ONLY_NEW))) == {"new"}


@pytest.fixture(params=["json", "baseline"])
def keep(request):
    """Writes old.json in each of the two forms."""

    def write(*arguments):
        plumbline("check", *arguments, f"--format={request.param}", "-o", "old.json")
        form = "report" if request.param == "json" else "baseline"
        schema(form).validate(json.loads(Path("old.json").read_text()))

    return write


def test_an_image_excuses_no_other(keep):
    for name in "ab":
        unit(name, "-lineinfo")
        unit(name, output=f"{name}.bare.o")
    keep(archive("a.bare.o", "b.o"))
    assert check(archive("b.o", "a.bare.o"), *ONLY_NEW)["verdict"] == "pass"
    assert check(archive("a.bare.o", "b.o", name="renamed.a"), *ONLY_NEW)["verdict"] == "pass"
    assert check(archive("a.bare.o", "b.bare.o"), *ONLY_NEW)["verdict"] == "fail"
    assert check(archive("a.o", "b.bare.o"), *ONLY_NEW)["verdict"] == "fail"
    keep("a.bare.o", "b.o")
    assert check("a.o", "b.bare.o", *ONLY_NEW)["verdict"] == "fail"


def test_a_finding_does_not_move_to_another_file_of_its_kernel(keep):
    keep(project(FAULT)[0], project(folder="b")[0])
    assert check("src/k.bc", "b/k.bc", *ONLY_NEW)["verdict"] == "pass"
    Path("b/k.bc").rename("sound.bc")
    Path("src/k.bc").rename("b/k.bc")
    Path("sound.bc").rename("src/k.bc")
    report = check("src/k.bc", "b/k.bc", *ONLY_NEW)
    assert (report["verdict"], len(report["baseline"]["fixed"])) == ("fail", 2)


def test_what_is_newly_waived_is_a_new_warning(keep):
    arguments = [*project(), "--mode=line"]
    strict = [*ONLY_NEW, "--fail-on=warning"]
    keep(*arguments, "--toolchain", SOUND)
    assert check(*arguments, "--toolchain", LOSSY, *ONLY_NEW)["verdict"] == "pass-with-limitations"
    exit_code, texts = rendered(*arguments, "--toolchain", LOSSY, *strict)
    assert exit_code == 1
    assert "new warning[older-libnvvm-loses-locations]" in texts["text"]
    keep(*arguments, "--toolchain", LOSSY)
    assert check(*arguments, "--toolchain", LOSSY, *strict)["verdict"] == "pass-with-limitations"


def test_only_a_new_gap_fails(keep):
    bytecode = project()[0]
    keep(bytecode)
    assert check(bytecode, *ONLY_NEW, "--fail-on=unchecked")["verdict"] == "pass"
    Path("src/helpers.py").unlink()
    report = check(bytecode, *ONLY_NEW, "--fail-on=unchecked")
    assert [gap["id"] for gap in report["not_checked"] if gap["fails"]] == ["source-missing"]


def test_a_report_that_only_counts_images_excuses_that_many():
    objects = [unit(name, output=f"{name}.bare.o") for name in "abc"]
    old = save(archive(*objects[:2]))
    for finding in old["findings"]:
        del finding["other_images"]
    Path("old.json").write_text(json.dumps(old))
    assert check("lib.a", *ONLY_NEW)["verdict"] == "pass"
    assert check(archive(*objects), *ONLY_NEW)["verdict"] == "fail"


def test_a_check_that_breaks_off_leaves_the_baseline():
    Path("old.json").write_text("as committed")
    assert plumbline("check", "absent.o", "--format=baseline", "-o", "old.json").returncode == 2
    assert Path("old.json").read_text() == "as committed"


def test_a_stored_baseline_excuses_its_findings():
    stored = FIXTURES / "baselines" / "version-1.json"
    report = check(*project(FAULT), "--baseline", stored, "--fail-on=new", "--fail-on=unchecked")
    assert (report["verdict"], states(report)) == ("pass", ["unchanged"] * 3)


@pytest.mark.parametrize("command", ["check", "triage"])
def test_an_old_finding_does_not_excuse_a_cubin_that_was_never_made(command):
    arguments = [*project("--inject=callers-dropped"), "--toolchain", SOUND]
    assert save(*arguments, command=command)["verdict"] == "fail"
    assert plumbline(command, *arguments, *ONLY_NEW).returncode == 2
    assert plumbline("report", "old.json", *ONLY_NEW).returncode == 2


def test_saved_reports_are_compared_and_decided_later():
    arguments = project(FAULT)
    save(*arguments)
    save(*arguments, name="new.json")
    assert plumbline("report", "new.json", "--baseline=old.json").returncode == 1
    assert save("new.json", *ONLY_NEW, name="excused.json", command="report")["verdict"] == "pass"
    assert plumbline("report", "excused.json").returncode == 0
    assert plumbline("report", "excused.json", "--fail-on=error").returncode == 1


def test_shards_with_a_baseline_merge_into_what_one_run_gives():
    arguments = [*project(), "--no-limitations"]
    Path("old.json").write_text(json.dumps(triage(*arguments, toolchains=[LOSSY])))
    whole = triage(*arguments, *ONLY_NEW, toolchains=[LOSSY])
    for shard in "12":
        Path(shard).write_text(
            json.dumps(triage(*arguments, *ONLY_NEW, f"--shard={shard}/2", toolchains=[LOSSY]))
        )
    assert whole["verdict"] == "pass"
    assert save("1", "2", name="merged.json", command="report") == whole
    assert triage(*arguments, *ONLY_NEW, toolchains=[LOSSY, "13.5.79"])["verdict"] == "fail"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--fail-on=new"], "needs a --baseline"),
        (["--baseline=absent.json"], "absent.json"),
        (["--baseline=src/manifest.json"], "src/manifest.json"),
        (["--baseline=old.json", "--report=json=old.json"], "replace an input"),
    ],
)
def test_a_wrong_baseline_is_refused(options, words):
    arguments = project()
    save(*arguments)
    assert_refused(plumbline("check", *arguments, *options), words)


@pytest.mark.parametrize(
    "stored", sorted((FIXTURES / "reports").glob("*.json")), ids=lambda path: path.stem
)
def test_a_stored_report_opens_whole_and_serves_as_a_baseline(stored):
    def contains(new, old):
        if isinstance(old, dict):
            return all(contains(new[key], value) for key, value in old.items())
        if isinstance(old, list):
            return len(new) == len(old) and all(map(contains, new, old))
        return new == old

    exit_code, texts = rendered(stored, command="report")
    assert exit_code == 1
    assert contains(json.loads(texts["json"]), json.loads(stored.read_text()))
    assert texts["github"].count("::error ") == 3
    assert check(*project(FAULT), "--baseline", stored, "--fail-on=new")["verdict"] == "pass"
