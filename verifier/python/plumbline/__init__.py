"""Proves GPU debug information true, or shows where it went wrong."""

from plumbline._checks import Stage, check, snapshot
from plumbline._programs import CheckError, program
from plumbline._report import Finding, Frame, Limitation, LimitationWarning, Report

__all__ = [
    "CheckError",
    "Finding",
    "Frame",
    "Limitation",
    "LimitationWarning",
    "Report",
    "Stage",
    "check",
    "program",
    "snapshot",
]
