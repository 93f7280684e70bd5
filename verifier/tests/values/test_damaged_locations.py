"""Single damages to locations, against the sound build's trace. `ci/bench values` counts them."""

import copy
from random import Random

import pytest

from harness.programs import plumbline
from harness.ptx_dwarf import BLOCK, PLUS, REGISTER, PtxDwarf, Reader, register
from harness.values import OF_CPP, Run, by_nvcc, recorded, trace_of

pytestmark = pytest.mark.survey


def expressions_of(die):
    return (
        [die["location"]] if die.forms["location"] == BLOCK else [one[2] for one in die["location"]]
    )


def take_another_register(dies, random):
    expression = random.choice(expressions_of(random.choice(dies)))
    if expression[0] == REGISTER:
        name = Reader(expression, 1).leb().to_bytes(8, "big").lstrip(b"\0").decode()
        expression[:] = register(f"{name.rstrip('0123456789')}{random.randint(1, 12)}")


def move_slot(dies, random):
    expression = expressions_of(random.choice(dies))[0]
    if expression[0] != REGISTER and len(expression) > 8:
        offset = Reader(expression, 10).leb() if PLUS in expression[9:10] else 0
        expression[9:] = [PLUS, (offset + random.choice([4, 8])) % 128]


def swap_locations(dies, random):
    one, other = (random.choice(expressions_of(random.choice(dies))) for _ in range(2))
    if one[0] == other[0]:
        one[:], other[:] = list(other), list(one)


def lengthen_entry(dies, random):
    die = random.choice(dies)
    if die.forms["location"] != BLOCK and len(entries := die["location"]) > 1:
        index = random.randrange(len(entries) - 1)
        entries[index][1] = entries.pop(index + 1)[1]


def changes_what_is_printed(before, after):
    """Of the values that the sound build has."""
    return any(
        one["values"].items() - other["values"].items()
        for one, other in zip(before, after, strict=True)
    )


def test_nearly_each_that_changes_a_printed_value_is_caught(size):
    random, tried, caught, unsealed = Random(1), 0, 0, 0
    (ptx,) = by_nvcc("sums", with_cubin=False).files
    dwarf = PtxDwarf(ptx)
    traces = {kernel: recorded(Run([ptx], kernel), f"{kernel}.json") for kernel in OF_CPP}
    while tried < size(full=200, sample=40):
        kernel = random.choice(OF_CPP)
        dies = [die for die in dwarf.named(kernel, "subprogram").walk() if "location" in die]
        sound = [copy.deepcopy(die["location"]) for die in dies]
        damage = random.choice(
            [take_another_register] * 3 + [move_slot, swap_locations, lengthen_entry]
        )
        damage(dies, random)
        if sound == [die["location"] for die in dies]:
            continue
        run = Run([dwarf.write()], kernel)
        for die, location in zip(dies, sound, strict=True):
            die["location"] = location
        if changes_what_is_printed(traces[kernel], recorded(run)):
            tried += 1
            caught += plumbline("step", *run.words, f"--expect={kernel}.json").returncode == 1
            unsealed += plumbline("step", *run.words, trace_of(*traces[kernel])).returncode == 1
    print(f"\n| {tried} | {caught} | {unsealed} |")
    assert (caught >= 0.95 * tried, unsealed >= 0.85 * tried) == (True, True)
