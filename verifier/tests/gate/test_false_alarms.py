"""Sound builds that look faulty, each beside the fault that it looks like."""

from pathlib import Path

from harness.frontends import edited
from harness.programs import BIN, SOUND, check, nvidia_tool, tool
from harness.units import unit

IR = """target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(float %v) !dbg !4 {
  %a = call i32 asm sideeffect "mov.u32 $0, %clock;", "=r"(), !dbg !7
  call void asm sideeffect "membar.gl;", ""()
  call void @llvm.trap(), !dbg !8
  unreachable, !dbg !8
}
declare void @llvm.trap()
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: DebugDirectivesOnly)
!1 = !DIFile(filename: "k.c", directory: "/none")
!2 = !{i32 1, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "k", linkageName: "k", file: !1, line: 1, unit: !0)
!7 = !DILocation(line: 2, column: 1, scope: !4)
!8 = !DILocation(line: 3, column: 1, scope: !4)
"""


def test_assembly_without_a_line_and_the_exit_after_a_trap_excuse_only_themselves():
    Path("k.ll").write_text(IR)
    tool("llc-19", "-mcpu=sm_90", "k.ll", "-o", "k.ptx")
    assert check("k.ll", "k.ptx")["verdict"] == "pass"
    moved = edited(Path("k.ptx"), r"\.loc\s+1 2 1", ".loc 1 3 1", name="moved.ptx")
    assert "assembly-misplaced" in check("k.ll", moved).rules


def test_a_macro_may_define_an_overload():
    text = """template <int N> __device__ int pick() {
  return 0;
}
#define PICK(N) template <> __device__ int pick<N>() { return N + threadIdx.x; }
PICK(2);
__global__ void k(int* p) {
  p[0] = pick<2>();
}
"""
    ptx = unit("k", "-G", text=text, output="k.ptx")
    assert check(ptx).rules == set()
    Path("k.cu").write_text(text.replace("PICK(2);", "int other;"))
    assert "wrong-definition-line" in check(ptx).rules


def test_a_function_may_inherit_its_only_line():
    text = """template <class T> struct Cell {
  __device__ virtual ~Cell() { ; }
};
__global__ void make(Cell<int>** p, Cell<char>** q) { *p = new Cell<int>; *q = new Cell<char>; }
__global__ void drop(Cell<int>** p, Cell<char>** q) {
  delete *p;
  delete *q;
}
"""
    assert check(unit("k", "-lineinfo", text=text)).rules == set()


def test_a_header_of_another_project_is_not_ours_of_that_name():
    for folder in "ours", "theirs":
        Path(folder).mkdir()
    header = "\n" * 9 + "__device__ __forceinline__ float square(float v) {\n  return v * v;\n}\n"
    Path("theirs/utils.cuh").write_text(header)
    Path("ours/utils.cuh").write_text("#pragma once\n")
    text = "#include <utils.cuh>\n__global__ void k(float* p) {\n  p[1] = square(p[0]);\n}\n"
    cubin = unit("ours/k", "-lineinfo", f"-I{Path.cwd()}/theirs", text=text, output="k.cubin")
    assert check(cubin, "--source-root=ours").rules == set()
    # The root still comes first for the project's own files.
    Path("other").mkdir()
    Path("other/k.cu").write_text("\n")
    assert "line-outside-file" in check(cubin, "--source-root=other").rules


def test_the_rounds_of_an_unrolled_loop_share_a_row():
    Path("k.py").write_text("""import cuda.tile as ct


def put(out, index, tile):
    ct.store(out, (index,), tile)


@ct.kernel
def k(source, out):
    tile = ct.load(source, (0,), (64,))
    for index in ct.static_iter(range(3)):
        put(out, index, tile)
""")
    options = ["--kernel=k", "--args=f32[?],f32[?]", "--manifest=m.json"]
    tool(BIN / "plumbc", "k.py", *options, "-o", "k.bc")
    report = check("k.bc", "--manifest=m.json", "--toolchain", SOUND, "--mode=line")
    assert (report.rules, report.limitations) == (set(), {"same-line-merged"})


def test_a_kernel_that_begins_with_inlined_code_is_the_known_fault():
    text = """__device__ __forceinline__ void release() {
  asm volatile("griddepcontrol.launch_dependents;");
}
__device__ __forceinline__ void put(float* p, float v) {
  *p = v;
}
__global__ void k(const float* x, float* y, long n) {
  release();
  const long first = (long)blockIdx.x * blockDim.x + threadIdx.x;
  const long step = (long)blockDim.x * gridDim.x;
  for (long i = first; i < n; i += step) {
    put(y + i, x[i] * 2);
  }
}
"""
    built = unit("k", "-lineinfo", text=text)
    assert (check(built).rules, check(built).limitations) == (
        set(),
        {"inlined-entry-shifts-callers"},
    )
    assert check(built, "--forbid-limitation=inlined-entry-shifts-callers")["verdict"] == "fail"


def test_a_misnamed_helper_is_not_its_own_sibling():
    ptx = unit("a", "-lineinfo", output="a.ptx")
    spelled = ",".join(map(str, b"twice"))
    renamed = edited(ptx, spelled, ",".join(map(str, b"other")), name="renamed.ptx")
    nvidia_tool("ptxas", "-arch=sm_90", "-lineinfo", renamed, "-o", "renamed.cubin")
    report = check(ptx, "renamed.cubin")
    assert (report.rules, report.limitations) == ({"wrong-name"}, set())


def test_a_view_in_a_branch_writes_its_descriptor():
    Path("k.py").write_text("""import cuda.tile as ct


@ct.kernel
def k(a, b, out, count):
    for at in range(ct.bid(0), count, 4):
        if at % 5 < count:
            total = ct.zeros((64, 64), ct.float32)
            for step in range(count):
                left = ct.load(a, (at, step), (64, 64))
                right = ct.load(b, (step, at), (64, 64))
                total = ct.mma(left, right, total)
            ct.store(out, (at, 0), total.astype(out.dtype))
""")
    arguments = "--args=" + "f16[?,?]:aligned," * 3 + "i32"
    tool(BIN / "plumbc", "k.py", "--kernel=k", arguments, "--manifest=m.json", "-o", "k.bc")
    options = ["--toolchain=13.5.79", "--mode=full", "--manifest=m.json", "--keep=."]
    assert check("k.bc", *options).rules == set()
    ptx = Path("k.sm_120.full.ptx")
    moved = edited(ptx, r"(\n\s*tensormap\.cp_)", r"\n.loc 1 12 24\1")
    assert "effect-misplaced" in check("k.bc", moved).rules


VARIABLES = IR.replace("DebugDirectivesOnly", "FullDebug").replace(
    "line: 1, unit: !0)",
    """line: 1, unit: !0, type: !9, retainedNodes: !{!10, !11, !12})
!9 = !DISubroutineType(types: !{null})
!10 = !DILocalVariable(name: "v", arg: 1, scope: !4, line: 1, type: !13)
!11 = !DILocalVariable(name: "sum", scope: !4, line: 2, type: !13)
!12 = !DILocalVariable(name: "sum", scope: !4, line: 2, type: !14)
!13 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!14 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)""",
)


def test_nodes_that_say_the_same_are_one_variable_and_an_empty_type_is_a_gap():
    Path("k.ll").write_text(VARIABLES)
    report = check("k.ll")
    # It lists its variables, and has no record of any.
    assert [one["rule"] for one in report.standing()] == ["variable-without-location"] * 2
    assert "type-not-declared" in {gap["id"] for gap in report["not_checked"]}
    other = edited(Path("k.ll"), r'(!14 = !DIBasicType\(name: )"float"', r'\1"real"')
    assert check(other).rules - report.rules == {"duplicate-variable"}


def test_a_kernels_symbol_may_be_the_source_name_of_another():
    text = """extern "C" __global__ void fill(float* p) {
  p[0] = 1;
}
namespace wide {
__global__ void fill(double* p) {
  p[1] = 2;
}
}
"""
    ptx = unit("k", "-lineinfo", text=text, output="k.ptx")
    tool(BIN / "plumbline", "snapshot", ptx, "-o", "m.json")
    assert check(ptx, "--manifest=m.json")["verdict"] == "pass"
    moved = edited(ptx, r"\.loc\s1 6 ", ".loc 1 7 ")
    assert "manifest-missing-chain" in check(moved, "--manifest=m.json").rules
