"""Bytecode from cuda-tile, as it comes or with its locations changed."""

import dataclasses
import functools
import json
import shutil
from pathlib import Path

import cuda.tile
from cuda.tile._ir2bytecode import DebugAttrMap

from compile_cutile import compile_kernel, load_kernels
from harness.kept import identity_of, kept_file, sources_beside
from harness.programs import FIXTURES

DEMO = FIXTURES / "demo"
MANIFEST = DEMO / "manifest.json"
# Lines of the demo.
KERNEL_DEFINITION, CONSTANT_LINE, SCALED_CALL, PUT_CALL, STORE_LINE = 15, 19, 20, 22, 14

loaded = functools.cache(load_kernels)
usual_location = DebugAttrMap.get_debugattr

CORPUS = {
    kernel: path
    for path in sorted((FIXTURES / "kernels").glob("*.py"))
    for kernel in getattr(loaded(path), "SIGNATURES", {})
}


def bytecode(source, kernel, version="13.3", locate=None, name=None):
    path = Path(name or f"{kernel}.tileirbc")
    source = Path(source).resolve()

    def make():
        path.write_bytes(compile_kernel(loaded(source), kernel, version, locate=locate))
        return path

    # A function has no digest, and a test's own folder, which the bytecode names, never recurs.
    if locate or not source.is_relative_to(FIXTURES):
        return make()
    tools = [(FIXTURES / "compile_cutile.py").read_bytes(), identity_of(cuda.tile.__file__)]
    return kept_file(path, make, sources_beside(source), source.name, kernel, version, tools)


def corpus(kernel, version="13.3", **options):
    return bytecode(CORPUS[kernel], kernel, version, **options)


def demo(**options):
    return bytecode(DEMO / "kernel.py", "scale", **options)


def copy_of_demo(directory="src"):
    return Path(shutil.copytree(DEMO, directory)).resolve()


def each_frame(edit):
    """For `locate`: passes each frame, with its callers, through `edit`."""

    def locate(attributes, location):
        return usual_location(attributes, location if location.is_unknown() else edit(location))

    return locate


def change(function, at=None, **fields):
    """For `locate`: new fields for the frames of one function, or just for those on line `at`."""

    def edit(location):
        chosen = location.function.name == function and at in (None, location.line)
        return dataclasses.replace(location, **fields) if chosen else location

    return each_frame(edit)


def redefine(function, **fields):
    """For `locate`: new fields for one function's subprogram, such as `name` or `line`."""
    changed = functools.cache(lambda old: dataclasses.replace(old, **fields))

    def edit(location):
        if location.function.name != function:
            return location
        return dataclasses.replace(location, function=changed(location.function))

    return each_frame(edit)


def without_frames_of(*functions):
    """For `locate`: these functions' code is charged to their callers."""

    def edit(location):
        while location.function.name in functions:
            location = location.call_site
        return location

    return each_frame(edit)


def manifest(*entries, kernel="scale", sources=DEMO, name="manifest.json"):
    listed = [str(path) for path in sorted(sources.glob("*.py"))]
    document = {"schema_version": 1, "sources": listed}
    document["kernels"] = [{"name": kernel, "expect": list(entries)}]
    Path(name).write_text(json.dumps(document))
    return Path(name)
