"""Runs a kernel of numba-cuda under CPython, and traces it."""

import ast
import dataclasses
import functools
import inspect
import linecache
import math
import sys
import types
from typing import Any

import numpy as np

from plumbline._oracles import LOOP_HEADER, STOP_LIMIT, Launch, Testimony
from plumbline._oracles.numba_cuda import Cuda
from plumbline._oracles.numba_values import Array, cast, values_in


@dataclasses.dataclass(frozen=True)
class ScalarType:
    """It stands in for one of numba's."""

    dtype: Any

    def __call__(self, value: Any) -> Any:
        return cast(value, self.dtype)


class ModuleView:
    def __init__(self, module: types.ModuleType, translator: "Translator") -> None:
        self._module, self._translator = module, translator

    def __getattr__(self, name: str) -> Any:
        return self._translator.translate(getattr(self._module, name))


class Translator:
    """Gives device functions names that CPython can run."""

    def __init__(self, cuda: Cuda) -> None:
        self._cuda = cuda
        self.functions: dict[Any, types.FunctionType] = {}

    def translate(self, thing: Any) -> Any:
        if isinstance(thing, types.ModuleType):
            return self._cuda if thing.__name__ == "numba.cuda" else ModuleView(thing, self)
        if hasattr(thing, "py_func"):
            return self.function(thing.py_func)
        if isinstance(thing, type) and issubclass(thing, np.number | np.bool_):
            return ScalarType(np.dtype(thing))
        is_of_numba = type(thing).__module__.startswith("numba.")
        if is_of_numba and type(thing).__name__ in ("Integer", "Float", "Complex", "Boolean"):
            return ScalarType(np.dtype(thing.name))
        return thing

    def function(self, original: Any) -> types.FunctionType:
        if original not in self.functions:
            cells = tuple(types.CellType() for _ in original.__closure__ or ())
            names = {"__builtins__": original.__builtins__}
            code = original.__code__
            copy = types.FunctionType(code, names, None, original.__defaults__, cells)
            self.functions[original] = copy
            for cell, old in zip(cells, original.__closure__ or (), strict=True):
                cell.cell_contents = self.translate(old.cell_contents)
            used = set(code.co_names) & original.__globals__.keys()
            names.update({name: self.translate(original.__globals__[name]) for name in used})
        return self.functions[original]


@functools.cache
def _loop_headers(source: str) -> frozenset[int]:
    return frozenset(
        line
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.For | ast.While)
        for line in range(node.lineno, max(node.body[0].lineno, node.lineno + 1))
    )


class Tracer:
    def __init__(self, translator: Translator, launch: Launch) -> None:
        self._translator, self._launch = translator, launch
        self.testimony = Testimony()

    def at_call(self, frame: types.FrameType, event: str, _: Any) -> Any:
        functions = self._translator.functions.values()
        if all(one.__code__ is not frame.f_code for one in functions):
            return None
        source = "".join(linecache.getlines(frame.f_code.co_filename))
        return functools.partial(self._at_line, _loop_headers(source))

    def _at_line(self, loops: frozenset[int], frame: types.FrameType, event: str, _: Any) -> None:
        if event != "line":
            return
        line = frame.f_code.co_filename, frame.f_lineno
        if frame.f_lineno in loops:
            self.testimony.left_out[line] = LOOP_HEADER
            return
        if len(self.testimony.stops) == STOP_LIMIT:
            raise RuntimeError(f"the thread has more than the limit of {STOP_LIMIT} stops")
        values = {}
        for name, value in frame.f_locals.items():
            if name in frame.f_code.co_varnames:
                values.update(values_in(name, value, self._launch.is_one_thread))
        self.testimony.stops.append((line, values))


def _argument(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return Array(value, np.ones(value.shape, bool), is_private=False)
    return cast(value, value.dtype)


def testify(kernel: Any, launch: Launch) -> Testimony:
    cuda = Cuda(launch)
    translator = Translator(cuda)
    function = translator.function(kernel if inspect.isfunction(kernel) else kernel.py_func)
    tracer = Tracer(translator, launch)
    copies = {id(one): one.copy(order="K") for one in launch.arguments}
    tracer.testimony.arguments = [copies[id(one)] for one in launch.arguments]
    arguments = list(map(_argument, tracer.testimony.arguments))

    def run_thread(first: int, number: int) -> None:
        if first + number == launch.thread:
            sys.settrace(tracer.at_call)
        function(*arguments)

    for block in range(math.prod(launch.grid)):
        cuda.start_block(block).run(functools.partial(run_thread, block * math.prod(launch.block)))
    return tracer.testimony
