"""Single damages to the variables and types of nvcc's PTX. `ci/bench variables` counts them."""

import collections
import json
from random import Random

import pytest

from harness.programs import FIXTURES, plumbline
from harness.ptx_dwarf import ADDRESS, BLOCK, PLUS, REGISTER, PtxDwarf, Reader, register
from harness.variables import SHAPES, SOUND_CPP, full_cubin, full_ptx

pytestmark = pytest.mark.survey


def located(dwarf):
    return [die for die in dwarf.all("variable", "parameter") if "location" in die and die.name]


def named_by(die):
    return die.values.get("origin", die)


def used_types(dwarf, *kinds):
    """Those that a variable leads to, and their parts."""
    seen, pending = {}, [named_by(die)["type"] for die in located(dwarf)]
    while pending:
        if (die := pending.pop()) not in seen:
            seen[die] = None
            pending += die.children
            if "type" in die and die.kind != "subrange":
                pending.append(die["type"])
    return [die for die in seen if die.kind in kinds]


def swap(one, other, attribute):
    if one[attribute] == other[attribute]:
        raise IndexError
    one[attribute], other[attribute] = other[attribute], one[attribute]


def two_siblings(dwarf, random, kind):
    one = random.choice([die for die in located(dwarf) if die.kind == kind])
    others = (die for die in one.parent.children if die.kind == kind and "location" in die)
    return one, random.choice([die for die in others if die.name not in (one.name, None)])


def move_member(dwarf, random):
    member = random.choice(used_types(dwarf, "member"))
    offset = Reader(member["offset"], 1).leb()
    member["offset"] = [PLUS, (offset + random.choice([1, 2, 4, 8, -4])) % 128]


def swap_members(dwarf, random):
    members = [one for one in random.choice(used_types(dwarf, "struct")).children if "name" in one]
    swap(random.choice(members), random.choice(members), "name")


def swap_variables(dwarf, random):
    swap(*map(named_by, two_siblings(dwarf, random, "variable")), "name")


def swap_parameters(dwarf, random):
    swap(*map(named_by, two_siblings(dwarf, random, "parameter")), "name")


def swap_locations(dwarf, random):
    one, other = two_siblings(dwarf, random, random.choice(["variable", "parameter"]))
    swap(one, other, "location")
    one.forms["location"], other.forms["location"] = other.forms["location"], one.forms["location"]


def drop_variable(dwarf, random):
    random.choice(located(dwarf)).remove()


def drop_location(dwarf, random):
    random.choice(located(dwarf)).place([])


def change_encoding(dwarf, random):
    base = random.choice(used_types(dwarf, "base"))
    base["encoding"] = random.choice([one for one in (2, 4, 5, 7) if one != base["encoding"]])


def change_type(dwarf, random):
    die = named_by(random.choice(located(dwarf) + used_types(dwarf, "member")))
    kept = die["type"]
    while "type" in kept and kept.kind is None:
        kept = kept["type"]
    die["type"] = random.choice([one for one in used_types(dwarf, "base") if one is not kept])


def change_number(dwarf, random):
    parts = used_types(dwarf, "struct", "subrange", "enumerator", "member", "pointer")
    attributes = ("size", "count", "value", "bit_offset", "bit_size", "address_class")
    die, attribute = random.choice(
        [(one, key) for one in parts for key in attributes if key in one]
    )
    die[attribute] = 8 if attribute == "address_class" else die[attribute] + 1


def change_register(dwarf, random):
    die = random.choice(located(dwarf))
    is_single = die.forms["location"] == BLOCK
    expression = die["location"] if is_single else random.choice(die["location"])[2]
    if expression[0] != REGISTER:
        raise IndexError
    name = Reader(expression, 1).leb().to_bytes(8, "big").lstrip(b"\0").decode()
    stem = name.rstrip("0123456789")
    expression[:] = register(f"{stem}{1 + (name == stem + '1')}")


def move_slot(dwarf, random):
    slots = [die["location"] for die in located(dwarf) if die.forms["location"] == BLOCK]
    slot = random.choice([one for one in slots if one[0] == ADDRESS and PLUS in one[9:10]])
    slot[10:] = [(slot[10] + random.choice([4, 8])) % 128]


def move_to_outer_scope(dwarf, random):
    die = random.choice([one for one in located(dwarf) if one.parent.kind == "block"])
    die.remove()
    die.parent.parent.children.insert(0, die)


def drop_entry(dwarf, random):
    lists = [die["location"] for die in located(dwarf) if die.forms["location"] != BLOCK]
    entries = random.choice(lists)
    entries.pop(random.randrange(len(entries)))


DAMAGES = [
    move_member,
    swap_members,
    swap_variables,
    swap_parameters,
    swap_locations,
    drop_variable,
    drop_location,
    change_encoding,
    change_type,
    change_number,
    change_register,
    move_slot,
    move_to_outer_scope,
    drop_entry,
]


def fails(*arguments):
    done = plumbline("check", *arguments, "--format=json", "--no-locations")
    assert done.returncode in (0, 1), done.stderr
    return done.returncode == 1


def damaged(sound, damage, random):
    """IndexError is how a damage says that its choice does not suit it."""
    while True:
        dwarf = PtxDwarf(sound)
        try:
            damage(dwarf, random)
        except IndexError:
            continue
        return dwarf.write()


@pytest.mark.parametrize("damage", DAMAGES)
def test_each_is_caught_against_the_stage_before_and_against_a_snapshot(damage, size):
    random, caught = Random(1), collections.Counter()
    sources = ["--source-root", FIXTURES]
    builds = [full_ptx(source) for source in (SHAPES, SOUND_CPP)]
    for sound in builds:
        for stage, name in [(sound, f"{sound}.json"), (full_cubin(sound), f"{sound}.cubin.json")]:
            assert plumbline("snapshot", stage, "-o", name, *sources).returncode == 0
        rewritten = PtxDwarf(sound).write()
        assert not fails(sound, full_cubin(rewritten), f"--manifest={sound}.json", *sources)
    tried = size(full=72, sample=6)
    for turn in range(tried):
        sound = builds[turn % 2]
        ptx = damaged(sound, damage, random)
        cubin, snapshot = full_cubin(ptx), [f"--manifest={sound}.json", *sources]
        caught["stage"] += fails(sound, cubin)
        caught["snapshot"] += fails(ptx, *snapshot)
        caught["cubin"] += fails(cubin, f"--manifest={sound}.cubin.json", *sources)
        caught["diff"] += json.loads(plumbline("diff", sound, ptx, "--format=json").stdout)["loss"]
        caught["alone"] += fails(ptx, "--fail-on=warning")
    counts = " | ".join(str(caught[how]) for how in ("stage", "snapshot", "cubin", "diff", "alone"))
    print(f"\n| {damage.__name__.replace('_', ' ')} | {tried} | {counts} |")
    assert caught["stage"] == tried
    assert min(caught["snapshot"], caught["cubin"], caught["diff"]) >= tried - max(2, tried // 10)
