"""The real cuda-gdb, with no GPU."""

import struct
import subprocess
from pathlib import Path

from elftools.elf.elffile import ELFFile

from harness.programs import ROOT

CUDA_GDB = ROOT / "build" / "cuda-gdb" / "bin" / "cuda-gdb"
MARK = "<<next>>"
ALLOCATED = 2
SECTION_SPACING = 1 << 24
# R_CUDA_32 and R_CUDA_64
RELOCATION_FORMS = {1: "<I", 2: "<Q"}


def ask(commands, *arguments):
    """What each command prints, errors included."""
    words = [word for command in commands for word in ("-ex", rf"echo {MARK}\n", "-ex", command)]
    done = subprocess.run(
        [CUDA_GDB, "-nx", "-batch", "-ex", "set width 0", *arguments, *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
        check=False,
    )
    answers = [answer.strip("\n") for answer in done.stdout.split(MARK)[1:]]
    assert len(answers) == len(commands), done.stdout
    return answers


def relocated(cubin):
    """A copy as a driver would load it, and the address of each symbol.

    cuda-gdb applies no relocation itself, and would take every function to start at 0.
    """
    content, addresses = bytearray(Path(cubin).read_bytes()), {}
    with Path(cubin).open("rb") as file:
        elf = ELFFile(file)
        sections = list(elf.iter_sections())
        bases = [
            index * SECTION_SPACING if one.name.startswith((".text.", ".nv.global")) else 0
            for index, one in enumerate(sections)
        ]
        table, values = elf.get_section_by_name(".symtab"), []
        for index, symbol in enumerate(table.iter_symbols()):
            section = symbol["st_shndx"]
            values.append(symbol["st_value"] + (bases[section] if isinstance(section, int) else 0))
            addresses[symbol.name] = values[-1]
            struct.pack_into("<Q", content, table["sh_offset"] + index * 24 + 8, values[-1])
        for index, section in enumerate(sections):
            header = elf["e_shoff"] + index * elf["e_shentsize"]
            struct.pack_into("<Q", content, header + 16, bases[index])
            if section["sh_type"] not in ("SHT_REL", "SHT_RELA"):
                continue
            struct.pack_into("<Q", content, header + 32, 0)
            target = sections[section["sh_info"]]
            for one in section.iter_relocations() if not target["sh_flags"] & ALLOCATED else ():
                if form := RELOCATION_FORMS.get(one["r_info_type"]):
                    at = target["sh_offset"] + one["r_offset"]
                    (in_place,) = struct.unpack_from(form, content, at)
                    addend = one["r_addend"] if one.is_RELA() else in_place
                    struct.pack_into(form, content, at, values[one["r_info_sym"]] + addend)
    copy = Path(f"relocated-{Path(cubin).name}")
    copy.write_bytes(content)
    return copy, addresses
