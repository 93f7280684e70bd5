"""Each fuzzer on its seeds, on what it once found, and on a thousand seeded changes."""

import subprocess

import pytest

from harness.programs import FIXTURES, ROOT
from harness.seeds import PARSERS, write_seeds


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    return write_seeds(tmp_path_factory.mktemp("fuzz") / "seeds")


@pytest.mark.fuzzer
@pytest.mark.parametrize("parser", PARSERS)
def test_replay(parser, seeds, tmp_path):
    program = "fuzz_compiler" if parser == "python" else "fuzz_verifier"
    found = FIXTURES / "fuzz" / parser
    command = [ROOT / "build/sanitized/bin" / program, f"--parser={parser}"]
    command += [f"--sound={seeds / 'sound'}", "-seed=1", "-runs=1000", "-max_len=200000"]
    command += [tmp_path, seeds / parser, *([found] if found.exists() else [])]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stderr[-4000:]
    assert "Done 1000 runs" in done.stderr
