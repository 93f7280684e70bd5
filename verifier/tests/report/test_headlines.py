import dataclasses
import json
from pathlib import Path

import pytest

from harness.caches import triton_cache
from harness.frontends import edited, line_of, nvcc_ptx
from harness.kernels import DEMO, MANIFEST, change, demo, each_frame
from harness.programs import FIXTURES, SOUND, check, plumbline
from harness.reports import project, rendered

WORDS = {
    "constants-on-header": "charged to line 1 of `helpers.py` and `kernel.py`",
    "late-fallback": "line 16 of `kernel.py` is 3 lines late",
    "kernel-file": "lines of `helpers.py` are charged to another file, `kernel.py`",
    "callers-dropped": "the callers of `clamp`, `put` and `scaled` are missing from 4 chains",
    "middle-frame-dropped": "`scaled` is missing from 1 chain in 1 kernel",
    "callee-caller-swapped": "callers and callees are swapped",
    "shared-linkage-name": "share the linkage name",
    "lines-from-zero": "every line of `helpers.py` and `kernel.py` is one early",
    "unlocated-effect": "code has lost its location",
    "pass-loses-locations": "code has lost its location",
    "helpers-flattened": "is charged to its caller's line",
    "columns-from-zero": "columns of `helpers.py` and `kernel.py` are one early",
    "definition-on-decorator": "are defined one line early",
    "entry-linkage-name": "linkage name",
    "slot-in-signature": "before the types of the kernel's",
    "parameter-as-return-type": "declared to return",
    "version-merges-as-warning": "merge behaviour 2",
    "no-version-flag": '"Debug Info Version" is missing',
}
EMITTED = {
    "slot-in-signature": "nvvm",
    "parameter-as-return-type": "nvvm",
    "version-merges-as-warning": "nvvm",
    "no-version-flag": "llvm",
}


def headlines(report):
    """Of the causes that fail."""
    failing = {finding["cause"] for finding in report["findings"] if finding["fails"]}
    return [one for one in report["headlines"] if one["cause"] in failing]


def titles(report):
    return [one["title"] for one in headlines(report)]


@pytest.mark.parametrize("fault", WORDS)
def test_an_injected_fault_is_one_headline_that_names_it(fault):
    emit = ["--emit", EMITTED[fault], "--debug=full"] if fault in EMITTED else []
    file, _ = project(f"--inject={fault}", "--manifest=k.json", *emit)
    (headline,) = headlines(check(file, "--manifest=k.json"))
    assert WORDS[fault] in headline["title"]
    assert headline["first_stage"] == ("llvm-ir" if emit else "bytecode")
    assert len(titles(check(file))) <= 1
    if not emit:
        assert 1 <= len(titles(check(file, "--manifest=k.json", "--toolchain", SOUND))) <= 2


def test_every_line_is_said_only_if_none_is_right():
    def early(frame):
        is_helper = frame.function.name != "scale"
        return dataclasses.replace(frame, line=frame.line - is_helper)

    every = demo(locate=each_frame(early))
    plumbline("snapshot", demo(name="sound.bc"), "-om.json", "--source-root", DEMO)
    assert titles(check(every, "--manifest=m.json", "--source-root", DEMO)) == [
        "every line of `helpers.py` is one early"
    ]
    one = demo(locate=change("scale", at=19, line=18))
    assert titles(check(one, "--manifest", MANIFEST)) == [
        "line 19 of `kernel.py` is one line early"
    ]


def test_two_unrelated_faults_in_one_file_stay_two():
    source = FIXTURES / "cuda" / "kernels.cu"
    ptx = nvcc_ptx(source)
    blank, other = [n for n, line in enumerate(source.read_text().splitlines(), 1) if not line][2:4]
    first = edited(ptx, r"(\n\s*st\.global)", rf"\n.loc 1 {blank} 1\1", count=1)
    both = edited(first, r"(\n\s*ld\.global)", rf"\n.loc 1 {other} 1\1", count=1)
    assert sorted(titles(check(both))) == sorted(
        f"the line is blank or a comment (kernels.cu:{line})" for line in (blank, other)
    )


def test_a_moved_line_and_a_lost_frame_stay_two():
    file, _ = project("--inject=middle-frame-dropped", "--manifest=k.json")
    manifest = json.loads(Path("k.json").read_text())
    load = next(entry for entry in manifest["kernels"][0]["expect"] if entry.get("op") == "load")
    load["chains"][0][0]["line"] = line_of(Path("src/kernel.py"), "doubled =")
    Path("k.json").write_text(json.dumps(manifest))
    assert sorted(titles(check(file, "--manifest=k.json"))) == [
        "`scaled` is missing from 1 chain in 1 kernel",
        "line 21 of `kernel.py` is 3 lines early",
    ]


def test_one_bug_in_several_builds_is_one_headline():
    report = check(triton_cache("nested", "softmax", older=True))
    (headline,) = headlines(report)
    assert "are missing from" in headline["title"]
    assert headline["title"].endswith("in 2 kernels")
    assert (headline["first_stage"], "triage" in headline["next_step"]) == ("ptx", True)


def test_each_format_has_the_headline_its_stage_and_the_next_step():
    _, texts = rendered(*project("--inject=callee-caller-swapped"))
    for name, text in texts.items():
        words = " ".join(text.replace("%0A", " ").split())
        assert "callers and callees are swapped" in words, name
        assert "front end" in words, name
        assert name == "json" or "first shows in the bytecode" in words, name


def test_a_limitation_is_told_once_however_often_it_applies():
    cache = triton_cache("unmasked", "add")
    report = check(cache)
    waived = [one for one in report["findings"] if one["limitation"] == "triton-lines-counted"]
    assert (len(waived) > 2, len({one["cause"] for one in waived})) == (True, 1)
    for name in "text", "markdown", "github":
        assert plumbline("check", cache, "--format", name).stdout.count("triton-lines-counted") == 1


def test_merged_reports_keep_their_headlines_apart():
    for fault in "lines-from-zero", "middle-frame-dropped":
        Path(f"{fault}.json").write_text(
            json.dumps(check(*project(f"--inject={fault}", folder=fault)))
        )
    merged = json.loads(
        plumbline(
            "report", "lines-from-zero.json", "middle-frame-dropped.json", "--format=json"
        ).stdout
    )
    assert ["one early" in title for title in titles(merged)] == [True, False]
