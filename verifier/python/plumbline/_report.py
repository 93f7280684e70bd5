"""The JSON report as typed values."""

import dataclasses
import json
import tempfile
from typing import Any, Literal, TypeVar

from plumbline._programs import run

Format = Literal[
    "text", "json", "markdown", "github", "sarif", "junit", "html", "baseline", "code-scanning"
]


class LimitationWarning(UserWarning):
    """A known fault of a tool waived some findings."""


@dataclasses.dataclass(frozen=True)
class Frame:
    """A manifest's "..." has no fields at all."""

    subprogram: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None
    source: str | None = None


@dataclasses.dataclass(frozen=True)
class Finding:
    """Its chains have the innermost frame first. `expected` is only the nearest, unless exact."""

    rule: str
    severity: Literal["error", "warning", "note"]
    message: str
    fails: bool
    stage: str
    function: str | None
    chain: tuple[Frame, ...]
    expected: tuple[Frame, ...]
    limitation: str | None
    identity: str
    expected_is_exact: bool = False
    cause: int = 0


@dataclasses.dataclass(frozen=True)
class Headline:
    """One bug in plain words. Its findings have the same `cause`."""

    cause: int
    title: str
    first_stage: str
    next_step: str


@dataclasses.dataclass(frozen=True)
class Limitation:
    id: str
    title: str
    component: str
    remedy: str


Record = TypeVar("Record", Frame, Finding, Headline, Limitation)


def _record(kind: type[Record], fields: dict[str, Any]) -> Record:
    return kind(**{field.name: fields[field.name] for field in dataclasses.fields(kind)})


def _finding(fields: dict[str, Any]) -> Finding:
    chains = {
        name: tuple(Frame() if frame == "..." else _record(Frame, frame) for frame in fields[name])
        for name in ("chain", "expected")
    }
    return _record(Finding, fields | chains)


class Report:
    """True if the check passed. `data` is the whole JSON report."""

    def __init__(self, data: dict[str, Any], text: str) -> None:
        self.data = data
        self.text = text
        self.verdict: Literal["pass", "pass-with-limitations", "fail"] = data["verdict"]
        self.passed = self.verdict in ("pass", "pass-with-limitations")
        self.findings = tuple(_finding(one) for one in data["findings"])
        self.headlines = tuple(_record(Headline, one) for one in data.get("headlines", ()))
        self.limitations = tuple(_record(Limitation, one) for one in data["limitations"])

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<plumbline.Report: {self.text.splitlines()[-1]}>"

    def render(self, format: Format) -> str:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as saved:
            json.dump(self.data, saved)
            saved.flush()
            return run("report", saved.name, f"--format={format}")
