"""`pytest --sample` runs a fixed part of each test that is marked `matrix`."""

import collections
import hashlib

import pytest

# A cell with one of these in its name is a case of the tileiras 13.4 loss, and always runs.
THE_LOSS = ("13.4.92,libnvvm=13.3.33", "older-libnvvm-loses-locations")


def pytest_addoption(parser):
    parser.addoption("--sample", action="store_true", help="run a part of each large matrix")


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
    config.hook.pytest_deselected(items=[item for item in items if item.nodeid in left_out])
    items[:] = [item for item in items if item.nodeid not in left_out]


@pytest.fixture
def size(request):
    """For a matrix inside one test: `size(full=1000, sample=100)` is one of the two."""
    return lambda full, sample: sample if request.config.getoption("sample") else full
