"""What a folder of 1,000 small builds costs, as a cache and as loose files."""

import shutil
from pathlib import Path

from timing import (
    FIXTURES,
    PLUMBLINE,
    ROOT,
    Command,
    costs,
    enter_new_folder,
    print_heading,
    print_row,
    run,
)

BUILDS = 1000
KERNELS = ("nested", "softmax", "unmasked", "outlined")


def main() -> None:
    enter_new_folder("folder")
    script = FIXTURES / "frontends" / "triton" / "compile_triton.py"
    run([ROOT / "build/frontends/bin/python", script, "first", *KERNELS, "--cache"])
    entries = sorted(Path("first").iterdir())
    Path("loose").mkdir()
    for number in range(BUILDS):
        entry = shutil.copytree(entries[number % len(entries)], Path("cache", str(number)))
        for suffix in (".llir", ".ptx", ".cubin"):
            shutil.copy(next(entry.glob(f"*{suffix}")), Path("loose", f"{number}{suffix}"))
    print_heading("1,000 builds of three stages", "as text", "with an HTML report")
    for title, folder in (("Triton's cache", "cache"), ("loose files in one folder", "loose")):
        check: Command = [PLUMBLINE, "check", folder, "--made-by=triton=3.9.0"]
        print_row(title, *costs(check, [*check, "--report=html=report.html"], rounds=3))


if __name__ == "__main__":
    main()
