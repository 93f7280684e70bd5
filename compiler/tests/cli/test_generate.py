from pathlib import Path

from compiler_harness.plumbc import plumbc
from harness.kernels import bytecode
from harness.programs import check, dump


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
