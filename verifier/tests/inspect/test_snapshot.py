import json
from pathlib import Path

import pytest

from compiler_harness.plumbc import build
from harness.cubin_editor import CubinEditor
from harness.kernels import CONSTANT_LINE, bytecode, change, copy_of_demo, corpus, demo
from harness.programs import (
    FIXTURES,
    SOUND,
    assemble,
    assert_refused,
    check,
    dump,
    nvcc,
    plumbline,
    schema,
)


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


def test_operations_bind_only_while_the_code_is_the_same():
    kernel = copy_of_demo() / "kernel.py"
    path = build(kernel, "scale", "f32[?], f32[?], f32")
    snapshot(path)
    assert "operations" not in str(check(path, "--manifest", "m.json")["not_checked"])
    edited = kernel.read_text().replace("out, factor):", "out, factor, unused=1):")
    kernel.write_text(
        edited.replace("doubled = result + result", "doubled = result + result + result")
    )
    report = check(build(kernel, "scale", "f32[?], f32[?], f32, 1"), "--manifest", "m.json")
    assert (report["verdict"], report["errors"]) == ("pass", [])
    assert "kernels[0].operations: the code has changed" in str(report["not_checked"])


def test_a_column_counts_and_an_indent_does_not():
    kernel = copy_of_demo() / "kernel.py"
    snapshot(bytecode(kernel, "scale"))
    moved = bytecode(kernel, "scale", locate=change("scale", at=CONSTANT_LINE, col=4))
    assert check(moved, "--manifest", "m.json").rules == {"manifest-moved-operation"}
    snapshot(build(kernel, "scale", "f32[?], f32[?], f32"))
    kernel.write_text(kernel.read_text().replace("    ", "\t"))
    report = check(build(kernel, "scale", "f32[?], f32[?], f32"), "--manifest", "m.json")
    assert (report["verdict"], "has changed" in str(report["not_checked"])) == ("pass", False)


def test_no_limitation_excuses_an_effect_that_was_right_in_the_same_code():
    root = ["--source-root", FIXTURES]
    path = corpus("counted_loop")
    editor = CubinEditor(assemble(path).read_bytes())
    sites = dump("counted_loop-line.cubin")["functions"][0]["sites"]
    editor.row_at([site for site in sites if site["kind"] == "write"][-1]["begin"]).caller = None
    Path("damaged").write_bytes(editor.result())
    arguments = [path, "damaged", "--manifest=m.json", f"--toolchain={SOUND}", *root]

    for seen in ([], [assemble(path, arch="sm_100", name="other")], ["damaged"]):
        snapshot(path, *seen, *root)
        assert check(*arguments)["verdict"] == "pass-with-limitations"
    snapshot(path, "counted_loop-line.cubin", *root)
    (finding,) = check(*arguments).findings("effect-misplaced")
    assert finding["fails"]
    assert "inline-context-dropped is no excuse" in finding["message"]


def test_a_line_whose_text_repeats_is_counted():
    source = copy_of_demo()
    kernel = source / "kernel.py"
    kernel.write_text(kernel.read_text() + "    put(out, block, doubled)\n")
    path = bytecode(kernel, "scale")
    document, _ = snapshot(path)
    assert all(f"scale#{n}: put(out, block, doubled)" in frames(document) for n in (1, 2))
    assert check(path, "--manifest", "m.json")["verdict"] == "pass"
    for number in (0, 3):
        Path("bad.json").write_text(Path("m.json").read_text().replace("#2", f"#{number}"))
        done = plumbline("check", path, "--manifest=bad.json")
        assert (done.returncode, "scale has no such line" in done.stderr) == (2, True)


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
