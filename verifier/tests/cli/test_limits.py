"""Input that is small, and would take much time, memory or stack."""

import json
import struct
from pathlib import Path

import pytest

from harness.cubin_editor import CubinEditor
from harness.kernels import demo
from harness.modules import module
from harness.programs import assemble, assert_refused, check, nvcc, plumbline

PTX = ".version 8.0\n.target sm_90\n"
IR = """define void @k() !dbg !1 {
  ret void, !dbg !2
}
!1 = distinct !DISubprogram(name: "k", line: 1)
"""


def written(content, name="input"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def kernel_named(symbol):
    return written(f'{PTX}.file 1 "k.cu"\n.entry {symbol}() {{\n.loc 1 1 1\nret;\n}}\n')


def chains_that_multiply():
    with module() as m, m.function():
        deep = m.at(5)
        for _ in range(500):
            deep = m.table.call_site(m.at(5), deep)
        for line in range(9000):
            m.constant(m.table.call_site(deep, m.at(line)))
    return "k.tileirbc"


def sections_that_overlap():
    editor = CubinEditor(assemble(demo()).read_bytes())
    content, table = editor.content, editor.elf["e_shoff"]
    whole = struct.pack("<IIQQQQIIQQ", 0, 1, 0, 0, 0, len(content), 0, 0, 1, 0)
    headers = content[table : table + 64 * editor.elf["e_shnum"]] + whole * 100
    struct.pack_into("<Q", content, 0x28, len(content))
    struct.pack_into("<H", content, 0x3C, len(headers) // 64)
    return written(content + headers)


def fatbin_that_claims(size, copies=1):
    flags = ["-arch=sm_90", "--compress-mode=size", "-Xfatbin=-compress-all"]
    content = bytearray(nvcc("kernels.cu", "k.fatbin", *flags, kind="-fatbin").read_bytes())
    struct.pack_into("<Q", content, 16 + 56, size)
    return written(content * copies)


def nested_inline_calls():
    calls = (f".loc 1 {n + 1} 1, function_name name, inlined_at 1 {n} 1" for n in range(1, 600))
    body = "\n".join([".loc 1 1 1", *calls, "ret;"])
    names = ".section .debug_str {\nname:\n.b8 102, 0\n}"
    return written(f'{PTX}.file 1 "k.cu"\n.entry k() {{\n{body}\n}}\n{names}\n')


REFUSED = {
    "a long name": (lambda: kernel_named("k" * 300_000), "limit of 256 KiB"),
    "chains that multiply": (chains_that_multiply, "limit of 4000000 chains"),
    "a deep chain in PTX": (nested_inline_calls, "limit of 512"),
    "a cycle of calls in IR": (
        lambda: written(IR + "!2 = !DILocation(line: 1, scope: !1, inlinedAt: !2)\n"),
        "limit of 512",
    ),
    "a cycle of scopes in IR": (
        lambda: written(IR + "!2 = !DILocation(scope: !3)\n!3 = !DILexicalBlock(scope: !3)\n"),
        "limit of 2048",
    ),
    "sections that overlap": (sections_that_overlap, "limit of 16 times"),
    "a huge image": (lambda: fatbin_that_claims(2**40), "limit of 1024 MiB"),
    "many large images": (lambda: fatbin_that_claims(2**30, 40), "limit of 32768 MiB"),
    "a false size": (lambda: fatbin_that_claims(2**30), "compressed image is damaged"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    make, cause = REFUSED[name]
    path = make()
    assert_refused(plumbline("check", path), path, cause)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 100_000, "limit of 64"),
        (json.dumps({f"k{number}": 0 for number in range(30_000)}), "limit of 20000 keys"),
    ],
    ids=["deep", "wide"],
)
def test_json(text, cause):
    assert_refused(plumbline("check", demo(), "--manifest", written(text)), "input", cause)


def doubling_symbol():
    """Each argument is a template of the one before, twice."""
    digits = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    return "_Z1fB2v11AIiiE" + "".join(f"S_IS{n}_S{n}_S{n}_S{n}_E" for n in ["0", *digits])


@pytest.mark.parametrize(
    "symbol",
    ["_Z1fB2v1" + "P" * 200_000 + "i", "_Z1f" + "1AI" * 50_000, doubling_symbol()],
    ids=["deep", "deep and open", "doubling"],
)
def test_a_symbol_that_is_costly_to_demangle_is_still_checked(symbol):
    report = check(kernel_named(symbol))
    assert report["artifacts"][0]["functions"][0]["symbol"] == symbol


def test_a_large_kernel_in_which_every_line_is_wrong_has_every_finding():
    for name, offset in [("sound", 0), ("late", 100_000)]:
        with module(name) as m, m.function():
            for line in range(5, 5000):
                m.constant(m.at(line + offset))
    assert plumbline("snapshot", "sound", "-o", "m.json").returncode == 0
    done = plumbline("check", "late", "--manifest", "m.json", "--format=json")
    findings = json.loads(done.stdout)["findings"]
    missing = [finding for finding in findings if finding["rule"] == "manifest-missing-chain"]
    assert (done.returncode, len(missing)) == (1, 4995)
    # The search for the nearest chain has stopped on the way.
    assert [bool(finding["chain"]) for finding in (missing[0], missing[-1])] == [True, False]
