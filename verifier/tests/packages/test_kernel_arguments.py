"""The Python API compiles the kernels that it is given."""

import re
import shutil
from pathlib import Path

import pytest

from harness.frontends import FRONTENDS
from harness.packages import front_end_test, succeeds, wheel_environment
from harness.programs import ROOT
from harness.variables import full_cubin, full_ptx


def passes(front_end, body, *options):
    shutil.copytree(FRONTENDS / front_end, ".", dirs_exist_ok=True)
    done = front_end_test(
        f"import pytest, plumbline, kernels\n\ndef test_it(plumbline_check):\n{body}", *options
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_no_front_end_is_imported_until_it_is_asked_for():
    program = "import sys, plumbline.pytest_plugin\n"
    program += "print({'triton', 'numba', 'warp', 'cuda'} & set(sys.modules))"
    assert succeeds(wheel_environment() / "python", "-c", program) == "set()\n"


def test_triton_is_compiled_for_each_architecture_and_names_its_version():
    passes(
        "triton",
        """
    report = plumbline.check(kernels.unmasked, signature="*fp32, *fp32", arch=["sm_80", "sm_90"])
    cubins = [one for one in report.data["artifacts"] if one["kind"] == "cubin"]
    assert [one["arch"] for one in cubins] == ["sm_80", "sm_90a"]
    assert (report.passed, report.limitations[0].id) == (True, "triton-lines-counted")
    strict = plumbline.check(kernels.unmasked, signature="*fp32, *fp32", no_limitations=True)
    assert (strict.passed, "late" in strict.headlines[0].title) == (False, True)
    with pytest.raises(plumbline.CheckError, match="lacks out"):
        plumbline.check(kernels.unmasked, signature={"x": "*fp32"})
    with pytest.raises(TypeError, match="signature"):
        plumbline.check(kernels.unmasked)
""",
    )


@pytest.mark.parametrize("mode", ["line", "full"])
def test_the_modules_of_numba_are_one_build(mode):
    shutil.copytree(FRONTENDS / "numba", ".", dirs_exist_ok=True)
    options = {"line": {"lineinfo": True}, "full": {"debug": True, "opt": False}}[mode]
    Path("options.py").write_text(f"OPTIONS = {options}\n")
    done = front_end_test(f"""
import kernels

def test_it(plumbline_check):
    signature = kernels.SIGNATURES["nested"]
    data = plumbline_check(kernels.nested, signature=signature, mode="{mode}").data
    kinds = [one["kind"] for one in data["artifacts"]]
    assert (kinds.count("llvm-ir") > 1, kinds[-1]) == (True, "cubin")
    gaps = {{gap["id"] for gap in data["not_checked"]}}
    assert not gaps & {{"callee-not-given", "version-unknown", "ptx-not-given"}}
""")
    assert done.returncode == 0, done.stdout


def test_of_warps_module_only_the_kernel_is_checked():
    passes(
        "warp",
        """
    import warp
    kernel = next(one for one in vars(kernels).values() if isinstance(one, warp.Kernel))
    functions = plumbline_check(kernel).data["artifacts"][-1]["functions"]
    assert [one["symbol"].startswith(kernel.key) for one in functions] == [True, True]
    assert not kernel.module.options["lineinfo"]
""",
    )


def test_an_update_shows_its_changes_and_a_loss_needs_the_flag():
    body = (
        "    plumbline_check(kernels.nested, signature='*fp32, *fp32, i32, fp32', snapshot=True)\n"
    )
    passes("triton", body, "--plumbline-update")
    test, source = Path("test_kernels.py").read_text(), Path("kernels.py")
    source.write_text(
        source.read_text().replace("scaled(tl.sigmoid(values * 0.1), factor)", "values")
    )
    refused = front_end_test(test, "--plumbline-update")
    assert (refused.returncode, "--plumbline-accept-loss" in refused.stdout) == (1, True)
    accepted = front_end_test(test, "--plumbline-update", "--plumbline-accept-loss")
    assert (accepted.returncode, "lost in nested" in accepted.stdout) == (0, True)
    assert front_end_test(test).returncode == 0


def test_the_assertions_of_the_manual_on_variables_hold():
    text = (ROOT / "docs" / "variables.md").read_text()
    done = front_end_test("\n\n".join(re.findall(r"(?s)```python\n(.*?)```", text)))
    assert (done.returncode, "3 passed" in done.stdout) == (0, True), done.stdout


def test_the_graph_of_files_has_each_stage():
    ptx = full_ptx()
    full_cubin(ptx)
    done = front_end_test("""
import pytest, plumbline

def test_it():
    graph = plumbline.graph("shapes.cubin", "shapes.ptx")
    kernel = graph.function("shapes")
    assert (kernel.stage, graph.function("shapes", "cubin").stage) == ("ptx", "cubin")
    assert [one.name for one in kernel.parameters] == ["out", "in", "count", "mask"]
    node = kernel.variable("node").type
    assert node.member("next").type.target.member("grid").type.counts == (2, 3)
    assert kernel.variable("flags").type.member("middle").bit_offset == 3
    assert kernel.variable("gains").address_class == "constant"
    assert kernel.variable("amount").scope.inlined == "twice"
    with pytest.raises(LookupError, match="more than one variable lane"):
        kernel.variable("lane")
    with pytest.raises(plumbline.CheckError, match="absent.ptx"):
        plumbline.graph("absent.ptx")
""")
    assert done.returncode == 0, done.stdout


def test_each_oracle_is_one_call_as_the_manual_shows():
    text = (ROOT / "docs" / "stepping.md").read_text()
    Path("picks.cu").write_text(re.search(r"(?s)```cpp\n(.*?)```", text)[1])
    full_cubin(full_ptx(Path("picks.cu").resolve()))
    done = front_end_test("\n\n".join(re.findall(r"(?s)```python\n(.*?)```", text)))
    assert (done.returncode, "2 passed" in done.stdout) == (0, True), done.stdout
    assert "location-runs-through-join" in done.stdout


def test_a_wrong_value_fails_its_test_and_so_does_a_kernel_that_no_oracle_takes():
    done = front_end_test("""
import numpy as np
from numba import cuda

def adds(out, n):
    out[0] = n + 1

def counts_bits(out):
    out[0] = cuda.popc(7)

def test_wrong(plumbline_step):
    plumbline_step(adds, args=[np.zeros(1), 5], no_limitations=True)

def test_beyond(plumbline_step):
    plumbline_step(counts_bits, args=[np.zeros(1)])
""")
    assert ("2 failed" in done.stdout, "should be 5, but prints 0" in done.stdout) == (True, True)
    assert re.search("the oracle cannot run .*popc", done.stdout)
