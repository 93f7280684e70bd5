"""A snapshot through the edits of a source, and its update."""

import json
import shutil
from pathlib import Path

import pytest

from harness.caches import PYTHON, gaps_in
from harness.frontends import FRONTENDS, nvcc_ptx
from harness.kernels import bytecode, copy_of_demo, loaded
from harness.programs import BIN, FIXTURES, assert_refused, check, plumbline, schema, tool


def replacing(name, old, new):
    def edit():
        path = Path("src", name)
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    return edit


def move_to_a_package():
    Path("src/ops").mkdir()
    for name in "kernel.py", "helpers.py":
        shutil.move(f"src/{name}", "src/ops")


def rename_the_helpers():
    shutil.move("src/helpers.py", "src/tiles.py")
    replacing("kernel.py", "from helpers", "from tiles")()


HARMLESS = {
    "comment above": replacing("kernel.py", "@ct.kernel", "# One.\n# Two.\n@ct.kernel"),
    "comment that quotes": replacing(
        "kernel.py", "    shifted =", "    # Was shifted = tile + 128.0\n    shifted ="
    ),
    "function above": replacing(
        "helpers.py", "def clamp", "def unused(tile):\n    return tile\n\n\ndef clamp"
    ),
    "moved": move_to_a_package,
    "renamed": rename_the_helpers,
    "spaced": replacing("kernel.py", "shifted = tile + 128.0", "shifted=tile+128.0"),
    "wrapped": replacing(
        "helpers.py",
        "ct.store(array, (block,), tile)",
        "ct.store(\n        array,\n        (block,),\n        tile,\n    )",
    ),
    "bracketed": replacing(
        "kernel.py", "result + result", "(\n        result\n        + result\n    )"
    ),
}
CHANGES = {
    "edited": (
        replacing("kernel.py", "tile + 128.0", "tile - 64.0"),
        "edited in scale: scale: shifted = tile + 128.0",
        0,
    ),
    "added": (
        replacing("kernel.py", "    put(out", "    ct.store(x, (block,), tile)\n    put(out"),
        "gained in scale: [store] scale: ct.store(x",
        0,
    ),
    "removed": (
        replacing("kernel.py", "scaled(shifted, factor)", "shifted * factor"),
        "lost in scale: clamp: return",
        1,
    ),
}


def by_plumbc(*options):
    (source,) = Path("src").rglob("kernel.py")
    tool(
        BIN / "plumbc",
        source,
        "--kernel=scale",
        "--args=f32[?], f32[?], f32",
        *options,
        "-o",
        "k.bc",
    )
    return "k.bc"


def by_cuda_tile():
    loaded.cache_clear()
    return bytecode(*Path("src").rglob("kernel.py"), "scale")


def update(*arguments):
    done = plumbline("snapshot", *arguments, "-o", "m.json")
    schema("manifest").validate(json.loads(Path("m.json").read_text()))
    return done


@pytest.fixture
def recorded():
    copy_of_demo()
    assert update(by_plumbc()).returncode == 0
    return Path("m.json")


@pytest.mark.parametrize("compile_it", [by_plumbc, by_cuda_tile])
@pytest.mark.parametrize("edit", HARMLESS)
def test_it_survives_an_edit_that_changes_no_promise(edit, compile_it):
    copy_of_demo()
    update(compile_it())
    HARMLESS[edit]()
    report = check(compile_it(), "--manifest=m.json")
    assert (report["verdict"], report.rules) == ("pass", set())
    assert ("source-reformatted" in gaps_in(report)) == (edit in ("spaced", "wrapped", "bracketed"))
    done = update(compile_it())
    assert (done.returncode, done.stdout) == (0, "promises: 0 lost, 0 edited, 0 gained\n")


@pytest.mark.parametrize("edit", HARMLESS)
def test_it_still_fails_when_every_line_is_shifted(edit, recorded):
    HARMLESS[edit]()
    assert (
        "manifest-missing-chain"
        in check(by_plumbc("--inject=lines-from-zero"), "--manifest", recorded).rules
    )


def test_it_survives_lines_that_are_joined():
    copy_of_demo()
    before = Path("src/helpers.py").read_text()
    HARMLESS["wrapped"]()
    update(by_plumbc())
    Path("src/helpers.py").write_text(before)
    assert check(by_plumbc(), "--manifest=m.json")["verdict"] == "pass"


@pytest.mark.parametrize("edit", CHANGES)
def test_another_edit_gives_a_short_diff_and_a_loss_needs_the_flag(edit, recorded):
    change, words, exit_code = CHANGES[edit]
    before = recorded.read_text()
    change()
    assert check(by_plumbc(), "--manifest", recorded)["verdict"] != "pass"
    done = update("k.bc")
    assert (done.returncode, recorded.read_text() == before) == (exit_code, bool(exit_code))
    assert words in done.stdout
    assert len(done.stdout.splitlines()) <= 24
    assert update("k.bc", "--accept-loss").returncode == 0
    assert check("k.bc", "--manifest", recorded)["verdict"] == "pass"


@pytest.mark.parametrize("fault", ["lines-from-zero", "middle-frame-dropped", "unlocated-effect"])
def test_an_update_does_not_take_a_compilers_fault_in(fault, recorded):
    before = recorded.read_text()
    done = update(by_plumbc(f"--inject={fault}"))
    assert (done.returncode, recorded.read_text()) == (1, before)
    assert "--accept-loss" in done.stderr
    assert len(done.stdout.splitlines()) <= 24


@pytest.mark.parametrize("has_marks", [True, False])
def test_what_a_person_wrote_is_kept(has_marks, recorded):
    manifest = json.loads(recorded.read_text())
    kernel = manifest["kernels"][0]
    if not has_marks:
        del kernel["recorded"]
    own = [
        {"op": "store", "chains": [["put: ct.store(", "..."]]},
        {
            "reason": "Profiles need it.",
            "op": "minf",
            "may_vanish": True,
            "chains": [["clamp: minimum", "..."]],
        },
    ]
    kernel["expect"] += own
    written = {
        "forbid": [{"op": "load", "chains": [["put: ct.store("]]}],
        "order": ["scale: ct.load(", "scale: + 128"],
    }
    settings = {
        "files": ["*.py"],
        "mode": "line",
        "expected_findings": [{"rule": "wrong-name", "stage": "cubin", "reason": "Known."}],
    }
    recorded.write_text(json.dumps(manifest | settings | {"kernels": [kernel | written]}))
    CHANGES["added"][0]()
    for _ in range(2):
        assert update(by_plumbc()).returncode == 0
        after = json.loads(recorded.read_text())
        assert after.items() >= settings.items()
        assert after["kernels"][0].items() >= written.items()
        assert after["kernels"][0]["expect"][-2:] == own
        assert len(after["kernels"][0]["expect"]) == len(kernel["expect"])
    assert check("k.bc", "--manifest", recorded)["verdict"] == "pass"


def test_a_reason_and_a_relaxation_of_a_recorded_entry_are_kept(recorded):
    manifest = json.loads(recorded.read_text())
    manifest["kernels"][0]["expect"][0] |= {"reason": "May be fused.", "may_vanish": True}
    recorded.write_text(json.dumps(manifest))
    CHANGES["added"][0]()
    for _ in range(2):
        update(by_plumbc())
        store = json.loads(recorded.read_text())["kernels"][0]["expect"][0]
        assert (store["reason"], store["may_vanish"], len(store["chains"])) == (
            "May be fused.",
            True,
            2,
        )


def test_a_manifest_with_a_typing_error_is_not_replaced(recorded):
    recorded.write_text(before := recorded.read_text().replace('"exact"', '"exakt"', 1))
    assert_refused(plumbline("snapshot", "k.bc", "-o", recorded), "exakt", "--accept-loss")
    assert recorded.read_text() == before


def test_a_moved_source_that_could_be_two_is_refused(recorded):
    shutil.copytree("src", "copy")
    shutil.move("src", "lib")
    assert_refused(
        plumbline("check", "k.bc", "--manifest", recorded), "copy/helpers.py", "lib/helpers.py"
    )


def test_tritons_helpers_survive_a_comment_though_they_have_no_names():
    shutil.copytree(FRONTENDS / "triton", "src")

    def stages():
        tool(PYTHON, "src/compile_triton.py", "out", "unmasked", CUDA_HOME=None)
        return sorted(Path("out/unmasked").iterdir())

    update(*stages())
    replacing("helpers.py", "import triton\n", "# One.\n# Two.\nimport triton\n")()
    replacing(
        "kernels.py", "    put(out + offsets, sc", "    # Three.\n    put(out + offsets, sc"
    )()
    report = check(*stages(), "--manifest=m.json", "--made-by=triton=3.9.0")
    assert (report.rules, report["errors"], "snapshot-lapsed" in gaps_in(report)) == (
        set(),
        [],
        False,
    )


def test_cpp_survives_another_format():
    shutil.copytree(FIXTURES / "cuda", "src")
    update(nvcc_ptx("src/kernels.cu"))
    tool(
        "clang-format-19",
        "-i",
        "--style={BasedOnStyle: Microsoft, ColumnLimit: 60}",
        "src/kernels.cu",
        "src/helpers.cuh",
    )
    report = check(nvcc_ptx("src/kernels.cu"), "--manifest=m.json")
    assert (report.rules, report["errors"]) == (set(), [])


def test_a_snapshot_of_other_code_replaces_one_and_says_so(recorded):
    done = update(nvcc_ptx(FIXTURES / "cmake" / "kernel.cu"))
    assert (done.returncode, done.stdout.startswith("replaced: ")) == (0, True)
    assert [one["name"] for one in json.loads(recorded.read_text())["kernels"]] == ["twice"]
