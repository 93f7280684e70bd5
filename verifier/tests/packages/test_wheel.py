import re
import sys
from pathlib import Path

import pytest

from harness.frontends import stored
from harness.kernels import copy_of_demo
from harness.packages import built, run, succeeds, unpacked_tarball, wheel_environment
from harness.programs import BIN, LOSSY, ROOT, SOUND, tool
from harness.reports import project


def python(code):
    return succeeds(wheel_environment() / "python", "-c", "import plumbline, pathlib\n" + code)


def run_pytest(body, *options, **variables):
    Path("test_kernels.py").write_text(f"def test_scale(plumbline_check):\n    {body}\n")
    return run(wheel_environment() / "pytest", *options, **variables)


@pytest.mark.parametrize(
    "programs", [wheel_environment, lambda: unpacked_tarball() / "bin"], ids=["wheel", "tarball"]
)
def test_the_installed_programs_run_the_demo(programs):
    source = copy_of_demo()
    succeeds(
        programs() / "plumbc",
        "kernel.py",
        "--kernel=scale",
        "--args=f32[?],f32[?],f32",
        "-ok.bc",
        cwd=source,
    )
    check = [
        programs() / "plumbline",
        "check",
        "k.bc",
        "--manifest=manifest.json",
        "--toolchain",
        SOUND,
    ]
    assert "\nPASS" in succeeds(*check, cwd=source)


def test_one_build_serves_the_tests_the_wheel_and_the_tarball():
    def build_id(program):
        return re.search(r"Build ID: (\w+)", tool("readelf", "--notes", program))[1]

    for name in ("plumbline", "plumbc"):
        folders = [BIN, wheel_environment(), unpacked_tarball() / "bin"]
        assert len({build_id(folder / name) for folder in folders}) == 1


def test_auditwheel_accepts_the_wheel():
    assert "-manylinux_2_28_" in built(".whl").name
    verdict = " ".join(succeeds(sys.executable, "-m", "auditwheel", "show", built(".whl")).split())
    assert int(re.search(r'platform tag: "manylinux_2_(\d+)_', verdict)[1]) <= 28


def test_the_programs_run_with_glibc_2_28():
    (loader,) = (ROOT / "build/portable").glob("*/sysroot/lib64/ld-2.28.so")
    old = [loader, "--inhibit-cache", "--library-path", loader.parent]
    programs = unpacked_tarball() / "bin"
    for name in ("plumbline", "plumbc"):
        needed = re.findall(r"GLIBC_2\.(\d+)", tool("objdump", "-T", programs / name))
        assert max(map(int, needed)) <= 28
        assert "PATH" not in tool("readelf", "--dynamic", programs / name)
    source = copy_of_demo()
    kernel = [source / "kernel.py", "--kernel=scale", "--args=f32[?],f32[?],f32"]
    succeeds(*old, programs / "plumbc", *kernel, "-ok.bc")
    check = ["check", "k.bc", f"--manifest={source}/manifest.json", f"--toolchain={SOUND}"]
    assert "\nPASS" in succeeds(*old, programs / "plumbline", *check, "--no-cache", "--cross-check")


@pytest.mark.parametrize(
    "prefix", [lambda: wheel_environment().parent, unpacked_tarball], ids=["wheel", "tarball"]
)
def test_each_licence_is_there_in_full(prefix):
    texts = {
        one.name: one.read_text() for one in (prefix() / "share/doc/plumbline/licences").iterdir()
    }
    assert len(texts) == 17
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in texts["LGPL-2.1"]
    assert "Version 3, 29 June 2007" in texts["LGPL-3"]
    assert "TERMS AND CONDITIONS" in texts["GPL-3"]
    assert "LLVM Exceptions" in texts["llvm-19-dev"]
    assert "GCC RUNTIME LIBRARY EXCEPTION" in texts["libstdc++6"]
    assert "Linking again" in texts["NOTICE"]


def test_the_api_keeps_assemblies_where_it_is_told():
    project()
    python(f"""
assert plumbline.check("src/k.bc", toolchain="{SOUND}", cache="off", cache_limit=0)
assert plumbline.check("src/k.bc", toolchain="{SOUND}", no_cache=True)
assert plumbline.check("src/k.bc", toolchain="{SOUND}", cache="kept")
""")
    assert (Path("off").exists(), len(list(Path("kept").iterdir()))) == (False, 2)


def test_the_api_takes_paths_bytes_and_text():
    files = list(map(str, stored("0.24.0", "flagged")))
    python(f"""
ir, ptx, cubin = map(pathlib.Path, {files})
by_path = plumbline.check(ir, str(ptx), cubin, jobs=1)
in_memory = plumbline.check(ir.read_text(), bytearray(ptx.read_bytes()), cubin.read_bytes())
assert not by_path and by_path.verdict == in_memory.verdict == "fail"
assert by_path.findings == in_memory.findings
assert "duplicate-variable" in {{one.rule for one in by_path.findings if one.fails}}
assert "stage-3 (sm_" in in_memory.text and in_memory.render("text") == str(in_memory)
""")


def test_the_api_gives_typed_findings_and_raises_when_it_cannot_check():
    project("--inject=constants-on-header")
    python(f"""
import pytest
report = plumbline.check("src/k.bc", manifest="src/manifest.json",
    toolchain="{LOSSY}", arch="sm_120", mode="line")
missing = next(one for one in report.findings if one.rule == "manifest-missing-chain")
assert (missing.expected[0].line, missing.chain[0].line) == (19, 1)
assert [one.component for one in report.limitations] == ["libnvvm"]
for stages in [["absent.bc"], [b"junk"], ["--help"], []]:
    pytest.raises(plumbline.CheckError, plumbline.check, *stages)
pytest.raises(ValueError, plumbline.check, "src/k.bc", manifest="")
assert pathlib.Path(plumbline.__file__).with_name("py.typed").exists()
""")


@pytest.mark.parametrize(
    ("faults", "arguments", "exit_code", "words"),
    [
        ([], f'toolchain="{SOUND}"', 0, "1 passed in"),
        ([], f'toolchain="{LOSSY}"', 0, "test_kernels.py:2: LimitationWarning: older-libnvvm"),
        (["--inject=constants-on-header"], "", 1, "expected scale kernel.py:19"),
        ([], 'kernel="absent"', 1, "COULD NOT CHECK"),
    ],
)
def test_the_fixture_checks_the_demo(faults, arguments, exit_code, words):
    project(*faults)
    done = run_pytest(f'plumbline_check("src/k.bc", manifest="src/manifest.json", {arguments})')
    assert (done.returncode, words in done.stdout) == (exit_code, True), done.stdout


def test_snapshots_are_written_on_request_and_never_in_ci():
    project()
    project("--inject=helpers-flattened", folder="later")
    test = 'plumbline_check("src/k.bc", snapshot=True)'
    snapshot = Path("snapshots/test_kernels/test_scale.json")
    assert "no snapshot; --plumbline-update" in run_pytest(test).stdout
    assert (
        run_pytest(test, "--plumbline-update", CI="true").returncode == pytest.ExitCode.USAGE_ERROR
    )
    assert not snapshot.exists()
    assert run_pytest(test, "--plumbline-update").returncode == 0
    written = snapshot.read_text()
    assert run_pytest(test, CI="true").returncode == 0
    Path("later/k.bc").replace("src/k.bc")
    assert "manifest-missing-chain" in run_pytest(test).stdout
    assert snapshot.read_text() == written
