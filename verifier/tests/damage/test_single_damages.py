"""How many single damages fail a check, given the earlier stage and a snapshot of the sound files.

`ci/bench locations` prints the counts.
"""

import collections
import dataclasses
import itertools
import json
from pathlib import Path
from random import Random

import pytest

from compiler_harness.nvidia import through_nvvm
from harness.cubin_editor import CubinEditor
from harness.damage import KINDS, damage_bytecode, damage_cubin, damage_ptx
from harness.kernels import corpus
from harness.programs import FIXTURES, SOUND, assemble, dump, plumbline

pytestmark = pytest.mark.survey

KERNELS = [
    *["no_calls", "deep_calls", "local_helper", "repeated_stores", "repeated_nested_stores"],
    *["two_calls_on_a_line", "lambdas", "closure", "unrolled_calls", "counted_loop"],
    *["nested_loops", "stores_in_both_arms", "early_return", "histogram", "atomic_maximum"],
    *["gather_then_scatter", "print_in_helper", "assert_in_helper", "softmax", "matmul"],
]
EFFECTS = {"store", "atomic", "assert", "print", "write", "trap"}
ROOT = ["--source-root", FIXTURES]


@pytest.fixture
def kernels(size):
    return size(full=KERNELS, sample=KERNELS[1::4])


@pytest.fixture
def damages(size):
    return size(full=1000, sample=150)


def positions(chain):
    """Without linkage names, which differ between the calls of one function."""
    return [(f["subprogram"], f["file"], f["line"], f["column"]) for f in chain or []]


def locations(function):
    """Each operation or instruction, with its chain and the inlined calls around it."""
    for site in function["sites"]:
        count = (site["end"] - site["begin"]) // 16 if site["section"] else 1
        scopes = function["inlined_scopes"] if site["section"] else []
        calls = [
            (scope["subprogram"]["name"], positions(scope["call_path"]))
            for scope in scopes
            if scope["begin"] <= site["begin"] < scope["end"]
        ]
        yield from [(site, (positions(site["chain"]), calls))] * count


def line_of_effect(site):
    return site["kind"] in EFFECTS and site["chain"] and positions(site["chain"])[0][1:3]


class SoundFile:
    """A sound file, and the rest of a command that checks it."""

    def __init__(self, path, earlier=None, *options, has_snapshot=True):
        self.path, self.function = path, dump(path)["functions"][0]
        others, manifest = [earlier] if earlier else [], f"{path}.json"
        self.arguments = [*others, *ROOT, *options]
        if has_snapshot:
            assert plumbline("snapshot", *others, path, "-o", manifest, *ROOT).returncode == 0
            self.arguments += ["--manifest", manifest]
        done = plumbline("check", path, *self.arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        self.true_lines = {
            line_of_effect(s) or () for s in dump(earlier or path)["functions"][0]["sites"]
        }

    def changes(self, function):
        """For each location that differs, whether it is an effect's. A stack check is none, nor is
        a trap that its assembler had already put on a wrong line."""
        pairs = zip(locations(self.function), locations(function), strict=True)
        changed = [site for (site, sound), (_, now) in pairs if sound != now]
        return [bool(line := line_of_effect(site)) and line in self.true_lines for site in changed]


@dataclasses.dataclass
class Counts:
    tried: int = 0
    missed: list = dataclasses.field(default_factory=list)

    def __str__(self):
        return f"{self.tried - len(self.missed)} of {self.tried}"


def survey(title, samples, damage, damages):
    """The counts on an effect, and elsewhere. A file that was missed is kept."""
    random, damaged = Random(1), Path("damaged")
    counts = collections.defaultdict(Counts)
    cases = itertools.cycle(itertools.product(samples, KINDS))
    like_a_limitation = 0
    while (number := counts[True].tried + counts[False].tried) < damages:
        one, kind = next(cases)
        damage(one.path, damaged, kind, random, one.function)
        dumped = plumbline("dump", damaged, "--format=json")
        if dumped.returncode != 0:
            continue  # That is no longer a wrong location, but a broken file.
        function = json.loads(dumped.stdout)["artifacts"][0]["functions"][0]
        changes = one.changes(function)
        if not changes and (damage is not damage_bytecode or function == one.function):
            continue
        counts[any(changes)].tried += 1
        done = plumbline("check", damaged, *one.arguments, "--format=json", "--no-locations")
        assert done.returncode in (0, 1), done.stderr
        failing = [f["message"] for f in json.loads(done.stdout)["findings"] if f["fails"]]
        like_a_limitation += bool(failing) and all("is no excuse" in text for text in failing)
        if not failing:
            kept = damaged.rename(f"missed-{number}-{kind}-{any(changes)}-{one.path}")
            counts[any(changes)].missed.append(kept.name)
    print(f"\n| {title} | {counts[True]} | {counts[False]} | {like_a_limitation} |")
    return counts[True], counts[False]


def cubins(kernels, mode, toolchain):
    samples = []
    for kernel in kernels:
        bytecode = corpus(kernel)
        cubin = assemble(bytecode, mode, toolchain)
        Path("rewritten").write_bytes(CubinEditor(cubin.read_bytes()).result())
        assert dump("rewritten")["functions"] == dump(cubin)["functions"]
        samples.append(SoundFile(cubin, bytecode, "--toolchain", toolchain))
    return samples


def test_all_in_bytecode(kernels, damages):
    counts = survey(
        "bytecode", [SoundFile(corpus(kernel)) for kernel in kernels], damage_bytecode, damages
    )
    assert [one.missed for one in counts] == [[], []]


@pytest.mark.parametrize("mode", ["line", "full"])
def test_all_in_a_cubin_with_the_operation_map(mode, kernels, damages):
    effects, others = survey(
        f"cubin with the operation map, {mode} mode",
        cubins(kernels, mode, SOUND),
        damage_cubin,
        damages,
    )
    assert (effects.missed, effects.tried > 0.3 * damages) == ([], True)
    assert len(others.missed) <= 0.01 * others.tried


def test_all_in_a_cubin_without_it(kernels, damages):
    effects, others = survey(
        "cubin without it, line mode", cubins(kernels, "line", "13.3.36"), damage_cubin, damages
    )
    assert effects.missed == []
    assert len(others.missed) <= 0.01 * others.tried


@pytest.mark.parametrize("mode", ["line", "full"])
def test_all_in_ptx(mode, kernels, damages):
    samples = []
    for kernel in kernels:
        ir, ptx, _ = through_nvvm(kernel, f"--debug={mode}")
        samples.append(SoundFile(ptx.rename(f"{kernel}.ptx"), ir.rename(f"{kernel}.ll")))
    effects, others = survey(f"PTX, {mode} mode", samples, damage_ptx, damages)
    assert effects.missed == []
    assert len(others.missed) <= 0.01 * others.tried


def damage_any_row(sound, damaged, kind, random, function):
    """At any instruction, and not mostly at an effect."""
    damage_cubin(sound, damaged, kind, random, function, favours_effects=False)


def changes_only_the_prologue(missed):
    """The first run of a kernel comes from no instruction of the PTX, so it has no link."""
    sound, damaged = (
        [location for site, location in locations(dump(name)["functions"][0]) if site["begin"]]
        for name in (missed.split("-", 4)[-1], missed)
    )
    return sound == damaged


@pytest.mark.parametrize("mode", ["line", "full"])
def test_all_in_a_cubin_with_its_ptx_and_no_snapshot(mode, kernels, damages):
    samples = []
    for kernel in kernels:
        done = plumbline("check", corpus(kernel), "--toolchain", SOUND, "--mode", mode, "--keep=.")
        assert done.returncode == 0, done.stdout
        stem = f"{kernel}.sm_120.{mode}"
        earlier = [f"{stem}.ptx", corpus(kernel), "--toolchain", SOUND]
        samples.append(SoundFile(Path(f"{stem}.cubin"), *earlier, has_snapshot=False))
    counts = survey(
        f"cubin with its PTX and no snapshot, {mode} mode", samples, damage_any_row, damages
    )
    missed = [name for one in counts for name in one.missed]
    linked = [name for name in missed if not changes_only_the_prologue(name)]
    print(f"Of those missed, {len(missed) - len(linked)} change only the prologue.")
    assert len(linked) <= 0.01 * damages
