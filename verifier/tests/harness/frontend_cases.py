"""The cases of rule_cases.py for the rules on LLVM IR, PTX, sources and signatures.

Each is the output of a real front end: of a release that had the fault, or with one edit.
"""

from pathlib import Path

from harness.frontends import (
    FRONTENDS,
    SOURCES,
    clang,
    edited,
    line_of,
    merging_as_error,
    numba,
    nvcc_ptx,
    promises,
    ptxas,
    rust_on_device,
    rustc,
    stored,
    triton,
    warp,
)
from harness.kernels import demo, redefine
from harness.programs import FIXTURES
from harness.rule_cases import BOTH, fires, passes
from harness.units import unit

TRITON_KERNELS = FRONTENDS / "triton" / "kernels.py"
NUMBA_KERNELS = FRONTENDS / "numba" / "kernels.py"
CUDA_KERNELS = FIXTURES / "cuda" / "kernels.cu"
RUST_KERNELS = FIXTURES / "rust" / "kernels.rs"
VERSION_FLAG = r'!"Debug Info Version", i32 3'


def fixed_ir(kernel="used_in_branch", release="0.29.0"):
    return merging_as_error(*stored(release, kernel, ".ll"))[0]


def ir_with(pattern, replacement, count=0):
    return [edited(fixed_ir(), pattern, replacement, count), *SOURCES]


def triton_with(suffix, pattern, replacement, count=0, kernel="nested"):
    return [edited(*triton(kernel, suffix), pattern, replacement, count)]


@fires("debug-version-flag")
def version_two():
    return triton_with(".ll", VERSION_FLAG, '!"Debug Info Version", i32 2')


@fires("debug-version-flag")
def no_flag():
    return triton_with(".ll", VERSION_FLAG, '!"Debug Version", i32 3')


@passes("debug-version-flag")
def no_flag_and_no_debug_information():
    return [clang("-O2", name="k.ll"), "--mode", "none"]


@fires("debug-version-merge")
def numba_merges_as_warning():
    return numba("nested", ".ll")


@passes("debug-version-merge")
@passes("nvvm-version-incomplete")
@passes("debug-version-conflict")
def warning_for_llvms_own_back_end():
    return [*triton("nested", ".ll"), fixed_ir(), *SOURCES]


@fires("debug-version-conflict")
def warning_beside_error():
    first, *others = numba("nested", ".ll")
    return [*merging_as_error(first), *others]


@fires("debug-version-conflict")
def warning_where_the_manifest_asks_for_error():
    return [*numba("nested", ".ll"), *promises(debug_version_merge="error")]


@passes("debug-version-conflict")
def error_in_every_module():
    return [*merging_as_error(*numba("nested", ".ll")), *promises(debug_version_merge="error")]


@fires("nvvm-version-incomplete")
def no_debug_version():
    return ir_with(r"(i32 2, i32 0), i32 3, i32 \d", r"\1")


@fires("unlisted-compile-unit")
def no_list_of_units():
    return ir_with(r"!llvm\.dbg\.cu", "!llvm.other")


@passes("unlisted-compile-unit")
@passes("shared-subprogram")
def two_functions_with_a_subprogram_each():
    return triton("outlined", ".ll")


@fires("shared-subprogram")
def cloned_function():
    return triton_with(".ll", r"(?ms)^(define [^@]*)@nested(\(.*?^\}\n)", r"\g<0>\1@clone\2")


@fires("file-number")
def defined_twice():
    return triton_with(".ptx", r"\.file\s+2 .*\n", r"\g<0>\g<0>")


@fires("file-number")
def never_defined():
    return triton_with(".ptx", r"\.file\s+2 .*\n", "")


@passes("file-number")
def one_path_with_two_numbers():
    return triton_with(".ptx", r"\.file\s+2 (.*\n)", r"\g<0>.file 9 \1")


@fires("directive-too-new")
def inlined_at_in_ptx_7_1():
    return triton_with(".ptx", r"\.version \S+", ".version 7.1")


@passes("directive-too-new")
def plain_lines_in_ptx_7_0():
    return [
        edited(
            clang("-O2", "-gline-directives-only", name="k.ptx"), r"\.version \S+", ".version 7.0"
        )
    ]


@fires("line-mode-became-debug")
def debug_on_the_target():
    return [*triton("nested", ".ll"), *triton_with(".ptx", r"\.target \S+", r"\g<0>, debug")]


@passes("line-mode-became-debug")
def dies_in_line_mode_ptx():
    return [*triton("nested"), "--mode", "line"]


@fires("return-placeholder-left")
def numba_0_5():
    return [*stored("0.5.0", "two_scalars", ".ll"), *SOURCES]


@fires("kernel-returns-value")
def numba_0_24_cubin():
    return [*stored("0.24.0", "two_scalars", ".cubin"), *SOURCES]


@passes("return-placeholder-left")
@passes("kernel-returns-value")
@passes("parameter-mismatch")
def device_functions_with_a_return_slot():
    return merging_as_error(*numba("nested", ".ll", mode="full"))


@passes("parameter-mismatch")
def dead_argument_and_no_variables():
    return triton("outlined", ".ll")


@fires("parameter-mismatch")
def parameter_past_the_last_type():
    return ir_with("arg: 3,", "arg: 4,")


@fires("parameter-mismatch")
def parameter_declared_as_a_local():
    return ir_with("arg: 3,", "arg: 0,")


@fires("duplicate-variable")
def boolean_parameter_of_numba_0_24():
    return [*stored("0.24.0", "flagged"), *SOURCES]


@fires("duplicate-variable")
def one_argument_number_twice():
    return ir_with("arg: 3,", "arg: 2,")


@passes("duplicate-variable")
def parameter_pack():
    return [clang("-g", name="k.ll"), clang("-g", name="k.ptx")]


@fires("parameter-lost")
def scalar_used_only_in_a_branch():
    return [*stored("0.28.2", "used_in_branch"), *SOURCES]


@passes("parameter-lost")
def scalar_that_is_kept():
    return [fixed_ir(), *stored("0.29.0", "used_in_branch", ".ptx", ".cubin"), *SOURCES]


@fires("assembly-misplaced")
def unmasked_load():
    return triton("unmasked", ".ll", ".ptx")


@passes("assembly-misplaced")
def masked_load():
    return triton("nested", ".ll", ".ptx")


def load_on_line(line):
    load = line_of(TRITON_KERNELS, "tl.load(x + offsets, mask=mask)")
    return triton_with(".ptx", rf"(\.loc\s+1) {load} ", rf"\1 {line} ")


@fires("line-outside-file")
def past_the_end():
    return load_on_line(len(TRITON_KERNELS.read_text().splitlines()) + 1)


@passes("line-outside-file")
def last_line():
    return triton("product", ".ptx", sm=80)


@passes("line-outside-file")
@passes("line-without-code")
def line_zero():
    return load_on_line(0)


@fires("line-without-code")
def blank_line():
    return load_on_line(line_of(TRITON_KERNELS, "def softmax") - 2)


def cuda_with(old, new, at=""):
    """A .loc in kernels.cu, or with `at` an inlined_at too, moved from one line to another."""
    before = r"\.loc\s+1" + ("|inlined_at 1" if at else "")
    moved = rf"({before}) {line_of(CUDA_KERNELS, old)} "
    return [edited(nvcc_ptx(CUDA_KERNELS), moved, rf"\1 {line_of(CUDA_KERNELS, new)} ")]


@fires("line-without-code")
def comment_of_cpp():
    return cuda_with("atomicAdd(counts + 1", "// Inlined, outlined")


def rust_with(old, new):
    return [
        edited(
            rustc("-g"),
            rf"(DILocation\(line:) {line_of(RUST_KERNELS, old)},",
            rf"\1 {line_of(RUST_KERNELS, new)},",
        )
    ]


@fires("line-without-code")
def nested_comment_of_rust():
    return rust_with("*out.add(index) =", "with another")


@passes("line-without-code")
@passes("line-outside-function")
@passes("wrong-definition-line")
def closures_and_methods_of_rust():
    return [rustc("-O", "-g")]


@fires("line-outside-function")
def line_of_another_rust_function():
    return rust_with("*out.add(index) =", "value * self.0")


@fires("line-outside-function")
def line_of_another_cpp_function():
    return cuda_with("const int index = threadIdx.x", "const float quotient")


@fires("line-outside-function")
def line_of_another_kernel_in_a_cubin():
    (ptx,) = cuda_with("const int index = threadIdx.x", "if (before > limit)")
    return [ptxas(edited(ptx, ", function_name .*", ""))]


@fires("line-outside-function")
def line_of_no_python_function():
    return load_on_line(line_of(TRITON_KERNELS, "import triton.language"))


@fires("line-outside-function", *BOTH)
def line_of_another_python_function(mode):
    line = line_of(NUMBA_KERNELS, "if cuda.threadIdx.x == wanted")
    (ptx,) = numba("used_in_branch", ".ptx", mode=mode)
    return [edited(ptx, rf"(\.loc\s+1) {line} ", rf"\1 {line_of(NUMBA_KERNELS, 'total = x + y')} ")]


@passes("line-outside-function")
@passes("caller-outside-function")
def frames_named_after_the_kernel():
    return triton("nested", ".cubin")


@passes("line-outside-function")
def line_directives():
    return warp(".ptx")


@passes("line-outside-function")
def back_end_that_writes_no_inlined_frames():
    return [clang("-O2", "-gline-directives-only", name="k.ptx")]


@fires("caller-outside-function")
def call_in_another_function():
    return cuda_with("put(copy, index", "const float quotient", at="calls")


@fires("wrong-definition-line")
def definition_in_the_body():
    line = line_of(NUMBA_KERNELS, "def used_in_branch")
    return ir_with(rf"(DISubprogram\(.*\bline:) {line},", rf"\1 {line + 1},")


@passes("wrong-definition-line")
def constructors_operators_and_templates():
    return [clang("-g", name="k.ll")]


@fires("definition-on-decorator")
def cutile_python():
    return [demo()]


@passes("definition-on-decorator")
def definition_on_the_def_line():
    return [
        demo(locate=redefine("scale", line=line_of(FIXTURES / "demo" / "kernel.py", "def scale")))
    ]


@fires("placeholder-file")
def program_without_a_name():
    return [edited(nvcc_ptx(CUDA_KERNELS), r'"\S*kernels\.cu"', '"default_program"')]


@passes("placeholder-file")
def file_that_is_elsewhere():
    return [edited(nvcc_ptx(CUDA_KERNELS), r'"\S*kernels\.cu"', '"/gone/default_program.cu"')]


STORE = ["put: tl.store(", "nested: put(out"]


def triton_nested(**promised):
    return [*triton("nested"), *promises("triton", kernels=[{"name": "nested", **promised}])]


@fires("manifest-forbidden-chain")
def forbidden_store():
    return triton_nested(forbid=[{"op": "store", "chains": [STORE]}])


@passes("manifest-forbidden-chain")
def chain_that_only_another_kind_has():
    return triton_nested(forbid=[{"op": "atomic", "chains": [STORE]}])


IN_ORDER = ["if index == 5", "continue", "total = total +", "out[0] ="]


def skips_one(release):
    kernel = {"name": "skips_one", "order": [f"skips_one: {text}" for text in IN_ORDER]}
    # These releases also give arrays the wrong encodings.
    Path("plumbline.toml").write_text('[rules]\nwrong-encoding = "off"\n')
    return [
        fixed_ir("skips_one", release),
        *stored(release, "skips_one", ".ptx", ".cubin"),
        *promises(kernels=[kernel]),
    ]


@fires("manifest-wrong-order")
def continue_with_the_next_line():
    return skips_one("0.26.0")


@passes("manifest-wrong-order")
def continue_with_its_own_line():
    return skips_one("0.27.0")


def signature_in_the_cubin(release, **changes):
    parameters = ["out", {"name": "wanted", "type": "int32"}, "value"]
    kernel = {"name": "used_in_branch", "returns": "void", "parameters": parameters, **changes}
    return [*stored(release, "used_in_branch", ".cubin"), *promises(kernels=[kernel])]


@fires("manifest-wrong-signature")
def parameter_that_the_cubin_lacks():
    return signature_in_the_cubin("0.28.2")


@fires("manifest-wrong-signature")
def other_return_type():
    return signature_in_the_cubin("0.29.0", returns="int32")


@fires("manifest-wrong-signature")
def other_parameter_type():
    return signature_in_the_cubin(
        "0.29.0", parameters=["out", {"name": "wanted", "type": "int64"}, "value"]
    )


@passes("manifest-wrong-signature")
def signature_as_promised():
    return signature_in_the_cubin("0.29.0")


@fires("manifest-unlisted-file")
def library_that_is_not_listed():
    return [*triton("nested"), *promises("triton", files=[])]


@passes("manifest-unlisted-file")
def library_under_a_pattern():
    return [*triton("nested"), *promises("triton", files=["triton/language/*"])]


LOST = {"rule": "parameter-lost", "reason": "Reported upstream."}


@fires("expected-finding-gone")
def fault_that_was_fixed():
    return [*scalar_that_is_kept()[:-2], *promises(expected_findings=[LOST])]


@passes("expected-finding-gone")
def fault_that_remains():
    files = [fixed_ir(release="0.28.2"), *stored("0.28.2", "used_in_branch", ".ptx")]
    return [*files, *promises(expected_findings=[LOST])]


@fires("code-on-decorator")
def load_on_a_decorator():
    return load_on_line(line_of(TRITON_KERNELS, "def nested") - 1)


@fires("code-on-decorator")
def code_on_an_attribute_of_rust():
    return rust_with("for index in 0..size", "#[no_mangle]")


@passes("code-on-decorator")
def defined_on_the_decorator():
    return [demo()]


@passes("code-on-decorator")
@passes("symbol-as-name")
@passes("wrong-definition-line")
def derived_functions_of_rust():
    return [rust_on_device("-g")[0]]


@fires("effect-on-heading")
def store_on_the_def_line():
    heading = line_of(TRITON_KERNELS, "def softmax")
    return triton_with(".ptx", r"(\n.*st\.global)", rf"\n.loc 1 {heading} 1\1", kernel="softmax")


def one_kernel(text):
    return [unit("k", "-lineinfo", text=text, output="k.ptx")]


@fires("effect-on-heading")
def trap_on_a_heading_of_cpp():
    (ptx,) = one_kernel("__global__ void k(int n) {\n  if (n > 3) __trap();\n}\n")
    return [edited(ptx, r"(\n\s*trap;)", r"\n.loc 1 1 1\1")]


@passes("effect-on-heading")
def body_on_the_line_of_the_heading():
    return one_kernel("__global__ void k(int* p) { p[0] = 1;\n  p[9] = 2;\n}\n")


@passes("effect-on-heading")
def initialiser_of_a_constructor():
    return one_kernel("""#include <new>
struct Cell {
  __device__ explicit Cell(int v);
  int value;
};
__device__ Cell::Cell(int v) : value(v) {
}
__global__ void k(Cell* p, int v) {
  new (p) Cell(v);
}
""")


@fires("symbol-as-name")
def symbol_of_a_helper():
    return [edited(rustc("-g"), r'name: "apply", linkageName: "\w+"', 'name: "kernels__apply"')]


@fires("symbol-as-name")
def mangled_symbol():
    return [edited(rustc("-g"), r'name: "apply", linkageName: "(\w+)"', r'name: "\1"')]


@passes("symbol-as-name")
def renamed_kernel_of_python():
    return triton_with(".ll", r'(@|")nested\b', r"\1nested_block128")
