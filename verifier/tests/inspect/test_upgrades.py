"""`diff` judges truth, in files and in folders."""

import json
import shutil
from pathlib import Path

import pytest

from harness.caches import triton_cache
from harness.frontends import edited, nvcc_ptx
from harness.kernels import change, demo
from harness.programs import FIXTURES, LOSSY, SOUND, assert_refused, check, plumbline, schema


def diff(*arguments):
    done = plumbline("diff", *arguments, "--format=json")
    result = json.loads(done.stdout)
    schema("diff").validate(result)
    assert done.returncode == (2 if result["errors"] else result["loss"])
    return result


def ids(groups):
    return {group["id"] for group in groups}


@pytest.mark.parametrize("stage", ["", "*/nested.ptx", "*/nested.cubin"])
def test_a_triton_that_writes_callers_is_a_gain_and_the_reverse_a_loss(stage):
    old, new = triton_cache("nested", name="old", older=True), triton_cache("nested", name="new")
    if stage:
        (old,), (new,) = old.glob(stage), new.glob(stage)
    upgrade = diff(old, new)
    assert not upgrade["loss"]
    assert "it has gained callers" in {
        one["reason"] for function in upgrade["compared"] for one in function["excused"]
    }
    assert diff(new, old)["loss"]


def test_a_known_fault_that_is_new_is_listed_and_is_a_loss_unless_errors_are_mended():
    old, new = (
        triton_cache("unmasked", name="old", older=True),
        triton_cache("unmasked", name="new"),
    )
    traded = diff(old, new)
    assert (traded["loss"], ids(traded["newly_broken"])) == (False, {"triton-lines-counted"})
    assert traded["fixed"]
    plain = diff(triton_cache("add", name="a", older=True), triton_cache("add", name="b"))
    assert (plain["loss"], plain["fixed"], ids(plain["newly_broken"])) == (
        True,
        [],
        {"triton-lines-counted"},
    )


def test_a_wrong_line_that_becomes_right_is_a_gain():
    right, wrong = demo(), demo(locate=change("put", line=12), name="wrong.bc")
    mended = diff(wrong, right)
    assert (mended["loss"], ids(mended["fixed"])) == (False, {"line-without-code"})
    broken = diff(right, wrong)
    assert (broken["loss"], ids(broken["newly_broken"])) == (True, {"line-without-code"})
    same = diff(wrong, wrong)
    assert (same["loss"], ids(same["unchanged"])) == (False, {"line-without-code"})


def test_mending_one_line_does_not_pay_for_breaking_another():
    result = diff(
        demo(locate=change("put", line=12)), demo(locate=change("clamp", line=6), name="b.bc")
    )
    assert (result["loss"], len(result["fixed"]), len(result["newly_broken"])) == (True, 1, 1)


def test_a_toolchain_that_loses_everything_is_a_loss_though_it_is_known():
    for folder, toolchain in {"sound": SOUND, "lossy": LOSSY}.items():
        check(demo(), "--toolchain", toolchain, "--mode=line", f"--keep={folder}")
    assert (diff("sound", "lossy")["loss"], diff("lossy", "sound")["loss"]) == (True, False)


def test_builds_are_paired_by_their_code_and_the_others_are_listed():
    ptx = nvcc_ptx(FIXTURES / "cmake" / "kernel.cu")
    longer = edited(ptx, r"\bret;", "membar.gl;\nmembar.gl;\nret;")
    for path, source in {
        "a/1.ptx": ptx,
        "a/2.ptx": longer,
        "b/3.ptx": longer,
        "b/4.ptx": ptx,
        "b/5.ptx": ptx,
    }.items():
        Path(path).parent.mkdir(exist_ok=True)
        shutil.copy(source, path)
    result = diff("a", "b")
    assert result["partners"] == [
        {"base": "a/1.ptx", "head": "b/4.ptx"},
        {"base": "a/2.ptx", "head": "b/3.ptx"},
    ]
    assert (result["without_partner"], result["loss"]) == ({"base": [], "head": ["b/5.ptx"]}, False)
    assert "no partner for 1 build of the head: b/5.ptx" in plumbline("diff", "a", "b").stdout
    assert not diff("b", "a")["loss"]


def test_a_kernel_that_is_gone_is_a_loss_and_an_unreadable_file_no_verdict():
    both, one = triton_cache("nested", "softmax", name="both"), triton_cache("nested", name="one")
    assert diff(both, one)["functions"]["lost"] == ["softmax (sm_90)"]
    assert not diff(one, both)["loss"]
    assert not diff(both, one, "--kernel=nested")["loss"]
    assert_refused(plumbline("diff", both, one, "--kernel=absent"), "no kernel")
    (both / "half.cubin").touch()
    result = diff(one, both)
    assert (len(result["errors"]), len(result["partners"])) == (1, 1)
