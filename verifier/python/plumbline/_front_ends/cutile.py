"""A signature is cuda-tile's KernelSignature, a list of its constraints, or "f32[?,?], i32, 64"."""

import ast
import importlib.metadata
import re
from typing import Any

import cuda.tile as ct
from cuda.tile import compilation

from plumbline._front_ends import Build, Request

USUAL_BYTECODE = "13.3"
DTYPES = {
    "bool": ct.bool_,
    "i8": ct.int8,
    "u8": ct.uint8,
    "i16": ct.int16,
    "u16": ct.uint16,
    "i32": ct.int32,
    "u32": ct.uint32,
    "i64": ct.int64,
    "u64": ct.uint64,
    "f8e4m3": ct.float8_e4m3fn,
    "f8e8m0": ct.float8_e8m0fnu,
    "f16": ct.float16,
    "bf16": ct.bfloat16,
    "f32": ct.float32,
    "f64": ct.float64,
}


def array_constraint(dtype: Any, rank: int, aligned: bool) -> Any:
    layout: dict[str, Any] = {}
    if aligned:
        layout = {
            "stride_constant": [None] * (rank - 1) + [1],
            "stride_divisible_by": [16] * (rank - 1) + [1],
            "shape_divisible_by": 16,
            "base_addr_divisible_by": 16,
        }
    return compilation.ArrayConstraint(
        dtype,
        rank,
        index_dtype=ct.int32,
        stride_lower_bound_incl=0,
        alias_groups=(),
        may_alias_internally=False,
        **layout,
    )


def constraint(text: str) -> Any:
    if match := re.fullmatch(r"list\[(.*)\]", text):
        return compilation.ListConstraint(
            constraint(match[1]), alias_groups=(), elements_may_alias=False
        )
    if match := re.fullmatch(r"(\w+)\[([?,]+)\](:aligned)?", text):
        return array_constraint(DTYPES[match[1]], match[2].count("?"), bool(match[3]))
    if text in DTYPES:
        return compilation.ScalarConstraint(DTYPES[text])
    return compilation.ConstantConstraint(ast.literal_eval(text))


def build(kernel: Any, request: Request) -> Build:
    signature = request.signature
    if isinstance(signature, str):
        signature = [constraint(item.strip()) for item in re.split(r",(?![^\[]*\])", signature)]
    if not isinstance(signature, compilation.KernelSignature):
        convention = compilation.CallingConvention.cutile_python_v1()
        signature = compilation.KernelSignature(list(signature), convention)
    release = re.match(r"\d+\.\d+", request.toolchain)
    path = request.folder / "kernel.tileirbc"
    compilation.export_kernel(
        kernel,
        [signature],
        str(path),
        gpu_code=request.arch or "sm_120",
        output_format="tileir_bytecode",
        bytecode_version=release[0] if release else USUAL_BYTECODE,
    )
    return Build([path], [f"cuda-tile={importlib.metadata.version('cuda-tile')}"])
