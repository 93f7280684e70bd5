"""`pytest --sample` runs a fixed part of each test that is marked `matrix`.

`--again` is for a second pass over that sample, and runs a fixed quarter of each file.
"""

import collections
import hashlib
import math

import pytest

# A cell with one of these in its name is a case of the tileiras 13.4 loss, and always runs.
THE_LOSS = ("13.4.92,libnvvm=13.3.33", "older-libnvvm-loses-locations")


def pytest_addoption(parser):
    parser.addoption("--sample", action="store_true", help="run a part of each large matrix")
    parser.addoption("--again", action="store_true", help="run a quarter of what has run already")


def chosen(cells, count):
    """Names of `count` cells, which are given as {name: {axis: value}}.

    Each next one has the values that were taken least so far. Digests of the names break ties, so
    the choice is the same everywhere, and two tests over the same kernels take different ones.
    """
    waiting = sorted(cells, key=lambda name: hashlib.sha256(name.encode()).digest())
    taken, uses = set(), collections.Counter()
    for _ in range(min(count, len(waiting))):
        best = min(waiting, key=lambda name: sum(uses[value] for value in cells[name].items()))
        waiting.remove(best)
        taken.add(best)
        uses.update(cells[best].items())
    return taken | {name for name in waiting if any(word in name for word in THE_LOSS)}


def repeats_left_out(items):
    """Slow tests and fuzzers have had no first pass, and the sanitizers see most on bad input."""
    files = collections.defaultdict(dict)
    for item in items:
        is_first_run = item.get_closest_marker("slow") or item.get_closest_marker("fuzzer")
        if not is_first_run and item.path.name != "test_bad_input.py":
            files[item.path][item.nodeid] = {"test": item.originalname}
    return {
        name
        for cells in files.values()
        for name in cells.keys() - chosen(cells, math.ceil(len(cells) / 4))
    }


def pytest_collection_modifyitems(config, items):
    if not config.getoption("sample"):
        return
    matrices = collections.defaultdict(dict)
    for item in items:
        if mark := item.get_closest_marker("matrix"):
            values = {axis: repr(value) for axis, value in item.callspec.params.items()}
            matrices[item.function, mark.kwargs["sample"]][item.nodeid] = values
    left_out = set()
    for (_, count), cells in matrices.items():
        left_out |= cells.keys() - chosen(cells, count)
    if config.getoption("again"):
        left_out |= repeats_left_out([item for item in items if item.nodeid not in left_out])
    config.hook.pytest_deselected(items=[item for item in items if item.nodeid in left_out])
    items[:] = [item for item in items if item.nodeid not in left_out]


@pytest.fixture
def size(request):
    """For a matrix inside one test: `size(full=1000, sample=100)` is one of the two."""
    return lambda full, sample: sample if request.config.getoption("sample") else full
