import json
from pathlib import Path

import pytest

from harness.frontends import clang, edited, numba, nvcc_ptx, ptxas, stored, triton
from harness.kernels import demo, without_frames_of
from harness.programs import FIXTURES, assert_refused, nvcc, plumbline, schema

CUDA_KERNELS = FIXTURES / "cuda" / "kernels.cu"


def diff(*arguments):
    done = plumbline("diff", *arguments, "--format", "json")
    result = json.loads(done.stdout)
    schema("diff").validate(result)
    assert done.returncode == int(result["loss"])
    return result


@pytest.mark.parametrize("suffix", [".ptx", ".cubin"])
def test_a_lost_parameter_is_a_loss_and_its_return_a_gain(suffix):
    broken, fixed = (
        stored(release, "used_in_branch", suffix)[0] for release in ("0.28.2", "0.29.0")
    )
    result = diff(fixed, broken)
    assert result["loss"]
    assert result["compared"][0]["parameters"] == {"lost": ["value: int32"], "gained": []}
    assert diff(broken, fixed)["compared"][0]["parameters"]["gained"] == ["value: int32"]
    assert "- parameter value: int32" in plumbline("diff", fixed, broken).stdout


def test_counters_in_symbols_and_the_checkout_do_not_count():
    (base,) = numba("nested", ".ptx")
    head = edited(edited(base, r"B2v(\d)", r"B3v9\1"), "fixtures/frontends", "other/checkout")
    assert plumbline("diff", base, head).stdout == "NO LOSS: 1 function compared, 0 changed\n"


def test_addresses_do_not_count():
    (ptx,) = triton("nested", ".ptx")
    other = edited(ptx, r"\tret;", "bar.sync 0;\nret;")
    base, head = (ptxas(one, arch="sm_90a") for one in (ptx, other))
    assert base.read_bytes() != head.read_bytes()
    assert not diff(base, head)["loss"]


def test_lost_frames_and_chains():
    result = diff(demo(), demo(locate=without_frames_of("put"), name="head"))
    (function,) = result["compared"]
    assert function["frames"] == {"lost": ["put helpers.py:14"], "gained": []}
    assert function["chains"] == {"lost": ["put helpers.py:14 < scale kernel.py:22"], "gained": []}
    assert not diff("head", demo())["loss"]


def test_lost_coverage():
    (base,) = triton("softmax", ".ll")
    # Each location is still used once, so only coverage can tell.
    seen = set()

    def only_first_use(match):
        is_first = match[0] not in seen
        seen.add(match[0])
        return match[0] * is_first

    result = diff(base, edited(base, r", !dbg !\d+", only_first_use))
    (function,) = result["compared"]
    assert (result["loss"], function["chains"]["lost"]) == (True, [])
    assert function["head"]["located"] < function["base"]["located"]


def test_a_lost_kernel_and_a_lost_mode():
    ptx = nvcc_ptx(CUDA_KERNELS)
    assert diff(ptx, edited(ptx, "powers", "other"))["functions"] == {
        "lost": ["powers"],
        "gained": ["other"],
    }
    assert not diff(ptx, "edited-kernels.ptx", "--kernel", "effects")["loss"]
    assert diff(clang("-g", name="base.ll"), clang("-O0", name="head.ll"))["loss"]


def test_containers_are_compared_image_by_image():
    base = nvcc("kernels.cu", "base.o", "-arch=sm_90", "-lineinfo", kind="-c")
    head = nvcc(
        "kernels.cu", "head.o", "-gencode=arch=compute_90,code=sm_90", "-lineinfo", kind="-c"
    )
    result = diff(base, head, "--kernel", "powers")
    assert result["functions"]["lost"] == ["powers (sm_90 PTX)"]
    assert [(one["name"], one["loss"]) for one in result["compared"]] == [
        ("powers (sm_90 cubin)", False)
    ]


def test_nothing_to_compare_is_refused():
    bare = clang("-O2", name="k.ll")
    assert_refused(plumbline("diff", bare, bare), "k.ll", "debug information")
    assert_refused(plumbline("diff", demo(), "absent"), "absent")
    assert_refused(plumbline("diff", demo(), demo(), "--kernel", "absent"), "absent")
    before = bare.read_bytes()
    assert_refused(plumbline("diff", demo(), bare, "-o", bare), "k.ll")
    assert Path(bare).read_bytes() == before
