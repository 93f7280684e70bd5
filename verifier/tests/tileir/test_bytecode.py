"""The reader, writer and printer against cuda-tile and tileirdisasm."""

import re
import subprocess
from pathlib import Path

import pytest

from harness.disassemblers import tileirdisasm_operations
from harness.every_operation import write_every_operation
from harness.kernels import CORPUS, corpus
from harness.programs import BIN, dump, plumbline, schema, tool

OPERATIONS_BY_VERSION = {"13.1": 89, "13.2": 90, "13.3": 97, "13.4": 102, "13.5": 105}
VERSIONS = list(OPERATIONS_BY_VERSION)


def dumped_operations(path):
    return [
        (site["op"], [(f["subprogram"], f["file"], f["line"], f["column"]) for f in site["chain"]])
        for function in dump(path)["functions"]
        for site in function["sites"]
    ]


def assert_agrees_with_tileirdisasm(path):
    printed = tileirdisasm_operations(path)
    for operation in dumped_operations(path):
        if printed and printed[0] == operation:
            printed.pop(0)
        else:
            assert operation[0] in ("yield", "continue"), "only these terminators are hidden"
    assert printed == []


def assert_rewritten_exactly(path):
    tool(BIN / "rewrite_bytecode", path, "again")
    assert Path("again").read_bytes() == Path(path).read_bytes()


@pytest.mark.parametrize("version", VERSIONS)
def test_every_operation_of_a_version(version):
    path = write_every_operation("all", version)
    assert len({name for name, _ in dumped_operations(path)}) == OPERATIONS_BY_VERSION[version]
    assert_agrees_with_tileirdisasm(path)
    assert_rewritten_exactly(path)
    schema("dump").validate({"schema_version": 1, "artifacts": [dump(path)]})


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.matrix(sample=2)
def test_compiled_kernels(version):
    for kernel in CORPUS:
        path = corpus(kernel, version)
        assert_agrees_with_tileirdisasm(path)
        assert_rewritten_exactly(path)


@pytest.mark.parametrize(("source", "target"), [("13.2", "13.5"), ("13.5", "13.2")])
def test_another_version_reads_the_same_to_tileirdisasm(source, target):
    path = corpus("matmul", source)
    tool(BIN / "rewrite_bytecode", path, "other", target[-1])
    assert dump("other")["version"] == target
    assert tileirdisasm_operations("other") == tileirdisasm_operations(path)


@pytest.mark.parametrize("minor", [1, 2, 3, 4])
def test_writer_refuses_what_an_older_version_cannot_express(minor):
    path = write_every_operation("all", f"13.{minor + 1}")
    command = [BIN / "rewrite_bytecode", path, "older", str(minor)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert f"bytecode 13.{minor} cannot express" in done.stderr
    assert not Path("older").exists()


def test_printer_shows_each_operation_with_its_fields():
    path = write_every_operation("all", "13.5")
    text = plumbline("dump", path, "--format", "tileir").stdout
    printed = re.findall(r"^ +(?:%[^=]* = )?([a-z_0-9]+) ", text, re.MULTILINE)
    assert printed == [name for name, _ in dumped_operations(path)]
    assert re.search(r"addf flags=flush_to_zero rounding_mode=nearest_even lhs=%1 rhs=%1 : ", text)
    assert "predicate=bounded<-5, 9>" in text
    assert r'message="a \"quoted\" line\x0a"' in text
    assert "hints={sm_120 = {latency = 3 : i32}}" in text
    assert "tensor_view<?xf32, strides=[1], pointer_kind=multicast>" in text
    assert 'subprogram "helper" #1:200 linkage_name="helper@k:200:1_s0"' in text
