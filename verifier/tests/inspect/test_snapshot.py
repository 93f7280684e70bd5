import json
from pathlib import Path

import pytest

from harness.kernels import CONSTANT_LINE, bytecode, change, copy_of_demo, corpus, demo
from harness.programs import FIXTURES, assemble, assert_refused, check, nvcc, plumbline, schema


def snapshot(*arguments, output="m.json"):
    done = plumbline("snapshot", *arguments, "-o", output)
    assert done.returncode == 0, done.stderr
    text = Path(output).read_text()
    assert str(FIXTURES).lstrip("/") not in text
    assert '"/' not in text
    schema("manifest").validate(json.loads(text))
    return json.loads(text), done.stderr


def frames(document):
    entries = (entry for kernel in document["kernels"] for entry in kernel["expect"])
    return [frame for entry in entries for chain in entry["chains"] for frame in chain]


def test_it_is_all_anchors_and_survives_an_unrelated_edit():
    source = copy_of_demo()
    Path("golden").mkdir()
    document, remarks = snapshot(bytecode(source / "kernel.py", "scale"), output="golden/m.json")
    assert (document["sources"], remarks) == (["../src/helpers.py", "../src/kernel.py"], "")
    assert all(isinstance(frame, str) for frame in frames(document))
    edited = source.rename("moved") / "kernel.py"
    edited.write_text("# A new first line.\n" + edited.read_text())
    path = bytecode(edited, "scale")
    edited.parent.rename("src")
    Path("m.json").write_text(Path("golden/m.json").read_text().replace("../src/", ""))
    assert check(path, "--manifest", "m.json", "--source-root", "src")["verdict"] == "pass"


@pytest.mark.parametrize(
    "locate",
    [
        change("scale", at=CONSTANT_LINE, line=21),
        change("put", line=13),
        change("scaled", at=9, line=10),
    ],
    ids=["constant", "store", "arithmetic"],
)
def test_it_catches_a_moved_line(locate):
    root = ["--source-root", FIXTURES / "demo"]
    snapshot(demo(), *root)
    assert check(demo(), "--manifest", "m.json", *root)["verdict"] == "pass"
    assert check(demo(locate=locate), "--manifest", "m.json", *root)["verdict"] == "fail"


def test_a_line_whose_text_repeats_is_written_by_number():
    source = copy_of_demo()
    kernel = source / "kernel.py"
    kernel.write_text(kernel.read_text() + "    put(out, block, doubled)\n")
    path = bytecode(kernel, "scale")
    document, _ = snapshot(path)
    assert {"subprogram": "scale", "file": "kernel.py", "line": 23} in frames(document)
    assert check(path, "--manifest", "m.json")["verdict"] == "pass"


def test_without_sources_it_uses_numbers_and_says_so():
    source = copy_of_demo()
    path = bytecode(source / "kernel.py", "scale")
    source.rename("gone")
    document, remarks = snapshot(path)
    assert document["sources"] == []
    assert "--source-root" in remarks
    assert check(path, "--manifest", "m.json")["verdict"] == "pass"


def test_only_an_effect_that_always_runs_must_reach_the_cubin():
    document, _ = snapshot(corpus("dead_branch"), "--source-root", FIXTURES)
    every, required = (
        entry for entry in document["kernels"][0]["expect"] if entry.get("op") == "store"
    )
    assert (len(every["chains"]), every["exact"], every["may_vanish"]) == (2, True, True)
    assert required == {"op": "store", "chains": [["dead_branch: ct.store(out, (block,), tile)"]]}


@pytest.mark.parametrize("mode", ["line", "full"])
@pytest.mark.parametrize("producer", ["tileiras", "nvcc"])
def test_a_cubin_passes_its_own_snapshot(producer, mode):
    if producer == "nvcc":
        cubin = nvcc("kernels.cu", "k.cubin", "-lineinfo" if mode == "line" else "-G")
    else:
        cubin = assemble(corpus("deep_calls"), mode)
    document, _ = snapshot(cubin, "--source-root", FIXTURES)
    assert any(isinstance(frame, str) and frame.startswith("put: ") for frame in frames(document))
    assert check(cubin, "--manifest", "m.json", "--source-root", FIXTURES)["verdict"] == "pass"


def test_an_entry_that_a_given_cubin_breaks_is_relaxed_aloud():
    files = [demo(), assemble(demo(), toolchain="13.5.79")]
    _, remarks = snapshot(*files, "--source-root", FIXTURES)
    assert "relaxed" in remarks
    assert check(*files, "--manifest", "m.json", "--source-root", FIXTURES).rules == {"wrong-name"}


def test_nothing_to_record_leaves_the_old_manifest():
    Path("m.json").write_text("old")
    cubin = assemble(demo(), "none")
    assert_refused(plumbline("snapshot", cubin, "-o", "m.json"), cubin, "no kernel has locations")
    assert Path("m.json").read_text() == "old"
