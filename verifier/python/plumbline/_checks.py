"""`plumbline check` and `plumbline snapshot`, on files, on stages in memory, or on kernels."""

import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from plumbline._front_ends import Request
from plumbline._programs import run
from plumbline._report import Report
from plumbline._stages import FilePath, Inputs, Kernel, Stage, as_list, gather

FailOn = Literal["error", "warning", "unchecked", "new"]


def as_options(**given: bool | FilePath | Sequence[FilePath] | None) -> list[str]:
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


def judge(
    command: str, options: list[str], inputs: Inputs, made_by: str | Sequence[str], folder: Path
) -> Report:
    """`folder` is where the inputs were put for a moment."""
    stated = {tool.partition("=")[0] for tool in as_list(made_by)}
    makers = [tool for tool in inputs.made_by if tool.partition("=")[0] not in stated]
    options = [*options, *as_options(made_by=[*as_list(made_by), *makers])]
    saved = folder / "report.json"
    text = run(command, f"--report=json={saved}", *options, "--", *inputs.paths)
    # The same stages give the same report, wherever that was.
    data = json.loads(saved.read_text().replace(f"{folder}/", ""))
    return Report(data, text.replace(f"{folder}/", ""))


def check(
    *stages: Stage | Kernel,
    signature: Any = None,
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
    """The options are the command line's. Raises CheckError where that would exit with 2.

    A kernel is compiled for `signature`, each `arch` and the `mode`, with no GPU.
    """
    options = as_options(
        manifest=manifest,
        source_root=source_root,
        toolchain=toolchain,
        install=install,
        mode=mode,
        arch=arch,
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
    )
    with tempfile.TemporaryDirectory() as folder:
        request = Request(signature, None, mode, os.fspath(toolchain or ""), Path(folder))
        inputs = gather(stages, request, as_list(arch))
        options += as_options(kernel=as_list(kernel) or inputs.kernels)
        return judge("check", options, inputs, made_by, Path(folder))


def snapshot(
    *stages: Stage | Kernel,
    output: FilePath,
    source_root: FilePath | None = None,
    kernel: str | Sequence[str] = (),
    accept_loss: bool = False,
    signature: Any = None,
    mode: Literal["none", "line", "full"] | None = None,
    arch: str | Sequence[str] = (),
) -> str:
    """Writes a manifest that the stages pass, and returns what an earlier one has lost and gained.

    Raises CheckError if it cannot, and on a loss that is not accepted. The last three options are
    for compiling a kernel, of which the first architecture is recorded.
    """
    with tempfile.TemporaryDirectory() as folder:
        inputs = gather(stages, Request(signature, None, mode, "", Path(folder)), as_list(arch)[:1])
        kernels = as_list(kernel) or inputs.kernels
        options = as_options(
            output=output, source_root=source_root, kernel=kernels, accept_loss=accept_loss
        )
        return run("snapshot", *options, "--", *inputs.paths, may_fail=False)
