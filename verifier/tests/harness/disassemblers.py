"""What NVIDIA's disassemblers say, as the oracle for `dump`."""

import re

from harness.programs import component_files, nvidia_tool, tool


def tileirdisasm_operations(path):
    """Each printed operation's name and chain of (subprogram, file, line, column), in order."""
    program = component_files("13.5.79")["tileiras"].with_name("tileirdisasm")
    lines = tool(program, "-g", path).splitlines()
    aliases = dict(line.split(" = ", 1) for line in lines if line.startswith("#"))

    def chain(alias):
        text = aliases[alias]
        if call := re.fullmatch(r"loc\(callsite\((#\w+) at (#\w+)\)\)", text):
            return chain(call[1]) + chain(call[2])
        if text == "loc(unknown)":
            return []
        position, scope = re.fullmatch(r"#cuda_tile.di_loc<(#\w+) in (#\w+)>", text).groups()
        file, line, column = re.fullmatch(r'loc\("(.*)":(\d+):(\d+)\)', aliases[position]).groups()
        return [(re.search(r' name = "(.*?)"', aliases[scope])[1], file, int(line), int(column))]

    operations, unfinished = [], []
    for line in (line.strip() for line in lines if line.startswith(" ")):
        location = re.search(r" loc\((#\w+)\)$", line)
        if start := re.match(r"(?:%[^=]* = )?([a-z_0-9]+)", line):
            operations.append([start[1], None])
            unfinished.append(operations[-1])
        # An operation with regions has its location after the last brace.
        if location:
            unfinished.pop()[1] = chain(location[1])
    return [tuple(operation) for operation in operations]


def nvdisasm_instructions(path):
    """By (section, offset): the mnemonic, and the chain of (file, line) that is in force."""
    instructions = {}
    section, chain, is_fresh = None, [], True
    for line in nvidia_tool("nvdisasm", "-gi", "-c", path).splitlines():
        if start := re.match(r"\s*\.section\s+([^,]+),", line):
            section, chain = start[1], []
        elif frame := re.match(r'\s*//## File "(.*?)", line (\d+)', line):
            chain = [*([] if is_fresh else chain), (frame[1], int(frame[2]))]
            is_fresh = " inlined at " not in line
        elif code := re.match(r"\s*/\*([0-9a-f]+)\*/\s+(?:@!?\w+\s+)?(\w+)", line):
            instructions[section, int(code[1], 16)] = (code[2], chain)
    return instructions
