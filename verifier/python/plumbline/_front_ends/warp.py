"""Only a generic kernel needs a signature: the types that `warp.overload` takes."""

import re
from typing import Any
from unittest import mock

import warp as wp

from plumbline._front_ends import Build, Request


def build(kernel: Any, request: Request) -> Build:
    if request.signature is not None:
        kernel = wp.overload(kernel, request.signature)
    module = kernel.module
    options = {
        "lineinfo": request.mode != "none",
        "mode": "debug" if request.mode == "full" else "release",
    }
    try:
        with mock.patch.dict(module.options, options):
            module.mark_modified()
            for use_ptx in (True, False):
                wp.compile_aot_module(
                    module, arch=request.sm, module_dir=request.folder, use_ptx=use_ptx
                )
    finally:
        module.mark_modified()
    (ptx,) = request.folder.glob("*.ptx")
    # Warp compiles a whole module at once.
    own = rf"\.entry ({re.escape(kernel.key)}_[0-9a-f]+_cuda_kernel_\w+)"
    symbols = re.findall(own, ptx.read_text(errors="replace"))
    return Build([ptx, *request.folder.glob("*.cubin")], [f"warp={wp.__version__}"], symbols)
