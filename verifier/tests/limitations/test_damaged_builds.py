"""How many single damages each limitation waives, in a build where it is in force.

`ci/bench waivers` prints the counts.
"""

import collections
import itertools
import json
import shlex
from pathlib import Path
from random import Random

import pytest

from harness.damage import KINDS, damage_cubin, damage_ptx
from harness.programs import (
    SOUND,
    component_files,
    cuda_root,
    dump,
    plumbline,
    script,
    triage,
)
from harness.table import ENTRIES, OF_RUNS, OF_VARIABLES
from harness.waived_builds import assembled, toolchain_of, waived_build

pytestmark = pytest.mark.survey

# The first explains a refusal, and waives nothing. The editor cannot write the others' cubins: one
# has several line programs, and one has rows that are their own callers. These damages are to
# rows, so the entries for variables have near misses of their own.
WITHOUT_DAMAGES = (
    "two-compile-units-refused",
    "linked-inline-names-shifted",
    "omitted-call-counted",
    *OF_VARIABLES,
    *OF_RUNS,
)
OF_PTX = (
    "lines-counted",
    "callers-dropped-after-line-zero",
    "middle-frames-dropped",
    "named-after-kernel",
)


def replaying_tileiras(entry, ptx, cubin):
    """It hands over these two files, so that a check links them as it does its own."""
    toolchain = toolchain_of(entry)
    root, real = cuda_root(Path("root"), toolchain), component_files(toolchain)["tileiras"]
    ptx, cubin = (shlex.quote(str(path.resolve())) for path in (ptx, cubin))
    body = f"""[ "$1" = --version ] && exec {real} --version
for last; do :; done
cp {ptx} "$CUDA_ROOT/kept" && cp {cubin} "$last\""""
    return script("root/bin/tileiras", body), {"CUDA_ROOT": root}


class Build:
    """`sound` is the stage at fault. A check reads `damaged` in its place."""

    def __init__(self, limitation):
        entry = ENTRIES[limitation]
        self.variables = {}
        if limitation == "scatter-after-mma-misplaced":
            triage("--mode=line", "--reduce=bug", "--cause", limitation, toolchains=[SOUND])
            files = [Path("bug/reduced.tileirbc")]
            files += assembled(entry, files[0])
            options = []
        else:
            files, options = waived_build(limitation)
        is_of_bytecode = files[0].suffix == ".tileirbc"
        if is_of_bytecode and entry.get("mechanism") in OF_PTX:
            files.pop()
        self.sound = files[-1]
        self.damaged = Path(f"damaged{self.sound.suffix}")
        self.arguments = [*files[:-1], self.damaged, *options]
        if is_of_bytecode and self.sound.suffix == ".cubin":
            program, self.variables = replaying_tileiras(entry, files[1], self.damaged)
            how = ["--arch", entry["reproducer"]["arch"], "--mode", entry["modes"][0]]
            self.arguments = [files[0], "--toolchain", program, "--no-cache", *how]
        self.damaged.write_bytes(self.sound.read_bytes())

    def findings(self):
        """None if the damage has broken the file."""
        options = ["--format=json", "--no-locations"]
        done = plumbline("check", *self.arguments, *options, **self.variables)
        return json.loads(done.stdout)["findings"] if done.returncode != 2 else None


def chain_of(frames):
    return tuple((frame["file"], frame["line"], frame.get("column") or None) for frame in frames)


def waived_code(findings, limitation):
    """How much code the limitation excuses, by rule, chain and names."""
    code = collections.Counter()
    for finding in findings:
        if finding["limitation"] == limitation:
            names = tuple(frame.get("linkage_name") for frame in finding["chain"])
            code[finding["rule"], chain_of(finding["chain"]), names] += finding["count"]
    return code


def standing(findings):
    return sum(
        one["count"] or 1 for one in findings if one["severity"] != "note" and not one["limitation"]
    )


def predictions(build, mechanism):
    """The chains that the fault makes of true locations. In PTX most code has no link, so it may
    have any of them, just as it may have any true one in a sound build."""
    if build.sound.suffix == ".cubin":
        return set()
    earlier = mechanism == "callers-never-written"
    functions = dump(build.arguments[0] if earlier else build.sound)["functions"]
    chains = {
        chain_of(site["chain"]) for one in functions for site in one["sites"] if site["chain"]
    }
    if mechanism == "callers-dropped-after-line-zero":
        return chains | {
            chain_of(site["chain"])[:1]
            for one in functions
            for before, site in itertools.pairwise(one["sites"])
            if site["chain"] and before["chain"] and before["chain"][0]["line"] == 0
        }
    return (
        {chain[at : at + 1] for chain in chains for at in range(len(chain))} if earlier else chains
    )


@pytest.mark.parametrize("limitation", [name for name in ENTRIES if name not in WITHOUT_DAMAGES])
@pytest.mark.matrix(sample=6)
def test_a_prediction_waives_only_what_equals_it(limitation, size):
    build, random, mechanism = Build(limitation), Random(1), ENTRIES[limitation].get("mechanism")
    before, sound = build.findings(), dump(build.sound)["functions"]
    assert any(finding["limitation"] == limitation for finding in before)
    predicted = predictions(build, mechanism) if mechanism else set()
    # Column 0 says that there is none, and is not compared.
    predicted |= {((*chain[0][:2], None), *chain[1:]) for chain in predicted}
    damage = damage_cubin if build.sound.suffix == ".cubin" else damage_ptx
    damages, tried, equal, others = size(full=200, sample=40), 0, 0, []
    while tried < damages:
        damage(build.sound, build.damaged, random.choice(KINDS), random, sound[0])
        dumped = plumbline("dump", build.damaged, "--format=json")
        if dumped.returncode or json.loads(dumped.stdout)["artifacts"][0]["functions"] == sound:
            continue
        if (after := build.findings()) is None:
            continue
        tried += 1
        more = waived_code(after, limitation) - waived_code(before, limitation)
        if not more or standing(after) > standing(before):
            continue
        if all(chain in predicted for _, chain, _ in more):
            equal += 1
        else:
            others.append(build.damaged.rename(f"waived-{tried}{build.sound.suffix}").name)
    kind = "predicts" if mechanism else "broad"
    print(f"\n| `{limitation}` | {kind} | {equal if mechanism else ''} | {len(others)} |")
    if mechanism:
        assert others == []
