"""Proves GPU debug information true, or shows where it went wrong."""

from plumbline._checks import check, snapshot
from plumbline._graph import (
    Function,
    Graph,
    Instruction,
    Location,
    Member,
    Scope,
    Type,
    Variable,
    graph,
)
from plumbline._programs import CheckError, program
from plumbline._report import Finding, Frame, Headline, Limitation, LimitationWarning, Report
from plumbline._stages import Kernel, Stage
from plumbline._values import step, trace

__all__ = [
    "CheckError",
    "Finding",
    "Frame",
    "Function",
    "Graph",
    "Headline",
    "Instruction",
    "Kernel",
    "Limitation",
    "LimitationWarning",
    "Location",
    "Member",
    "Report",
    "Scope",
    "Stage",
    "Type",
    "Variable",
    "check",
    "graph",
    "program",
    "snapshot",
    "step",
    "trace",
]
