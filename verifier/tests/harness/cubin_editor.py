"""Changes the rows and DIEs of a cubin that has one kernel, without any code of Plumbline's."""

import dataclasses
import io
import struct

from elftools.elf.elffile import ELFFile

COPY, ADVANCE_PC, ADVANCE_LINE, SET_FILE = 1, 2, 3, 4
PROLOGUE_END = 10
END_SEQUENCE, SET_ADDRESS, INLINED_CALL = 1, 2, 0x90


@dataclasses.dataclass(eq=False)
class Row:
    address: int = 0
    file: int = 1
    line: int = 1
    caller: "Row | None" = None
    name: int = 0


def leb(number, signed=False):
    low, rest = number & 0x7F, number >> 7
    is_last = rest == (-1 if signed and low & 0x40 else 0)
    return bytes([low]) if is_last else bytes([low | 0x80]) + leb(rest, signed)


def read_leb(stream, signed=False):
    number = shift = 0
    while True:
        byte = stream.read(1)[0]
        number |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return number - (1 << shift if signed and byte & 0x40 else 0)


def extended(body):
    return b"\0" + leb(len(body)) + body


class CubinEditor:
    def __init__(self, content):
        self.content = bytearray(content)
        self.elf = ELFFile(io.BytesIO(content))
        program = self.elf.get_section_by_name(".debug_line").data()
        start = 10 + struct.unpack_from("<I", program, 6)[0]
        # The first instruction stays where it is, since a relocation points at it.
        assert program[start : start + 3] == bytes([0, 9, SET_ADDRESS])
        self.heading = program[4 : start + 11]
        self.rows, self.end = self.decode(program, start + 11)

    @staticmethod
    def decode(program, start):
        step, _, line_base, line_range, opcode_base = struct.unpack_from("<BBbBB", program, 10)
        assert step == 1
        stream, rows, now = io.BytesIO(program[start:]), [], Row()
        while True:
            opcode = stream.read(1)[0]
            if opcode >= opcode_base:
                now.address += (opcode - opcode_base) // line_range
                now.line += line_base + (opcode - opcode_base) % line_range
            elif opcode == ADVANCE_PC:
                now.address += read_leb(stream)
            elif opcode == ADVANCE_LINE:
                now.line += read_leb(stream, signed=True)
            elif opcode == SET_FILE:
                now.file = read_leb(stream)
            elif opcode == 0:
                body = io.BytesIO(stream.read(read_leb(stream)))
                kind = body.read(1)[0]
                if kind == END_SEQUENCE:
                    assert stream.read() == b""
                    return rows, now.address
                if kind == INLINED_CALL:
                    context = read_leb(body)
                    now.caller = rows[context - 1] if context else None
                now.name = read_leb(body)
            else:
                assert opcode in (COPY, PROLOGUE_END)
            if opcode >= opcode_base or opcode == COPY:
                rows.append(dataclasses.replace(now))

    def encode(self):
        program, before = bytearray(self.heading), Row()
        numbers = {row: number for number, row in enumerate(self.rows, 1)}
        for row in self.rows:
            program += bytes([ADVANCE_PC]) + leb(row.address - before.address)
            program += bytes([ADVANCE_LINE]) + leb(row.line - before.line, signed=True)
            program += bytes([SET_FILE]) + leb(row.file)
            if (row.caller, row.name) != (before.caller, before.name):
                context = numbers[row.caller] if row.caller else 0
                program += extended(bytes([INLINED_CALL]) + leb(context) + leb(row.name))
            program.append(COPY)
            before = row
        program += bytes([ADVANCE_PC]) + leb(self.end - before.address)
        program += extended(bytes([END_SEQUENCE]))
        return struct.pack("<I", len(program)) + program

    def row_at(self, address):
        return [row for row in self.rows if row.address <= address][-1]

    def inlined_calls(self):
        """The DIEs, in the order of a dump's inlined scopes."""
        units = self.elf.get_dwarf_info(relocate_dwarf_sections=False).iter_CUs()
        dies = (die for unit in units for die in unit.iter_DIEs())
        return [die for die in dies if die.tag == "DW_TAG_inlined_subroutine"]

    def set_attribute(self, die, name, value):
        attribute = die.attributes[name]
        size = int(attribute.form[-1]) if attribute.form[-1].isdigit() else 4
        at = self.elf.get_section_by_name(".debug_info")["sh_offset"] + attribute.offset
        self.content[at : at + size] = (value % 256**size).to_bytes(size, "little")

    def result(self):
        """With the line program written anew, at the end of the file."""
        content, program = bytearray(self.content), self.encode()
        header = self.elf["e_shoff"] + 64 * self.elf.get_section_index(".debug_line")
        struct.pack_into("<QQ", content, header + 24, len(content), len(program))
        return content + program
