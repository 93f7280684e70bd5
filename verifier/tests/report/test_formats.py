import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness.kernels import CONSTANT_LINE
from harness.programs import LOSSY, SOUND, assert_refused, plumbline
from harness.reports import (
    FORMATS,
    HOSTILE,
    MARKDOWN,
    annotations,
    faulty_kernels,
    hostile,
    junit,
    project,
    rendered,
    sarif,
    sarif_place,
)

WRONG_CONSTANTS = "--inject=constants-on-header"
TOOLCHAINS = ["--toolchain=13.3.36", f"--toolchain={LOSSY}", "--no-cache"]


@pytest.mark.parametrize("command", ["check", "triage"])
def test_a_saved_report_renders_as_the_run_did_without_its_files(command):
    first = rendered(*project(WRONG_CONSTANTS), "--toolchain=13.5.79", command=command)
    Path("report.json").rename("saved.json")
    Path("src").rename("gone")
    assert first[0] == 1
    assert rendered("saved.json", command="report") == first


def test_no_format_keeps_a_stale_pass():
    assert rendered(*project())[0] == 0
    exit_code, texts = rendered("absent.cubin")
    assert exit_code == 2
    assert all("absent.cubin" in text for text in texts.values())
    assert junit(texts["junit"]) == {"plumbline the check": "Error"}
    assert [one["level"] for one in annotations(texts["github"])] == ["error"]
    (run,) = sarif(texts["sarif"]).values()
    assert not run["invocations"][0]["executionSuccessful"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--report=pdf=r"], "FORMAT=FILE"),
        (["--report=json="], "FORMAT=FILE"),
        (["--report=json=r", "--report=html=./r"], "two reports"),
        (["--report=json=-"], "two reports"),
        (["--report=html=src/k.bc"], "replace an input"),
    ],
)
def test_a_wrong_destination_is_refused(options, words):
    assert_refused(plumbline("check", *project(), *options), words)


def test_a_report_that_cannot_be_written_is_no_pass_and_stops_no_other():
    done = plumbline("check", *project(), "--report=html=absent/r", "--report=json=r.json")
    assert_refused(done, "absent/r")
    assert Path("r.json").exists()


def test_markdown_has_the_verdict_the_versions_and_the_limitation():
    text = rendered(*project(), "--toolchain", LOSSY)[1]["markdown"]
    assert text.startswith("## Plumbline: PASS WITH LIMITATIONS")
    for part in ["tileiras 13.4.92, libnvvm 13.3.33", "`older-libnvvm-loses-locations`", "Remedy"]:
        assert part in text
    assert "Shortened" not in text


def test_markdown_has_the_matrix_and_the_blame():
    text = rendered(*project(), *TOOLCHAINS, "--mode=line", "--no-limitations", command="triage")[
        1
    ]["markdown"]
    assert re.findall(r"<td>(.*)</td>", MARKDOWN.render(text)) == [
        "<code>src/k.bc sm_120 line</code>",
        "pass",
        "<strong>FAIL 1</strong>",
    ]
    assert "blame: libnvvm" in text


def test_each_format_keeps_to_its_readers_limits_and_says_so():
    saved = json.loads(
        plumbline("check", faulty_kernels(5100, "long" * 60), "--format=json").stdout
    )
    assert len(saved.pop("headlines")) == 1
    for number, finding in enumerate(saved["findings"]):
        finding["cause"] = number
    Path("saved.json").write_text(json.dumps(saved))
    exit_code, texts = rendered("saved.json", command="report")
    assert exit_code == 1
    assert 30000 < len(texts["markdown"].encode()) < 65000
    assert texts["markdown"].startswith("## Plumbline: FAIL: 5100 errors")
    assert "Shortened to fit" in texts["markdown"]
    shown = [one for one in annotations(texts["github"]) if one["level"] == "error"]
    assert (len(shown), shown[-1]["title"]) == (10, "and 5091 more")
    (run,) = json.loads(texts["sarif"])["runs"]
    assert len(run["results"]) == 5000
    notifications = run["invocations"][0]["toolExecutionNotifications"]
    assert any("5000 of 5100" in one["message"]["text"] for one in notifications)
    assert len(texts["code-scanning"]) < 10_000_000
    assert " of 5100 results" in texts["code-scanning"]
    assert len(texts["junit"]) < 30_000_000


def test_an_annotation_is_on_the_true_line_relative_to_the_repository(monkeypatch):
    project(WRONG_CONSTANTS, folder="a b,c")
    monkeypatch.chdir("a b,c")
    shown = annotations(
        rendered("k.bc", "--manifest=manifest.json", "--toolchain", LOSSY)[1]["github"]
    )
    (missing,) = (one for one in shown if one["level"] == "error")
    assert (missing["level"], missing["file"], missing["line"]) == (
        "error",
        "a b,c/kernel.py",
        str(CONSTANT_LINE),
    )
    assert "\n  actual   scale kernel.py:1:" in missing["message"]
    assert [one["title"] for one in shown if one["level"] == "warning"] == [
        "older-libnvvm-loses-locations"
    ]


def test_sarif_has_the_chain_the_rule_and_a_category_for_each_toolchain():
    runs = sarif(
        rendered(*project(), "--toolchain=13.5.79", *TOOLCHAINS, "--mode=line", command="triage")[
            1
        ]["sarif"]
    )
    assert runs.keys() == {
        f"plumbline/{name}/" for name in ["front-end", "13.3.36", LOSSY, "13.5.79"]
    }
    assert runs["plumbline/13.3.36/"]["results"] == []
    run = runs["plumbline/13.5.79/"]
    (store,) = (
        one
        for one in run["results"]
        if one["ruleId"] == "wrong-name" and sarif_place(one["locations"][0])[1] == 14
    )
    steps = store["codeFlows"][0]["threadFlows"][0]["locations"]
    assert [sarif_place(step["location"]) for step in steps] == [
        ("src/kernel.py", 22),
        ("src/helpers.py", 14),
    ]
    assert "inlined-frame-named-after-kernel" in store["suppressions"][0]["justification"]
    explained = " ".join(plumbline("explain", "wrong-name").stdout.split())
    assert run["tool"]["driver"]["rules"][store["ruleIndex"]]["help"]["text"] in explained


def test_code_scanning_gets_only_what_counts_in_one_run():
    arguments = ["--toolchain=13.5.79", *TOOLCHAINS, "--mode=line"]
    texts = rendered(*project("--inject=unlocated-effect"), *arguments, command="triage")[1]
    findings = json.loads(texts["json"])["findings"]
    ((category, run),) = sarif(texts["code-scanning"]).items()
    assert category is None
    assert any(one["limitation"] for one in findings)
    assert {one["partialFingerprints"]["plumbline/v1"] for one in run["results"]} == {
        one["identity"] for one in findings if not one["limitation"]
    }
    assert "suppressions" not in texts["code-scanning"]


def test_junit_has_in_its_cases_all_that_gitlab_shows():
    """It reads a case's file and the content of its outcome, and nothing else of a suite."""
    texts = rendered(
        *project(WRONG_CONSTANTS), "--arch=sm_90", "--toolchain=13.2.86", command="triage"
    )[1]
    cases = ElementTree.fromstring(texts["junit"]).findall("*/testcase")
    outcomes = {one.tag: (case, one) for case in cases for one in case if one.tag != "system-out"}
    assert outcomes["failure"][0].get("file") == "src/kernel.py"
    assert outcomes["error"][1].text == outcomes["error"][1].get("message")
    (gaps,) = ElementTree.fromstring(rendered("src/k.bc")[1]["junit"]).findall("*/testcase/skipped")
    assert "not checked [cubin-not-given]" in gaps.text


def test_junit_names_no_attachment():
    assert "[[ATTACHMENT|" not in "".join(
        ElementTree.fromstring(rendered(hostile("[[ATTACHMENT|secret]]"))[1]["junit"]).itertext()
    )


def test_merged_checks_keep_their_toolchains_apart():
    arguments = [*project(), "--mode=line", "--no-limitations", "--format=json"]
    for name, toolchain in [("a", SOUND), ("b", LOSSY)]:
        plumbline("check", *arguments, "--toolchain", toolchain, "-o", name)
    exit_code, texts = rendered("a", "b", command="report")
    assert exit_code == 1
    assert len(sarif(texts["sarif"])) == texts["markdown"].count("- Toolchain:") == 2
    assert {
        "libnvvm-13.3.33" in name: outcome for name, outcome in junit(texts["junit"]).items()
    } == {False: "", True: "Failure"}


@pytest.mark.parametrize(("options", "outcome"), [([], ""), ([WRONG_CONSTANTS], "Failure")])
def test_junit_has_a_case_for_each_build(options, outcome):
    toolchain = "tileiras-13.4.92_libnvvm-13.4.92_ptxas-13.4.92"
    assert junit(rendered(*project(*options), "--toolchain", SOUND)[1]["junit"]) == {
        f"src/k.bc scale [sm_120a {mode}] on {toolchain}": outcome for mode in ["line", "full"]
    }


def test_a_cell_that_did_not_run_is_a_junit_error_and_a_refusal_a_result():
    texts = rendered(
        *project(),
        "--arch=sm_90",
        "--mode=line",
        "--toolchain=13.2.86",
        "--no-cache",
        command="triage",
    )[1]
    assert junit(texts["junit"])["src/k.bc assembly [sm_90 line] on 13.2.86"] == "Error"
    texts = rendered(
        "--mode=full", "--toolchain=13.3.36", "--no-limitations", "--no-cache", command="triage"
    )[1]
    assert junit(texts["junit"])["probe:two-units assembly [sm_120 full] on 13.3.36"] == "Failure"
    assert "assembly-refused" in {
        one["ruleId"] for one in sarif(texts["sarif"])["plumbline/13.3.36/"]["results"]
    }


@pytest.mark.parametrize("name", HOSTILE)
def test_a_name_stays_text_in_every_format(name):
    exit_code, texts = rendered(hostile(name))
    assert exit_code == 1
    for form in FORMATS:
        assert not re.search("[\x00-\x09\x0b-\x1f\uffff]", texts[form]), form
        titles = [one["title"] for one in annotations(texts[form])]
        assert titles == (["foreign-chain", "not checked"] if form == "github" else [])
    assert list(junit(texts["junit"]).values()) == ["Failure"]
    assert len(next(iter(sarif(texts["sarif"]).values()))["results"]) == len(
        json.loads(texts["json"])["findings"]
    )
    assert (
        json.loads(texts["json"])["findings"][0]["function"]
        == name.replace("-B", "\ufffd\ufffd") + "0"
    )

    page = MARKDOWN.render(texts["markdown"])
    assert set(re.findall(r"<(\w+)", page)) == {
        "h2",
        "h3",
        "ul",
        "li",
        "p",
        "strong",
        "code",
        "pre",
        "details",
        "summary",
    }
    outside_code = re.sub(r"(?s)<code.*?</code>", "", page)
    assert not re.search(r"[@#|`]|http", outside_code)


def test_a_name_does_not_break_a_table():
    project()
    Path("src/k.bc").rename("a|b\\|`c.bc")
    texts = rendered(
        "a|b\\|`c.bc", "--mode=line", "--toolchain", SOUND, "--no-cache", command="triage"
    )[1]
    assert re.findall(r"<td>(.*)</td>", MARKDOWN.render(texts["markdown"]))[1:] == ["pass"]


def test_only_the_users_own_sources_are_copied_into_a_report(monkeypatch):
    project()
    Path("elsewhere/.git").mkdir(parents=True)
    monkeypatch.chdir("elsewhere")

    def sources(*options):
        report = json.loads(plumbline("check", "../src/k.bc", "--format=json", *options).stdout)
        return [Path(one["file"]).name for one in report["sources"]]

    assert sources() == sources("--source-root=../src", "--no-locations") == []
    assert sources("--source-root=../src") == ["helpers.py", "kernel.py"]
