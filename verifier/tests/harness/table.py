"""The built-in table of limitations."""

import json

from harness.programs import ROOT

TABLE = json.loads((ROOT / "verifier" / "limitations" / "limitations.json").read_text())
ENTRIES = {entry["id"]: entry for entry in TABLE["limitations"]}


ASSEMBLER = ("tileiras", "libnvvm", "ptxas", "nvlink")
RUN_RULES = {path.stem.replace("_", "-") for path in ROOT.glob("verifier/rules/values/*")}
# Only `step` meets these.
OF_RUNS = [name for name in ENTRIES if set(ENTRIES[name].get("rules", [""])) <= RUN_RULES]
OF_FRONT_ENDS = [
    name for name in ENTRIES if ENTRIES[name]["component"] not in ASSEMBLER and name not in OF_RUNS
]
VARIABLE_RULES = {path.stem.replace("_", "-") for path in ROOT.glob("verifier/rules/variables/*")}
OF_VARIABLES = [name for name in ENTRIES if VARIABLE_RULES & set(ENTRIES[name].get("rules", []))]
# Less those in variables and their values.
OF_ASSEMBLERS = [name for name in ENTRIES if name not in OF_FRONT_ENDS + OF_VARIABLES + OF_RUNS]


def with_source(*endings):
    return [
        name for name in OF_ASSEMBLERS if ENTRIES[name]["reproducer"]["source"].endswith(endings)
    ]


WITH_TILEIRAS = with_source(".py")
WITHOUT_TILEIRAS = with_source(".cu", ".ll")
FROM_TRIAGE = [name for name in OF_ASSEMBLERS if name not in WITH_TILEIRAS + WITHOUT_TILEIRAS]


def versions_of(limitation):
    """Of the component at fault."""
    entry = ENTRIES[limitation]
    return [version for group in entry["affects"] for version in group[entry["component"]]]
