"""What must hold for any kernel, on random ones. A failure names its seed."""

import json
from pathlib import Path
from random import Random

import pytest

from compiler_harness.plumbc import plumbc
from harness.programs import BIN, LOSSY, SOUND, assemble, check, dump, plumbline, tool


def random_kernels(seed, count=1):
    assert plumbc("generate", f"--seed={seed}", f"--count={count}", "-o", ".").returncode == 0
    return [Path(f"kernel_{number}.tileirbc") for number in range(seed, seed + count)]


@pytest.mark.parametrize("seed", range(1000, 1020))
@pytest.mark.matrix(sample=5)
def test_what_is_written_reads_the_same(seed):
    (path,) = random_kernels(seed)
    tool(BIN / "rewrite_bytecode", path, "again")
    assert Path("again").read_bytes() == path.read_bytes()
    own = dump(path)["version"].partition(".")[2]
    for minor in range(int(own), 6):
        tool(BIN / "rewrite_bytecode", path, "newer", minor)
        assert dump("newer")["functions"] == dump(path)["functions"]
        tool(BIN / "rewrite_bytecode", "newer", "back", own)
        assert dump("back")["functions"] == dump(path)["functions"]


@pytest.mark.parametrize("seed", range(2000, 2012))
@pytest.mark.matrix(sample=4)
def test_a_file_keeps_every_promise_of_its_snapshot(seed):
    (path,) = random_kernels(seed)
    cubin = assemble(path, Random(seed).choice(["line", "full"]))
    for files in ([path], [cubin], [path, cubin]):
        assert plumbline("snapshot", *files, "-o", "m.json").returncode == 0
        report = check(*files, "--manifest", "m.json", "--no-limitations")
        assert report["errors"] == []
        assert [finding for finding in report["findings"] if finding["manifest_entry"]] == []
        for artifact in report["artifacts"]:
            assert "manifest" in artifact["functions"][0]["compared_with"]


@pytest.mark.parametrize("seed", range(3000, 3030, 10))
@pytest.mark.matrix(sample=1)
def test_shards_merge_into_the_whole_however_many_and_in_any_order(seed):
    random = Random(seed)
    arguments = ["triage", *random_kernels(seed, random.randint(1, 3))]
    arguments += [f"--toolchain={SOUND}", f"--toolchain={LOSSY}", "--format=json"]
    whole = plumbline(*arguments)
    assert json.loads(whole.stdout)["causes"]
    for count in random.sample(range(1, 9), 3):
        shards = [f"{index}.json" for index in range(1, count + 1)]
        for index, shard in enumerate(shards, 1):
            plumbline(*arguments, f"--shard={index}/{count}", "-o", shard)
        merged = plumbline("report", *random.sample(shards, count), "--format=json")
        assert (merged.returncode, merged.stdout) == (whole.returncode, whole.stdout)
