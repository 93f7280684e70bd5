"""The fixtures `plumbline_check` and `plumbline_step`, and the options that update snapshots."""

import os
import urllib.parse
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import plumbline

# Jenkins, Azure Pipelines and TeamCity do not set CI.
CI_VARIABLES = ("CI", "GITHUB_ACTIONS", "JENKINS_URL", "TF_BUILD", "TEAMCITY_VERSION")
SNAPSHOT_OPTIONS = ("source_root", "kernel", "signature", "mode", "arch")
CHANGES = "plumbline_snapshot_changes"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("plumbline")
    group.addoption(
        "--plumbline-update", action="store_true", help="write Plumbline's snapshots anew"
    )
    group.addoption(
        "--plumbline-accept-loss", action="store_true", help="even those that lose promises"
    )


def pytest_configure(config: pytest.Config) -> None:
    if not config.getoption("plumbline_update"):
        return
    for name in CI_VARIABLES:
        if os.environ.get(name, "").lower() not in ("", "0", "false"):
            raise pytest.UsageError(
                f"--plumbline-update would make every snapshot pass, and {name} is set"
            )


def pytest_terminal_summary(terminalreporter: Any) -> None:
    for outcome in ("passed", "failed"):
        for report in terminalreporter.stats.get(outcome, []):
            for name, changes in report.user_properties:
                if name == CHANGES:
                    terminalreporter.write(f"\nupdated {changes}")


def _decide_test(make_report: Callable[[], plumbline.Report]) -> plumbline.Report:
    __tracebackhide__ = True
    try:
        report = make_report()
    except plumbline.CheckError as error:
        raise pytest.fail.Exception(f"COULD NOT CHECK\n{error}", pytrace=False) from None
    for known in report.limitations:
        text = f"{known.id}: {known.title}. Remedy: {known.remedy}"
        # A table may come with a stranger's pull request.
        text = "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in text)
        warnings.warn(text, plumbline.LimitationWarning, stacklevel=3)
    if not report:
        *findings, verdict = report.text.splitlines()
        pytest.fail("\n".join([verdict, *findings]), pytrace=False)
    return report


class Checker:
    def __init__(self, request: pytest.FixtureRequest) -> None:
        self._request = request
        self._snapshots = 0

    def __call__(
        self,
        *stages: plumbline.Stage | plumbline.Kernel,
        snapshot: bool | str | os.PathLike[str] = False,
        **options: Any,
    ) -> plumbline.Report:
        """As `plumbline.check`, but fails the test. `snapshot` is True, or a manifest's path."""
        __tracebackhide__ = True

        def check() -> plumbline.Report:
            if snapshot is not False:
                if "manifest" in options:
                    raise TypeError("give a snapshot or a manifest, not both")
                options["manifest"] = self._ready_snapshot(snapshot, stages, options)
            return plumbline.check(*stages, **options)

        return _decide_test(check)

    def _own_snapshot(self) -> Path:
        test = self._request.node.nodeid.partition("::")[2].replace("::", ".")
        self._snapshots += 1
        number = f"+{self._snapshots}" if self._snapshots > 1 else ""
        name = f"{urllib.parse.quote(test, safe='[]')}{number}.json"
        return Path("snapshots", self._request.path.stem, name)

    def _ready_snapshot(
        self,
        snapshot: bool | str | os.PathLike[str],
        stages: tuple[plumbline.Stage | plumbline.Kernel, ...],
        options: dict[str, Any],
    ) -> Path:
        name = self._own_snapshot() if isinstance(snapshot, bool) else snapshot
        path = self._request.path.parent / name
        if self._request.config.getoption("plumbline_update"):
            path.parent.mkdir(parents=True, exist_ok=True)
            shared = {key: options[key] for key in SNAPSHOT_OPTIONS if key in options}
            accepts = self._request.config.getoption("plumbline_accept_loss")
            try:
                changes = plumbline.snapshot(*stages, output=path, accept_loss=accepts, **shared)
            except plumbline.CheckError as error:
                text = str(error).replace("--accept-loss", "--plumbline-accept-loss")
                raise plumbline.CheckError(text) from None
            if changes.count("\n") > 1:
                # As a property, it reaches the summary from a worker of pytest-xdist too.
                self._request.node.user_properties.append((CHANGES, f"{path}\n{changes}"))
        elif not path.exists():
            raise plumbline.CheckError(f"{path}: no snapshot; --plumbline-update writes it")
        return path


@pytest.fixture
def plumbline_check(request: pytest.FixtureRequest) -> Checker:
    """Checks a kernel, or its stages: a finding fails the test, and a limitation is a warning."""
    return Checker(request)


@pytest.fixture
def plumbline_step() -> Callable[..., plumbline.Report]:
    """As `plumbline.step`: a wrong value fails the test, and a limitation is a warning."""

    def step(*stages: plumbline.Stage | plumbline.Kernel, **options: Any) -> plumbline.Report:
        __tracebackhide__ = True
        return _decide_test(lambda: plumbline.step(*stages, **options))

    return step
