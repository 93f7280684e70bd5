"""gdb runs this on the host's build. It reads request.json, and writes stops.json."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from signal import SIGTRAP
from typing import Any

import gdb

ELEMENTS_TRACED = 4
INTEGERS = gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_ENUM
REQUEST = json.loads(Path("request.json").read_text())
Leaves = Iterator[tuple[str, bool | int | float]]


def is_in_array(address: int, size: int) -> bool:
    """A pointer to anything else may be past its end, or dangle."""
    count = int(gdb.parse_and_eval("plumbline_host::array_count"))
    arrays = gdb.parse_and_eval("plumbline_host::arrays")
    starts = ((int(arrays[one]["bytes"]), int(arrays[one]["size"])) for one in range(count))
    return any(start <= address <= start + length - size for start, length in starts)


def members(prefix: str, value: Any, may_follow: bool) -> Leaves:
    for field in value.type.strip_typedefs().fields():
        if not hasattr(field, "bitpos") or field.artificial:
            continue
        if field.is_base_class or not field.name:
            if field.type.strip_typedefs().code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
                yield from members(prefix, value[field], may_follow)
        else:
            yield from leaves(prefix + field.name, value[field], may_follow)


def pointee(key: str, pointer: Any) -> Leaves:
    target = pointer.type.strip_typedefs().target().strip_typedefs()
    is_known = key == "this" or (
        REQUEST["with_shared"] and is_in_array(int(pointer), target.sizeof)
    )
    if is_known and target.code == gdb.TYPE_CODE_STRUCT:
        yield from members(key + "->", pointer.dereference(), False)
    elif is_known and target.code != gdb.TYPE_CODE_VOID:
        yield from leaves(key + "[0]", pointer.dereference(), False)


def leaves(key: str, value: Any, may_follow: bool = True) -> Leaves:
    kind = value.type.strip_typedefs()
    if kind.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        target = value.referenced_value()
        if may_follow and (REQUEST["with_shared"] or not is_in_array(int(target.address), 1)):
            yield from leaves(key, target, False)
    elif kind.code == gdb.TYPE_CODE_PTR and may_follow:
        yield from pointee(key, value)
    elif kind.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        yield from members(key + ".", value, may_follow)
    elif kind.code == gdb.TYPE_CODE_ARRAY:
        for index in range(min(kind.range()[1] + 1, ELEMENTS_TRACED)):
            yield from leaves(f"{key}[{index}]", value[index], may_follow)
    elif kind.code == gdb.TYPE_CODE_FLT and kind.sizeof <= 8:
        yield key, float(value)
    elif kind.code == gdb.TYPE_CODE_BOOL:
        # Only its whole byte tells the pattern from `true`.
        yield key, bool(value) if int(value) in (0, 1) else int(value)
    elif kind.code in INTEGERS and kind.sizeof <= 8:
        yield key, int(value)


def values_of(frame: Any) -> dict[str, bool | int | float] | None:
    """None in a lambda."""
    if "lambda" in (frame.name() or "") or (frame.name() or "").startswith("operator()"):
        return None
    values: dict[str, bool | int | float] = {}
    hidden, block, line = set(), frame.block(), frame.find_sal().line
    while True:
        for symbol in block:
            if not (symbol.is_variable or symbol.is_argument) or symbol.name in hidden:
                continue
            # Before its declaration a name may or may not hide another.
            hidden.add(symbol.name)
            is_declared = symbol.is_argument or symbol.line < line
            is_private = symbol.addr_class != gdb.SYMBOL_LOC_STATIC or REQUEST["with_shared"]
            if is_declared and is_private and not symbol.name.startswith("__"):
                # g++ gives no place to some that are never read.
                with contextlib.suppress(gdb.error):
                    values.update(leaves(symbol.name, symbol.value(frame)))
        if block.function is not None:
            return values
        block = block.superblock


def first_addresses() -> dict[int, tuple[str, int]]:
    """Of each line in each function, in the files below the source's folder."""
    lowest: dict[tuple[str, int, int], int] = {}
    for name in gdb.execute("info sources", to_string=True).replace("\n", ", ").split(", "):
        if not Path(name).is_relative_to(REQUEST["folder"]) or not Path(name).is_file():
            continue
        if Path(name).name == "host_cuda.cuh" or Path(name).parent == Path.cwd():
            continue
        for number in range(1, Path(name).read_bytes().count(b"\n") + 2):
            try:
                places = gdb.decode_line(f"'{name}':{number}")[1] or ()
            except gdb.error:
                break
            for place in places:
                block = gdb.block_for_pc(place.pc) if place.pc and place.line == number else None
                while block is not None and block.function is None:
                    block = block.superblock
                if block is not None and place.pc != block.start:
                    key = name, number, block.start
                    lowest[key] = min(place.pc, lowest.get(key, place.pc))
    return {address: (name, number) for (name, number, _), address in lowest.items()}


def main() -> None:
    for setting in "startup-with-shell off", "debuginfod enabled off", "disable-randomization off":
        gdb.execute(f"set {setting}")
    lines = first_addresses()
    stops: list[list[Any]] = []
    for address in lines:
        gdb.Breakpoint(f"*{address}", internal=True).condition = "plumbline_host::is_watched"
    gdb.execute("run", to_string=True)
    while gdb.selected_inferior().pid != 0:
        frame = gdb.selected_frame()
        if frame.pc() not in lines or gdb.parse_and_eval("$_siginfo.si_signo") != int(SIGTRAP):
            return
        if len(stops) == REQUEST["stop_limit"]:
            raise RuntimeError(f"the thread has more than the limit of {len(stops)} stops")
        stops.append([*lines[frame.pc()], values_of(frame)])
        gdb.execute("continue", to_string=True)
    if gdb.convenience_variable("_exitcode") == 0:
        Path("stops.json").write_text(json.dumps(stops))


main()
