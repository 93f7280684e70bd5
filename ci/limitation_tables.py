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
PLUMBLINE = ROOT / "build" / "bin" / "plumbline"

Entry = dict[str, Any]


def output_of(*arguments: str) -> str:
    return subprocess.check_output([PLUMBLINE, *arguments], text=True)


def releases() -> list[dict[str, str]]:
    listing = output_of("toolchain", "list")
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


def entry_tables(entries: list[Entry]) -> str:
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


def glossary(heading: list[str], entries: dict[str, Entry], section: str) -> str:
    """Each name with that section of `plumbline explain` for an entry that uses it."""
    rows = []
    for name, entry in entries.items():
        paragraphs = output_of("explain", entry["id"]).split("\n\n")
        text = next(one for one in paragraphs if one.startswith(section)).partition("\n")[2]
        general = " ".join(text.split()).partition("; operations ")[0]
        rows.append([f"`{name}`", known_defects.prose(general)])
    return table(heading, rows)


def manual(entries: list[Entry]) -> str:
    by_mechanism = {one["mechanism"]: one for one in entries if "mechanism" in one}
    by_predicate = {one["symptom"]["predicate"]: one for one in entries}
    parts = {
        "entries": entry_tables(entries),
        "mechanisms": glossary(["mechanism", "what it does"], by_mechanism, "Predicts"),
        "predicates": glossary(["predicate", "holds for"], by_predicate, "Symptom"),
    }
    return re.sub(
        r"(?s)<!-- (\w+) -->\n.*?<!-- end -->",
        lambda found: f"<!-- {found[1]} -->\n{parts[found[1]]}<!-- end -->",
        MANUAL.read_text(),
    )


def main() -> None:
    entries = json.loads(TABLE.read_text())["limitations"]
    pages = {MANUAL: manual(entries), DEFECTS: known_defects.page(entries)}
    for path, current in pages.items():
        if "--check" not in sys.argv:
            path.write_text(current)
        elif current != path.read_text():
            sys.exit(f"{path} is out of date; run {sys.argv[0]}")


if __name__ == "__main__":
    main()
