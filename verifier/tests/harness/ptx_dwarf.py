"""The DIEs and the location lists of PTX, to be edited and written again."""

import dataclasses
import re
from pathlib import Path

from harness.cubin_editor import leb

# fmt: off
TAGS = {
    0x01: "array", 0x04: "enum", 0x05: "parameter", 0x0B: "block", 0x0D: "member", 0x0F: "pointer",
    0x13: "struct", 0x17: "union", 0x1D: "call", 0x21: "subrange", 0x24: "base", 0x28: "enumerator",
    0x2E: "subprogram", 0x34: "variable",
}
ATTRIBUTES = {
    0x02: "location", 0x03: "name", 0x0B: "size", 0x0C: "bit_offset", 0x0D: "bit_size",
    0x11: "low_pc", 0x12: "high_pc", 0x1C: "value", 0x31: "origin", 0x33: "address_class",
    0x37: "count", 0x38: "offset", 0x3B: "line", 0x3E: "encoding", 0x49: "type",
}
# fmt: on
FIXED_SIZES = {0x01: 8, 0x05: 2, 0x06: 4, 0x07: 8, 0x0B: 1, 0x0C: 1, 0x10: 4, 0x13: 4}
STRING, BLOCK, SIGNED, UNSIGNED, REFERENCES = 0x08, 0x0A, 0x0D, 0x0F, (0x10, 0x13)
ADDRESS, PLUS, REGISTER, INDIRECT = 0x03, 0x23, 0x90, 0x92


@dataclasses.dataclass(frozen=True)
class Label:
    text: str
    size: int = 8


def cells_in(body):
    """A number for each byte. A label is followed by None for the rest of its bytes."""
    cells = []
    for bits, words in re.findall(r"\.b(\d+)\s+([^\n/]+)", body):
        size = int(bits) // 8
        for word in map(str.strip, words.split(",")):
            if re.fullmatch(r"\d+", word):
                cells += int(word).to_bytes(size, "little")
            else:
                cells += [Label(word, size)] + [None] * (size - 1)
    return cells


def text_of(cells):
    return "".join(
        f".b{cell.size * 8} {cell.text}\n" if isinstance(cell, Label) else f".b8 {cell}\n"
        for cell in cells
        if cell is not None
    )


def label(text, size=8):
    return [Label(text, size)] + [None] * (size - 1)


def register(name, operation=REGISTER):
    return [operation, *leb(int.from_bytes(name.encode(), "big"))]


class Reader:
    def __init__(self, cells, at=0):
        self.cells, self.at = cells, at

    def take(self, count):
        self.at += count
        return self.cells[self.at - count : self.at]

    def number(self, size):
        cells = self.take(size)
        return cells if isinstance(cells[0], Label) else int.from_bytes(cells, "little")

    def leb(self, signed=False):
        value = shift = 0
        while True:
            (byte,) = self.take(1)
            value, shift = value | (byte & 0x7F) << shift, shift + 7
            if byte < 0x80:
                return value - (1 << shift if signed and byte & 0x40 else 0)

    def value(self, form):
        if form == STRING:
            return bytes(self.take(self.cells.index(0, self.at) - self.at + 1)[:-1]).decode()
        if form == BLOCK:
            return self.take(self.number(1))
        if form in (SIGNED, UNSIGNED):
            return self.leb(form == SIGNED)
        return self.number(FIXED_SIZES[form])


def written(form, value):
    if form == STRING:
        return [*value.encode(), 0]
    if form == BLOCK:
        return [len(value), *value]
    if form in (SIGNED, UNSIGNED):
        return list(leb(value, form == SIGNED))
    if isinstance(value, list):
        return value
    return list((value % 256 ** FIXED_SIZES[form]).to_bytes(FIXED_SIZES[form], "little"))


class Die:
    """Its attributes are items, by the names above or else by their numbers."""

    def __init__(self, tag, has_children, parent):
        self.tag, self.has_children, self.parent = tag, has_children, parent
        self.forms, self.values, self.children = {}, {}, []

    def __getitem__(self, attribute):
        return self.values[attribute]

    def __setitem__(self, attribute, value):
        assert attribute in self.forms
        self.values[attribute] = value

    def __contains__(self, attribute):
        return attribute in self.values

    @property
    def kind(self):
        return TAGS.get(self.tag)

    @property
    def name(self):
        return self["origin"].name if "origin" in self else self.values.get("name")

    def place(self, expression):
        """Gives it a single location."""
        self.forms["location"], self.values["location"] = BLOCK, expression

    def remove(self):
        self.parent.children.remove(self)

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()


class PtxDwarf:
    """Of a file with one unit. A list is a `location` of [begin, end, expression] entries."""

    def __init__(self, path):
        self.text = Path(path).read_text()
        self.shapes, self.by_offset = {}, {}
        self.lists = cells_in(self.section("loc") or "")
        abbreviations = Reader(cells_in(self.section("abbrev")))
        while code := abbreviations.leb():
            tag, has_children = abbreviations.leb(), abbreviations.number(1)
            pairs = list(iter(lambda: (abbreviations.leb(), abbreviations.leb()), (0, 0)))
            self.shapes[code] = tag, has_children, pairs
        info = Reader(cells_in(self.section("info")))
        self.heading = info.take(11)[4:]
        self.root = self.read(info, None)
        for die in self.root.walk():
            for attribute, form in die.forms.items():
                if form in REFERENCES:
                    value = die[attribute]
                    offset = value if isinstance(value, int) else self.offset_in(value)
                    die[attribute] = self.by_offset[offset]
            if die.forms.get("location", BLOCK) != BLOCK:
                die["location"] = self.read_list(self.offset_in(die["location"]))

    @staticmethod
    def offset_in(cells):
        return int(cells[0].text.partition("+")[2] or 0)

    def find_section(self, name):
        return re.search(rf"\.section\s+\.debug_{name}\s*{{([^}}]*)}}", self.text)

    def section(self, name):
        found = self.find_section(name)
        return found and found[1]

    def read(self, info, parent):
        offset = info.at
        if not (code := info.leb()):
            return None
        tag, has_children, pairs = self.shapes[code]
        die = self.by_offset[offset] = Die(tag, has_children, parent)
        for number, form in pairs:
            attribute = ATTRIBUTES.get(number, number)
            die.forms[attribute], die.values[attribute] = form, info.value(form)
        if has_children:
            die.children = list(iter(lambda: self.read(info, die), None))
        return die

    def read_list(self, offset):
        lists, entries = Reader(self.lists, offset), []
        while (ends := [lists.number(8), lists.number(8)]) != [0, 0]:
            entries.append([*ends, lists.take(lists.number(2))])
        return entries

    def all(self, *kinds):
        return [die for die in self.root.walk() if die.kind in kinds]

    def named(self, name, kind=None, within=None):
        """The last, which for a variable is no abstract one. `within` names a function."""
        top = self.named(within, "subprogram") if within else self.root
        return [die for die in top.walk() if die.name == name and kind in (None, die.kind)][-1]

    def lay_out(self, offsets):
        """The three sections. `offsets` are those of the DIEs, as far as they are known."""
        numbers = {name: number for number, name in ATTRIBUTES.items()}
        codes, info, lists = {}, [0] * 11, []

        def add(die):
            offsets[die] = len(info)
            pairs = tuple((numbers.get(name, name), form) for name, form in die.forms.items())
            info.extend(leb(codes.setdefault((die.tag, die.has_children, pairs), len(codes) + 1)))
            for attribute, form in die.forms.items():
                value = die[attribute]
                if isinstance(value, Die):
                    value = offsets.get(value, 0)
                elif attribute == "location" and form != BLOCK:
                    value = label(f".debug_loc+{len(lists)}", 4)
                    for begin, end, expression in die[attribute]:
                        lists.extend([*begin, *end, *written(0x05, len(expression)), *expression])
                    lists.extend([0] * 16)
                info.extend(written(form, value))
            for child in die.children:
                add(child)
            info.extend([0] * die.has_children)

        add(self.root)
        info[:11] = [*written(0x06, len(info) - 4), *self.heading]
        abbreviations = []
        for (tag, has_children, pairs), code in codes.items():
            numbers_of_shape = [code, tag, has_children, *(n for pair in pairs for n in pair), 0, 0]
            abbreviations += b"".join(map(leb, numbers_of_shape))
        return {"info": info, "abbrev": [*abbreviations, 0], "loc": lists}

    def write(self, path="edited.ptx"):
        offsets, text = {}, self.text
        self.lay_out(offsets)
        for name, cells in self.lay_out(offsets).items():
            if found := self.find_section(name):
                text = text.replace(found[0], f".section .debug_{name}\n{{\n{text_of(cells)}}}")
        Path(path).write_text(text)
        return Path(path)
