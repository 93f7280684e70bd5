"""`plumbc` beside `cuda-tile`, and as a kernel is unrolled."""

import sys

from timing import (
    BIN,
    FIXTURES,
    Command,
    attention,
    costs,
    enter_new_folder,
    print_heading,
    print_row,
)


def unrolled(steps: int) -> Command:
    return [
        BIN / "plumbc",
        *attention("unrolled_attention", steps, "out.bc"),
        "--manifest=out.json",
    ]


def compare(title: str, quick: Command, slow: Command) -> None:
    first, second = costs(quick, slow)
    print_row(title, first, second, f"{second.seconds / first.seconds:.1f}")


def main() -> None:
    enter_new_folder("compile")
    request = attention("attention", True, "out.bc")
    print_heading("kernel", "`plumbc`", "`cuda-tile`", "times faster")
    cuda_tile: Command = [sys.executable, FIXTURES / "compile_cutile.py"]
    compare("attention", [BIN / "plumbc", *request], [*cuda_tile, *request])
    print_heading("steps unrolled", "fewer", "more", "times as long")
    for steps in (10, 100):
        compare(f"{steps} and {10 * steps}", unrolled(steps), unrolled(10 * steps))


if __name__ == "__main__":
    main()
