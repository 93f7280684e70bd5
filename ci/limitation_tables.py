"""Writes the built-in limitations into docs/limitations.md and docs/defects.md.

`--check` only compares.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import known_defects

ROOT = Path(__file__).resolve().parents[1]
MANUAL = ROOT / "docs" / "limitations.md"
DEFECTS = ROOT / "docs" / "defects.md"
TABLE = ROOT / "verifier" / "limitations" / "limitations.json"
GENERATED = re.compile(r"(?s)(?<=<!-- generated -->\n).*(?=<!-- end -->)")

Entry = dict[str, Any]


def releases() -> list[dict[str, str]]:
    command: list[str | Path] = [ROOT / "build" / "bin" / "plumbline", "toolchain", "list"]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = [row.split() for row in listing.partition("\n\n")[0].splitlines()[1:]]
    return [
        {"tileiras": row[0], "libnvvm": row[1], "ptxas": row[2], "nvlink": row[2]} for row in rows
    ]


def affects(entry: Entry, release: dict[str, str]) -> bool:
    groups = entry["affects"]
    return any(all(release.get(name) in group[name] for name in group) for group in groups)


def versions(entry: Entry) -> str:
    def span(listed: list[str]) -> str:
        return ", ".join(listed) if len(listed) < 4 else f"{listed[0]} to {listed[-1]}"

    return "; ".join(
        " with ".join(f"{name} {span(group[name])}" for name in group) for group in entry["affects"]
    )


def table(heading: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |\n" for row in [heading, *rows]]
    return lines[0] + "|" + "---|" * len(heading) + "\n" + "".join(lines[1:])


def tables() -> str:
    entries = json.loads(TABLE.read_text())["limitations"]
    known = releases()
    faults = [
        [
            f"`{entry['id']}`",
            entry["title"].replace("<", "\\<"),
            versions(entry),
            ", ".join(entry["modes"]),
            f"`{entry['mechanism']}`" if "mechanism" in entry else "broad",
        ]
        for entry in entries
    ]
    grid = [
        [f"`{entry['id']}`", *("x" * affects(entry, one) for one in known)]
        for entry in entries
        if any(affects(entry, one) for one in known)
    ]
    return (
        table(["id", "fault", "versions", "modes", "mechanism"], faults)
        + "\nBy release, each with its own components:\n\n"
        + table(["id", *(release["tileiras"] for release in known)], grid)
    )


def main() -> None:
    pages = {
        MANUAL: GENERATED.sub(lambda _: tables(), MANUAL.read_text()),
        DEFECTS: known_defects.page(json.loads(TABLE.read_text())["limitations"]),
    }
    for path, current in pages.items():
        if "--check" not in sys.argv:
            path.write_text(current)
        elif current != path.read_text():
            sys.exit(f"{path} is out of date; run {sys.argv[0]}")


if __name__ == "__main__":
    main()
