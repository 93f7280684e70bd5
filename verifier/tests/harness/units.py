"""Small CUDA C++ units, written into the test's folder."""

from pathlib import Path

from harness.programs import nvidia_tool, tool

KERNEL = """__device__ __forceinline__ float twice_NAME(float v) {
  const float more = v + 3.0f;
  return more * v;
}
__global__ void k_NAME(float* p) {
  p[threadIdx.x + 32] = twice_NAME(p[0]);
}
"""


def unit(name, *flags, text=KERNEL, output=None):
    """An object, unless the flags and the output say otherwise."""
    source, output = Path(f"{name}.cu").resolve(), Path(output or f"{name}.o")
    source.write_text(text.replace("NAME", source.stem))
    kind = {".o": [] if "-dc" in flags else ["-c"], "": []}.get(
        output.suffix, [f"-{output.suffix[1:]}"]
    )
    nvidia_tool("nvcc", "-arch=sm_90", *kind, *flags, source, "-o", output)
    return output


def archive(*objects, name="lib.a"):
    Path(name).unlink(missing_ok=True)
    tool("ar", "rc", name, *objects)
    return name
