"""`plumbline check` and `plumbline snapshot`, on files or on what a compiler has in memory."""

import json
import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from plumbline._programs import run
from plumbline._report import Report

FilePath = str | os.PathLike[str]
# A str with a line break in it is the text of LLVM IR or PTX, and any other a path.
Stage = FilePath | bytes | bytearray | memoryview
FailOn = Literal["error", "warning", "unchecked", "new"]


def _files(stages: Iterable[Stage], folder: str) -> list[str]:
    files = []
    for number, stage in enumerate(stages, 1):
        if isinstance(stage, str) and "\n" in stage:
            stage = stage.encode(errors="surrogateescape")
        if isinstance(stage, bytes | bytearray | memoryview):
            content, stage = stage, Path(folder, f"stage-{number}")
            stage.write_bytes(content)
        files.append(os.fspath(stage))
    return ["--", *files]


def _options(**given: bool | FilePath | Sequence[FilePath] | None) -> list[str]:
    options = []
    for name, value in given.items():
        option = "--" + name.replace("_", "-")
        if value is True:
            options.append(option)
        elif value is not None and value is not False:
            for one in [value] if isinstance(value, str | os.PathLike) else value:
                if not os.fspath(one):
                    raise ValueError(f"{name} is empty")
                options.append(f"{option}={os.fspath(one)}")
    return options


def check(
    *stages: Stage,
    manifest: FilePath | None = None,
    source_root: FilePath | None = None,
    toolchain: FilePath | None = None,
    install: bool = False,
    mode: Literal["none", "line", "full"] | None = None,
    arch: str | Sequence[str] = (),
    kernel: str | Sequence[str] = (),
    limitations: FilePath | Sequence[FilePath] = (),
    no_limitations: bool = False,
    cross_check: bool = False,
    baseline: FilePath | None = None,
    fail_on: FailOn | Sequence[FailOn] = (),
    no_config: bool = False,
    jobs: int | None = None,
    cache: FilePath | None = None,
    cache_limit: int | None = None,
    no_cache: bool = False,
    exclude: str | Sequence[str] = (),
    forbid_limitation: str | Sequence[str] = (),
    made_by: str | Sequence[str] = (),
) -> Report:
    """The options are the command line's. Raises CheckError where that would exit with 2."""
    options = _options(
        manifest=manifest,
        source_root=source_root,
        toolchain=toolchain,
        install=install,
        mode=mode,
        arch=arch,
        kernel=kernel,
        limitations=limitations,
        no_limitations=no_limitations,
        cross_check=cross_check,
        baseline=baseline,
        fail_on=fail_on,
        no_config=no_config,
        jobs=None if jobs is None else str(jobs),
        cache=cache,
        cache_limit=None if cache_limit is None else str(cache_limit),
        no_cache=no_cache,
        exclude=exclude,
        forbid_limitation=forbid_limitation,
        made_by=made_by,
    )
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "report.json")
        text = run("check", f"--report=json={saved}", *options, *_files(stages, folder))
        # The same stages give the same report, wherever they were put for a moment.
        data = json.loads(saved.read_text().replace(f"{folder}/", ""))
        return Report(data, text.replace(f"{folder}/", ""))


def snapshot(
    *stages: Stage,
    output: FilePath,
    source_root: FilePath | None = None,
    kernel: str | Sequence[str] = (),
) -> None:
    """Writes a manifest that the stages pass. Raises CheckError if it cannot."""
    options = _options(output=output, source_root=source_root, kernel=kernel)
    with tempfile.TemporaryDirectory() as folder:
        run("snapshot", *options, *_files(stages, folder))
