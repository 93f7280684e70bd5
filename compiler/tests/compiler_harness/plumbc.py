"""Running plumbc on fixtures, and on kernels that a test writes."""

import subprocess
import textwrap
from pathlib import Path

from harness.kernels import loaded
from harness.programs import BIN, FIXTURES, dump, environment

REFERENCE = FIXTURES / "reference"
LISTED = [
    (kernel, (path, arguments))
    for folder in ("demo", "kernels", "reference")
    for path in sorted((FIXTURES / folder).glob("*.py"))
    for kernel, arguments in getattr(loaded(path), "SIGNATURES", {}).items()
]
# Each kernel's file and arguments.
KERNELS = dict(LISTED)
assert len(KERNELS) == len(LISTED), "two fixtures have one name"
EFFECTS = ("load_", "store_", "atomic_", "assert", "print")


def plumbc(*arguments, cwd=None, **variables):
    return subprocess.run(
        [BIN / "plumbc", *map(str, arguments)],
        capture_output=True,
        text=True,
        cwd=cwd,
        env=environment(**variables),
        timeout=600,
        check=False,
    )


def build(path, kernel, arguments, *options, name=None):
    """The output. Its manifest is beside it, as JSON."""
    output = Path(name or f"{kernel}.bc")
    manifest = output.with_suffix(".json")
    done = plumbc(
        path,
        "--kernel",
        kernel,
        "--args",
        arguments,
        "--manifest",
        manifest,
        "-o",
        output,
        *options,
    )
    assert done.returncode == 0, done.stderr
    return output


def fixture(kernel, *options, name=None):
    path, arguments = KERNELS[kernel]
    return build(path, kernel, arguments, *options, name=name)


def write_kernel(body, parameters="x, n", prelude="", name="k.py"):
    """A file whose kernel `k` has this body. Without a prelude, the body begins on line 4."""
    lines = [
        "import cuda.tile as ct",
        *textwrap.dedent(prelude).strip("\n").splitlines(),
        "@ct.kernel",
        f"def k({parameters}):",
        textwrap.indent(textwrap.dedent(body).strip("\n"), "    "),
    ]
    Path(name).write_text("\n".join(lines) + "\n")
    return Path(name)


def attempt(path, *options, arguments="f32[?], i32"):
    """Asks for kernel `k` as text."""
    return plumbc(path, "--kernel", "k", "--args", arguments, "--emit", "tileir", *options)


def attempt_marked(body, prelude):
    """The run, and how its error should begin if `^` marks a place in the source; else None."""
    marked = write_kernel(body, prelude=prelude).read_text()
    Path("k.py").write_text(marked.replace("^", ""))
    before = marked.partition("^")[0].split("\n")
    start = f"k.py:{len(before)}:{len(before[-1]) + 1}: error: " if "^" in marked else None
    return attempt("k.py"), start


def text_of(path, *options, arguments="f32[?], i32"):
    done = attempt(path, "--verify-locations", *options, arguments=arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def sites(path):
    (kernel,) = dump(path)["functions"]
    return kernel["sites"]


def positions(site):
    return [(f["subprogram"], f["line"], f["column"]) for f in site["chain"] or []]


def place(path, text):
    """The line and column at which the one `^` in `text` stands in a file."""
    before, after = text.split("^")
    (found,) = [
        (number, line.index(before + after) + len(before) + 1)
        for number, line in enumerate(Path(path).read_text().splitlines(), 1)
        if before + after in line
    ]
    return found
