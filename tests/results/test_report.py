import json
import re
import shutil

import pytest

import ses_ray
from ses_ray.results.report import page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture(scope="module")
def report(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    ses_ray.report(run, path)
    return path


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        arguments = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
        yield driver.chromium.launch(executable_path=CHROMIUM, args=arguments)


@pytest.fixture
def tab(browser):
    """A page that must raise no error and ask for nothing but itself."""
    faults = []
    with browser.new_page(offline=True) as tab:
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("console", lambda message: faults.append(message.text))
        tab.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
        yield tab
    assert not faults


def data_of(report):
    return json.loads(re.search(r'application/json">(.*?)</script>', report.read_text(encoding="utf-8"))[1])


def names(tab):
    return tab.locator("#problems tbody .name").all_text_contents()


def test_the_file_holds_every_problem_and_no_markup_of_the_users(report, hostile):
    assert "<img" not in report.read_text(encoding="utf-8")
    views = {problem["problem"]: len(problem["views"]) for problem in data_of(report)["problems"]}
    assert views == {"decay[k=1]": 2, "decay[k=2]": 2, "roots": 0, "heat": 2, hostile: 0, "broken": 0}


def test_sorting_filtering_and_plots(tab, report, hostile):
    tab.goto(report.as_uri())
    assert "3 exact" in tab.inner_text("#summary")
    assert "3 of 4 restarts solved it" in tab.inner_text("#detail")
    assert tab.locator("#detail figcaption").all_text_contents() == [
        "y(t)",
        "Residual of y' = -y",
        "Residual against size",
    ]
    assert tab.locator("#detail path.curve").first.bounding_box()["height"] > 100

    for _ in range(2):
        tab.click("th:has-text('nodes')")
    assert names(tab) == ["heat", "decay[k=2]", "decay[k=1]", "roots", hostile, "broken"]
    tab.select_option("#status", "exact")
    tab.select_option("#tag", "ode")
    assert names(tab) == ["decay[k=1]"]
    tab.select_option("#tag", "")
    tab.fill("#search", "SIN(")
    assert names(tab) == ["heat"]

    tab.click("#problems tbody tr")
    assert tab.locator("#detail svg image").count() == 4
    above, below = (part.bounding_box() for part in tab.locator(".formula mfrac > *").all())
    assert above["y"] < below["y"]


def test_a_users_text_is_shown_as_typed(tab, report, hostile):
    tab.goto(report.as_uri())
    tab.select_option("#status", "failed")
    tab.click("#problems tbody tr")
    assert tab.text_content("#detail h2") == hostile
    assert (tab.title(), tab.locator("img").count()) == ("ses-ray report", 0)


def test_ten_thousand_problems_are_paged(tab, report, tmp_path):
    run = data_of(report)
    run["problems"] = [run["problems"][number % 3] | {"problem": f"p{number}"} for number in range(10_000)]
    (path := tmp_path / "large.html").write_text(page(run | {"total": 10_000}), encoding="utf-8")
    tab.goto(path.as_uri())
    tab.click("#next")
    assert names(tab) == [f"p{number}" for number in range(50, 100)]
    tab.fill("#search", "p9999")
    assert names(tab) == ["p9999"]
