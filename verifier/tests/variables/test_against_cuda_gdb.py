"""Scopes, locations and layouts are those that cuda-gdb reads from the same cubin."""

import re

import pytest

from harness.cuda_gdb import ask, relocated
from harness.variables import SHAPES, SOUND_CPP, full_cubin, full_ptx, graph_of, numba_variables

pytestmark = pytest.mark.slow

CUBINS = {
    **{
        f"nvcc-{source.stem}-{arch}": lambda source=source, arch=arch: full_cubin(
            full_ptx(source, arch), arch
        )
        for source in (SHAPES, SOUND_CPP)
        for arch in ("sm_80", "sm_90", "sm_120")
    },
    **{
        f"numba-{kernel}-{sm}": lambda kernel=kernel, sm=sm: numba_variables(
            kernel, ".cubin", sm=sm
        )[0]
        for kernel in ("scalars", "mixed_tuple", "changes_type", "staged", "counts_down")
        for sm in (90, 120)
    },
}
FIRST_PARAMETER = {"sm_80": 0x160, "sm_90": 0x210, "sm_120": 0x380}
SYMBOL = re.compile(r"(?ms)^Symbol (\S+) is (?!a function)(.*?)(?:, length (\d+))?\.$")
RANGE = re.compile(r"(?s)Range (\w+)-(\w+): (.*?)(?=  Range |\Z)")


def place_in(text):
    """The register, or the offset in the frame, or the address."""
    if found := re.search(r"DW_OP_b?regx (\d+)", text):
        return int(found[1]).to_bytes(8, "big").lstrip(b"\0").decode()
    if "DW_OP_fbreg" in text:
        return "frame", sum(map(int, re.findall(r"DW_OP_plus_uconst (\d+)", text)))
    if found := re.search(r"DW_OP_const[su] (-?\d+)|the constant (-?\d+)", text):
        return "number", int(found[1] or found[2])
    found = re.search(r"at address (\w+)", text)
    return found and ("address", int(found[1], 16))


def scope_of_debugger(answer, base):
    """Of a list, the entries that lie in the function."""
    scope = []
    for name, text, size in SYMBOL.findall(answer):
        ranges = [
            (int(a, 16) - base, int(b, 16) - base, rest) for a, b, rest in RANGE.findall(text)
        ]
        places = [(a, b, place_in(rest)) for a, b, rest in ranges if 0 <= a <= b]
        single = None if "multi-location" in text else place_in(text)
        scope.append((name, int(size), [single] if single else places))
    return scope


def our_place(location, artifact, addresses):
    kind, offset = location["kind"], location["offset"]
    if kind in ("register", "indirect"):
        place = location["name"]
    elif kind == "frame":
        place = "frame", offset
    elif kind == "parameter":
        place = "address", FIRST_PARAMETER[artifact["arch"]] + offset
    elif kind == "symbol":
        place = "address", addresses[location["name"]] + offset
    else:
        place = "number", offset
    limits = location["range"]
    return (limits["begin"], limits["end"], place) if limits else place


def our_scope(function, address, artifact, addresses):
    """The variables of the innermost frame."""
    scopes, around = function["graph"]["scopes"], [None]
    for index, scope in enumerate(scopes):
        covers = any(one["begin"] <= address < one["end"] for one in scope["ranges"])
        if covers and scope["parent"] == around[-1]:
            around.append(index)
    calls = [at for at, index in enumerate(around) if at and scopes[index]["inlined"]]
    return [
        (
            one["name"],
            artifact["types"][one["type"]]["size"],
            [
                our_place(location, artifact, addresses)
                for location in one["locations"]
                if location["range"] != {"begin": 0, "end": 0}
            ],
        )
        for one in function["graph"]["variables"]
        if one["scope"] in around[max(calls, default=0) :] and one["name"]
    ]


@pytest.mark.parametrize("build", CUBINS)
def test_each_scope_has_the_same_variables_in_the_same_places(build):
    cubin = CUBINS[build]()
    artifact, _ = graph_of(cubin)
    copy, addresses = relocated(cubin)
    probes = [
        (function, site["begin"])
        for function in artifact["functions"]
        if function["graph"]["variables"]
        for site in function["sites"]
    ]
    commands = [f"info scope *{addresses[one['symbol']] + offset}" for one, offset in probes]
    _, *answers = ask(["maint set dwarf always-disassemble on", *commands], copy)
    compared = 0
    for (function, offset), answer in zip(probes, answers, strict=True):
        theirs = scope_of_debugger(answer, addresses[function["symbol"]])
        ours = our_scope(function, offset, artifact, addresses)
        assert sorted(ours, key=repr) == sorted(theirs, key=repr), (function["symbol"], offset)
        compared += len(ours)
    assert compared > 30


def layout_of_debugger(answer):
    """The bit offset and the size of each member at the top level, and the whole size."""
    members = re.findall(r"(?m)^/\* +(?:(\d+)(?:: ?(\d+))? +\|)? +(\d+) \*/    \S", answer)
    total = re.findall(r"total size \(bytes\): +(\d+)", answer)[-1]
    return [(int(a or 0) * 8 + int(b or 0), int(size)) for a, b, size in members], int(total)


@pytest.mark.parametrize("build", CUBINS)
def test_each_struct_has_the_same_layout(build):
    cubin = CUBINS[build]()
    types = graph_of(cubin)[0]["types"]
    structs = [
        one
        for one in types.values()
        if one["kind"] in ("struct", "union") and one.get("name") and one.get("members")
    ]
    answers = ask([f"ptype /o {one['kind']} '{one['name']}'" for one in structs], cubin)
    differing = set()
    for struct, answer in zip(structs, answers, strict=True):
        members = [
            (one.get("bit_offset", one.get("offset", 0) * 8), types[one["type"]]["size"])
            for one in struct["members"]
        ]
        assert "total size" in answer, (struct["name"], answer)
        if (members, struct["size"]) != layout_of_debugger(answer):
            differing.add(struct["name"])
    assert structs
    # It takes the wrong one of two offsets: bit-field-offset-doubled.
    has_bit_fields = {one["name"] for one in structs if "bit_size" in one["members"][-1]}
    assert differing == (has_bit_fields if build.startswith("nvcc") and "120" in build else set())
