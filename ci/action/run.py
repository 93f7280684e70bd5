"""The Action's check, with its annotations, summary and reports. A later step gives the verdict."""

import glob
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import plumbline
from alerts import fit_to_upload

REPORTS = {
    "json": "json",
    "markdown": "md",
    "html": "html",
    "code-scanning": "sarif",
    "junit": "xml",
}
NO_REPORT = "## Plumbline: COULD NOT CHECK\n\nThe job's log says why.\n"


def lines_of(name: str) -> list[str]:
    return [line.strip() for line in os.environ[f"INPUT_{name}"].split("\n") if line.strip()]


def arguments() -> list[str]:
    options = [
        f"--{name.lower().replace('_', '-')}={value}"
        for name in ("MANIFEST", "TOOLCHAIN", "BASELINE", "FAIL_ON")
        for value in lines_of(name)
    ]
    if lines_of("TOOLCHAIN"):
        options.append("--install")
    # A pattern that matches nothing stays, so that it is an error and not an empty pass.
    files = [
        path
        for pattern in lines_of("FILES")
        for path in ([] if Path(pattern).exists() else sorted(glob.glob(pattern, recursive=True)))
        or [pattern]
    ]
    return [*options, *lines_of("ARGUMENTS"), *(["--", *files] if files else [])]


def main() -> None:
    command = os.environ["INPUT_COMMAND"]
    if command not in ("check", "triage", "report"):
        sys.exit("::error::The input `command` must be check, triage or report.")
    reports = Path(tempfile.mkdtemp(prefix="plumbline-", dir=os.environ["RUNNER_TEMP"]))
    annotations = reports / "annotations"
    outputs = [f"--report={name}={reports}/report.{suffix}" for name, suffix in REPORTS.items()]
    outputs.append(f"--report=github={annotations}")
    exit_code = subprocess.run(
        [plumbline.program(), command, *outputs, *arguments()],
        env={"PLUMBLINE_PYTHON": sys.executable, **os.environ},
        check=False,
    ).returncode

    # An argument such as --help ends with 0, though nothing was checked.
    if exit_code not in (0, 1, 2) or not annotations.exists():
        exit_code = 2
        annotations.write_text("::error title=could not check::The log above says why.\n")
        (reports / "report.md").write_text(NO_REPORT)
    sys.stdout.buffer.write(annotations.read_bytes())
    annotations.unlink()
    with open(os.environ["GITHUB_STEP_SUMMARY"], "ab") as summary:
        summary.write((reports / "report.md").read_bytes())
    # An upload with no results would close every alert.
    sarif = reports / "report.sarif" if exit_code != 2 else ""
    if sarif:
        fit_to_upload(Path(sarif))
    has_toolchains = exit_code != 2 and Path(os.environ["TOOLCHAIN_FOLDER"]).exists()
    with open(os.environ["GITHUB_OUTPUT"], "a") as output:
        output.write(f"exit-code={exit_code}\nreports={reports}\n")
        output.write(f"sarif={sarif}\n")
        output.write(f"has-toolchains={str(has_toolchains).lower()}\n")


if __name__ == "__main__":
    main()
