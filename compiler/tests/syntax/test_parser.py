"""The parser against CPython's `ast`."""

import re
import sys
import sysconfig
from pathlib import Path

import pytest

from compiler_harness.cpython_tree import nodes_of
from compiler_harness.plumbc import attempt
from harness.programs import BIN, FIXTURES, tool

HERE = Path(__file__).parent
STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
# CPython's own tests hold files that are wrong on purpose.
NOT_THE_LIBRARY = {"site-packages", "dist-packages", "test", "tests"}
MODULES = [
    path
    for path in sorted(STANDARD_LIBRARY.rglob("*.py"))
    if not NOT_THE_LIBRARY & set(path.relative_to(STANDARD_LIBRARY).parts)
]


def our_nodes(path):
    return tool(BIN / "print_tree", path).splitlines()


def comparable(nodes):
    """Before 3.12, CPython gives the parts of an f-string no true position of their own."""
    open_string = None
    for line in nodes:
        kind, depth, _, *spelling = line.split(" ")
        if open_string is not None and int(depth) <= open_string:
            open_string = None
        is_part = open_string is not None
        if kind == "JoinedStr" and not is_part:
            open_string = int(depth)
        if is_part and kind == "Constant" and spelling == ["'"]:
            continue
        yield " ".join([kind, depth, *spelling]) if is_part and sys.version_info < (3, 12) else line


def assert_agrees(path):
    ours, theirs = set(comparable(our_nodes(path))), set(comparable(nodes_of(path)))
    # Such a string is refused where a kernel reaches it, and not decoded.
    if b"\\N{" in Path(path).read_bytes():
        ours, theirs = (
            {re.sub(r" ('\w*|unsupported)$", "", n) for n in each} for each in (ours, theirs)
        )
    assert ours == theirs, path


@pytest.mark.parametrize("part", range(4))
@pytest.mark.matrix(sample=1)
def test_standard_library(part):
    assert len(MODULES) > 400
    for path in MODULES[part::4]:
        assert_agrees(path)


def test_fixtures_and_rare_forms():
    for path in [*FIXTURES.rglob("*.py"), HERE / "python_3_11.txt"]:
        assert_agrees(path)


def test_python_3_12():
    """The nodes come from `python3.12 compiler_harness/cpython_tree.py syntax/python_3_12.txt`."""
    expected = (HERE / "python_3_12.nodes").read_text().splitlines()
    assert sorted(map(str.rstrip, our_nodes(HERE / "python_3_12.txt"))) == sorted(expected)


@pytest.mark.parametrize(
    "source",
    [
        "\ufeffx = 'é' + y\n",
        "if a:\r\n    b = '''1\r\n2''' + c\r\n",
        "a = 1\rb = 2\r",
        "if a:\n\tif b:\n\t\tc = d\t+ e\n",
        "größe = 1 + \\\n    π.real\n",
        "if a:\n    \\\n  b\n\f\nc",
        "x = (1 +  # a comment\n\n  2)\n# the end",
    ],
)
def test_files_as_people_save_them(source):
    Path("saved.py").write_bytes(source.encode())
    assert_agrees("saved.py")


@pytest.mark.parametrize(
    ("source", "position", "words"),
    [
        ("x = (1,\n", "1:5", "'(' was never closed"),
        ("x = [1)", "1:7", "unmatched ')'"),
        ("x = 'abc\n", "1:5", "never closed"),
        ("x = f'{a'\n", "1:9", "never closed"),
        ("x = f'a}'\n", "1:8", "single '}'"),
        ("x = '\\x4'\n", "1:5", "malformed escape"),
        ("x = 012\n", "1:5", "invalid number"),
        ("x = 1 +\n", "1:8", "expected an expression"),
        ("x = a $ b\n", "1:7", "invalid character"),
        ("x = a\u00a0+ b\n", "1:6", "not ASCII"),
        ("x = 1 \\ 2\n", "1:7", "backslash"),
        ("if a:\nb\n", "2:1", "an indented block"),
        ("if a:\n    b\n  c\n", "3:3", "no outer level"),
        ("if a:\n\tb\n        c\n", "3:9", "tabs and spaces"),
        ("f() = 1\n", "1:1", "cannot assign to a call"),
        ("a, b += 1\n", "1:1", "single target"),
        ("f(a=1, 2)\n", "1:8", "positional argument follows"),
        ("def f(a, a): pass\n", "1:10", "two parameters"),
        ("def f(a=1, b): pass\n", "1:12", "without a default"),
        ("try:\n  a\nb\n", "3:1", "'except' or 'finally'"),
    ],
)
def test_syntax_error(source, position, words):
    with pytest.raises(SyntaxError):
        compile(source, "bad.py", "exec")
    Path("bad.py").write_text(source)
    done = attempt("bad.py")
    assert done.returncode == 1
    assert done.stderr.startswith(f"bad.py:{position}: error: ")
    assert words in done.stderr


@pytest.mark.parametrize(
    "source",
    [
        "(" * 10**5,
        "-" * 10**5 + "a",
        "a" + "+a" * 10**5,
        "lambda:" * 10**5 + "a",
        "f'{" * 10**5,
        "if a: b\n" + "elif a: b\n" * 10**4,
    ],
    ids=["brackets", "signs", "sum", "lambdas", "f-strings", "elif"],
)
def test_deep_nesting_is_refused(source):
    Path("deep.py").write_text(source)
    done = attempt("deep.py")
    assert done.returncode == 1
    assert "nested" in done.stderr
    assert len(done.stderr) < 1000
