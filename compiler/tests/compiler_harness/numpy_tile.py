"""`cuda.tile` in NumPy, so that CPython can run a kernel's own source as an oracle."""

import builtins
import ctypes
import functools
import re
import types
from pathlib import Path

import ml_dtypes
import numpy as np

LIBM = ctypes.CDLL("libm.so.6")
DTYPES = {
    "bool": np.bool_,
    "i8": np.int8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "u8": np.uint8,
    "u16": np.uint16,
    "u32": np.uint32,
    "u64": np.uint64,
    "f16": np.float16,
    "f32": np.float32,
    "f64": np.float64,
    "bf16": ml_dtypes.bfloat16,
    "f8e4m3": ml_dtypes.float8_e4m3fn,
    "f8e5m2": ml_dtypes.float8_e5m2,
    "f8e8m0": ml_dtypes.float8_e8m0fnu,
    "f4e2m1": ml_dtypes.float4_e2m1fn,
}
PADDINGS = {"NEG_INF": -np.inf, "POS_INF": np.inf, "NAN": np.nan}
UPDATES = {
    "add": np.add,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "min": np.minimum,
    "max": np.maximum,
    "xchg": lambda _, new: new,
}
SAME_IN_NUMPY = """abs add bitwise_and bitwise_not bitwise_or bitwise_xor broadcast_to ceil cos cosh
    equal exp2 expand_dims floor greater greater_equal isnan less less_equal log log2 mod negative
    not_equal pow sinh sqrt tan tanh atan2"""
RENAMED = {
    "sub": np.subtract,
    "mul": np.multiply,
    "truediv": np.divide,
    "floordiv": np.floor_divide,
    "bitwise_lshift": np.left_shift,
    "bitwise_rshift": np.right_shift,
    "permute": np.transpose,
    "wrapping_add": np.add,
    "wrapping_sub": np.subtract,
    "wrapping_mul": np.multiply,
    "reshape": np.reshape,
    "maximum": np.fmax,
    "minimum": np.fmin,
}


class Names:
    """An enumeration, an annotation or a hint."""

    def __getattr__(self, name):
        return name

    def __getitem__(self, _):
        return self

    def __call__(self, *_, **__):
        return self


class Tile(np.ndarray):
    def astype(self, dtype, rounding_mode=None):
        if dtype == "tfloat32":
            bits = np.asarray(self, np.float32).view(np.uint32)
            return tile(((bits + 0xFFF + (bits >> 13 & 1)) >> 13 << 13).view(np.float32))
        return tile(
            np.asarray(2 ** np.floor(np.log2(self)) if rounding_mode == "RZ" else self).astype(
                dtype
            )
        )

    def permute(self, axes):
        return self.transpose(axes)

    def part(self, index, shape):
        return tuple(slice(i * n, (i + 1) * n) for i, n in zip(index, shape, strict=True))

    def extract(self, index, shape):
        return self[self.part(index, shape)]

    def insert(self, index, value):
        changed = self.copy()
        changed[self.part(index, value.shape)] = value
        return changed


# A tile is never changed in place.
for name in ("add", "sub", "mul", "and", "or", "xor"):
    setattr(Tile, f"__i{name}__", getattr(np.ndarray, f"__{name}__"))


def tile(values, dtype=None):
    return np.asarray(values, dtype).view(Tile)


def axes(value):
    return tuple(value) if isinstance(value, tuple | list) else (value,)


class Array:
    def __init__(self, data):
        self.data, self.shape, self.dtype = data, data.shape, data.dtype
        self.strides = [stride // data.itemsize for stride in data.strides]
        self.foreign_pointer = self

    def accessed(self, indices, mask=True):
        """Which lanes are inside, and their places."""
        *indices, mask = np.broadcast_arrays(*axes(indices), mask)
        for index, extent in zip(indices, self.shape, strict=True):
            mask = mask & (index >= 0) & (index < extent)
        return np.asarray(mask), tuple(index[mask] for index in indices)

    def gather(self, indices, mask=True, padding_value=0, **_):
        inside, places = self.accessed(indices, mask)
        values = np.full(inside.shape, padding_value, self.dtype)
        values[inside] = self.data[places]
        return tile(values)

    def scatter(self, indices, value, mask=True, **_):
        inside, places = self.accessed(indices, mask)
        self.data[places] = np.broadcast_to(value, inside.shape)[inside]

    def atomic(self, change, indices, *values, mask=True, **_):
        inside, places = self.accessed(indices, mask)
        values = [
            np.broadcast_to(value, inside.shape)[inside].astype(self.dtype) for value in values
        ]
        olds = []
        for lane, place in enumerate(zip(*places, strict=True)):
            olds.append(self.data[place])
            self.data[place] = change(olds[-1], *(value[lane] for value in values))
        old = np.zeros(inside.shape, self.dtype)
        old[inside] = olds
        return tile(old)

    def slice(self, axis, start, stop):
        return Array(self.data[(slice(None),) * axis + (slice(start, stop),)])

    def tiled_view(self, shape, padding_mode=None, traversal_steps=None, order="C", **_):
        order = {"C": range(len(self.shape)), "F": None}.get(order, order)
        return View(Array(self.data.transpose(order)), axes(shape), padding_mode, traversal_steps)

    def get_raw_memory(self):
        flat = Array(self.data.reshape(-1))
        atomics = {f"{name}_offset": functools.partial(one, flat) for name, one in ATOMICS.items()}
        return types.SimpleNamespace(load_offset=flat.gather, store_offset=flat.scatter, **atomics)

    def from_foreign(self, shape, strides):
        return Array(self.data.reshape(-1)[:: strides[0]][: shape[0]])


def atomic(change):
    return lambda array, *arguments, **options: array.atomic(change, *arguments, **options)


ATOMICS = {f"atomic_{name}": atomic(change) for name, change in UPDATES.items()}
ATOMICS["atomic_cas"] = atomic(lambda old, expected, new: new if old == expected else old)


class View:
    def __init__(self, array, shape, padding, steps):
        self.array, self.tile_shape, self.padding = array, shape, PADDINGS.get(padding, 0)
        self.sizes = shape or (1,) * len(array.shape)
        self.steps = steps or self.sizes

    def places(self, index):
        ranges = zip(axes(index), self.steps, self.sizes, strict=True)
        return np.ix_(*(int(i) * step + np.arange(size) for i, step, size in ranges))

    def load(self, index, **_):
        return self.array.gather(self.places(index), padding_value=self.padding).reshape(
            self.tile_shape
        )

    def store(self, index, tile, **_):
        self.array.scatter(self.places(index), tile)

    def num_tiles(self, axis):
        return -(-self.array.shape[axis] // self.steps[axis])

    def __getattr__(self, name):
        change = UPDATES[name.removeprefix("atomic_store_")]
        return lambda index, value: self.array.atomic(change, self.places(index), value)


def sparse_places(indices):
    return np.ix_(*(np.asarray(one) for one in indices))


def from_libm(name):
    """To the last bit, since a random kernel may go on to take the sine of a huge number."""
    function = ctypes.CFUNCTYPE(ctypes.c_float, ctypes.c_float)((name + "f", LIBM))
    return lambda x, **_: tile(
        np.vectorize(function, [np.float32])(np.asarray(x, np.float32)), x.dtype
    )


def in_order(ufunc):
    """A reduction from the first element to the last, where NumPy's goes by pairs."""

    def reduce(x, axis=None, keepdims=False, **_):
        for one in range(x.ndim) if axis is None else axes(axis):
            x = ufunc.accumulate(x, one, x.dtype).take([-1], one)
        return x if keepdims else tile(np.asarray(x).squeeze(axis))

    return reduce


def running(ufunc):
    def scan(x, axis=0, reverse=False, **_):
        turned = functools.partial(np.flip, axis=axis) if reverse else tile
        return turned(ufunc.accumulate(turned(x), axis, x.dtype))

    return scan


def folds(tiles, axis, function, identities):
    each = np.vectorize(function)
    totals = [axes(identities)]
    for items in zip(*(np.moveaxis(np.asarray(x), axis, 0) for x in axes(tiles)), strict=True):
        totals.append(axes(each(*totals[-1], *items)))
    return [
        tile(np.stack(column, axis), axes(tiles)[0].dtype)
        for column in zip(*totals[1:], strict=True)
    ]


def reduce(tiles, axis, function, identities):
    totals = tuple(one.take(-1, axis) for one in folds(tiles, axis, function, identities))
    return totals if isinstance(tiles, tuple) else totals[0]


def mma(a, b, acc):
    return (np.asarray(a, np.float64) @ np.asarray(b, np.float64) + acc).astype(acc.dtype)


def mma_scaled(a, a_scale, b, b_scale, acc):
    run = a.shape[-1] // a_scale.shape[-1]
    a, a_scale, b, b_scale = (np.asarray(x, np.float64) for x in (a, a_scale, b, b_scale))
    return mma(a * a_scale.repeat(run, -1), b * b_scale.repeat(run, -2), acc)


def where(condition, chosen, other):
    dtype = np.result_type(chosen, other)
    return tile(np.where(condition, chosen, other), np.float32 if dtype == np.float64 else dtype)


def assert_(condition, message=""):
    assert np.all(condition), message


def decorator(function=None, **_):
    return function or decorator


def without_options(function):
    return lambda *arguments, **_: tile(function(*arguments))


class Kernels:
    """The files of one folder, loaded with this `cuda.tile`. `printed` has what printf wrote."""

    def __init__(self, folder, grid):
        self.folder, self.grid, self.block, self.printed = Path(folder), (*grid, 1, 1)[:3], None, []
        ct = self.cuda_tile()
        self.modules = {"cuda": types.SimpleNamespace(tile=ct), "cuda.tile": ct}
        extremes = {
            "min": lambda *x: np.minimum(*x) if len(x) == 2 else min(*x),
            "max": lambda *x: np.maximum(*x) if len(x) == 2 else max(*x),
        }
        self.builtins = vars(builtins) | extremes | {"__import__": self.import_, "print": ct.print}

    def import_(self, name, _globals=None, _locals=None, names=(), level=0):
        source = self.folder / f"{name}.py"
        if name not in self.modules and source.exists():
            self.modules[name] = types.ModuleType(name)
            vars(self.modules[name])["__builtins__"] = self.builtins
            exec(compile(source.read_text(), source, "exec"), vars(self.modules[name]))
        if name not in self.modules:
            return __import__(name, fromlist=names, level=level)
        return self.modules[name if names else name.partition(".")[0]]

    def run(self, module, kernel, arguments):
        def given(value):
            if isinstance(value, list):
                return [given(item) for item in value]
            return Array(value) if isinstance(value, np.ndarray) else value

        with np.errstate(all="ignore"):
            for z, y, x in np.ndindex(self.grid[::-1]):
                self.block = (x, y, z)
                getattr(self.import_(module), kernel)(*map(given, arguments))

    def printf(self, format, *values):
        def shown(place, value):
            return (
                f"[{', '.join(shown(place, item) for item in value)}]"
                if np.ndim(value)
                else place % value
            )

        rest = iter(values)
        self.printed.append(
            re.sub(
                r"%%|%[\d.]*\w", lambda m: "%" if m[0] == "%%" else shown(m[0], next(rest)), format
            )
        )

    def cuda_tile(self):
        names = {np.dtype(kind).name: kind for kind in DTYPES.values()}
        names |= {name: without_options(getattr(np, name)) for name in SAME_IN_NUMPY.split()}
        names |= {name: without_options(function) for name, function in RENAMED.items()}
        names |= dict.fromkeys(
            [
                "Constant",
                "ByTarget",
                "MemoryOrder",
                "MemoryScope",
                "PaddingMode",
                "RoundingMode",
                "IndexedWithInt64",
                "ScalarInt64",
                "print",
                "grid_dependency_control_wait",
                "grid_dependency_control_launch_dependents",
            ],
            Names(),
        )
        names |= dict.fromkeys(
            [
                "static_iter",
                "static_eval",
                "ensure_constant",
                "assume_divisible_by",
                "foreign_pointer_dtype",
            ],
            lambda value, *_: value,
        )
        return types.SimpleNamespace(
            **names,
            **ATOMICS,
            divmod=np.divmod,
            Array=Array,
            Tile=Tile,
            bool_=np.bool_,
            tfloat32="tfloat32",
            kernel=decorator,
            function=decorator,
            assert_=assert_,
            static_assert=assert_,
            printf=self.printf,
            bid=lambda axis: self.block[axis],
            num_blocks=lambda axis: self.grid[axis],
            load=lambda array, index, shape, **options: array.tiled_view(shape, **options).load(
                index
            ),
            store=lambda array, index, tile, **options: array.tiled_view(
                np.shape(tile), **options
            ).store(index, tile),
            num_tiles=lambda array, axis, shape: array.tiled_view(shape).num_tiles(axis),
            gather=Array.gather,
            scatter=Array.scatter,
            Slice=lambda start, length: start + np.arange(length),
            load_advanced_indexing=lambda array, indices: array.gather(sparse_places(indices)),
            store_advanced_indexing=lambda array, indices, value: array.scatter(
                sparse_places(indices), value
            ),
            full=lambda shape, value, dtype: tile(np.full(shape, value, dtype)),
            zeros=lambda shape, dtype: tile(np.zeros(shape, dtype)),
            ones=lambda shape, dtype: tile(np.ones(shape, dtype)),
            arange=lambda size, dtype, start=0, step=1: tile(start + step * np.arange(size), dtype),
            astile=tile,
            astype=Tile.astype,
            extract=Tile.extract,
            insert=Tile.insert,
            transpose=np.transpose,
            cat=lambda tiles, axis: tile(np.concatenate(tiles, axis)),
            bitcast=lambda x, dtype: x.view(dtype),
            unpack_from_bytes=lambda x, dtype: x.view(dtype),
            pack_to_bytes=lambda x: x.reshape(-1).view(np.uint8),
            cdiv=lambda a, b: -(-a // b),
            rsqrt=lambda x: 1 / np.sqrt(x),
            where=where,
            exp=from_libm("exp"),
            sin=from_libm("sin"),
            sum=in_order(np.add),
            prod=in_order(np.multiply),
            max=in_order(np.fmax),
            min=in_order(np.fmin),
            cumsum=running(np.add),
            cumprod=running(np.multiply),
            argmax=lambda x, axis=None, **_: tile(np.argmax(x, axis)),
            argmin=lambda x, axis=None, **_: tile(np.argmin(x, axis)),
            reduce=reduce,
            scan=lambda *arguments: folds(*arguments)[0],
            mma=mma,
            mma_scaled=mma_scaled,
            matmul=np.matmul,
        )
