"""The README's commands work as typed, and print what it shows."""

import re

from harness.packages import succeeds
from harness.programs import ROOT

BLOCKS = re.findall(r"(?s)```(\w*)\n(.*?)```", (ROOT / "README.md").read_text())


def test_it_opens_with_the_demo_and_the_tests():
    assert [line.split()[0] for line in BLOCKS[0][1].splitlines()] == ["ci/demo", "ci/test"]
    assert {kind for kind, _ in BLOCKS} == {"sh", "text"}


def test_each_command_works_after_the_demo():
    typed = [line for kind, text in BLOCKS[1:] if kind == "sh" for line in text.splitlines()]
    held_to_exit_codes = [
        f"{line}\n[ $? = {int(line.endswith('# exit 1'))} ] || exit 9"
        for line in ["ci/demo", *typed]
    ]
    printed = succeeds("bash", "-c", "\n".join(held_to_exit_codes), cwd=ROOT, PATH="/usr/bin:/bin")
    for kind, text in BLOCKS:
        if kind == "text":
            assert re.search(".*".join(map(re.escape, text.split("...\n"))), printed, re.DOTALL), (
                printed
            )
