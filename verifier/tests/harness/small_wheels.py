"""Stand-ins for NVIDIA's packages, so that installing is tested with no index."""

import shlex
import zipfile
from pathlib import Path

from harness.programs import SOUND, component_files

BANNER = "Cuda compilation tools, release 13.4, V{}"


def wheel(package, version, member, content):
    name = f"{package}-{version}"
    entry = zipfile.ZipInfo(f"nvidia/cu13/{member}")
    entry.external_attr = 0o100755 << 16
    with zipfile.ZipFile(f"wheels/{name}-py3-none-any.whl", "w") as archive:
        archive.writestr(entry, content)
        archive.writestr(
            f"{name}.dist-info/METADATA",
            f"Metadata-Version: 2.1\nName: {package}\nVersion: {version}\n",
        )
        archive.writestr(f"{name}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{name}.dist-info/RECORD", "")


def write_small_wheels():
    """Into the folder `wheels`. They call the real tools."""
    Path("wheels").mkdir()
    real = component_files(SOUND)
    for package, tool in [("nvidia_cuda_tileiras", "tileiras"), ("nvidia_cuda_nvcc", "ptxas")]:
        body = f'#!/bin/sh\nexec {shlex.quote(str(real[tool]))} "$@"\n'
        wheel(package, SOUND, f"bin/{tool}", body)
    for version, says in [(SOUND, SOUND), ("13.3.33", "13.3.33"), ("13.2.86", "13.0.1")]:
        wheel("nvidia_nvvm", version, "lib/libnvvm.so.4", BANNER.format(says))
