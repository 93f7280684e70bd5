"""Input that is small, and would take much time, memory or stack."""

import json
import re
import string
import struct
from pathlib import Path

import pytest

from harness.cubin_editor import CubinEditor
from harness.kernels import demo
from harness.modules import module
from harness.programs import assemble, assert_refused, check, dump, nvcc, plumbline, tool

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


def nested_scopes(depth):
    """With a location in each scope, from the outside in."""
    body = "".join(
        f"ret void, !dbg !DILocation(line: 1, scope: !{n + 1})\n" for n in range(depth + 1)
    )
    blocks = "".join(f"!{n + 2} = !DILexicalBlock(scope: !{n + 1})\n" for n in range(depth))
    return written(IR.replace("ret void, !dbg !2", body) + blocks)


def nested_nodes(depth):
    scope = "!DILexicalBlock(scope: " * (depth - 1) + "!1" + ")" * (depth - 1)
    return written(f"{IR}!2 = !DILocation(line: 1, scope: {scope})\n")


LONG = "k" * 250_000


def chains_in_a_long_path():
    body = "".join(f".loc 1 {line} 1\nret;\n" for line in range(1, 5000))
    return written(f'{PTX}.file 1 "{LONG}.cu"\n.entry k() {{\n{body}}}\n')


def parameters_of_a_long_type_in_ir():
    return written(
        IR.replace("line: 1", "line: 1, type: !3")
        + "!2 = !DILocation(line: 1, scope: !1)\n"
        + f"!3 = !DISubroutineType(types: !{{null{', !4' * 2000}}})\n"
        + f'!4 = !DIBasicType(name: "{LONG}")\n'
    )


def parameters_of_a_long_type_in_a_cubin():
    parameters = ", ".join(f"T* p{number}" for number in range(1100))
    text = f'typedef struct {LONG} {{}} T;\nextern "C" __global__ void k({parameters}) {{}}\n'
    return str(nvcc(Path(written(text, "long.cu")).resolve(), "long.cubin", "-arch=sm_90", "-G"))


REFUSED = {
    "chains in a long path": (
        chains_in_a_long_path,
        "and paths, are longer than the limit of 1024",
    ),
    "a long type in IR": (parameters_of_a_long_type_in_ir, "limit of 256 MiB"),
    "a long type in a cubin": (parameters_of_a_long_type_in_a_cubin, "limit of 256 MiB"),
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
    "deep scopes in IR": (lambda: nested_scopes(2049), "limit of 2048"),
    "nodes inside nodes in IR": (lambda: nested_nodes(65), "limit of 64 brackets"),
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


@pytest.mark.parametrize(("make", "depth"), [(nested_scopes, 2048), (nested_nodes, 64)])
def test_ir_that_nests_to_the_limit_is_read(make, depth):
    (function,) = dump(make(depth))["functions"]
    assert {site["chain"][0]["subprogram"] for site in function["sites"]} == {"k"}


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


def test_a_store_through_casts_that_nest_deeply_is_still_an_effect():
    pointer = "addrspacecast (ptr " * 200_000 + "null" + ")" * 200_000
    text = IR.replace("ret void", f"store i32 0, ptr {pointer}")
    (function,) = dump(written(text + "!2 = !DILocation(line: 1, scope: !1)\n"))["functions"]
    assert [site["kind"] for site in function["sites"]] == ["store"]


def doubling_symbol():
    """Each argument is a template of the one before, twice."""
    digits = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    return "_Z1fB2v11AIiiE" + "".join(f"S_IS{n}_S{n}_S{n}_S{n}_E" for n in ["0", *digits])


def doubling_rust_symbol():
    """Each argument is a pair of the one before, which it refers to by its place in base 62."""
    digits = string.digits + string.ascii_letters
    text, argument = "INvC1a1f", "TllE"
    for _ in range(50):
        high, low = divmod(len(text) - 1, 62)
        text, argument = text + argument, "T" + f"B{digits[high]}{digits[low]}_" * 2 + "E"
    return f"_R{text}E"


COSTLY = {
    "deep": "_Z1fB2v1" + "P" * 200_000 + "i",
    "deep and open": "_Z1f" + "1AI" * 50_000,
    "doubling": doubling_symbol(),
    "deep in Rust": "_RINvC1a1f" + "P" * 200_000 + "lE",
    "doubling in Rust": doubling_rust_symbol(),
    "a cycle in Rust": "_RINvC1a1f" + "l" * 100 + "TB_B_EE",
}


@pytest.mark.parametrize("name", COSTLY)
def test_a_symbol_that_is_costly_to_demangle_is_still_checked(name):
    report = check(kernel_named(COSTLY[name]))
    assert report["artifacts"][0]["functions"][0]["symbol"] == COSTLY[name]


RUST_TYPES = [
    "(u8, &'static mut [i32], *const str, *mut [f32; 4])",
    "for<'a> unsafe extern \"C\" fn(&'a u8, Größe<-3, true>) -> Größe<-3, false>",
    'extern "system" fn()',
    "Box<dyn for<'a> Fn(&'a u8) -> Option<Vec<u8>> + Send>",
    "Vec<(Vec<Option<String>>, Vec<Option<String>>)>",
]


def test_long_symbols_from_rustc_are_demangled():
    probe = "a_function_" + "with_a_long_name_" * 6
    calls = "".join(f"{probe}::<{kind}>(None);" for kind in RUST_TYPES)
    source = f"""pub struct Größe<const N: i8, const B: bool>;
        fn {probe}<T>(_: Option<T>) {{}}
        pub trait Calls {{ fn default(&self) {{ {probe}(Some(|| 1)) }} fn own(&self); }}
        impl Calls for u8 {{ fn own(&self) {{ {probe}(Some(|| 2)) }} }}
        impl Größe<0, true> {{ pub fn all() {{ {calls} 1.default(); {probe}(Some(|| 3)) }} }}"""
    flags = ["--crate-type=lib", "--emit=llvm-ir", "-Csymbol-mangling-version=v0"]
    tool("/usr/bin/rustc", *flags, written(source, "types.rs"))
    symbols = re.findall(rf"^define .*@(_RI\w*{probe}\w*)", Path("types.ll").read_text(), re.M)
    names = [dump(kernel_named(symbol))["functions"][0]["subprogram"]["name"] for symbol in symbols]
    assert names == [probe] * (len(RUST_TYPES) + 3)


def test_findings_that_repeat_a_long_name_are_refused():
    symbol = f"_Z1k{len(LONG)}{LONG}"
    with module() as m, m.function(symbol=symbol):
        m.constant(m.at(4))
    body = "".join(f".loc 1 {line} 1\nret;\n" for line in range(10, 5000))
    ptx = written(f'{PTX}.file 1 "/src/k.py"\n.entry {symbol}() {{\n{body}}}\n')
    assert_refused(plumbline("check", "k.tileirbc", ptx), ptx, "limit of 256 MiB of text")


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
