"""Proves GPU debug information true, or shows where it went wrong."""

from plumbline._checks import check, snapshot
from plumbline._programs import CheckError, program
from plumbline._report import Finding, Frame, Headline, Limitation, LimitationWarning, Report
from plumbline._stages import Kernel, Stage

__all__ = [
    "CheckError",
    "Finding",
    "Frame",
    "Headline",
    "Kernel",
    "Limitation",
    "LimitationWarning",
    "Report",
    "Stage",
    "check",
    "program",
    "snapshot",
]
