"""Keeps one comment up to date on the pull request. Trouble with it never changes the verdict."""

import itertools
import json
import os
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

PAGE_SIZE = 100


def call(method: str, path: str, body: dict[str, str] | None = None) -> Any:
    request = urllib.request.Request(
        os.environ["GITHUB_API_URL"] + path,
        data=None if body is None else json.dumps(body).encode(),
        headers={"Accept": "application/vnd.github+json", "Content-Type": "application/json"},
        method=method,
    )
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['INPUT_TOKEN']}")
    with urllib.request.urlopen(request, timeout=30) as response:
        return json.load(response)


def own_login() -> str | None:
    """None for the token of a workflow or an app, which belongs to no user."""
    try:
        return str(call("GET", "/user")["login"])
    except urllib.error.HTTPError:
        return None


def own_comment(comments: str, marker: str) -> int | None:
    """Anyone can write the marker, so the author must be right too."""
    login = own_login()
    for page in itertools.count(1):
        listed = call("GET", f"{comments}?per_page={PAGE_SIZE}&page={page}")
        for comment in listed:
            author = comment["user"] or {}
            is_ours = author.get("login") == login if login else author.get("type") == "Bot"
            if is_ours and (comment["body"] or "").startswith(marker):
                return int(comment["id"])
        if len(listed) < PAGE_SIZE:
            break
    return None


def post(number: int) -> None:
    issues = f"/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    marker = f"<!-- plumbline {urllib.parse.quote(os.environ['INPUT_NAME'])} -->\n"
    run = "{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}/actions/runs/{GITHUB_RUN_ID}"
    report = Path(os.environ["REPORTS"], "report.md").read_text(encoding="utf-8")
    body = {"body": f"{marker}{report}\n[The run and its reports]({run.format_map(os.environ)})\n"}
    if (comment := own_comment(f"{issues}/{number}/comments", marker)) is None:
        call("POST", f"{issues}/{number}/comments", body)
    else:
        call("PATCH", f"{issues}/comments/{comment}", body)


def main() -> None:
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if "pull_request" not in event:
        return
    try:
        post(int(event["pull_request"]["number"]))
    except urllib.error.HTTPError as error:
        print(
            f"No comment was written: GitHub answered {error.code}. A fork's pull request has a "
            "read-only token; any other needs `pull-requests: write`. The summary has the report."
        )
    except (OSError, ValueError) as error:
        print(f"No comment was written: {type(error).__name__}. The summary has the report.")


if __name__ == "__main__":
    main()
