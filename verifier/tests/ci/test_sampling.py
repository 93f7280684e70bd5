import itertools
import sys

from harness.programs import LOSSY, RELEASES, ROOT, tool
from harness.sampling import chosen


def collected(*options):
    command = [sys.executable, "-m", "pytest", "--collect-only", "--quiet", *options]
    listing = tool("env", "--chdir", ROOT, *command)
    return {line for line in listing.splitlines() if "::" in line}


def test_a_sample_has_each_value_of_each_axis_in_any_order():
    cells = {
        f"{kernel}-{release}": {"kernel": kernel, "release": release}
        for kernel, release in itertools.product("abcd", RELEASES)
    }
    sample = chosen(cells, 4)
    assert sorted(cells[name]["kernel"] for name in sample) == list("abcd")
    assert sorted(cells[name]["release"] for name in sample) == RELEASES
    assert chosen(dict(reversed(cells.items())), 4) == sample


def test_the_sample_has_every_test_the_loss_and_each_rules_cases():
    full, sample = collected(), collected("--sample")
    assert sample < full
    assert {name.partition("[")[0] for name in sample} == {name.partition("[")[0] for name in full}
    for part in [
        LOSSY,
        "older-libnvvm",
        "test_loss.py",
        "::test_fires[",
        "::test_look_alike_passes[",
    ]:
        cases = {name for name in full if part in name}
        assert cases
        assert cases <= sample


def test_the_second_pass_has_each_file_and_all_that_the_first_leaves_to_it():
    sample, again = collected("--sample"), collected("--sample", "--again")
    assert collected("--sample", "-m", "slow or fuzzer") < again < sample
    assert {name.partition("::")[0] for name in again} == {one.partition("::")[0] for one in sample}
