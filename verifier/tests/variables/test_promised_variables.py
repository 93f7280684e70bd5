"""Variables in manifests, snapshots, diffs and reports."""

import json
import shutil
from pathlib import Path

import pytest

from harness.programs import assert_refused, check, nvcc, plumbline
from harness.ptx_dwarf import PLUS
from harness.variables import (
    SHAPES,
    clang_shapes,
    full_cubin,
    full_ptx,
    variable_promises,
    with_dies,
)

POINT = {"size": 24, "members": [{"name": "tag"}, {"name": "weight", "offset": 8}, {"name": "x"}]}
SIGNED = {"encoding": "signed", "size": 8}
# What holds, and then the same key with a value that does not.
PROMISES = [
    ("total", "type", "long long", "int"),
    ("total", "type", SIGNED, SIGNED | {"encoding": "unsigned"}),
    ("point", "type", POINT, POINT | {"size": 16}),
    ("point", "type", POINT, {"members": [{"name": "tag"}, {"name": "weight", "offset": 1}, {}]}),
    ("count", "argument", 3, 2),
    ("turn", "scope", "block", "function"),
    ("launches", "scope", "global", "function"),
    ("stage", "address_class", "shared", "global"),
    ("point", "storage", "frame", "register"),
    ("share", "declared", "shapes: unsigned share", "shapes: Bits bits"),
    ("turn", "available_at", ["shapes: total += twice"], ["shapes: unsigned share"]),
    ("turn", "out_of_scope_at", ["shapes: unsigned share"], ["shapes: total += twice"]),
]


def all_stages():
    ptx = full_ptx()
    return [[ptx], [full_cubin(ptx)], clang_shapes("19.1.7")[:1]]


@pytest.mark.parametrize(("name", "key", "right", "wrong"), PROMISES)
def test_a_promise_holds_at_each_stage_and_another_does_not(name, key, right, wrong):
    for files in all_stages():
        assert not check(*files, *variable_promises({"name": name, key: right})).rules, files
        broken = check(*files, *variable_promises({"name": name, key: wrong}))
        assert broken.rules == {"manifest-wrong-variable"}, files
        assert f'"{name}"' in broken.standing()[0]["message"]


@pytest.mark.parametrize(
    ("promise", "holds"),
    [
        ({"name": "doubled", "function": "twice"}, True),
        ({"name": "doubled"}, False),
        ({"name": "tripled", "function": "twice"}, False),
        ({"name": "bool*", "absent": True}, True),
        ({"name": "sha?e", "absent": True}, False),
    ],
)
def test_which_variables_exist(promise, holds):
    assert (check(full_ptx(), *variable_promises(promise))["verdict"] == "pass") == holds


def test_a_promise_that_line_mode_cannot_check_is_no_pass():
    nvcc(SHAPES, "lines.cubin", "-lineinfo", "-arch=sm_90")
    done = plumbline("check", "lines.cubin", *variable_promises({"name": "total"}))
    assert (done.returncode, "variable" in done.stderr) == (2, True)


def test_a_misspelt_key_is_refused():
    options = variable_promises({"name": "total", "type": {"size": 8}})
    Path("variables.json").write_text(Path("variables.json").read_text().replace("size", "bytes"))
    assert_refused(plumbline("check", full_ptx(), *options), "variables.json", "bytes")


@pytest.fixture
def source():
    for path in SHAPES.parent.iterdir():
        shutil.copy(path, ".")
    return Path("shapes.cu").resolve()


def rebuilt(source, *edits):
    text = source.read_text()
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    source.write_text(text)
    return full_ptx(source)


def test_a_snapshot_survives_moved_lines_and_fails_on_another_layout(source):
    assert plumbline("snapshot", full_ptx(source), "-o", "snapshot.json").returncode == 0
    moved = rebuilt(source, ("struct Point {", "\n\n// A comment.\nstruct Point {"))
    assert not check(moved, "--manifest=snapshot.json").rules
    wider = rebuilt(source, ("  char kind;", "  short kind;"))
    report = check(wider, "--manifest=snapshot.json")
    assert "wire" in report.findings("manifest-wrong-variable")[0]["message"]


def test_an_update_that_loses_a_variable_must_be_accepted(source):
    assert plumbline("snapshot", full_ptx(source), "-o", "snapshot.json").returncode == 0
    manifest = json.loads(Path("snapshot.json").read_text())
    manifest["kernels"][0]["variables"] = [{"name": "total", "reason": "ours"}]
    Path("snapshot.json").write_text(json.dumps(manifest))
    worse = with_dies(lambda dwarf: dwarf.named("share").remove(), source)
    refused = plumbline("snapshot", worse, "-o", "snapshot.json")
    assert (refused.returncode, "share" in refused.stdout + refused.stderr) == (1, True)
    assert plumbline("snapshot", worse, "-o", "snapshot.json", "--accept-loss").returncode == 0
    updated = json.loads(Path("snapshot.json").read_text())
    assert updated["kernels"][0]["variables"] == manifest["kernels"][0]["variables"]
    assert not check(worse, "--manifest=snapshot.json").rules


def test_diff_names_what_was_lost_and_gained():
    def edit(dwarf):
        dwarf.named("share").remove()
        dwarf.named("x")["offset"] = [PLUS, 20]

    sound, worse = full_ptx(), with_dies(edit)
    done = plumbline("diff", sound, worse)
    assert done.returncode == 1
    assert '- variable "share"\n' in done.stdout
    assert '- variable "point": ' in done.stdout
    fewer = with_dies(lambda dwarf: dwarf.named("share").remove())
    done = plumbline("diff", fewer, sound)
    assert (done.returncode, '+ variable "share"' in done.stdout) == (0, True)


def test_a_report_has_coverage_and_shows_the_variables_of_a_line(source):
    ptx = with_dies(lambda dwarf: dwarf.named("share").__setitem__("name", "<b>x"), source)
    report = check(full_cubin(ptx), "--source-root=.", "--report=html=report.html")
    (kernel,) = (one for one in report["artifacts"][0]["functions"] if one["kernel"])
    shares = {one["name"]: one["coverage"] for one in kernel["variables"]}
    assert shares["out"]["kept"] == shares["out"]["total"] > shares["total"]["kept"] > 0
    page = Path("report.html").read_text()
    assert ("<s>total</s>" in page, "&lt;b&gt;x" in page, "<b>x" in page) == (True, True, False)
    Path("saved.json").write_text(json.dumps(report))
    assert plumbline("report", "saved.json", "--format=html").stdout == page
