"""The commands of the README and the tutorial work as typed, and print what the pages show."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from harness.packages import built, source_as_built, succeeds, unpacked_tarball
from harness.programs import ROOT

TOOLS = Path(sys.executable).parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_of(page):
    return re.findall(r"(?s)```(\w*)\n(.*?)```", (ROOT / page).read_text())


def run_as_printed(start, blocks, **options):
    """A line that ends in `# exit 1` must fail so, and no other may."""
    typed = "".join(text for kind, text in blocks if kind == "sh")
    script = re.sub(r"(?m)^(.*)# exit 1$", r"\1&& exit 9 || [ $? = 1 ]", typed)
    printed = succeeds("bash", "-ec", f"{start}\n{script}", **{"PATH": "/usr/bin:/bin", **options})
    for text in (text for kind, text in blocks if kind == "text"):
        assert re.search(".*".join(map(re.escape, text.split("...\n"))), printed, re.S), printed


def test_the_readme_opens_with_the_demo_and_the_tests_and_then_works():
    first, *others = blocks_of("README.md")
    assert [line.split()[0] for line in first[1].splitlines()] == ["ci/demo", "ci/test"]
    run_as_printed("ci/demo", others, cwd=ROOT)


def in_venv(printed):
    return printed, {"WHEEL": built(".whl")}


def under_uv(_):
    uv = shlex.quote(str(TOOLS / "uv"))
    start = f'{uv} venv && . .venv/bin/activate && {uv} pip install "$WHEEL"'
    return start, {"WHEEL": built(".whl"), "PYTHONPATH": next(TOOLS.parent.glob("lib/*/site-*"))}


def from_git(printed):
    source, variables = source_as_built()
    commit = "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm all"
    succeeds("bash", "-ec", commit, cwd=source)
    # pip clones into a folder of its own, which ccache must take as the base.
    Path("launcher").write_text('#!/bin/sh\nCCACHE_BASEDIR=$(dirname "$PWD") exec ccache "$@"\n')
    Path("launcher").chmod(0o755)
    launcher = {"CMAKE_CXX_COMPILER_LAUNCHER": os.path.abspath("launcher")}
    return printed, variables | launcher | {"WHEEL": f"git+{source.as_uri()}"}


def from_tarball(_):
    return ":", {"PATH": f"{unpacked_tarball()}/bin:{TOOLS}:/usr/bin:/bin"}


@pytest.mark.parametrize("install", [in_venv, under_uv, from_git, from_tarball])
def test_the_tutorial(install):
    (_, printed), *others = blocks_of("docs/tutorial.md")
    start, variables = install(printed)
    run_as_printed(start, others, **variables)


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), (path, anchor)
