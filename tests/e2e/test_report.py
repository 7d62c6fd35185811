"""`midgard report`, in a real browser that has no network."""

from playwright.sync_api import expect

from midgard_services.infra.archive import write_archive
from midgard_services.operations.report.page import SECTIONS
from tests.support.browser import WAIT_MS, chromium
from tests.support.command_line import midgard
from tests.support.eventful_round import HOSTILE_NAME, eventful_round
from tests.support.scripted_log import ScriptedLog

CHARTS = sum(map(len, SECTIONS.values()))


def report_of(lines, folder):
    write_archive(folder / "round.jsonl", "main", lines)
    arguments = "report", "--log", folder / "round.jsonl", "--out", folder / "round.html"
    done = midgard(*arguments)
    assert done.returncode == 0, done.stderr
    assert "exists already" in midgard(*arguments).stderr
    return folder / "round.html"


def test_every_chart_is_drawn_with_its_sql_and_names_stay_text(tmp_path):
    file = report_of(eventful_round().lines, tmp_path)
    with chromium() as browser:
        page, errors, asked = browser.new_context(offline=True).new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("request", lambda request: asked.append(request.url))
        page.set_default_timeout(3 * WAIT_MS)
        page.goto(file.as_uri())

        expect(page.locator("article:has(.trace .point, .trace .js-line)")).to_have_count(CHARTS)
        expect(page.locator("article details pre", has_text="SELECT")).to_have_count(CHARTS)
        expect(page.locator("header")).to_contain_text("14 days")
        page.evaluate("Plotly.Fx.hover('map', [{curveNumber: 3, pointNumber: 0}])")
        expect(page.locator("#map .hovertext")).to_contain_text(HOSTILE_NAME)
        page.locator("#map .updatemenu-button").click()
        expect(page.locator("#map .slider-label").first).not_to_have_text("day 14.0")
    assert (errors, asked) == ([], [file.as_uri()])


def test_a_world_that_nobody_has_joined_has_empty_charts(tmp_path):
    page = report_of(ScriptedLog().lines, tmp_path).read_text("utf-8")
    assert page.count("There is nothing to show yet.") == CHARTS
