import os
import re
import shlex
from pathlib import Path

import pytest

from harness.programs import BIN, SOUND, assert_refused, check, plumbline, tool, triage
from harness.reports import project


@pytest.fixture
def faulty():
    return project("--inject=constants-on-header")[0]


def configure(text):
    Path("plumbline.toml").write_bytes(text.encode())


def test_options_come_from_the_nearest_file_and_the_command_line_wins(faulty, monkeypatch):
    configure(
        f'\ufeff[check]\r\nmanifest = "src/manifest.json"\r\ntoolchain = "{SOUND}"\r\n'
        'mode = "line"\r\narch = [\r\n  "sm_90",  # größer\r\n  "sm_120"]\r\ninstall = true\r\n'
    )
    monkeypatch.chdir("src")
    report = check("k.bc")
    assert (report["config"], len(report["artifacts"])) == ("../plumbline.toml", 3)
    assert "manifest-missing-chain" in report.rules
    assert [one["arch"] for one in check("k.bc", "--arch=sm_80")["artifacts"]] == [None, "sm_80"]
    assert check("k.bc", "--no-config")["manifest"] is None


def test_no_file_outside_the_repository_counts(faulty, monkeypatch):
    configure("not toml")
    Path("src/.git").mkdir()
    monkeypatch.chdir("src")
    assert check("k.bc")["config"] is None


def test_triage_has_a_table_of_its_own(faulty):
    configure(
        f'[check]\nmanifest = "absent"\n[triage]\ntoolchain = ["{SOUND}"]\nmode = "line"\n'
        '[rules]\nline-outside-function = "warning"'
    )
    report = triage(faulty, toolchains=[])
    assert (report["verdict"], report.states) == ("pass", ["pass"])


@pytest.mark.parametrize(
    ("severity", "verdicts"),
    [("error", ["fail", "fail"]), ("warning", ["pass", "fail"]), ("note", ["pass", "pass"])],
)
def test_a_rule_takes_another_severity(faulty, severity, verdicts):
    Path("other.toml").write_text(f'[rules]\nline-outside-function = "{severity}"')
    reports = [
        check(faulty, "--config=other.toml", f"--fail-on={level}") for level in ["error", "warning"]
    ]
    assert [report["verdict"] for report in reports] == verdicts
    assert {finding["severity"] for finding in reports[0]["findings"]} == {severity}


def test_a_rule_that_is_off_is_listed_as_not_checked(faulty):
    configure('rules.line-outside-function = "off"')
    report = check(faulty)
    assert report["findings"] == []
    assert "the rule line-outside-function" in {gap["what"] for gap in report["not_checked"]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[check", "line 1"),
        ('manifest = "m"', "[check]"),
        ('[check]\n\nmanfest = "m"', "line 3: manfest"),
        ('[check]\nmanifest = ""', "empty"),
        ('[check]\nmanifest = ["a", "b"]', "manifest"),
        ('[check]\nmode = "lines"', "lines"),
        ('[check]\ninstall = "yes"', "true or false"),
        ('[check]\ntoolchain = "./tileiras"', "command line"),
        ('[check]\noutput = "file"', "output"),
        ('[rules]\nwrong-nam = "off"', "not a rule"),
        ('[rules]\nwrong-name = "warn"', "warn"),
    ],
)
def test_a_wrong_file_is_refused_and_leaves_no_stale_report(faulty, text, words):
    configure(text)
    assert_refused(plumbline("check", faulty, "--report=junit=r.xml"), "plumbline.toml", words)
    assert "<error" in Path("r.xml").read_text()


def test_each_command_has_examples_whose_options_it_takes():
    overview = plumbline("--help").stdout
    commands = re.findall(r"(?m)^  (\w+)  ", overview.partition("Subcommands:")[2])
    assert len(commands) == 10
    for command in commands:
        described, _, examples = plumbline(command, "--help").stdout.partition("Examples:")
        assert f"plumbline {command} " in examples
        assert all(word in described for word in shlex.split(examples) if word.startswith("-"))


@pytest.mark.shipped
@pytest.mark.parametrize("program", ["plumbline", "plumbc"])
def test_a_program_has_a_version_and_needs_only_the_runtimes(program):
    assert re.fullmatch(rf"{program} \d+\.\d+\.\d+\n", tool(BIN / program, "--version"))
    needed = re.findall(r"NEEDED.*\[(.*?)\.so", tool("readelf", "--dynamic", BIN / program))
    assert {name for name in needed if not name.startswith("ld-")} <= {
        "libc",
        "libdl",
        "libm",
        "libpthread",
        "libgcc_s",
        "libstdc++",
    }


UNREADABLE = {
    "a link to nothing": (lambda path: path.symlink_to("gone.toml"), "No such file"),
    "a link to itself": (lambda path: path.symlink_to(path.name), "symbolic links"),
    "a folder": (Path.mkdir, "directory"),
    "a pipe": (os.mkfifo, "not a regular file"),
}


@pytest.mark.parametrize("command", ["check", "triage"])
@pytest.mark.parametrize("kind", UNREADABLE)
def test_a_file_that_cannot_be_read_is_an_error(faulty, command, kind, monkeypatch):
    make, cause = UNREADABLE[kind]
    make(Path("plumbline.toml"))
    monkeypatch.chdir("src")
    assert_refused(plumbline(command, "k.bc"), "../plumbline.toml", cause)


DEEP = ".".join(["a"] * 200_000)
PAST_A_LIMIT = {
    "a key": f"{DEEP} = 1",
    "a table": f"[{DEEP}]",
    "an array of tables": f"[[{DEEP}]]",
    "an inline table": f"a = {{{DEEP} = 1}}",
    "quoted parts": ".".join(["'#'", '"\\""'] * 90_000) + " = 1",
    "after a literal backslash": f"a = {{b = '\\', {DEEP} = 1}}",
    "after a long string": f'a = {{b = """#"""", {DEEP} = 1}}',
    "after a quote in a comment": f"# it's\n{DEEP} = 1",
    "short keys in nested values": "a = "
    + "[\n{".join([""] + [".".join("a" * 1000) + " = "] * 100),
    "arrays": "a = " + "[" * 200_000,
    "size": "#" * (2 << 20),
}


@pytest.mark.parametrize("command", ["check", "triage"])
@pytest.mark.parametrize("kind", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(faulty, command, kind):
    configure(PAST_A_LIMIT[kind])
    assert_refused(plumbline(command, faulty), "plumbline.toml", "the limit of")


def test_dots_in_strings_and_comments_do_not_count(faulty):
    dots = "./" * 1500
    configure(
        f"# {dots}\n[check]\nmanifest = \"{dots}src/manifest.json\"\nsource-root = '{dots}src'"
    )
    assert "manifest-missing-chain" in check(faulty).rules
