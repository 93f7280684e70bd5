from pathlib import Path

import pytest

from harness import kept
from harness.kernels import change, demo
from harness.programs import assemble


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(kept, "DEV_CACHE", tmp_path / "cache")


def test_an_input_is_made_once_for_each_key_and_never_kept_in_part():
    def made(text, key):
        return kept.kept_file("out", lambda: Path("out").write_text(text), key).read_text()

    def fails(folder):
        (folder / "output").write_text("part")
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        kept.kept_folder(fails, "a")
    assert [made("first", "a"), made("second", "a"), made("third", "b")] == [
        "first",
        "first",
        "third",
    ]


def test_a_header_is_part_of_a_source():
    Path("src").mkdir()
    Path("src/k.cu").write_text('#include "k.cuh"')
    Path("src/k.cuh").write_text("one")
    before = kept.sources_beside("src/k.cu")
    Path("src/k.cuh").write_text("two")
    assert kept.sources_beside("src/k.cu") != before


def test_a_cubin_depends_on_all_that_makes_it():
    sound, moved = demo(), demo(locate=change("clamp", line=2), name="moved")
    variants = [
        {},
        {"bytecode": moved},
        {"mode": "none"},
        {"arch": "sm_100"},
        {"toolchain": "13.3.36"},
        {"edit_ptx": "s/, function_name .*//"},
    ]
    cubins = {assemble(**{"bytecode": sound, **variant}).read_bytes() for variant in variants}
    assert len(cubins) == len(variants)


@pytest.mark.assembler
def test_a_test_of_the_assemblers_keeps_none_of_their_output():
    bytecode = demo()
    before = sorted(kept.DEV_CACHE.rglob("*"))
    assemble(bytecode)
    assert sorted(kept.DEV_CACHE.rglob("*")) == before
