"""Sound caches and baselines, to be damaged. `python -m harness.stored_seeds` writes them here.

Unlike those of `harness.seeds`, they need the front ends.
"""

from pathlib import Path

from harness.caches import cupy_entry, cute_entry, triton_cache
from harness.programs import nvcc, plumbline


def write_caches(folder):
    folder.mkdir()
    triton_cache("nested", name=folder / "triton")
    for path in list((folder / "triton").glob("*/*")):
        if path.suffix not in (".json", ".llir", ".ptx", ".cubin"):
            path.unlink()
    flags = ["-arch=sm_90", "-lineinfo"]
    cupy_entry(nvcc("kernels.cu", "k.cubin", *flags), folder / "cupy", names=[b"_Z1kv"])
    cute_entry(nvcc("kernels.cu", "k.fatbin", *flags, kind="-fatbin"), folder / "cute")


def write_baselines(folder):
    """For the cache of the CuTe DSL, whose findings stand without the limitations."""
    folder.mkdir()
    for form in ("baseline", "json"):
        check = ["check", "cache/cute", "--no-limitations", f"--format={form}"]
        assert plumbline(*check, "-o", folder / form).returncode == 1


if __name__ == "__main__":
    write_caches(Path("cache"))
    write_baselines(Path("baseline"))
