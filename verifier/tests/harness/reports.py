"""Reports in each format, read as their users read them."""

import functools
import json
import re
import urllib.parse
from pathlib import Path

import jsonschema
from junitparser import JUnitXml
from markdown_it import MarkdownIt

from harness.kernels import copy_of_demo
from harness.modules import module
from harness.programs import BIN, ROOT, plumbline, tool

FORMATS = ["text", "json", "markdown", "github", "sarif", "junit", "html", "code-scanning"]
HOSTILE = [
    "<script>document.title='run'</script><img src=x>",
    "`a`` ``` [link](http://x) @someone #1 *b*",
    "a | b \\| c",
    "]]> &amp; \"q' {0} \uffff",
    "a\n::error::forged\r\n# b",
    "::error::forged ##[error]forged %0A a,b",
    "\x1b[2J\x07",
    "BAD-BYTES",
]
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def project(*options, folder="src", edit=None):
    """The demo in a repository of its own, compiled by plumbc. Gives the arguments of its check."""
    Path(".git").mkdir(exist_ok=True)
    source = copy_of_demo(folder) / "kernel.py"
    if edit:
        source.write_text(edit(source.read_text()))
    kernel = ["--kernel=scale", "--args=f32[?], f32[?], f32"]
    tool(BIN / "plumbc", source, *kernel, *options, "-o", f"{folder}/k.bc")
    return [f"{folder}/k.bc", f"--manifest={folder}/manifest.json"]


def faulty_kernels(count, name="k", path="/src/k.py"):
    """Each has a store whose chain ends in another function."""
    with module(functions=count) as m:
        for number in range(count):
            symbol = f"{name}{number}"
            m.kernel = m.subprogram(symbol, 3)
            with m.function(symbol=symbol):
                m.store(m.at(21, m.subprogram(f"{name} helper {number}", 20), path=path))
    return Path("k.tileirbc")


def hostile(name):
    """A kernel, its helper, its source file and the bytecode's own file, all with this name."""
    file = Path(name.replace("/", "_") + ".py").resolve()
    file.write_text("\n" * 20 + name.replace("\n", " ").replace("\r", " ") + "\n")
    made = faulty_kernels(1, name, str(file))
    path = file.with_suffix(".bc")
    path.write_bytes(made.read_bytes().replace(b"BAD-BYTES", b"BAD\xff\xfeYTES"))
    return path


def rendered(*arguments, command="check"):
    """Every format, from one run."""
    outputs = [f"--report={name}=report.{name}" for name in FORMATS]
    done = plumbline(command, *arguments, *outputs)
    texts = {name: Path(f"report.{name}").read_bytes().decode() for name in FORMATS}
    return done.returncode, texts


def annotations(text):
    """As GitHub's runner reads its log."""
    assert "##[" not in text
    found = []
    for line in re.split(r"\r|\n", text):
        if line.strip().startswith("::"):
            level, properties, message = re.fullmatch(r"::(\w+) ([^:]*)::(.*)", line).groups()
            pairs = (pair.split("=", 1) for pair in properties.split(","))
            fields = {key: urllib.parse.unquote(value) for key, value in pairs}
            assert fields.keys() <= {"file", "line", "title"}
            found.append({"level": level, "message": urllib.parse.unquote(message), **fields})
    return found


@functools.cache
def sarif_schema():
    return jsonschema.Draft4Validator(
        json.loads((ROOT / "build/sarif/sarif-schema.json").read_text())
    )


def sarif(text):
    """Its runs by category, held to the schema and to what GitHub asks besides."""
    log = json.loads(text)
    sarif_schema().validate(log)
    runs = {run.get("automationDetails", {}).get("id"): run for run in log["runs"]}
    assert 1 <= len(runs) == len(log["runs"]) <= 20
    assert sum(len(run["results"]) for run in runs.values()) <= 5000
    for run in runs.values():
        rules = run["tool"]["driver"]["rules"]
        for rule in rules:
            assert rule["help"]["text"]
            assert all(
                0 < len(rule[key]["text"]) <= 1024
                for key in ("shortDescription", "fullDescription")
            )
        for result in run["results"]:
            assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
            uri, line = sarif_place(result["locations"][0])
            assert re.fullmatch(r"[\w%.~-][\w%./~-]*", uri)
            assert line >= 1
        fingerprints = {
            one["partialFingerprints"]["primaryLocationLineHash"] for one in run["results"]
        }
        assert len(fingerprints) == len(run["results"])
    return runs


def sarif_place(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


def junit(text):
    """Each case's outcome, by its name, but for the one that lists the gaps."""
    suites = JUnitXml.fromstring(text.encode())
    cases = [case for suite in suites for case in suite]
    outcomes = {
        (case.classname, case.name): [type(one).__name__ for one in case.result] for case in cases
    }
    kinds = [kind for outcome in outcomes.values() for kind in outcome]
    assert (suites.tests, suites.failures, suites.errors) == (
        len(outcomes),
        kinds.count("Failure"),
        kinds.count("Error"),
    )
    return {
        " ".join(name): "".join(outcome)
        for name, outcome in outcomes.items()
        if outcome != ["Skipped"]
    }
