"""An output replaces an earlier output, and nothing that a slip in a script may name instead."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from harness.frontends import stored
from harness.programs import LOSSY, SOUND, assert_refused, nvcc, plumbline, tool
from harness.writers import KERNEL, WRITERS, files_here, run_program, write_inputs, write_to

IR, PTX, CUBIN = (stored("0.29.0", "used_in_branch", one)[0] for one in (".ll", ".ptx", ".cubin"))


@pytest.fixture(autouse=True)
def inputs(in_empty_directory):
    write_inputs()


def assert_refused_and_nothing_lost(run, *words):
    before = files_here()
    assert_refused(run(), *words)
    assert files_here() == before


def write_precious_files():
    """Each with the cause of its refusal. GPU code is known by its content, whatever its name."""
    for name, path in {"ir": IR, "ptx": PTX, "cubin": CUBIN, "bytecode": "k.bc"}.items():
        shutil.copy(path, name)
    nvcc("other_unit.cu", "object", "-rdc=true", kind="-c")
    nvcc("other_unit.cu", "fatbin", "-rdc=true", kind="-fatbin")
    tool("ar", "qcS", "archive", "object")
    Path("saved ptx").write_bytes(b"\xef\xbb\xbf" + PTX.read_bytes().replace(b"\n", b"\r\n"))
    Path("empty.cubin").touch()
    Path("link").symlink_to("cubin")
    Path("source link").symlink_to("src/helpers.py")
    Path("Other.CU").write_text("__global__ void other() {}\n")
    Path("script").write_text("#!/bin/sh\n")
    code = ["ir", "ptx", "cubin", "bytecode", "object", "fatbin", "archive", "saved ptx", "link"]
    return {
        **dict.fromkeys([*code, "empty.cubin", "absent.ptx"], "GPU code"),
        **dict.fromkeys(["src/helpers.py", "source link", "Other.CU", "script"], "would replace"),
    }


@pytest.mark.parametrize("writer", WRITERS)
def test_gpu_code_and_sources_stay(writer):
    for name, cause in write_precious_files().items():
        assert_refused_and_nothing_lost(lambda name=name: write_to(writer, name), name, cause)


@pytest.mark.parametrize("writer", [one for one in WRITERS if not one.startswith("plumbc")])
def test_a_configuration_stays(writer):
    Path("src/plumbline.toml").write_text("[check]\n")
    assert_refused_and_nothing_lost(
        lambda: write_to(writer, "src/plumbline.toml"), "plumbline.toml"
    )


@pytest.mark.parametrize("writer", WRITERS)
def test_an_empty_value_is_a_usage_error(writer):
    (program, *words), option = WRITERS[writer]
    name = option.partition("=")[0]
    for slip in ([option], [f"{name}="], [name, ""], [name, "--help"], [name]):
        assert_refused_and_nothing_lost(lambda slip=slip: run_program(program, *words, *slip), name)


@pytest.mark.parametrize(
    "command",
    [
        "plumbline check --output= a.cubin b.cubin",
        "plumbline check -o a.cubin b.cubin",
        "plumbline check -o --fail-on=warning a.cubin",
        "plumbline check -o -- a.cubin",
        "plumbline check --kernel= a.cubin b.cubin",
        "plumbline check --no-limitations= a.cubin",
        "plumbline snapshot -o a.cubin b.cubin",
        "plumbline report -o saved.json other.json",
        "plumbline report -o saved.json",
        "plumbline triage --reduce= k.bc",
        "plumbc generate --seed=1 --output= src",
        "plumbc run k.bc --keep= --grid=1",
        "plumbc src/kernel.py --kernel=scale -o --emit=tileir",
    ],
)
def test_an_unset_variable_swallows_nothing(command):
    for name in ("a.cubin", "b.cubin"):
        shutil.copy(CUBIN, name)
    shutil.copy("saved.json", "other.json")
    assert_refused_and_nothing_lost(lambda: run_program(*command.split()))


def test_a_value_may_start_with_a_dash_and_a_kernel_may_have_no_arguments():
    for options in (["-o", "-report"], ["--output=--mode"]):
        assert plumbline("check", "k.bc", *options).returncode == 0
    assert Path("-report").read_text() == Path("--mode").read_text()
    Path("bare.py").write_text("import cuda.tile as ct\n@ct.kernel\ndef k(): pass\n")
    for empty in (["--args="], ["--args", ""]):
        done = run_program("plumbc", *empty, "bare.py", "--kernel=k", "--emit=tileir")
        assert "entry @k()" in done.stdout, done.stderr


@pytest.mark.parametrize("command", ["check", "triage", "dump", "snapshot", "diff"])
def test_a_source_of_any_suffix_stays_if_the_artifact_names_it(command):
    Path("k.ptx").write_text(PTX.read_text().replace("kernels.py", "kernels.tile"))
    Path("kernels.tile").write_text("kernel used_in_branch\n")
    more = {"diff": ["k.ptx"], "triage": ["--toolchain=ptxas=13.4.92"]}.get(command, [])
    assert_refused_and_nothing_lost(
        lambda: plumbline(command, "k.ptx", *more, "-o", "kernels.tile"), "a source"
    )


@pytest.mark.parametrize("writer", ["check", "triage"])
@pytest.mark.parametrize("name", ["m.json", "listed.tile", "saved.json", "own.toml", "table.json"])
def test_the_other_inputs_stay(writer, name):
    Path("m.json").write_text(json.dumps({"schema_version": 1, "sources": ["listed.tile"]}))
    Path("listed.tile").write_text("kernel scale\n")
    Path("table.json").write_text(json.dumps({"schema_version": 1, "limitations": []}))
    Path("own.toml").write_text(f'[{writer}]\nbaseline = "saved.json"\n')
    options = ["--manifest=m.json", "--config=own.toml", "--limitations=table.json"]
    assert_refused_and_nothing_lost(lambda: write_to(writer, name, *options), name, "would replace")


def test_a_shard_is_not_replaced_by_a_merge():
    for shard in (1, 2):
        options = [f"--toolchain={SOUND}", f"--shard={shard}/2", "--format=json", f"-o{shard}"]
        assert plumbline("triage", "k.bc", *options).returncode == 0
    assert_refused_and_nothing_lost(
        lambda: plumbline("report", "--format=json", "-o", "1", "2"), "a shard"
    )


def test_a_draft_and_a_report_have_places_of_their_own():
    assert_refused_and_nothing_lost(
        lambda: write_to("triage", "out", "--draft-limitation=./out"), "two reports"
    )


@pytest.mark.parametrize("writer", [one for one in WRITERS if "draft" not in one])
def test_an_earlier_output_is_replaced(writer):
    assert write_to(writer, "out.json").returncode == 0
    first = Path("out.json").read_text()
    for old in (first.replace("\n", " \n", 1), "notes", ""):
        Path("out.json").write_text(old)
        assert write_to(writer, "out.json").returncode == 0
        assert Path("out.json").read_text() == first


@pytest.mark.parametrize(
    ("emit", "name"),
    [("bytecode", "k.bc"), ("nvvm", "k.ll"), ("cuda", "k.cu"), ("cubin", "k.cubin")],
)
def test_the_compiler_replaces_its_earlier_output_and_no_source(emit, name):
    command = ["plumbc", *KERNEL, f"--emit={emit}", f"--toolchain={SOUND}"]
    outputs = set()
    for mode in ("none", "line"):
        assert run_program(*command, f"--debug={mode}", "-o", name).returncode == 0
        outputs.add(Path(name).read_bytes())
    assert len(outputs) == 2
    Path("mine.py").write_text("print()\n")
    assert_refused_and_nothing_lost(lambda: run_program(*command, "-o", "mine.py"), "a source")


@pytest.mark.parametrize(
    ("command", "own_file"),
    [
        (
            ["plumbline", "triage", "k.bc", f"--toolchain={LOSSY}", "--mode=line", "--reduce"],
            "README.md",
        ),
        (["plumbc", "generate", "--seed=1", "-o"], "kernel_1.py"),
        (["plumbc", "run", "k.bc", "--args=x.npy, x.npy, f32=1", "--keep"], "host.c"),
        (["plumbc", "run", "k.bc", "--args=x.npy, x.npy, f32=1", "--keep"], "kernel"),
    ],
    ids=["triage --reduce", "plumbc generate", "plumbc run --keep", "its program"],
)
def test_a_folder_keeps_the_users_file_of_the_same_name(command, own_file):
    np.save("x.npy", np.zeros(4, np.float32))
    Path("src", own_file).write_text("mine")
    assert_refused_and_nothing_lost(
        lambda: run_program(*command, "src"), own_file, "no earlier run"
    )
    run_program(*command, "new")
    written = Path("new", own_file).stat().st_size
    Path("new", own_file).write_text("from another version")
    run_program(*command, "new")
    assert Path("new", own_file).stat().st_size == written
