"""The Action's own steps, run as a runner would, against a mock of GitHub's comment API."""

import http.server
import json
import os
import re
import shutil
import sys
import threading
import types
import urllib.parse
import zipfile
from pathlib import Path

import pytest
import yaml

from harness.packages import OUTSIDE, built, run, source_as_built, succeeds
from harness.programs import LOSSY, ROOT, SOUND
from harness.reports import annotations, junit, project, sarif, sarif_place

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
BOT = {"login": "github-actions[bot]", "type": "Bot"}


class Comments(http.server.BaseHTTPRequestHandler):
    def answer(self, status, document):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def do_GET(self):
        url = urllib.parse.urlsplit(self.path)
        if url.path != "/repos/team/kernels/issues/7/comments":
            return self.answer(403, {})
        query = {key: int(value) for key, value in urllib.parse.parse_qsl(url.query)}
        start = (query["page"] - 1) * query["per_page"]
        return self.answer(200, self.server.comments[start : start + query["per_page"]])

    def write(self, comment):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != "Bearer may-write":
            return self.answer(403, {"message": "Resource not accessible by integration"})
        comment().update(body)
        return self.answer(200, {})

    def do_POST(self):
        assert self.path == "/repos/team/kernels/issues/7/comments"
        self.write(lambda: self.server.add(BOT, ""))

    def do_PATCH(self):
        self.write(
            lambda: self.server.comments[
                int(self.path.removeprefix("/repos/team/kernels/issues/comments/"))
            ]
        )

    def log_message(self, *arguments):
        pass


class GitHub(http.server.HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Comments)
        self.comments = []

    def add(self, user, body):
        self.comments.append({"id": len(self.comments), "user": user, "body": body})
        return self.comments[-1]


@pytest.fixture
def github():
    with GitHub() as server:
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def run_action(github, token="may-write", event=None, source=None, **inputs):
    """Steps that use another action are only recorded. The wheel's cache is a hit, unless `source`
    gives the Action's folder and the variables to build it with."""
    temporary = Path(OUTSIDE.name, "runner" if source is None else "new runner")
    (temporary / "plumbline/wheel").mkdir(parents=True, exist_ok=True)
    if source is None:
        shutil.copy(built(".whl"), temporary / "plumbline/wheel")
    Path("event.json").write_text(json.dumps(event or {"pull_request": {"number": 7}}))
    given = (
        {name: one["default"] for name, one in ACTION["inputs"].items()} | inputs | {"token": token}
    )
    values = {f"inputs.{name}": str(value) for name, value in given.items()}
    values |= {
        "runner.temp": str(temporary),
        "steps.wheel.outputs.cache-hit": str(source is None).lower(),
    }
    variables = {
        "GITHUB_ACTION_PATH": ROOT,
        "GITHUB_API_URL": f"http://127.0.0.1:{github.server_port}",
        "GITHUB_EVENT_PATH": os.path.abspath("event.json"),
        "GITHUB_OUTPUT": os.path.abspath("output"),
        "GITHUB_REPOSITORY": "team/kernels",
        "GITHUB_RUN_ID": 1,
        "GITHUB_SERVER_URL": "https://github.example",
        "GITHUB_STEP_SUMMARY": os.path.abspath("summary"),
        "GITHUB_WORKFLOW_REF": "team/kernels/.github/workflows/gate.yml@refs/heads/main",
        "RUNNER_TEMP": temporary,
        "no_proxy": "127.0.0.1",
    } | (source or {})

    def expanded(text):
        return re.sub(r"\$\{\{ (\S+) }}", lambda match: values[match[1]], str(text))

    def holds(condition):
        tests = (
            re.fullmatch(r"(\S+) ([=!])= '(.*)'", one).groups() for one in condition.split(" && ")
        )
        return all((values.get(name, "") == text) == (sign == "=") for name, sign, text in tests)

    job = types.SimpleNamespace(exit_code=0, log="", used=[])
    for step in ACTION["runs"]["steps"]:
        if job.exit_code != 0 or ("if" in step and not holds(step["if"])):
            continue
        if "uses" in step:
            job.used.append(
                (step["uses"], {key: expanded(value) for key, value in step["with"].items()})
            )
            continue
        assert "${{" not in step["run"]
        Path("output").write_text("")
        own = {name: expanded(value) for name, value in step.get("env", {}).items()}
        done = run(
            "bash",
            "-eo",
            "pipefail",
            "-c",
            step["run"],
            cwd=expanded(step.get("working-directory", ".")),
            **variables,
            **own,
        )
        job.exit_code, job.log = done.returncode, job.log + done.stdout
        for name, value in re.findall(r"(?m)^(.*?)=(.*)$", Path("output").read_text()):
            values[f"steps.{step['id']}.outputs.{name}"] = value
    job.sarif = values.get("steps.run.outputs.sarif")
    job.attached = next((Path(given["path"]) for name, given in job.used if "upload" in name), None)
    return job


def test_the_first_run_comments_and_the_next_updates(github):
    project("--inject=constants-on-header")
    for _ in range(120):
        github.add({"login": "someone", "type": "User"}, "<!-- plumbline plumbline -->\nPASS")
    job = run_action(github, files="src/*.bc", manifest="src/manifest.json", toolchain=LOSSY)
    assert job.exit_code == 1, job.log
    assert {one["level"] for one in annotations(job.log)} >= {"error", "warning"}
    assert json.loads((job.attached / "report.json").read_text())["verdict"] == "fail"
    assert "actions/cache/save@v5" in dict(job.used)
    assert Path("summary").read_text() in github.comments[120]["body"]
    assert "Plumbline: FAIL" in github.comments[120]["body"]

    project(folder="fixed")
    assert run_action(github, files="k.bc", **{"working-directory": "fixed"}).exit_code == 0
    assert len(github.comments) == 121
    assert "Plumbline: PASS" in github.comments[120]["body"]
    run_action(github, files="src/k.bc", name="another")
    assert len(github.comments) == 122


@pytest.mark.parametrize(("faults", "exit_code"), [([], 0), (["--inject=constants-on-header"], 1)])
def test_a_read_only_token_costs_only_the_comment(github, faults, exit_code):
    job = run_action(github, token="read-only", files=project(*faults)[0], package=built(".whl"))
    assert (job.exit_code, github.comments) == (exit_code, [])
    assert "No comment was written: GitHub answered 403" in job.log
    assert Path("summary").read_text().startswith("## Plumbline")


def test_it_builds_its_own_source_where_no_wheel_is_cached(github):
    source, variables = source_as_built()
    before = set(source.iterdir())
    job = run_action(github, files=project()[0], source={"GITHUB_ACTION_PATH": source, **variables})
    assert job.exit_code == 0, job.log
    (saved,) = (
        Path(given["path"])
        for name, given in job.used
        if "save" in name and "wheel" in given["key"]
    )
    with zipfile.ZipFile(next(saved.iterdir())) as ours, zipfile.ZipFile(built(".whl")) as packed:
        assert set(ours.namelist()) <= set(packed.namelist())
        assert {name for name in packed.namelist() if ".data/" in name and name[-1] != "/"} <= set(
            ours.namelist()
        )
    assert set(source.iterdir()) - before == {source / "build"}


def uploaded(github, **inputs):
    """The category, and each alert's rule and file by its fingerprint."""
    job = run_action(github, comment="false", **inputs)
    ((category, run),) = sarif(Path(job.sarif).read_text()).items()
    return category, {
        one["partialFingerprints"]["primaryLocationLineHash"]: (
            one["ruleId"],
            sarif_place(one["locations"][0])[0],
        )
        for one in run["results"]
    }


def test_an_alert_outlasts_moved_lines_and_an_upgrade_and_closes_with_its_fault(github):
    succeeds("git", "init", "--quiet")
    inputs = {"files": "src/k.bc", "arguments": "--mode=line"}
    project("--inject=unlocated-effect")
    succeeds("git", "add", "src/kernel.py", "src/helpers.py")
    category, alerts = uploaded(github, toolchain=LOSSY, **inputs)
    assert category == "plumbline/gate/plumbline/"
    assert set(alerts.values()) == {("unlocated-effect", "src/kernel.py")}
    shutil.rmtree("src")
    project("--inject=unlocated-effect", edit=lambda text: "\n\n\n" + text)
    assert alerts.items() <= uploaded(github, toolchain=SOUND, **inputs)[1].items()
    shutil.rmtree("src")
    project()
    assert uploaded(github, toolchain=LOSSY, **inputs) == (category, {})
    assert uploaded(github, name="other", **inputs)[0] != category


def test_an_alert_about_files_that_were_not_committed_is_on_the_workflow(github):
    succeeds("git", "init", "--quiet")
    _, alerts = uploaded(github, files=project("--inject=unlocated-effect")[0])
    assert set(alerts.values()) == {("unlocated-effect", ".github/workflows/gate.yml")}


def test_the_gitlab_recipe_runs_as_printed():
    job = yaml.safe_load((ROOT / "docs/gitlab-ci.yml").read_text())["plumbline"]
    project("--inject=unlocated-effect", folder="kernels")
    Path("Makefile").write_text(".PHONY: kernels\nkernels:\n\tmkdir build && cp -r kernels build\n")
    succeeds(sys.executable, "-m", "venv", "image")
    path = f"{os.path.abspath('image/bin')}:/usr/bin:/bin"
    done = run("bash", "-ec", "\n".join(job["script"]), PATH=path, PLUMBLINE_WHEEL=built(".whl"))
    assert done.returncode == 1, done.stdout
    assert "Failure" in junit(Path(job["artifacts"]["reports"]["junit"]).read_text()).values()
    assert all(Path(one).exists() for one in job["artifacts"]["paths"])


def test_inputs_are_data(github):
    name = "$(touch forged) `touch forged`; 'a\" [b].bc"
    Path(project()[0]).rename(name)
    assert run_action(github, files=name, name=name + "-->", event={"ref": "main"}).exit_code == 0
    assert (
        run_action(
            github, files=name, manifest=name, toolchain=name, arguments=name, comment="false"
        ).exit_code
        == 2
    )
    assert (github.comments, Path("forged").exists()) == ([], False)


@pytest.mark.parametrize("inputs", [{"files": "absent/*.bc"}, {}, {"arguments": "--help"}])
def test_a_run_that_checked_nothing_fails_and_says_so(github, inputs):
    job = run_action(github, **inputs)
    assert (job.exit_code, job.sarif) == (2, "")
    assert "COULD NOT CHECK" in github.comments[0]["body"]


def test_shards_are_merged_as_in_the_nightly_workflow(github):
    files = project()[0]
    merge = {"command": "report", "files": "shard-*/report.json", "comment": "false"}
    for shard, merged in [(1, 2), (2, 0)]:
        job = run_action(
            github,
            command="triage",
            files=files,
            toolchain=SOUND,
            arguments=f"--shard={shard}/2\n--no-cache",
            comment="false",
        )
        shutil.copytree(job.attached, f"shard-{shard}")
        assert run_action(github, **merge).exit_code == merged


def test_actionlint_passes_the_workflows_with_the_actions_own_inputs():
    Path(".git").mkdir()
    Path(".github/workflows").mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", ".")
    for workflow in (ROOT / "docs/workflows").iterdir():
        Path(".github/workflows", workflow.name).write_text(
            workflow.read_text().replace("OWNER/plumbline@main", "./")
        )
    assert succeeds(ROOT / "build/actionlint/bin/actionlint") == ""
