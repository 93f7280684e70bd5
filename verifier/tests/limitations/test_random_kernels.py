"""Known faults in shapes that only random kernels have shown."""

import pytest

from harness.programs import BIN, SOUND, assemble, check, tool


def generated(seed):
    tool(BIN / "plumbc", "generate", f"--seed={seed}", "-o", ".")
    return f"kernel_{seed}.tileirbc"


@pytest.mark.parametrize(
    ("seed", "mode", "limitation"),
    [
        (770002, "line", "twin-stores-share-code"),
        (770072, "line", "twin-stores-share-code"),
        (770037, "line", "inline-context-dropped"),
        (770261, "line", "store-in-loop-displaced"),
        (770484, "full", "store-in-loop-displaced"),
    ],
)
def test_the_fault_is_waived_by_its_entry(seed, mode, limitation):
    report = check(generated(seed), "--toolchain", SOUND, "--mode", mode)
    assert (report.rules, limitation in report.limitations) == (set(), True)


def test_a_store_with_every_copy_on_the_definition_line_is_no_stray_copy():
    kernel = generated(770261)
    edit = r"s/\.loc\s+[0-9]+ 18 13.*/.loc 1 11 1/"
    report = check(kernel, assemble(kernel, edit_ptx=edit), "--toolchain", SOUND)
    assert "effect-misplaced" in report.rules
