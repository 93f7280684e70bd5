"""Manifests, limitation tables and sources as people save them give the clean file's result."""

import json
import re
from pathlib import Path

import pytest

from harness.kernels import DEMO, change, demo
from harness.programs import SOUND, assemble, assert_refused, check, plumbline

TABLE = {
    "schema_version": 1,
    "limitations": [
        {
            "id": "ours",
            "title": "größer als 1",
            "component": "ptxas",
            "affects": [{"ptxas": [SOUND]}],
            "modes": ["line"],
            "rules": ["invented-line"],
            "symptom": {"files": ["helpers.py"]},
            "cause": "Unknown.",
            "remedy": "None yet.",
            "reproducer": {"source": "kernel.py"},
        }
    ],
}
WAYS = {
    "BOM": ("clean", lambda text: "\ufeff" + text),
    "CRLF": ("clean", lambda text: text.replace("\n", "\r\n")),
    "CR": ("clean", lambda text: text.replace("\n", "\r")),
    "no last newline": ("clean", str.rstrip),
    "spaces in the path": ("my kernels/a b", str),
    "not ASCII": ("größe/内核", str),
    "all at once": ("größe 内核", lambda text: "\ufeff" + text.replace("\n", "\r\n")),
}


def save(folder, edit=str):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    texts = {path.name: path.read_text() for path in DEMO.glob("*.*")}
    texts["table.json"] = json.dumps(TABLE, indent=1, ensure_ascii=False) + "\n"
    texts["plumbline.toml"] = '[rules]\nmanifest-missing-chain = "warning"\n'
    for name, text in texts.items():
        (folder / name).write_bytes(edit(text).encode())
    # TOML has no lines that end in CR alone.
    config = folder / "plumbline.toml"
    config.write_bytes(re.sub(rb"\r(?!\n)", b"\n", config.read_bytes()))
    return [
        *("--manifest", folder / "manifest.json", "--limitations", folder / "table.json"),
        *("--config", folder / "plumbline.toml", "--source-root", folder),
    ]


@pytest.mark.parametrize("way", WAYS)
def test_the_result_is_that_of_clean_files(way):
    folder, edit = WAYS[way]
    moved = demo(locate=change("scaled", at=9, line=10), name="moved")
    files = [moved, assemble(demo(locate=change("clamp", line=2), name="other"))]

    def results(folder, edit):
        report = check(*files, *save(folder, edit))
        snapshot = plumbline("snapshot", demo(), "--source-root", folder, "-o", "-").stdout
        return report, json.dumps(report, ensure_ascii=False).replace(folder, "FOLDER"), snapshot

    report, *clean = results("reference folder", str)
    assert report.limitations == {"ours"}
    assert report["sources"]
    assert list(results(folder + " folder", edit)[1:]) == clean


@pytest.mark.parametrize("name", ["manifest.json", "table.json", "kernel.py", "plumbline.toml"])
def test_utf16_is_named_as_the_cause(name):
    options = save("saved")
    path = Path("saved", name)
    path.write_text(path.read_text(), encoding="utf-16")
    assert_refused(plumbline("check", demo(), *options), name, "UTF-16")


def test_a_source_in_utf16_is_named_as_not_checked():
    source = Path("helpers.py")
    source.write_text((DEMO / "helpers.py").read_text(), encoding="utf-16")
    path = demo(locate=change("put", filename="helpers.py"))
    assert any("UTF-16" in gap["reason"] for gap in check(path)["not_checked"])
