"""One wrong location in a sound file. Each function may by chance change nothing.

A wrong value is mostly one that the file has elsewhere, as that is the hardest to tell.
"""

import re

from harness.cubin_editor import CubinEditor
from harness.programs import BIN, tool

KINDS = ["line", "file", "name", "caller", "removed"]
LOC = re.compile(
    r"\.loc\s+(?P<position>(?P<file>\d+) (?P<line>\d+) \d+)"
    r"(?P<call>, function_name (?P<name>[^,]+), inlined_at (?P<caller>\d+ \d+ \d+))?"
)


def other_line(line, lines, random):
    return random.choice([random.choice(lines), max(1, line + random.choice([-2, -1, 1, 2]))])


def damage_bytecode(sound, damaged, kind, random, _function):
    tool(BIN / "damage_bytecode", sound, damaged, kind, random.randrange(2**31))


def damage_ptx(sound, damaged, kind, random, _function):
    text = sound.read_text()
    locs = list(LOC.finditer(text))
    calls = [loc for loc in locs if loc["call"]] or locs
    loc = random.choice(calls if kind in ("name", "caller") else locs)
    lines = [int(other["line"]) for other in locs]
    group, value = {
        "line": ("line", str(other_line(int(loc["line"]), lines, random))),
        "file": ("file", random.choice(locs)["file"]),
        "name": ("name", random.choice(calls)["name"]),
        "caller": random.choice([("caller", random.choice(locs)["position"]), ("call", "")]),
        "removed": (0, ""),
    }[kind]
    if loc[group] is not None:
        text = text[: loc.start(group)] + value + text[loc.end(group) :]
    damaged.write_text(text)


def damage_row(editor, row, kind, random):
    earlier = editor.rows[: editor.rows.index(row)]
    if kind == "line":
        row.line = other_line(row.line, [other.line for other in editor.rows], random)
    elif kind == "file":
        row.file = random.choice(editor.rows).file
    elif kind == "name":
        row.name = random.choice(editor.rows).name
    elif kind == "caller":
        row.caller = random.choice([None, row.caller and row.caller.caller, *earlier[-8:]])
    else:
        editor.rows.remove(row)
        for other in editor.rows:
            other.caller = row.caller if other.caller is row else other.caller


def damage_call(editor, address, kind, random, function):
    calls = editor.inlined_calls()
    scopes = zip(calls, function["inlined_scopes"], strict=True)
    around = [die for die, scope in scopes if scope["begin"] <= address < scope["end"]]
    if not around:
        return
    die = random.choice(around)
    name = "DW_AT_abstract_origin" if kind == "name" else "DW_AT_call_line"
    values = [other.attributes[name].value for other in calls]
    own = die.attributes[name].value
    value = random.choice(values) if kind == "name" else other_line(own, values, random)
    editor.set_attribute(die, name, value)


def damage_cubin(sound, damaged, kind, random, function, favours_effects=True):
    """Half of the time at a write or a trap, which few instructions are."""
    editor = CubinEditor(sound.read_bytes())
    effects = [site for site in function["sites"] if site["kind"] in ("write", "trap")]
    address = random.choice(
        random.choice([effects, function["sites"]]) if favours_effects else function["sites"]
    )["begin"]
    if function["mode"] == "full" and kind in ("name", "caller"):
        damage_call(editor, address, kind, random, function)
    else:
        row = editor.row_at(address)
        while row.caller and random.random() < 0.3:
            row = row.caller
        damage_row(editor, row, kind, random)
    damaged.write_bytes(editor.result())
