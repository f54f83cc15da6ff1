"""The page in a real browser, with the shipped models."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from controllers.bench import interfaces

expect.set_options(timeout=90_000)
MARKUP = "<img src=x onerror=window.ran=1>${window.ran=1}{{7*7}}"


@pytest.fixture(scope="module")
def browser():
    with interfaces.browser() as found:
        yield found


@pytest.fixture
def page(browser, served):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(served[0])
    yield page
    page.close()


def open_tab(page, *names):
    for name in names:
        page.get_by_role("tab", name=name, exact=True).click()


def press(page, name):
    page.get_by_role("button", name=name).click()


def run(page, name):
    press(page, name)
    expect(page.locator(".status:visible")).to_contain_text("Done")


def box(page, name):
    return page.get_by_role("textbox", name=name).first


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("link", name=f"↓ {label}").click()
    return Path(download.value.path()).read_text(encoding="utf-8-sig")


def test_cells_grey_out_one_sentence_at_a_time(page):
    page.evaluate(
        "window.seen = new Set(); setInterval(() => "
        "seen.add(document.querySelectorAll('.cell[data-phase=past]').length), 20)"
    )
    run(page, "Write biography")
    grey = page.locator(".cell[data-phase=past]")
    expect(grey).to_have_count(13)
    assert len(page.evaluate("[...seen]")) >= page.locator(".sentence").count() >= 4
    page.locator(".sentence").first.hover()
    expect(page.locator(".cell.linked th")).to_contain_text(["name", "nationality", "occupation"])
    page.get_by_role("slider", name="Sentences written").fill("0")
    expect(grey).to_have_count(0)
    assert "Łęcka" in downloaded(page, "Text")


def test_cells_can_be_left_out_and_methods_compared(page):
    press(page, "Edit the cells")
    with page.expect_response(lambda response: "predict" in response.url):
        page.get_by_role("checkbox", name="spouse").uncheck()
    run(page, "Write biography")
    expect(page.locator(".cell.ignored th")).to_have_text(["spouse", "image"])
    press(page, "Method")
    run(page, "Compare all four")
    expect(page.locator(".card h3", has_text="Repetition penalty")).to_be_visible()


def test_uploaded_sheet_stays_text_and_is_not_kept(page, served, tmp_path):
    (path := tmp_path / "staff.csv").write_text(f"Name,Role\n=1+1,nurse\n{MARKUP},cook")
    with page.expect_file_chooser() as chooser:
        press(page, "Upload")
    chooser.value.set_files(path)
    expect(box(page, "Table")).to_have_value(path.read_text())
    run(page, "Write biography")
    expect(page.locator(".people")).to_contain_text(f"{MARKUP} is a cook.")
    assert page.evaluate("window.ran") is None
    assert "'=1+1,'=1+1 is a nurse." in downloaded(page, "CSV")
    assert not list(served[2].rglob("*.csv"))


def test_summary_with_its_trace_and_charts(page):
    open_tab(page, "Summary")
    box(page, "Or your own words").fill(f"storm, flood, tax, cost, {MARKUP}")
    run(page, "Summarize")
    expect(page.locator(".summary.steered mark.topic").first).to_be_in_viewport()
    page.locator(".token.pushed").first.click()
    expect(page.locator(".step:visible")).to_contain_text("Candidates after")
    page.locator(".token:not(.pushed)").first.click()
    expect(page.locator(".step:visible")).to_contain_text("was not perturbed")
    expect(page.locator(".barlayer .trace")).to_have_count(3)
    expect(page.locator(".scatterlayer .trace")).to_have_count(2)
    assert '"entropy_by_token"' in downloaded(page, "JSON") and page.evaluate("window.ran") is None


def test_write_from_a_text_and_as_a_tree(page):
    open_tab(page, "Readability")
    press(page, "Start from a text")
    box(page, "A few sentences").fill("The match was cancelled because the pitch was frozen.")
    press(page, "Fill in the parts")
    expect(box(page, "Part 2 keyphrases")).to_have_value("pitch, frozen")
    run(page, "Write text")
    expect(page.locator(".arc b")).to_have_text(["cause"])
    press(page, "Solar power")
    expect(box(page, "Part 4 keyphrases")).to_be_visible()
    press(page, "Write text")
    expect(page.locator(".arc b")).to_have_text(["cause", "contrast", "cause"])
    assert "multinuc" in downloaded(page, "rs3")


def test_rewrite_and_all_levels(page):
    open_tab(page, "Readability", "Rewrite")
    run(page, "Rewrite text")
    page.get_by_text("What changed", exact=True).click()
    expect(page.locator("ins").first).to_be_visible()
    press(page, "Show all five levels")
    expect(page.locator(".levels .card")).to_have_count(5)


@pytest.mark.parametrize("leave", ["stop", "close"])
def test_leaving_frees_the_processor_for_the_next_in_the_queue(page, browser, served, long_text, leave):
    open_tab(page, "Readability", "Rewrite")
    box(page, "Text").fill(long_text)
    press(page, "Rewrite text")
    expect(page.locator(".rewritten p").first).to_be_visible()
    waiting = browser.new_page()
    waiting.goto(served[0])
    press(waiting, "Write biography")
    expect(waiting.get_by_text("queue: 1/1")).to_be_visible()
    if leave == "stop":
        press(page, "Stop")
        expect(page.locator(".status:visible")).to_contain_text("Stopped")
    else:
        page.close()
    expect(waiting.locator(".status:visible")).to_contain_text("Done")
    assert leave == "close" or page.locator(".rewritten p").count() < long_text.count("\n\n")
    assert served[1].cpu_percent(interval=1) < 50
    waiting.close()


@pytest.mark.parametrize(
    ("tabs", "name", "text", "button", "cause"),
    [
        (["Biography"], "Table", "no table here", "Write biography", "No table found"),
        (["Summary"], "Article", "Это не английский текст.", "Summarize", "English prose"),
        (["Readability"], "Part 1 keyphrases", "?", "Write text", "Unit 1 needs"),
    ],
)
def test_error_names_its_cause_and_keeps_the_input(page, tabs, name, text, button, cause):
    open_tab(page, *tabs)
    box(page, name).fill(text)
    press(page, button)
    expect(page.get_by_text(cause).first).to_be_visible()
    expect(box(page, name)).to_have_value(text)


def test_phone_width_does_not_scroll_sideways(page):
    page.set_viewport_size({"width": 390, "height": 800})
    run(page, "Write biography")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
