import shutil
import subprocess
from pathlib import Path

import pytest

from harness.kernels import PUT_CALL, STORE_LINE, bytecode, copy_of_demo, demo
from harness.programs import BIN, FIXTURES, assemble, assert_refused, dump, nvcc, plumbline


def first_site(cubin, kind, name):
    (function,) = [
        each
        for each in dump(cubin)["functions"]
        if name in each["symbol"].split("$")[0] and each["kernel"]
    ]
    return function["symbol"], next(site for site in function["sites"] if site["kind"] == kind)[
        "begin"
    ]


def frames(done):
    """Each frame's line, without its directory."""
    rows = [
        row.split(maxsplit=2) for row in done.stdout.splitlines() if ":" in row and row[0] == " "
    ]
    return [
        f"{label} {name} {rest[rest.partition(':')[0].rfind('/') + 1 :]}"
        for label, name, rest in rows
    ]


STORE = [
    f"at put helpers.py:{STORE_LINE} | ct.store(array, (block,), tile)",
    f"from scale kernel.py:{PUT_CALL} | put(out, block, doubled)",
]


@pytest.mark.parametrize("mode", ["line", "full"])
def test_a_store_in_a_helper(mode):
    cubin = assemble(demo(), mode)
    _, offset = first_site(cubin, "write", "scale")
    done = plumbline("where", cubin, f"scale+{offset:#x}")
    assert done.returncode == 0
    assert done.stdout.startswith(f"scale+{offset:#x}, a write\n")
    assert frames(done) == STORE
    assert "made for store_view_tko" in done.stdout


def test_full_mode_gives_every_call_path_that_fits():
    cubin = nvcc("kernels.cu", "k.cubin", "-arch=sm_90", "-G")
    (powers,) = [each for each in dump(cubin)["functions"] if each["symbol"] == "powers"]
    squares = [site for site in powers["sites"] if site["chain"] and site["chain"][0]["line"] == 4]
    shown = frames(plumbline("where", cubin, *(f"powers+{site['begin']}" for site in squares)))
    callers = {row.split(" |")[0] for row in shown if row.startswith("from fourth_power")}
    assert callers == {"from fourth_power helpers.cuh:8", "from fourth_power helpers.cuh:9"}
    assert not [row for row in shown if row.startswith(("at", "or")) and " square " not in row]


def test_a_log_on_standard_input():
    cubin = nvcc("kernels.cu", "k.cubin", "-arch=sm_90", "-lineinfo")
    symbol, offset = first_site(cubin, "trap", "effects")
    log = (
        "========= Trace/breakpoint trap\r\n"
        f"=========     at effects(int *, float *, int)+{offset:#x} in kernels.cu:33\r\n"
        "0x7ffff7e00000 <main+12>\n"
        f"=> 0x00007fffd3e5b7a0 <{symbol}+{offset}>:\tBPT.TRAP 0x1"
    )
    done = subprocess.run(
        [BIN / "plumbline", "where", cubin], input=log, capture_output=True, text=True, check=False
    )
    assert frames(done) == ["at effects kernels.cu:33 | __trap();"] * 2
    assert_refused(done, "k.cubin", "no function 'main'")


def test_code_that_the_assembler_appends_to_a_kernel():
    cubin = nvcc("kernels.cu", "k.cubin", "-arch=sm_90", "-lineinfo")
    symbol, _ = first_site(cubin, "write", "calls")
    starts = {each["symbol"]: each["sites"][0]["begin"] for each in dump(cubin)["functions"]}
    callee = next(start for name, start in starts.items() if "outlined" in name)
    routine = next(start for name, start in starts.items() if "__internal" in name)

    by_kernel = plumbline("where", cubin, f"{symbol}+{callee + 16}")
    assert frames(by_kernel) == frames(plumbline("where", cubin, "outlined+16"))
    assert " outlined kernels.cu:" in frames(by_kernel)[-1]
    done = plumbline("where", cubin, f"{symbol}+{routine}")
    assert (done.returncode, done.stdout.splitlines()[1]) == (1, "  no location")


@pytest.mark.parametrize("mode", ["line", "full"])
def test_a_trap_and_the_assert_that_it_is_for(mode):
    source = FIXTURES / "limitations" / "plain_kernels.py"
    earlier = bytecode(source, "one_assert")
    (line,) = [
        site["chain"][0]["line"]
        for site in dump(earlier)["functions"][0]["sites"]
        if site["op"] == "assert"
    ]
    done = plumbline("where", assemble(earlier, mode), "--traps", "--bytecode", earlier)
    assert (done.returncode, done.stdout.count(", a trap")) == (0, 1)
    # The row is ten lines late, by `assert-lines-counted`.
    row, operation = frames(done)
    assert f"plain_kernels.py:{line + 10}" in row
    assert operation.startswith(f"at one_assert plain_kernels.py:{line} | ct.assert_(")


def test_no_traps_and_no_locations():
    assert plumbline("where", assemble(demo(), "full"), "--traps").stdout == "no traps\n"
    done = plumbline("where", assemble(demo(), "none"), "scale+0")
    assert (done.returncode, done.stdout) == (1, "scale+0x0\n  no location\n")


def test_sources_from_another_checkout():
    built = copy_of_demo("built")
    cubin = assemble(bytecode(built / "kernel.py", "scale"))
    address = "{}+{}".format(*first_site(cubin, "write", "scale"))
    shutil.move(built, "moved")
    assert frames(plumbline("where", cubin, address)) == [row.split(" |")[0] for row in STORE]
    helpers = Path("moved/helpers.py")
    helpers.write_text(helpers.read_text().replace("tile)\n", "tile)  # \x1b[2J\n"))
    done = plumbline("where", cubin, address, "--source-root", "moved")
    assert frames(done) == [STORE[0] + "  # \\x1b[2J", STORE[1]]


def test_what_cannot_be_answered():
    earlier = demo()
    cubin = assemble(earlier)
    write = "{}+{}".format(*first_site(cubin, "write", "scale"))
    assert_refused(plumbline("where", cubin, "scale"), "SYMBOL+OFFSET")
    assert_refused(plumbline("where", cubin, "scale+0xffffffffffffffff"), "ends before")
    assert_refused(plumbline("where", earlier, "scale+0"), earlier, "not cubin")
    other = bytecode(FIXTURES / "kernels" / "calls.py", "no_calls")
    assert_refused(plumbline("where", cubin, write, "--bytecode", other), "has no kernel scale")
    done = subprocess.run(
        [BIN / "plumbline", "where", cubin],
        input="nothing\n",
        capture_output=True,
        text=True,
        check=False,
    )
    assert_refused(done, "standard input")
