from pathlib import Path

import pytest

from compiler_harness.plumbc import attempt, fixture, plumbc, text_of, write_kernel
from harness.programs import assert_refused


def test_help_and_version():
    assert "--args" in plumbc("--help").stdout
    assert plumbc("--version").stdout.startswith("plumbc 0.")


def test_a_recompile_gives_the_same_bytes():
    assert fixture("attention").read_bytes() == fixture("attention", name="again.bc").read_bytes()


def test_it_needs_no_python():
    done = plumbc(write_kernel("pass", ""), "--kernel", "k", "-o", "k.bc", PATH="/nowhere")
    assert done.returncode == 0
    assert Path("k.bc").read_bytes().startswith(b"\x7fTileIR")


def test_every_form_of_argument():
    body = "print(a.shape, a.strides[1], b[0].dtype, c.dtype, d[0].ndim, d[1], e, f, g, h, i)"
    path = write_kernel(body, "a, b, c, d, e, f, g, h, i=9")
    arguments = "f16[?, 8]:aligned,list[bfloat16[?]], i1, (f32[], 3), "
    arguments += "-1e-3, 'a, b]', (1, (None,)), ct.int8,"
    assert '"(%d, 8) 1 bfloat16 bool_ 0 3 -0.001 a, b] (1, (None,)) int8 9' in text_of(
        path, arguments=arguments
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("f32[?]", "lacks the argument 'n'; the parameters are x, n"),
        ("f32[?], i32, 1", "at most 2"),
        ("f33[?], i32", "no dtype 'f33'"),
        ("f32[?], i33", "'i33' is no array, dtype or constant"),
        ("f32[?], 1 +", "invalid syntax"),
        ("f32[n], i32", "'?' or a positive integer"),
        ("f32[?]:packed, i32", "':aligned'"),
        ("f32[?, i32", "written like"),
        ("f32[?],, i32", "empty"),
        ("(" * 1000, "nested"),
    ],
)
def test_bad_arguments(arguments, words):
    assert_refused(attempt(write_kernel("pass"), arguments=arguments), "--args", words)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--kernel other -o out", "'other' is not defined; the kernels are k"),
        ("--kernel ct -o out", "not a function with @ct.kernel"),
        ("-o out", "--kernel"),
        ("--kernel k", "-o is required"),
        ("--kernel k -o out --emit cubin", "--toolchain"),
        ("--kernel k -o out --emit elf", "--emit"),
        ("--kernel k -o out --arch hopper", "sm_120"),
        ("--kernel k -o out --bytecode-version 13.6", "13.6"),
        ("--kernel k -o out --path-map here", "OLD=NEW"),
        ("--kernel k -o out -I nowhere", "nowhere"),
        ("--kernel k -o out --manifest ./out", "would replace the output"),
        ("--kernel k -o out --manifest nowhere/m.json", "nowhere/m.json"),
        ("--kernel k -o k.py", "would replace an input"),
        ("--kernel k -o out --manifest sizes.py", "would replace an input"),
    ],
)
def test_bad_options_lose_nothing(options, words):
    Path("sizes.py").write_text("SIZE = 1\n")
    write_kernel("print(SIZE)", "", "from sizes import SIZE")
    Path("out").write_text("old")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert_refused(plumbc("k.py", *options.split()), words)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("pass".encode("utf-16"), "UTF-16"),
        ("pass\n# café".encode("latin-1"), "line 2 is not UTF-8"),
        (b"\x7fTileIR\0", "line 1 is not UTF-8 text"),
        (b"", "the file has no kernel"),
        (b"#" * (17 << 20), "16 MiB"),
    ],
    ids=["UTF-16", "Latin-1", "binary", "empty", "huge"],
)
def test_a_file_that_is_no_source(content, words):
    Path("k.py").write_bytes(content)
    assert_refused(attempt("k.py"), "k.py", words)


def test_a_path_that_is_no_file():
    assert_refused(attempt("absent.py"), "absent.py", "No such file")
    assert_refused(attempt("."), "directory")


def test_an_error_in_the_kernel_leaves_the_outputs():
    for name in ("k.bc", "k.json"):
        Path(name).write_text("old")
    done = plumbc(
        write_kernel("missing", ""), "--kernel", "k", "-o", "k.bc", "--manifest", "k.json"
    )
    assert done.returncode == 1
    assert Path("k.bc").read_text() == Path("k.json").read_text() == "old"
