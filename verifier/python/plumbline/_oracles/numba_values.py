"""Numbers and arrays that behave under CPython as they do under numba."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from plumbline._oracles import Values

ELEMENTS_TRACED = 4


class Narrow(int):
    """An integer that is no int64. Arithmetic widens it, where NumPy's would wrap."""

    dtype: Any


class Single(float):
    """A float32. It stays one only beside another."""

    dtype = np.dtype(np.float32)

    def __neg__(self) -> float:
        return Single(-float(self))

    def __abs__(self) -> float:
        return Single(abs(float(self)))


def _in_single_precision(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def method(left: Any, right: Any) -> Any:
        result = operation(float(left), float(right) if isinstance(right, Single) else right)
        return cast(result, np.float32) if isinstance(right, Single) else result

    return method


for _name in "add", "sub", "mul", "truediv", "floordiv", "mod", "pow":
    setattr(Single, f"__{_name}__", _in_single_precision(getattr(operator, _name)))


def cast(value: Any, dtype: Any) -> Any:
    dtype = np.dtype(dtype)
    is_wrapped = dtype.kind in "iu" and isinstance(value, int)
    plain = np.array(value % 2**64, np.uint64) if is_wrapped else np.array(value)
    number = plain.astype(dtype).item()
    if dtype.kind in "iu" and dtype != np.int64:
        number = Narrow(number)
        number.dtype = dtype
    return Single(number) if dtype == np.float32 else number


class Array:
    """It knows which elements have been written."""

    def __init__(self, data: Any, is_written: Any, is_private: bool) -> None:
        self.data, self.is_written, self.is_private = data, is_written, is_private
        self.shape, self.strides = data.shape, data.strides
        self.size, self.ndim, self.dtype = data.size, data.ndim, data.dtype

    def __getitem__(self, index: Any) -> Any:
        part = self.data[index]
        if isinstance(part, np.ndarray):
            return Array(part, self.is_written[index], self.is_private)
        return cast(part, self.dtype)

    def __setitem__(self, index: Any, value: Any) -> None:
        self.data[index] = cast(value, self.dtype)
        self.is_written[index] = True

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))


def _type_of(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_type_of, value))
    if isinstance(value, Array):
        return value.dtype, value.ndim
    return getattr(value, "dtype", np.array(value).dtype).name


def values_in(key: str, value: Any, with_shared: bool) -> Values:
    """By the expressions that cuda-gdb takes. What has no number is left out."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bool | float):
        return {key: value if isinstance(value, bool) else float(value)}
    if isinstance(value, int):
        return {key: int(value)} if -(2**63) <= value < 2**64 else {}
    parts: dict[str, Any] = {}
    if isinstance(value, complex):
        parts = {f"{key}.real": value.real, f"{key}.imag": value.imag}
    elif isinstance(value, tuple):
        is_uniform = len(set(map(_type_of, value))) == 1
        form = "{}[{}]" if is_uniform else "{}.f{}"
        parts = {form.format(key, index): one for index, one in enumerate(value)}
    elif isinstance(value, Array):
        parts = {f"{key}.shape": value.shape}
        if value.data.flags.c_contiguous and (with_shared or value.is_private):
            written = np.flatnonzero(value.is_written.flat[:ELEMENTS_TRACED])
            parts |= {f"{key}.data[{index}]": value.data.flat[index] for index in written}
    return {
        inner: number
        for name, part in parts.items()
        for inner, number in values_in(name, part, with_shared).items()
    }
