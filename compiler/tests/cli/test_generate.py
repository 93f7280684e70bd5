from pathlib import Path

import pytest

from compiler_harness.plumbc import build, plumbc, write_kernel
from compiler_harness.running import arguments_for, recorded, stepped
from harness.kernels import bytecode
from harness.programs import SOUND, check, dump


def generate(folder, *options):
    done = plumbc("generate", "-o", folder, *options)
    assert done.returncode == 0, done.stderr
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_a_seed_gives_the_same_files_anywhere():
    alone = generate("one", "--seed=7")
    assert alone == generate("größe 2/deeper", "--seed=7")
    assert alone.items() < generate("many", "--seed=6", "--count=3").items()
    assert alone["kernel_7.py"] != generate("other", "--seed=8")["kernel_8.py"].replace(b"8", b"7")


def test_each_kernel_is_sound_and_has_helpers_in_other_files():
    generate("random", "--seed=0", "--count=100")
    kernels = sorted(Path("random").glob("*.tileirbc"))
    report = check(*kernels, "--source-root=random")
    assert (len(report["artifacts"]), report["findings"]) == (100, [])
    chains = [[site["chain"] for site in dump(one)["functions"][0]["sites"]] for one in kernels]
    assert all(len({frame["file"] for chain in one for frame in chain}) > 1 for one in chains)
    assert max(len(chain) for one in chains for chain in one) > 5


def test_cuda_tile_compiles_them_too():
    generate("random", "--seed=0", "--count=10")
    for seed in range(10):
        assert dump(bytecode(f"random/kernel_{seed}.py", f"kernel_{seed}"))["functions"]


def test_a_folder_that_cannot_be_made_is_refused():
    Path("taken").write_text("mine")
    done = plumbc("generate", "--seed=1", "-o", "taken")
    assert (done.returncode, "taken" in done.stderr, Path("taken").read_text()) == (2, True, "mine")


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.matrix(sample=3)
def test_a_kernel_with_variables_shows_only_known_limitations(seed):
    generate("random", "--variables", f"--seed={seed}")
    kernel = f"variables_{seed}"
    source, arguments = Path(f"random/{kernel}.py"), arguments_for("f32[?], f32[?], i32")
    full = ["--debug=full", f"--toolchain={SOUND}", "--emit=ptx"]
    ptx = build(source, kernel, "f32[?], f32[?], i32", *full, name="k.ptx")
    assert not check(ptx, "--manifest=k.json").rules
    assert len(recorded(source, kernel, arguments)["stops"]) > 5
    assert not stepped(ptx, arguments).rules


def test_a_row_that_ptxas_omits_at_the_start_of_a_block_lends_no_name():
    generate("random", "--variables", "--seed=900889")
    options = ["--source-root=random", "--toolchain=13.5.79", "--arch=sm_80", "--mode=line"]
    report = check("random/variables_900889.tileirbc", *options)
    assert report["verdict"] == "pass-with-limitations"
    assert report.limitations == {"inlined-frame-named-after-kernel"}


def test_an_older_assembler_takes_a_kernel_that_returns_in_a_loop():
    body = "for i in range(n):\n    if i == 3:\n        return\n    ct.store(x, i, 1.0)"
    path = build(write_kernel(body), "k", "f32[?], i32")
    assert not check(path, "--manifest=k.json", "--toolchain=13.3.36").rules
