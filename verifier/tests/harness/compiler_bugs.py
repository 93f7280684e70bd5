"""Systematic bugs, of the kind that a compiler has, written into PTX.

Each takes the locations of the instructions, in order, and changes them in place.
"""

import dataclasses
import re
from pathlib import Path

from harness.damage import LOC


@dataclasses.dataclass(frozen=True)
class Frame:
    file: int
    line: int
    column: int
    name: str | None = None


@dataclasses.dataclass
class Located:
    text: str
    chain: list

    def has(self, *words):
        return any(re.search(rf"(^|\s){word}", self.text) for word in words)


def located(text):
    """Each line but a .loc. Those of instructions have their chain."""
    lines, latest, chain = [], {}, []
    for line in text.splitlines():
        if loc := LOC.search(line):
            frame = Frame(*map(int, loc["position"].split()), loc["name"])
            chain = latest[loc["position"]] = [frame, *latest.get(loc["caller"], [])]
        else:
            is_instruction = re.match(r"\s+(@\S+\s+)?[a-z]\w*[.\s;]", line)
            lines.append(Located(line, list(chain) if is_instruction else []))
    return lines


def written(lines):
    text, before = [], []
    for line in lines:
        if line.chain and line.chain != before:
            before, caller = line.chain, None
            for frame in reversed(line.chain):
                position = f"{frame.file} {frame.line} {frame.column}"
                call = f", function_name {frame.name}, inlined_at {caller}" if caller else ""
                text.append(f"\t.loc {position}{call}")
                caller = position
        text.append(line.text)
    return "\n".join(text) + "\n"


def with_bug(sound, bug, name):
    lines = located(Path(sound).read_text())
    bug([line for line in lines if line.chain])
    Path(name).write_text(written(lines))
    return Path(name)


def each_frame(change):
    """`change` takes a frame and its depth from the innermost, and gives new fields."""

    def bug(code):
        for one in code:
            one.chain = [
                dataclasses.replace(frame, **change(frame, depth)) if frame.line else frame
                for depth, frame in enumerate(one.chain)
            ]

    return bug


def each_chain(change):
    def bug(code):
        for one in code:
            one.chain = change(one.chain)

    return bug


def on_neighbour(step, *words):
    """These instructions take the location of the nearest code with another line."""

    def bug(code):
        true = [one.chain for one in code]
        for index, one in enumerate(code):
            others = true[index::step]
            if one.has(*words):
                one.chain = next(
                    (c for c in others if c[0].line not in (0, one.chain[0].line)), one.chain
                )

    return bug


def on_definition_line(*words):
    def bug(code):
        for one in code:
            if one.has(*words):
                one.chain = code[0].chain

    return bug


def back_edges_on_last_line_of_body(code):
    (body,) = (one for one in code if one.has(r"mul\.f32") and len(one.chain) == 1)
    after = code[code.index(body) :]
    edge = next(index for index, one in enumerate(after) if one.has("bra"))
    for one in after[: edge + 1]:
        one.chain = body.chain


def flattened(line):
    """The helper that has this line is charged to its calls."""
    return each_chain(lambda chain: chain[1:] if chain[0].name and chain[0].line == line else chain)


def calls_swapped(code):
    calls = sorted({one.chain[1] for one in code if len(one.chain) == 3}, key=lambda f: f.line)
    other = {calls[0]: calls[1], calls[1]: calls[0]}
    for one in code:
        one.chain = [other.get(frame, frame) for frame in one.chain]


def one_instruction_late(code):
    true = [one.chain for one in code]
    for one, chain in zip(code[1:], true, strict=False):
        one.chain = chain


BUGS = {
    "every line one late": each_frame(lambda frame, _: {"line": frame.line + 1}),
    "every line one early": each_frame(lambda frame, _: {"line": frame.line - 1}),
    "helpers one late": each_frame(lambda frame, _: {"line": frame.line + bool(frame.name)}),
    "calls one late": each_frame(lambda frame, depth: {"line": frame.line + bool(depth)}),
    "two files swapped": each_frame(
        lambda frame, _: {"file": {1: 2, 2: 1}.get(frame.file, frame.file)}
    ),
    "helpers in the kernel's file": each_frame(lambda frame, _: {"file": 1}),
    "even lines only": each_frame(lambda frame, _: {"line": frame.line & ~1}),
    "loads on the statement before": on_neighbour(-1, r"ld\.global"),
    "loads on the statement after": on_neighbour(1, r"ld\.global"),
    "stores on the statement before": on_neighbour(-1, r"st\.global"),
    "shared memory on the statement before": on_neighbour(-1, r"st\.shared", r"ld\.shared"),
    "barriers on the statement before": on_neighbour(-1, r"bar\."),
    "branches on the statement after": on_neighbour(1, "bra"),
    "comparisons on the statement before": on_neighbour(-1, "setp"),
    "arithmetic on its user's line": on_neighbour(1, r"add\.f32", r"mul\.f32"),
    "atomics on the definition line": on_definition_line("atom", "red"),
    "addresses on the definition line": on_definition_line(r"mul\.wide", r"add\.s64"),
    "back edges on the body's last line": back_edges_on_last_line_of_body,
    "one helper flattened": flattened(12),
    "every helper flattened by one level": each_chain(lambda chain: chain[1:] or chain),
    "middle frames dropped": each_chain(lambda c: [c[0], c[-1]] if len(c) > 2 else c),
    "callers dropped": each_chain(lambda c: [dataclasses.replace(c[0], name=None)]),
    "two calls swapped": calls_swapped,
    "each location one instruction late": one_instruction_late,
    "helpers on line 0": each_chain(lambda c: [Frame(c[0].file, 0, 0)] if len(c) > 1 else c),
}
