"""Running plumbline, and NVIDIA's tools beside it. A missing tool fails the test."""

import functools
import json
import os
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

import jsonschema

from harness import kept

ROOT = Path(__file__).resolve().parents[3]
FIXTURES = ROOT / "fixtures"
BIN = Path(os.environ.get("PLUMBLINE_BIN", ROOT / "build" / "bin"))
NVIDIA = Path(sysconfig.get_path("purelib")) / "nvidia"

RELEASES = ["13.2.86", "13.3.36", "13.4.92", "13.5.79"]
SOUND = "13.4.92"
LOSSY = "13.4.92,libnvvm=13.3.33"
EXIT_CODES = {"pass": 0, "pass-with-limitations": 0, "fail": 1, "error": 2}
ROOT_VARIABLES = ["CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"]


def environment(**changes):
    merged = {**os.environ, **changes}
    return {name: str(value) for name, value in merged.items() if value is not None}


def plumbline(*arguments, **variables):
    return subprocess.run(
        [BIN / "plumbline", *map(str, arguments)],
        capture_output=True,
        text=True,
        env=environment(**variables),
        timeout=600,
        check=False,
    )


def tool(*command, **variables):
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        env=environment(**variables),
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@functools.cache
def schema(name):
    document = json.loads((ROOT / "docs" / "schemas" / f"{name}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(document)
    return jsonschema.Draft202012Validator(document)


class Report(dict):
    @property
    def rules(self):
        """Of the findings that are neither waived, expected nor notes."""
        return {finding["rule"] for finding in self.standing()}

    @property
    def limitations(self):
        return {limitation["id"] for limitation in self["limitations"]}

    @property
    def causes(self):
        return {cause["id"]: cause for cause in self["causes"]}

    @property
    def states(self):
        return [cell["state"] for cell in self["matrix"]["cells"]]

    def standing(self):
        counting = (f for f in self["findings"] if not f["limitation"] and not f["accepted"])
        return [finding for finding in counting if finding["severity"] != "note"]

    def findings(self, rule):
        return [finding for finding in self["findings"] if finding["rule"] == rule]


def check(*arguments, **variables):
    """Every report that a test sees is held to the schema and to the exit code."""
    done = plumbline("check", *arguments, "--format", "json", **variables)
    report = Report(json.loads(done.stdout))
    schema("report").validate(report)
    assert done.returncode == EXIT_CODES[report["verdict"]]
    return report


def triage(*arguments, toolchains=(SOUND,), **variables):
    options = [*(f"--toolchain={one}" for one in toolchains), "--format=json"]
    done = plumbline("triage", *arguments, *options, **variables)
    report = Report(json.loads(done.stdout))
    schema("audit" if "--audit" in arguments else "report").validate(report)
    assert done.returncode == EXIT_CODES[report["verdict"]], done.stderr
    return report


def dump(path, *options):
    done = plumbline("dump", path, "--format", "json", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["artifacts"][0]


def assert_refused(done, *words):
    """Exit 2, and one line with all these words."""
    assert done.returncode == 2, done.stdout + done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr
    for word in words:
        assert str(word) in done.stderr


@functools.cache
def component_files(toolchain):
    printed = tool(BIN / "plumbline", "toolchain", "fingerprint", toolchain, "--format", "json")
    return {name: Path(path) for name, path in json.loads(printed)["files"].items() if path}


def cuda_root(directory, toolchain):
    """A folder of links in which tileiras finds the toolchain's other two components."""
    files = component_files(toolchain)
    for link, component in [("bin/ptxas", "ptxas"), ("lib/libnvvm.so.4", "libnvvm")]:
        (directory / link).parent.mkdir(parents=True, exist_ok=True)
        (directory / link).symlink_to(files[component])
    return directory.resolve()


def script(path, body):
    """A new shell script. Opening with `x` cannot write through a link to a real tool."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x") as file:
        file.write(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path.resolve()


def watched_tileiras(before_assembling):
    """The real one, behind a script in a root of its own."""
    cuda_root(Path("root"), SOUND)
    real = component_files(SOUND)["tileiras"]
    body = f'[ "$1" = --version ] || {{ {before_assembling}; }}\nexec {real} "$@"'
    return script("root/bin/tileiras", body), {"CUDA_ROOT": Path("root").resolve()}


def assemble(bytecode, mode="line", toolchain=SOUND, arch="sm_120", edit_ptx=None, name=None):
    """Runs tileiras without plumbline. `edit_ptx` is a sed script for the PTX on its way."""
    output = Path(name or f"{Path(bytecode).stem}-{mode}.cubin")
    flags = {"none": [], "line": ["--lineinfo"], "full": ["-g", "-O0"]}[mode]
    files = component_files(toolchain)
    arguments = ["--gpu-name", arch, *flags]

    def make():
        with tempfile.TemporaryDirectory() as directory:
            root = cuda_root(Path(directory), toolchain)
            if edit_ptx:
                (root / "bin/ptxas").unlink()
                edit = f'sed -E -i {shlex.quote(edit_ptx)} "$a"'
                script(
                    root / "bin/ptxas",
                    f"for a; do case $a in *.ptx) {edit};; esac; done\n"
                    f'exec {shlex.quote(str(files["ptxas"]))} "$@"',
                )
            tool(files["tileiras"], *arguments, bytecode, "-o", output, CUDA_ROOT=root)
        return output

    if not kept.keeps_assemblies:
        return make()
    tools = [*map(kept.identity_of, files.values())]
    return kept.kept_file(output, make, Path(bytecode).read_bytes(), arguments, edit_ptx, tools)


def nvidia_tool(name, *arguments):
    return tool(NVIDIA / "cu13" / "bin" / name, *arguments, CUDA_HOME=None)


def nvcc(source, output, *flags, kind="-cubin"):
    source = FIXTURES / "cuda" / source
    arguments = [kind, *flags, str(source)]
    tools = [*map(kept.identity_of, [NVIDIA / "cu13/bin/nvcc", shutil.which("g++")])]
    return kept.kept_file(
        output,
        lambda: nvidia_tool("nvcc", *arguments, "-o", output),
        kept.sources_beside(source),
        arguments,
        tools,
    )
