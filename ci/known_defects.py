"""The page of known defects, from the built-in limitations."""

import re
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BUILT_IN = "verifier/limitations/reproducers"
INTRODUCTION = """<!-- ci/limitation_tables.py writes this page from the built-in limitations. -->
# Known defects

These are the bugs of other tools that Plumbline knows as [limitations](limitations.md). There is
one section for each way in which a tool goes wrong. A section and the file that it names are a
whole bug report, and its steps do not need Plumbline.
"""
MODES = {"line": "with line information", "full": "with full debug information"}
FRONT_END_OPTIONS = {
    "clang": ("`-O2 -gline-directives-only`", "`-g`"),
    "numba-cuda": ("`lineinfo=True`", "`debug=True, opt=False`"),
    "rustc": ("`-O -Cdebuginfo=line-directives-only`", "`-g`"),
    "triton": ("its default options", ""),
    "warp": ("`wp.config.lineinfo = True`", ""),
}

Entry = dict[str, Any]


def smallest_file(entry: Entry) -> str:
    how = entry["reproducer"]
    files = [f"{BUILT_IN}/{name}" for name in how.get("artifacts", [])] or [how["source"]]
    present = [name for name in files if (ROOT / name).exists()]
    return min(present, key=lambda name: (ROOT / name).stat().st_size, default="")


def link(path: str) -> str:
    return f"[`{Path(path).name}`](../{path})"


def steps(entry: Entry) -> str:
    how, path = entry["reproducer"], smallest_file(entry)
    arch, is_full, name = how["arch"], entry["modes"] == ["full"], Path(path).name
    flag = "-g" if is_full else "-lineinfo"
    read = "&& nvdisasm -gi k.cubin"
    if not path:
        return (
            "The reproducer is built into Plumbline. `plumbline triage --toolchain all --reduce "
            "DIR` writes it, with a script that needs only NVIDIA's tools."
        )
    made_from = f", made from {link(how['source'])}" if name != Path(how["source"]).name else ""
    kernels = "" if made_from else "".join(f", kernel `{one}`" for one in how.get("kernels", []))
    start = f"The reproducer is {link(path)}{made_from}{kernels}."
    if options := FRONT_END_OPTIONS.get(entry["component"]):
        level = ", and optimise it" if is_full and "optimised" in entry["title"] else ""
        return f"{start} Compile it for {arch} with {options[is_full]}{level}."
    if entry["component"] == "nvlink":
        other = " and ".join(link(f"{BUILT_IN}/{one}") for one in how["artifacts"])
        return (
            f"Assemble {other} with `ptxas -c -lineinfo -arch={arch}`, and link them with nvlink."
        )
    command = {
        ".tileirbc": f"tileiras --gpu-name {arch} {'-g -O0' if is_full else '--lineinfo'} {name} "
        f"-o k.cubin {read}",
        ".ptx": f"ptxas -arch={arch} {flag} {name} -o k.cubin {read}",
        ".cu": f"nvcc -arch={arch} {'-G' if is_full else flag} -ptx {name}",
        ".py": f"plumbc {name} --kernel {Path(name).stem} --args 'f32[?], f32[?], i32' "
        f"--debug full --arch {arch} --emit nvvm",
    }.get(Path(path).suffix)
    by_libnvvm = f"`nvvmCompileProgram` with `-arch={arch.replace('sm', 'compute')}`"
    by_libnvvm += " and `-g -opt=0`" if is_full else ""
    if command is None:
        return f"{start} Give it to {by_libnvvm}, and read the PTX."
    if path.endswith(".py"):
        return f"{start} `{command}` writes its IR, for {by_libnvvm}."
    return f"{start} Run `{command}`."


def versions(entry: Entry) -> str:
    return "; or ".join(
        " with ".join(f"{tool} {', '.join(listed)}" for tool, listed in group.items())
        for group in entry["affects"]
    )


def prose(text: str) -> str:
    return re.sub(r"([<*_|])", r"\\\1", text)


def describe(entry: Entry) -> str:
    title = prose(entry["title"])
    builds = " and ".join(MODES[mode] for mode in entry["modes"])
    return (
        f"**What you see** (`{entry['id']}`): {title}.\n\n"
        f"- **Where:** {versions(entry)}; in builds {builds}.\n"
        f"- **Why:** {prose(entry['cause'])}\n"
        f"- **To reproduce:** {steps(entry)}\n"
        f"- **Remedy:** {prose(entry['remedy'])}\n"
    )


def page(entries: list[Entry]) -> str:
    """Entries of one tool that have one mechanism share a section."""
    tools: dict[str, dict[str, list[Entry]]] = {}
    for entry in entries:
        sections = tools.setdefault(entry["component"], {})
        sections.setdefault(str(entry.get("mechanism", entry["id"])), []).append(entry)
    parts = [INTRODUCTION]
    for tool, sections in sorted(tools.items()):
        parts.append(f"## {tool}\n")
        for name, alike in sections.items():
            parts += [f"### {name}\n", *map(describe, alike)]
    return "\n".join(parts)
