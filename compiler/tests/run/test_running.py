import re
from pathlib import Path

import numpy as np
import pytest

from compiler_harness.plumbc import KERNELS, fixture, place, plumbc, write_kernel
from compiler_harness.running import attempt_run, run
from harness.kernels import bytecode, copy_of_demo
from harness.programs import assert_refused, tool


def files():
    return {path: path.read_bytes() for path in Path().glob("*.npy")}


def test_gdb_stops_in_a_helper_and_shows_each_caller():
    arguments = [np.ones(64, np.float32), np.zeros(64, np.float32), np.float32(0.25)]
    run(copy_of_demo("my src") / "kernel.py", "scale", arguments, "--keep=kept/here")
    commands = [
        "break helpers.py:5",
        "run",
        "backtrace",
        "frame 2",
        "print x.data[3] + factor",
        "delete",
        "continue",
    ]
    log = tool(
        "gdb",
        "-batch",
        "-nx",
        *(f"--eval-command={one}" for one in commands),
        "kept/here/kernel",
        DEBUGINFOD_URLS="",
    )
    frames = re.findall(r"(?m)^#\d +(?:\S+ in )?(\w+) \(.*\) at .*?(\w+\.py):(\d+)$", log)
    assert frames[:3] == [
        ("clamp", "helpers.py", "5"),
        ("scaled", "helpers.py", "10"),
        ("scale", "kernel.py", "20"),
    ]
    for text in ["return ct.minimum(tile, limit)", "x_shape_0=64", "= 1.25", "exited normally"]:
        assert text in log


@pytest.mark.parametrize("from_bytecode", [False, True])
def test_a_failed_assert_prints_its_chain_and_changes_no_file(from_bytecode):
    path = KERNELS["assert_in_helper"][0]
    values = np.ones(64, np.float32)
    values[5] = 0
    source = bytecode(path, "assert_in_helper") if from_bytecode else path
    done = attempt_run(source, "assert_in_helper", [values, np.zeros(64, np.float32)])
    helper = path.with_name("tile_helpers.py")
    assert done.returncode == 1
    assert "in block (0, 0, 0), element 5: not positive\n" in done.stderr
    assert f"at   require_positive {helper}:{place(helper, '^ct.assert_')[0]}:" in done.stderr
    assert (
        f"from assert_in_helper {path}:{place(path, '^helpers.require_positive')[0]}:"
        in done.stderr
    )


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("ct.assert_(ct.bid(0) < 1)", "block (1, 0, 0)"),
        ("x.get_raw_memory().store_offset(ct.int64(n) << 44, 1.0)", "killed by signal"),
    ],
)
def test_what_earlier_blocks_wrote_is_not_saved_after_a_failure(ending, words):
    done = attempt_run(
        write_kernel(f"ct.store(x, 0, 1.0)\n{ending}"),
        "k",
        [np.zeros(4, np.float32), np.int32(9)],
        grid=(2,),
    )
    assert (done.returncode, words in done.stderr) == (1, True), done.stderr
    assert not np.load("0.npy").any()


def test_the_fixture_that_must_fail_does():
    done = attempt_run(
        KERNELS["failing_assert"][0], "failing_assert", [np.ones(64, np.float32)] * 2
    )
    assert (done.returncode, "always shown" in done.stderr) == (1, True)


def test_arrays_as_numpy_saves_them_and_every_axis_of_the_grid():
    body = """
        x, (n, step) = pair
        before = ct.load(same, (ct.bid(0), ct.bid(1), 0), ())
        total = before + n * ct.bid(2) + step * ct.num_blocks(1)
        ct.store(x, (ct.bid(0), ct.bid(1), ct.bid(2)), total)
        ct.store(empty, 0, 1.0)
    """
    path = write_kernel(body, "pair, same, empty, unused", name="main é.py")
    np.save("a b=ü.npy", np.zeros((2, 3, 4), np.int32, order="F"))
    np.save("empty.npy", np.zeros(0))
    np.save("unused.npy", np.float16(1))
    untouched = Path("unused.npy").stat().st_mtime_ns
    done = plumbc(
        "run",
        path,
        "--kernel=k",
        "--grid=2,3,4",
        "--args=(a b=ü.npy, (i32=10, 100)), ./a b=ü.npy, empty.npy, unused.npy",
    )
    assert done.returncode == 0, done.stderr
    assert np.load("a b=ü.npy")[1, 2].tolist() == [300, 610, 620, 630]
    assert Path("unused.npy").stat().st_mtime_ns == untouched


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--args=absent.npy, i32=1"], "absent.npy"),
        (["--args=text.npy, i32=1"], "text.npy: it is not a .npy file"),
        (["--args=cut.npy, i32=1"], "cut.npy: its shape needs 4 elements"),
        (["--args=big.npy, i32=1"], "little-endian"),
        (["--args=objects.npy, i32=1"], "objects.npy"),
        (["--args=bytes.npy, i32=1"], "bf16=bytes.npy"),
        (["--args=f16=x.npy, i32=1"], "size of float16"),
        (["--args=f32[?], i32=1"], ".npy file"),
        (["--args=x.npy, i32"], "i32=1"),
        (["--args=x.npy, i8=128"], "not a value of int8"),
        (["--args=x.npy"], "the parameters are x, n"),
        (["--args=x.npy, 1", "--grid=0"], "--grid"),
        (["--args=x.npy, 1", "--grid=1,1,1,1"], "--grid"),
        (["--args=x.npy, 1", "--clang=absent"], "cannot run absent"),
        (["--args=x.npy, 1", "--clang=false"], "false exited with 1"),
        (["--args=x.npy, 1", "--keep=x.npy"], "x.npy"),
    ],
)
def test_bad_input_is_refused(options, words):
    np.save("x.npy", np.zeros(4, np.float32))
    np.save("big.npy", np.zeros(4, ">f4"))
    np.save("bytes.npy", np.zeros(4, "V2"))
    np.save("objects.npy", np.array([None]))
    Path("cut.npy").write_bytes(Path("x.npy").read_bytes()[:-1])
    Path("text.npy").write_text("1, 2, 3, 4, 5, 6, 7")
    before = files()
    assert_refused(
        plumbc("run", write_kernel("ct.store(x, 0, 1.0)"), "--kernel=k", *options), words
    )
    assert files() == before


def test_the_arguments_of_bytecode_must_fit_its_parameters():
    np.save("x.npy", np.zeros(4, np.float32))
    np.save("i.npy", np.zeros(4, np.int32))
    path = fixture("scale")
    assert plumbc("run", path, "--args=x.npy, x.npy, f32=1").returncode == 0
    assert np.load("x.npy")[0] == 200
    assert_refused(plumbc("run", path, "--args=x.npy, i.npy, f32=1"), "i.npy", "pointer to f32")
    assert_refused(plumbc("run", path, "--args=x.npy, x.npy"), "7 parameters")
    assert_refused(plumbc("run", path, "--kernel=other"), "scale")


def test_a_kernel_that_never_ends_is_stopped():
    path = write_kernel("while ct.atomic_cas(x, 0, 1, 1) == 0:\n    pass", "x")
    np.save("x.npy", np.zeros(1, np.int32))
    assert_refused(
        plumbc("run", path, "--kernel=k", "--args=x.npy", PLUMBLINE_TIME_LIMIT=4), "did not finish"
    )
