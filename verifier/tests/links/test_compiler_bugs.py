"""Each bug fails against a snapshot, and its cubin against the sound PTX."""

import json
import re
import shutil
from pathlib import Path

import pytest

from harness.compiler_bugs import BUGS, with_bug
from harness.frontends import edited, nvcc_ptx, ptxas
from harness.programs import FIXTURES, check, nvcc, plumbline, schema

SOURCE = FIXTURES / "cuda" / "linked_lines.cu"


def snapshot(*files, root=FIXTURES):
    assert plumbline("snapshot", *files, "--source-root", root, "-o", "m.json").returncode == 0
    return ["--manifest=m.json", "--source-root", root]


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_fails_both_ways(name):
    sound = nvcc_ptx(SOURCE)
    faulty = with_bug(sound, BUGS[name], "faulty.ptx")
    assert "manifest-moved-operation" in check(faulty, *snapshot(sound)).rules
    report = check(sound, ptxas(faulty), "--toolchain=ptxas=13.4.92")
    assert report["verdict"] == "fail"
    assert "stage-mismatch" not in report.rules


def test_the_same_locations_written_anew_and_with_comments_pass_both():
    sound = nvcc_ptx(SOURCE)
    rewritten = with_bug(sound, lambda code: None, "rewritten.ptx")
    control = edited(
        rewritten, r"(?m)^(\s+(ld|st|bra)\S*)(.*)$", r"// a remark\n\1 /* ; */\3 // more"
    )
    for report in [check(control, *snapshot(sound)), check(sound, ptxas(control))]:
        assert (report["verdict"], report.rules) == ("pass", set())
    (links,) = report["artifacts"][-1]["functions"][0]["links"]
    assert links["exact"] > 2 * links["unknown"]


@pytest.mark.parametrize("flag", ["-lineinfo", "-G"])
def test_a_snapshot_still_binds_after_a_comment_in_another_folder(flag):
    def build(folder, comment):
        Path(folder).mkdir()
        for name in ("linked_lines.cu", "linked_lines.cuh"):
            shutil.copy(SOURCE.with_name(name), folder)
        source = Path(folder, "linked_lines.cu").resolve()
        source.write_text(comment + source.read_text())
        ptx = nvcc(source, f"{folder}.ptx", "-arch=sm_90", flag, kind="-ptx")
        return ptx, ptxas(ptx, "-g" if flag == "-G" else flag)

    snapshot(*build("first", ""), root="first")
    ptx, cubin = build("second", "// One.\n// Two.\n")
    options = ["--manifest=m.json", "--source-root=second"]
    report = check(ptx, cubin, *options)
    assert report.rules == set()
    assert not [gap for gap in report["not_checked"] if "each location" in gap["what"]]
    moved = edited(ptx, r"(?m)^(\s+bar\.sync)", r".loc 1 31 3\n\1")
    assert "manifest-moved-operation" in check(moved, *options).rules
    assert (
        "manifest-moved-operation"
        in check(ptxas(moved, "-g" if flag == "-G" else flag), *options).rules
    )


def test_a_counter_in_a_symbol_is_no_other_code_but_an_opcode_is():
    sound = edited(nvcc_ptx(SOURCE), r"\bmix\b", "_Z3mixB2v1i", name="sound.ptx")
    options = snapshot(sound)
    schema("manifest").validate(json.loads(Path("m.json").read_text()))
    counted = edited(sound, "B2v1i", "B2v7i", name="counted.ptx")
    faulty = with_bug(counted, BUGS["barriers on the statement before"], "faulty.ptx")
    assert check(counted, *options).rules == set()
    assert "manifest-moved-operation" in check(faulty, *options).rules
    report = check(edited(counted, r"\bxor\.b32", "or.b32"), *options)
    assert "each location of mix in the PTX" in [gap["what"] for gap in report["not_checked"]]


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (r'"rows": "', '"rows": "999 ', "not a number below"),
        (r'"rows": "', '"rows": "0*0 ', "a count is 0"),
        (r'"rows": "', '"calls": "0@1", "rows": "', "LOCATION@FIRST-END"),
    ],
)
def test_a_damaged_pin_is_refused(pattern, replacement, cause):
    sound = nvcc_ptx(SOURCE)
    options = snapshot(sound)
    edited("m.json", pattern, replacement, name="m.json")
    done = plumbline("check", sound, *options)
    assert done.returncode == 2
    assert re.search(rf"m\.json: code\[0\].*{cause}", done.stderr)
