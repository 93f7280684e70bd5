"""The same source through NVIDIA's `cuda-tile`."""

import array
import itertools
import re
from pathlib import Path

import cuda.tile as ct
import pytest

from compile_cutile import compile_kernel, load_kernels
from compiler_harness import machine
from compiler_harness.plumbc import (
    EFFECTS,
    KERNELS,
    REFERENCE,
    attempt,
    build,
    fixture,
    sites,
    text_of,
    write_kernel,
)
from harness.kernels import bytecode
from harness.programs import BIN, tool

DTYPES = [name for name in ct.__all__ if isinstance(getattr(ct, name), ct.DType)]


def effects(path, first_column):
    return [
        (
            site["op"],
            [
                (f["subprogram"], f["file"], f["line"], f["column"] - first_column)
                for f in site["chain"]
            ],
        )
        for site in sites(path)
        if site["op"].startswith(EFFECTS)
    ]


def parsed(path):
    return machine.parse(tool(BIN / "plumbline", "dump", path, "--format", "tileir"))


def settings_of_effects(path):
    """Less what names a value, and so differs between two compilers."""
    return [
        (
            op.name,
            op.types.partition(" at ")[0],
            {key: value for key, value in op.fields.items() if "%" not in value},
        )
        for op in machine.walk(parsed(path))
        if op.name.startswith(EFFECTS)
    ]


def signature(path):
    entry = tool(BIN / "plumbline", "dump", path, "--format", "tileir").splitlines()[1]
    parameters, hints = re.fullmatch(r"entry @\w+\((.*)\)(.*) at .*", entry).groups()
    return re.sub(r"%\d+: ", "", parameters), hints


@pytest.mark.parametrize("kernel", KERNELS)
def test_effects_have_the_same_chains_and_settings(kernel):
    ours = fixture(kernel, "--bytecode-version", "13.4")
    theirs = bytecode(KERNELS[kernel][0], kernel, "13.4")
    assert effects(ours, 1) == effects(theirs, 0)
    assert settings_of_effects(ours) == settings_of_effects(theirs)
    assert bool(effects(ours, 1)) == (kernel != "does_nothing")
    # `compile_cutile` gives cuda-tile the function alone, without hints and annotations.
    if kernel != "wide_indices":
        assert signature(ours)[0] == signature(theirs)[0]


def test_every_exported_name_is_known():
    for name in ct.__all__:
        members = getattr(getattr(ct, name), "__members__", [])
        body = "\n".join(["pass", f"ct.{name}", *(f"ct.{name}.{member}" for member in members)])
        assert attempt(write_kernel(body)).returncode == 0, name
    assert "cuda.tile has no 'lod'" in attempt(write_kernel("ct.lod")).stderr


def test_the_fixtures_call_every_kernel_side_function():
    sources = "".join(path.read_text() for path in REFERENCE.glob("*.py"))
    functions = [name for name in ct.__all__ if type(getattr(ct, name)).__name__ == "function"]
    assert len(functions) > 100
    unused = {name for name in functions if not re.search(rf"\bct\.{name}\b", sources)}
    # test_multicast.py has these, as only bytecode 13.5 can.
    multicast = {name for name in ct.__all__ if name.startswith("multicast_")}
    assert unused == multicast | {"compiler_timeout"}


def verdicts(expression, **dtypes):
    """What each compiler makes of `expression`: its dtype and shape, or None if it is refused."""
    lines = [f"{name} = ct.ones(4, ct.{dtype})" for name, dtype in dtypes.items()]
    lines += [f"r = {expression}", 'ct.static_assert(False, f"<{r.dtype} {r.shape}>")']
    path = write_kernel("\n".join(lines), name=f"k{next(FILE_NUMBERS)}.py")
    with pytest.raises(ct.TileError) as theirs:
        compile_kernel(load_kernels(path), "k", "13.4", "i32[?], i32")
    messages = (attempt(path, arguments="i32[?], i32").stderr, str(theirs.value))
    return [(found := re.search(r"<\w+ \(.*?\)>", text)) and found[0] for text in messages]


FILE_NUMBERS = itertools.count()


@pytest.mark.parametrize("left", DTYPES)
def test_promotion(left):
    for right in DTYPES:
        ours, theirs = verdicts("ct.where(n > 0, a, b)", a=left, b=right)
        assert ours == theirs, right


@pytest.mark.parametrize("dtype", ["bool_", "uint8", "int64", "float16"])
@pytest.mark.parametrize(
    "expressions",
    [
        "a + 1; 1.5 * a; a + True; a - 300; a * -1; a + a; a / 2; 1 / a; a / a; a // 2; a % 3",
        "a ** 2; a ** 0.5; a & 1; a | a; (a + 0) << 1; a < 1.5; a == a; -a; +a; ~a; not a; abs(a)",
        "ct.exp(a); ct.floor(a); ct.sum(a); ct.cumsum(a); ct.argmax(a, keepdims=True); min(a, 0)",
        "a[None] + a[:, None]; a[..., None, None]; a[None].reshape((2, -1)); a[0]; a.reshape((3,))",
    ],
    ids=["arithmetic", "operators", "functions", "shapes"],
)
def test_result_types(expressions, dtype):
    for expression in expressions.split("; "):
        ours, theirs = verdicts(expression, a=dtype)
        assert ours == theirs, expression


@pytest.mark.parametrize("dtype", DTYPES)
def test_constants_round_alike(dtype):
    numbers = [0, 1, 3, 200, 2**31 + 5, *([] if dtype.endswith("nu") else [-2])]
    if "float" in dtype:
        reals = "0.1 1.0625 1.1875 5 465 65519 65520 1e30 3e-3 4e-8 1e-40 inf"
        reals += "" if dtype.endswith("nu") else " -0.0 -1e30"
        # cuda-tile rounds every Python float to float32 first, so these are rounded already.
        numbers += [f"float('{real}')" for real in array.array("f", map(float, reals.split()))]
    tiles = ", ".join(f"ct.full(2, {number}, ct.{dtype})" for number in numbers)
    path = write_kernel(f"print({tiles})")
    Path("theirs.bc").write_bytes(
        compile_kernel(load_kernels(path), "k", "13.4", "f32[?], i32", "sm_107")
    )

    def constants(body):
        return [op.fields["value"] for op in machine.walk(body) if op.name == "constant"]

    assert constants(machine.parse(text_of(path))) == constants(parsed("theirs.bc"))


def test_hints_are_filed_as_each_version_needs():
    path = Path("hinted.py")
    path.write_text(
        "import cuda.tile as ct\n"
        "@ct.kernel(num_ctas=ct.ByTarget(sm_100=2), occupancy=3)\n"
        "def k(): pass\n"
        "wider = k.replace_hints(occupancy=None, num_worker_warps=8)\n"
    )

    def hints(kernel, *options):
        return re.sub(" : i32| ", "", signature(build(path, kernel, "", *options))[1])

    assert hints("k") == "hints={default={occupancy=3},sm_100={num_cta_in_cga=2}}"
    assert hints("k", "--bytecode-version", "13.2") == "hints={sm_120={occupancy=3}}"
    assert (
        hints("k", "--bytecode-version", "13.2", "--arch", "sm_100")
        == "hints={sm_100={num_cta_in_cga=2,occupancy=3}}"
    )
    assert (
        hints("wider") == "hints={default={num_worker_warps_per_cta=8},sm_100={num_cta_in_cga=2}}"
    )
