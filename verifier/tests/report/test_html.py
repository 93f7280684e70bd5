"""The HTML report in headless Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from harness.programs import LOSSY, SOUND
from harness.reports import HOSTILE, faulty_kernels, hostile, project, rendered

# The least contrast of any text with what is behind it, as WCAG defines it.
CONTRAST = """() => {
  const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(v => v / 255)
    .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
    .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = node => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === 'rgba(0, 0, 0, 0)' ? behind(node.parentElement) : colour;
  };
  const ratios = [...document.querySelectorAll('main *')]
    .map(node => light(getComputedStyle(node).color) / light(behind(node)));
  return [Math.min(...ratios.map(r => Math.max(r, 1 / r))), light(behind(document.body))];
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path="/usr/bin/chromium")


@pytest.fixture
def show(browser):
    page = browser.new_page(offline=True)
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    def open_report(*arguments, command="check"):
        rendered(*arguments, command=command)
        page.goto(Path("report.html").resolve().as_uri())
        return page

    yield open_report
    page.close()
    assert (set(requests), complaints) == ({Path("report.html").resolve().as_uri()}, [])


def row(page, table, text):
    cells = page.locator(f"[aria-label$='{table}'] tr", has_text=text).locator("td")
    return [cell.strip() for cell in cells.all_inner_texts()]


def with_a_line_that_needs_no_code(text):
    return text.replace(
        "    shifted = tile +",
        "    same = ct.reshape(tile, (1, 64))\n    shifted = same.reshape((64,)) +",
    )


def test_each_line_has_its_state_and_a_count_for_each_stage(show):
    page = show(*project("--inject=constants-on-header"), "--toolchain", SOUND)
    assert page.title().startswith("Plumbline: FAIL")
    assert page.locator("[aria-label$='kernel.py'] th.count").all_inner_texts() == [
        "bytecode 13.3",
        "sm_120a line",
        "sm_120a full",
    ]
    assert row(page, "kernel.py", "tile + 128.0")[:3] == ["19", "shifted = tile + 128.0", "wrong"]
    state, *counts = row(page, "helpers.py", "ct.store")[2:]
    assert state == "kept"
    assert all(int(count) > 0 for count in counts)
    tree = [
        " ".join(text.split()[:3])
        for text in page.locator("[aria-label='Inline tree'] .code").all_inner_texts()
    ]
    assert tree[tree.index("↳ scaled helpers.py:10") + 1] == "↳ clamp helpers.py:5"


def test_what_an_optimiser_removed_is_told_from_what_a_fault_lost(show):
    bytecode = project("-O0", edit=with_a_line_that_needs_no_code)[0]
    assert (
        row(show(bytecode, "--toolchain", SOUND, "--mode=line"), "kernel.py", "same =")[2]
        == "optimised away"
    )
    assert (
        row(show(bytecode, "--toolchain", LOSSY, "--mode=line"), "kernel.py", "same =")[2] == "lost"
    )


def test_a_cell_of_the_matrix_opens_by_keyboard(show):
    page = show(
        *project(), "--toolchain", SOUND, "--toolchain", LOSSY, "--no-cache", command="triage"
    )
    cell = page.locator(".cell", has_text="known").first
    assert not cell.locator("pre").is_visible()
    for _ in range(page.locator("summary, [tabindex]").count()):
        if cell.locator("summary:focus-visible").count():
            break
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert cell.locator("pre").is_visible()
    assert "older-libnvvm-loses-locations" in cell.locator("pre").inner_text()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_legible_in_both_schemes_and_fits_a_phone(show, scheme):
    page = show(*project("--inject=constants-on-header"), "--toolchain=13.5.79")
    page.emulate_media(color_scheme=scheme)
    contrast, background = page.evaluate(CONTRAST)
    assert contrast >= 4.5
    assert (background > 0.5) == (scheme == "light")
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 400


def test_of_a_hundred_kernels_only_a_few_are_laid_out(show):
    page = show(faulty_kernels(100))
    trees = page.locator("[aria-label='Inline tree']")
    assert (trees.count(), trees.filter(visible=True).count()) == (100, 3)


@pytest.mark.parametrize("name", HOSTILE)
def test_a_name_stays_text(show, name):
    page = show(hostile(name))
    assert page.locator("script, img, a").count() == 0
    assert page.locator("h2").all_inner_texts() == ["Findings", "Kernels", "What was checked"]
    if name.isprintable() and name[0] in "<`a":
        assert page.locator("summary code").last.inner_text() == name + "0"
        assert row(page, ".py", "21")[1] == name


def test_a_thousand_builds_are_narrowed_by_cause_kernel_and_file(show):
    Path("d").mkdir()
    for fault in "callers-dropped", "unlocated-effect":
        shutil.copy(project(f"--inject={fault}", folder=fault)[0], f"d/{fault}.bc")
    sound = project()[0]
    for number in range(997):
        shutil.copy(sound, f"d/{number}.bc")
    shutil.copy(faulty_kernels(1, "odd"), "d/odd.bc")
    page = show("d")
    assert Path("report.html").stat().st_size < 3e6
    assert page.locator("h2").first.inner_text() == "Findings"

    def shown():
        return [text.splitlines()[0] for text in page.locator(".item:visible").all_inner_texts()]

    assert len(shown()) > 1000
    page.locator("[name=Cause]").select_option(label="code has lost its location in 1 kernel")
    assert ["unlocated-effect" in text for text in shown()] == [True, True]
    page.get_by_role("button", name="Show all").click()
    page.locator("[name=Kernel]").select_option(label="odd0")
    assert shown()[-1] == "fails odd0 d/odd.bc"
    page.locator("[name=File]").select_option(label="d/996.*")
    assert shown() == []
    page.locator("[name=Kernel]").select_option(label="all")
    assert shown() == ["passes scale d/996.bc"]
