"""The recorded edition and a run's report, as a browser shows them."""

import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urldefrag

import pytest
from playwright.sync_api import sync_playwright

from oncorepro.report.results import read_results
from oncorepro.run.book import build_site
from oncorepro.run.chapters import Chapter, chapter_names
from oncorepro.run.report import run_chapter

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
FAULTS = Path(__file__).with_name("page_faults.js").read_text(encoding="utf-8")
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 800}

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not BROWSER, reason="Chromium is not on PATH")]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The recorded edition, or the built site that ONCOREPRO_TEST_SITE names."""
    if built := os.environ.get("ONCOREPRO_TEST_SITE"):
        return Path(built)
    out = tmp_path_factory.mktemp("site")
    build_site(out, recorded=True)
    return out / "html"


@pytest.fixture(scope="module")
def site(folder):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder))
    Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/"
    server.shutdown()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=BROWSER, args=FLAGS)


@pytest.fixture
def tab(browser):
    """A tab that reaches nothing beyond this computer. Any try, and any error, fails the test."""
    tab = browser.new_page(viewport=DESKTOP)
    errors = []

    def refuse(route):
        errors.append(route.request.url)
        route.abort()

    tab.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:")), refuse)
    tab.on("pageerror", lambda error: errors.append(f"{tab.url}: {error}"))
    tab.on("console", lambda m: m.type == "error" and errors.append(f"{m.location}: {m.text}"))
    yield tab
    tab.close()
    assert errors == []


def faults_of(tab):
    found = []
    for size in (PHONE, DESKTOP):
        tab.set_viewport_size(size)
        tab.evaluate("document.getAnimations().forEach(animation => animation.finish())")
        found += tab.evaluate(FAULTS)
    return list(dict.fromkeys(found))


def test_every_page_is_whole_and_stays_on_the_site(tab, site, folder):
    pages = [path.relative_to(folder).as_posix() for path in folder.glob("[bn]*/**/*.html")]
    faults = []
    links = set()
    anchors = {}
    for page in sorted(pages):
        tab.goto(site + page)
        faults += [f"{page}: {fault}" for fault in faults_of(tab)]
        links.update(tab.eval_on_selector_all("a[href]", "all => all.map(a => a.href)"))
        anchors[page] = tab.eval_on_selector_all("[id]", "all => all.map(a => a.id)")
    for link in sorted(link.removeprefix(site) for link in links if link.startswith(site)):
        path, anchor = map(unquote, urldefrag(link))
        if not (folder / path).exists() or (anchor and anchor not in anchors.get(path, [])):
            faults.append(f"broken link {link}")
    assert len(pages) > 20
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("markup", "fault"),
    [
        (f"<table><tr>{'<td>1234567890</td>' * 20}</tr></table>", "table overflows"),
        (
            '<table style="table-layout: fixed; width: 160px"><tr>'
            '<td style="white-space: nowrap">KEGG_A_VERY_LONG_PATHWAY</td><td>0.005</td>',
            "text overlaps",
        ),
        ("<p>{glue:text}`verdict`</p>", "raw role"),
        ("<table><tr><th>high_is_worse</th></tr></table>", "variable name"),
        ('<table><tr data-claim="a" data-observed="1"><td>A claim</td>', "claim with no link"),
    ],
    ids=lambda value: value if "<" not in value else "",
)
def test_each_kind_of_fault_is_seen(tab, site, markup, fault):
    tab.goto(site + "book/guide/glossary.html")
    assert faults_of(tab) == []
    tab.eval_on_selector("article", "(a, html) => a.insertAdjacentHTML('beforeend', html)", markup)
    assert any(found.startswith(fault) for found in faults_of(tab))


@pytest.mark.parametrize("name", chapter_names())
def test_a_chapter_leads_with_a_figure_and_each_page_offers_its_sources(tab, site, folder, name):
    chapter = Chapter(name)
    notebooks = [f"notebooks/{name}/{path.stem}.html" for path in chapter.notebooks]
    for page in [*notebooks, f"book/{name}.html"]:
        tab.goto(site + page)
        assert tab.locator(".oncorepro-kit a[download$='.ipynb']").count()
        assert tab.locator(".oncorepro-kit a[download$='.csv']").count()
        assert f"oncorepro run {name}" in tab.locator(".oncorepro-kit").text_content()
        if page.endswith("/audit.html"):
            assert tab.locator("div.cell").first.locator(".oncorepro-conclusion").count()
        if chapter.paper:
            assert tab.locator(f".oncorepro-citation a[href$='{chapter.paper['doi']}']").count()
    assert tab.locator(".oncorepro-figure").count()
    claims = read_results(folder / "notebooks" / name / "results.json")["claims"]
    assert tab.locator(".oncorepro-key > li").count() == sum(claim["key"] for claim in claims)


def test_a_figure_opens_large_on_a_tap_and_closes_again(tab, site):
    tab.set_viewport_size(PHONE)
    tab.goto(site + "book/index.html")
    figure = tab.locator(".oncorepro-figure img").first
    figure.click()
    assert tab.locator("dialog.oncorepro-zoom img").bounding_box()["width"] >= 700
    tab.get_by_role("button", name="Close").click()
    tab.wait_for_selector("dialog.oncorepro-zoom", state="detached")


@pytest.mark.parametrize(
    ("word", "chapter"),
    [
        ("FAM83A", "lung-staging"),
        ("SCARA5", "colon-signature"),
        ("max_features", "lung-staging"),
        ("WGCNA", "gastric-diagnosis"),
    ],
)
def test_search_reaches_inside_tables(tab, site, word, chapter):
    tab.goto(f"{site}search.html?q={word}")
    tab.wait_for_function("/finished|did not match/.test(document.body.innerText)")
    assert tab.locator(f"ul.search a[href*='{chapter}']").count()


def test_a_report_can_be_mailed_alone(tab, tmp_path):
    run_chapter("signature-audit", {"seed": 7, "jobs": 1}, tmp_path / "run")
    mailed = Path(shutil.copy(tmp_path / "run" / "index.html", tmp_path))
    assert str(tmp_path) not in mailed.read_text(encoding="utf-8")
    tab.goto(mailed.as_uri())
    for first in (".oncorepro-conclusion", "h2:has-text('The genes')", ".oncorepro-figure img"):
        assert tab.locator(first).first.bounding_box()["y"] < DESKTOP["height"]
    assert faults_of(tab) == []
    assert "seed: 7" in tab.locator("h2:text-is('Settings') + ul").inner_text()
    with tab.expect_download() as saving:
        tab.locator("a[download$='.csv']").first.click()
    saved = saving.value
    original = tmp_path / "run" / "tables" / saved.suggested_filename
    assert saved.path().read_bytes() == original.read_bytes()
