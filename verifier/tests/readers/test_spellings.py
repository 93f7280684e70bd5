"""What ptxas and llc take is read as they read it."""

from pathlib import Path

import pytest

from harness.frontends import edited, ptxas
from harness.programs import check, dump, tool

PTX = """.version 9.4
.target sm_90
.address_size 64
.visible .entry k(.param .u64 p)
{
.reg .b64 %rd<2>;
.loc 1 9 0
ld.param.u64 %rd1, [p];
.loc 1 10 0
st.global.u32 [%rd1], 1;
.loc 1 11 0
ret;
}
.file 1 "/nowhere/k.cu"
"""
STORE = r"st\.global\.u32 \[%rd1\], 1;"
PTX_SPELLINGS = {
    "octal": ("1 10 0", "1 012 0"),
    "hexadecimal": ("1 10 0", "0x1 0XA 0"),
    "binary and unsigned": ("1 10 0", "1U 0b1010U 0"),
    "spaced modifiers": (r"st\.global\.u32", "st .global\n.u32"),
    "directives that touch": (r" \.(entry|u64 p|b64)", r".\1"),
    "a virtual target": ("sm_90", "compute_90"),
    "a target in the body": (r"\.loc 1 10", r".target sm_90\n\g<0>"),
    "a line marker": (r"\.loc 1 10", r'# 3 "x.ptx"\n\g<0>'),
    "a line directive": (r"\.loc 1 10", r'#line 3 "x.ptx"\n\g<0>'),
    "semicolons in comments": (STORE, "st.global.u32 /* ; */ [%rd1], // ;\n1;"),
    "a label that touches": (STORE, r"{ L:\g<0> }"),
    "a pragma with a semicolon": (STORE, r'.pragma "nounroll"; \g<0>'),
    "one line": (r"\n", " "),
    "tuning": (r"\)\n", ") .maxntid 32, 1, 1 .minnctapersm 1\n"),
    "variables": (
        r"\.visible",
        r".global .attribute(.managed) .u32 a[2] = {1, (2 + 3)}, b;\n\g<0>",
    ),
    "a file with its time": (r'k\.cu"', 'k.cu", 17, 4'),
}

IR = """target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr addrspace(1) %p, i1 %c) !dbg !3 {
  %q = getelementptr i32, ptr addrspace(1) %p, i64 1, !dbg !5
  store i32 1, ptr addrspace(1) %q, !dbg !6
  ret void, !dbg !7
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: DebugDirectivesOnly)
!1 = !DIFile(filename: "k.cu", directory: "/nowhere")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 8, type: !4, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 9, scope: !3)
!6 = !DILocation(line: 10, scope: !3)
!7 = !DILocation(line: 11, scope: !3)
"""
IR_STORE = r"store i32 1, ptr addrspace\(1\) %q"


def assembly(text):
    return IR_STORE, f'call void asm sideeffect "{text}", "l,b"(ptr addrspace(1) %q, i1 %c)'


IR_SPELLINGS = {
    "a numbered convention": ("ptx_kernel", "cc71"),
    "a spaced convention": ("ptx_kernel", "cc 71"),
    "one line": (r"\n", " "),
    "a word on each line": (r"(?<!Debug)(?<!Info) ", "\n"),
    "a repeated list": (r"!llvm\.dbg\.cu = ", r"!llvm.dbg.cu = !{}\n\g<0>"),
    "labels": (r"  store", 'br label %"a b"\n"a b": br label %store\nstore: store'),
    "a surface": (IR_STORE, r"call void @llvm.nvvm.sust.b.1d.i32.trap(i64 0, i32 4, i32 1)\n\g<0>"),
    "a unique label": assembly("{ L${:uid}: st.global.u32 [$0], 1; }"),
    "an operand as a guard": assembly("@${1} st.global.u32 [${0}], 1;"),
    "a comment": assembly("st.global.u32 [$0], 1; ${:comment} trap;"),
    "a dollar": assembly("$$L: st.global.u32 [$0], 1;"),
}


def effects(path):
    (function,) = dump(path)["functions"]
    assert function["kernel"]
    return [(site["kind"], site["chain"][0]["line"]) for site in function["sites"] if site["kind"]]


def spelled(text, name, change):
    Path(name).write_text(text)
    return edited(name, *change)


@pytest.mark.parametrize("name", PTX_SPELLINGS)
def test_ptx(name):
    path = spelled(PTX, "k.ptx", PTX_SPELLINGS[name])
    assert effects(path) == [("store", 10)]
    # Of several .loc on one line, ptxas keeps only the last.
    assert check(path, ptxas(path))["verdict"] == ("fail" if name == "one line" else "pass")


@pytest.mark.parametrize("name", IR_SPELLINGS)
def test_llvm_ir(name):
    path = spelled(IR, "k.ll", IR_SPELLINGS[name])
    tool("llc-19", "-mcpu=sm_80", path, "-o", "k.ptx")
    assert effects(path) == [("store", 10)]
    assert check(path, "k.ptx").rules == set()


@pytest.mark.parametrize("text", [PTX, IR], ids=["ptx", "llvm-ir"])
@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_line_endings(text, ending):
    commented = ("// A remark.\n" if text == PTX else "; A remark.\n") + text
    Path("clean").write_text(commented)
    Path("saved").write_bytes(commented.replace("\n", ending).encode())
    assert dump("saved")["functions"] == dump("clean")["functions"]


def test_a_directive_with_no_semicolon_swallows_nothing():
    for directive in [".loc_intermediate 1 8 6", ".of_a_later_ptx 1 8"]:
        assert effects(spelled(PTX, "k.ptx", (STORE, rf"{directive}\n\g<0>"))) == [("store", 10)]


def test_what_is_not_known_is_kept_and_listed():
    path = spelled(PTX, "k.ptx", (STORE, r"teleport.u32 [%rd1];\n.later 1\n\g<0>"))
    assert "teleport.u32" in [site["op"] for site in dump(path)["functions"][0]["sites"]]
    report = check(path)
    assert report["verdict"] == "pass"
    gaps = {gap["what"] for gap in report["not_checked"]}
    assert {"what `teleport` does", "what `.later` does"} <= gaps


def dies(version):
    """A kernel on line 8, with a call on line 3 that has a length, or a list of two ranges."""
    header = {4: ".b8 4,0\n.b32 .debug_abbrev\n.b8 8", 5: ".b8 5,0,1,8\n.b32 .debug_abbrev"}[
        version
    ]
    lists = {
        4: ".section .debug_ranges {\n.b64 a,b,c,d,0,0\n}",
        5: ".section .debug_rnglists {\n.b8 6\n.b64 a,b\n.b8 6\n.b64 c,d\n.b8 0\n}",
    }[version]
    return f""".section .debug_abbrev {{
        .b8 1,17,1,0,0, 2,46,1,3,8,58,11,59,11,17,1,18,6,0,0, 3,46,0,3,8,58,11,59,11,0,0
        .b8 4,29,0,49,16,88,11,89,11,85,23,0,0, 0 }}
        .section .debug_info {{ .b32 end-start
        start: {header}
        .b8 1
        helper: .b8 3,104,0,1,1
        .b8 2,107,0,1,8
        .b64 a
        .b32 d-a
        .b8 4
        .b32 helper
        .b8 1,3
        .b32 0
        .b8 0,0
        end: }}
        {lists}"""


@pytest.mark.parametrize("version", [4, 5])
def test_later_dwarf_has_lengths_and_lists_of_ranges(version):
    text = PTX.replace("sm_90", "sm_90, debug").replace("}", "d:\n}")
    for label, line in zip("abc", (9, 10, 11), strict=True):
        text = text.replace(f".loc 1 {line} ", f"{label}:\n.loc 1 {line} ")
    Path("k.ptx").write_text(text + dies(version))
    (function,) = dump("k.ptx")["functions"]
    (call,) = function["inlined_scopes"]
    assert (function["mode"], function["subprogram"]["line"]) == ("full", 8)
    assert (call["subprogram"]["name"], call["call_path"][0]["line"]) == ("h", 3)
    assert (call["begin"], call["end"]) == (7, 16)
