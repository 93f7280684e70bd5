"""Exit 2, and one line that names the file and the cause."""

import random
from pathlib import Path

import pytest
from cuda.tile import _bytecode as bc

from harness.kernels import MANIFEST, demo
from harness.modules import module, one_store
from harness.programs import BIN, assemble, assert_refused, plumbline


def patched(content, offset, replacement):
    return content[:offset] + replacement + content[offset + len(replacement) :]


def cycle(m):
    itself = bc.DebugAttrId(len(m.table) + 1)
    return m.table.call_site(itself, itself)


def doubling(m):
    location = m.at(5)
    for _ in range(60):
        location = m.table.call_site(location, location)
    return location


def unknown_opcode():
    with module() as m, m.function():
        m.code.buf.append(25)
    return Path("k.tileirbc").read_bytes()


BAD_FILES = {
    "empty": (lambda: b"", "empty"),
    "text": (MANIFEST.read_bytes, "neither Tile IR bytecode nor a cubin"),
    "host program": ((BIN / "plumbline").read_bytes, "holds no GPU code"),
    "truncated bytecode": (lambda: demo().read_bytes()[:200], "truncated"),
    "truncated cubin": (lambda: assemble(demo()).read_bytes()[:3000], "truncated"),
    "cubin less a byte": (lambda: assemble(demo()).read_bytes()[:-1], "truncated"),
    "newer version": (
        lambda: demo(version="13.6").read_bytes(),
        "13.6 is not supported; this program reads 13.1 to 13.5",
    ),
    "preview": (lambda: patched(demo().read_bytes(), 10, b"\1"), "preview"),
    "newer cubin": (lambda: patched(assemble(demo()).read_bytes(), 8, b"\x09"), "ABI version 9"),
    "unknown opcode": (unknown_opcode, "opcode 25"),
    "cycle": (lambda: one_store(cycle).read_bytes(), "cycle"),
    "doubling chain": (lambda: one_store(doubling).read_bytes(), "limit of 512"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file(name):
    make, cause = BAD_FILES[name]
    Path("bad input").write_bytes(make())
    for command in (["check"], ["dump"], ["snapshot", "-o", "m.json"]):
        done = plumbline(*command, "bad input")
        assert_refused(done, "bad input", cause)
        assert done.stdout == ""


@pytest.mark.parametrize(("path", "cause"), [("absent", "No such file"), (".", "no GPU code")])
def test_a_path_that_is_no_file(path, cause):
    assert_refused(plumbline("check", path), path, cause)


def test_a_file_past_the_limit_is_refused_unread():
    with Path("huge").open("wb") as file:
        file.truncate(3 << 30)
    assert_refused(plumbline("check", "huge"), "huge", "limit of 2048 MiB")


@pytest.mark.parametrize(
    "arguments",
    [
        ["--manifest", ""],
        ["--toolchain", ""],
        ["--mode", "lines"],
        ["--arch", "120"],
        ["--source-root", "absent"],
        ["--install"],
        ["--frobnicate"],
        ["-o", "absent/report.json"],
    ],
    ids=" ".join,
)
def test_a_bad_option(arguments):
    assert_refused(plumbline("check", demo(), *arguments), arguments[-1])


def test_an_output_never_replaces_an_input():
    path = demo()
    before = path.read_bytes()
    for command in ("check", "dump", "snapshot"):
        assert_refused(plumbline(command, path, "-o", f"./{path}"), path, "replace an input")
    assert path.read_bytes() == before


def test_explain_refuses_an_unknown_id():
    assert_refused(plumbline("explain", "invented"), "invented", "neither a rule nor a limitation")


@pytest.mark.parametrize("mode", [None, "line", "full"])
def test_damage_never_ends_in_a_signal(mode, size):
    sound = (assemble(demo(), mode) if mode else demo()).read_bytes()
    others = [demo()] if mode else []
    generator = random.Random(1)
    for _ in range(size(full=300, sample=60)):
        damaged = bytearray(sound)
        for _ in range(generator.randint(1, 1 + len(sound) // 1000)):
            damaged[generator.randrange(len(damaged))] = generator.randrange(256)
        Path("damaged").write_bytes(damaged)
        done = plumbline("check", *others, "damaged", "--manifest", MANIFEST, "--cross-check")
        assert done.returncode in (0, 1, 2)
        assert len(done.stderr.splitlines()) == (done.returncode == 2)
