"""Fits the SARIF of a check to the repository and the workflow that upload it."""

import json
import os
import subprocess
import urllib.parse
from pathlib import Path
from typing import Any

Location = dict[str, Any]


def committed_files() -> set[str] | None:
    """From the top of the repository. None where the sources were not checked out with git."""
    command = ["git", "ls-files", "-z", "--full-name", ":/"]
    try:
        listing = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    return set(map(os.fsdecode, listing.split(b"\0")))


def workflow_file() -> str:
    reference = os.environ["GITHUB_WORKFLOW_REF"].partition("@")[0]
    return reference.removeprefix(os.environ["GITHUB_REPOSITORY"] + "/")


def path_of(location: Location) -> str:
    uri = location["physicalLocation"]["artifactLocation"]["uri"]
    return os.fsdecode(urllib.parse.unquote_to_bytes(uri))


def place_in_commit(result: dict[str, Any], committed: set[str]) -> Location:
    """Its own place, else its innermost caller that was committed, else the workflow's file."""
    frames = [
        step["location"]
        for flow in reversed(result.get("codeFlows", []))
        for step in reversed(flow["threadFlows"][0]["locations"])
    ]
    for location in [*result["locations"], *frames]:
        if path_of(location) in committed:
            return {"physicalLocation": location["physicalLocation"]}
    file = {"uri": urllib.parse.quote(workflow_file()), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": file, "region": {"startLine": 1}}}


def fit_to_upload(sarif: Path) -> None:
    """GitHub shows no alert on a built file, and closes those that a category no longer has."""
    log = json.loads(sarif.read_bytes())
    (run,) = log["runs"]
    category = f"plumbline/{Path(workflow_file()).stem}/{os.environ['INPUT_NAME']}/"
    run["automationDetails"] = {"id": category}
    if (committed := committed_files()) is not None:
        for result in run["results"]:
            result["locations"] = [place_in_commit(result, committed)]
    sarif.write_text(json.dumps(log, separators=(",", ":")))
