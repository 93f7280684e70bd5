"""A signature maps each parameter to a type, such as "*fp32", or to its constant value."""

import importlib.metadata
import os
from collections.abc import Mapping
from typing import Any
from unittest import mock

import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

from plumbline._front_ends import Build, Request


def build(kernel: Any, request: Request) -> Build:
    while not isinstance(kernel, triton.JITFunction):
        kernel = kernel.fn
    signature = request.signature
    if isinstance(signature, str):
        signature = [item.strip() for item in signature.split(",")]
    if not isinstance(signature, Mapping):
        signature = dict(zip(kernel.arg_names[: len(signature)], signature, strict=True))
    given = {one.name: one.default for one in kernel.params if one.has_default} | dict(signature)
    if missing := [name for name in kernel.arg_names if name not in given]:
        raise TypeError(f"the signature lacks {', '.join(missing)}")
    constants = {
        one.name: given[one.name]
        for one in kernel.params
        if one.is_constexpr or not isinstance(given[one.name], str)
    }
    types = {name: "constexpr" if name in constants else given[name] for name in kernel.arg_names}
    options = {name: value for name, value in given.items() if name not in types}
    # Triton's cache does not notice that a file has moved, and would give its old path.
    with mock.patch.dict(os.environ, TRITON_CACHE_DIR=f"{request.folder}.cache"):
        target = GPUTarget("cuda", request.sm, 32)
        made = triton.compile(ASTSource(kernel, types, constants), target=target, options=options)
        stages = [
            request.save(f"{made.name}.{end}", made.asm[end]) for end in ("llir", "ptx", "cubin")
        ]
    # Unlike `triton.__version__`, this tells a development build.
    package = importlib.metadata.packages_distributions()["triton"][0]
    return Build(stages, [f"triton={importlib.metadata.version(package)}"])
