"""Builds the site and reads it in Chromium. It needs the `docs` extra, npm, and chromium on the PATH."""

import json
import os
import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from threading import Thread

import pytest

from docs.generate.explorers import EXPLORERS
from docs.generate.search import readable
from docs.generate.site import ROOT, build_site

PAGES = [
    "index.html",
    *(
        f"{path.relative_to(ROOT / 'docs').with_suffix('')}.html"
        for path in sorted(ROOT.glob("docs/**/*.md"))
    ),
]
PHONE, DESK = {"width": 390, "height": 844}, {"width": 1280, "height": 720}
PATIENCE = 120_000
LEAST_LABEL = 8.5
"""In pixels. It is for the exponents on a log axis, which are 0.7 of the other labels."""

# Whatever passes the screen's edge, unless it is in a box that is meant to scroll.
CUT_OFF = """() => [...document.querySelectorAll("article :is(table, img, svg, .katex .base, code, input)")]
    .filter(e => e.getBoundingClientRect().right > innerWidth + 1 && !e.closest(".scrolling, pre"))
    .map(e => e.textContent.slice(0, 60) || e.outerHTML)"""
UNSET = """() => {
    const article = document.querySelector("article").cloneNode(true);
    const red = article.querySelectorAll(".katex-error, .katex [mathcolor='#cc0000']");
    const failed = [...red].map(e => e.textContent);
    article.querySelectorAll(".katex, code, script").forEach(e => e.remove());
    return [...failed, ...(article.textContent.match(/.{0,20}\\\\[a-zA-Z(\\[].{0,20}/g) ?? [])];
}"""
# Examples that hide the ends of their lines, and punctuation that has dropped below its formula.
BROKEN_LINES = """() => {
    const hidden = [...document.querySelectorAll("pre code:not(.columns)")]
        .filter(e => e.scrollWidth > e.clientWidth + 1);
    const dropped = [...document.querySelectorAll("span.arithmatex")].filter(formula => {
        if (!/^[.,;]/.test(formula.nextSibling?.data ?? "")) return false;
        const mark = new Range();
        mark.setStart(formula.nextSibling, 0);
        mark.setEnd(formula.nextSibling, 1);
        return mark.getBoundingClientRect().right < [...formula.getClientRects()].at(-1).right;
    });
    return [...hidden, ...dropped].map(e => e.textContent.slice(0, 60));
}"""
PICTURES = """() => [...document.querySelectorAll("figure img")].map(e => [e.currentSrc, e.clientWidth])"""


def in_browser(test):
    """In CI a missing tool is a failure."""
    has_tools = all(
        [shutil.which("chromium"), shutil.which("npm"), find_spec("zensical"), find_spec("playwright")]
    )
    skip = pytest.mark.skipif(not has_tools and "CI" not in os.environ, reason=__doc__)
    return pytest.mark.long(skip(test))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "site"
    build_site(folder)
    return folder


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def offline(browser):
    page = browser.new_page(offline=True)
    page.set_default_timeout(PATIENCE)
    return page


@pytest.fixture
def visit(site, offline):
    """Opens a page from its file, with no network."""

    def opened(name, viewport=DESK, color_scheme="light"):
        offline.goto("about:blank")
        offline.set_viewport_size(viewport)
        offline.emulate_media(color_scheme=color_scheme)
        offline.goto((site / name).as_uri())
        offline.wait_for_selector("html[data-typeset]", state="attached")
        assert offline.page_errors() == []
        return offline

    return opened


@pytest.fixture
def served(site, browser):
    """Search and the clipboard need a server."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site))
    Thread(target=server.serve_forever).start()
    address = f"http://127.0.0.1:{server.server_port}"
    with browser.new_context(
        viewport=DESK, base_url=address, permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        yield context.new_page()
    server.shutdown()
    server.server_close()


@in_browser
@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_phone_and_sets_every_formula(name, visit, site):
    page = visit(name, PHONE)
    page.evaluate("document.querySelectorAll('details').forEach(answer => answer.open = true)")
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate(UNSET) == []
    assert page.evaluate(BROKEN_LINES) == []
    for source, width in page.evaluate(PICTURES):
        drawing = (site / "course" / "figures" / source.rsplit("/")[-1]).read_text("utf-8")
        scale = width / float(re.search(r'viewBox="0 0 ([\d.]+)', drawing)[1])
        assert scale * min(map(float, re.findall(r"font[^;]*? ([\d.]+)px", drawing))) >= LEAST_LABEL, source


@in_browser
def test_the_checks_see_a_broken_formula_and_a_wide_one(visit):
    page = visit("index.html", PHONE)
    page.evaluate(r"""() => ["\\nonsense", "\\frac{1}{", "\\rule{90em}{1em}"].forEach(formula => {
        const place = document.querySelector("article").appendChild(document.createElement("p"));
        katex.render(formula, place, {throwOnError: false});
    })""")
    assert {r"\nonsense", r"\frac{1}{"} <= set(page.evaluate(UNSET))
    assert page.evaluate(CUT_OFF)


@in_browser
@pytest.mark.parametrize("viewport", [PHONE, DESK])
def test_the_course_is_on_the_first_screen_and_first_in_the_menu(viewport, visit):
    page = visit("index.html", viewport)
    link = page.locator("article a[href$='course/index.html']").first.bounding_box()
    assert link["y"] + link["height"] < viewport["height"]
    assert "course/" in page.locator(".md-nav--primary .md-nav__item--section a").first.get_attribute("href")


@in_browser
@pytest.mark.parametrize(
    ("name", "chapter"), [("axes", "orientation"), ("cone", "constructions"), ("outside", "practice")]
)
def test_the_keyboard_moves_each_slider(name, chapter, visit):
    explorer, page = EXPLORERS[name], visit(f"course/{chapter}.html")
    values = [slider.start for slider in explorer.sliders]
    page.locator(".explorer input").first.focus()
    for place, slider in enumerate(explorer.sliders):
        before = page.locator(".explorer .panels").inner_html()
        page.keyboard.press("ArrowRight")
        values[place] = slider.values[slider.values.index(slider.start) + 1]
        assert page.get_by_label(slider.label).get_attribute("aria-valuetext") == slider.shown(values[place])
        assert page.locator(".explorer .spoken").text_content() == explorer.draw(*values).words
        assert page.locator(".explorer .panels").inner_html() != before
        page.keyboard.press("Tab")


@in_browser
@pytest.mark.parametrize(("wish", "scheme"), [("light", "default"), ("dark", "slate")])
def test_the_theme_follows_the_system(wish, scheme, visit):
    page = visit("course/model.html", color_scheme=wish)
    assert page.locator("body").get_attribute("data-md-color-scheme") == scheme
    is_inverted = "invert" in page.locator("figure img").evaluate(
        "picture => getComputedStyle(picture).filter"
    )
    assert is_inverted == (wish == "dark")


@in_browser
def test_the_button_copies_python_that_runs(served, capsys):
    served.goto("/models.html")
    served.locator(".language-python", has_text="transformation_to").last.locator(
        "[data-md-type=copy]"
    ).click()
    copied = served.evaluate("navigator.clipboard.readText()")
    capsys.readouterr()
    exec(copied, {})
    assert capsys.readouterr().out == "None\n"


@in_browser
def test_the_index_of_search_has_no_latex_and_marks_false_readings(site):
    items = json.loads((site / "search.json").read_text("utf-8"))["items"]
    course = {item["location"]: item for item in items if item["location"].startswith(("course/", "laws"))}
    assert [place for place, item in course.items() if "\\" in item["title"] + item["text"]] == []
    assert course["course/readings.html#gamma-is-squared-bias"]["title"].startswith("False: ")


@in_browser
def test_a_search_for_gamma_finds_the_symbol_first(served):
    served.goto("/index.html", wait_until="networkidle")
    served.keyboard.press("Control+k")
    served.get_by_placeholder("Search").press_sequentially("gamma", delay=100)
    hits = served.locator("a").filter(has_text=re.compile("gamma", re.IGNORECASE))
    assert hits.first.inner_text().startswith("γ (gamma): Guttman's criterion")


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\mathbf{J}^{-1} \boldsymbol{\Lambda}^{\top} \succeq \mathbf{0}", "J⁻¹ Λ' ≥ 0"),
        (r"\mathrm{Cov}(\hat{\boldsymbol{\xi}} _ {k}, \boldsymbol{\xi}^{\ast})", "Cov(ξ̂ₖ, ξ*)"),
        (r"\lVert \mathbf{V}^{1/2}\rVert \lt \frac{1}{1 + \kappa}", "‖V^(1/2)‖ < 1/(1 + κ)"),
        (r"\rho _ {k}^{2} \leq \lambda _ {\min}(\mathbf{J})", "ρₖ² ≤ λ_min(J)"),
        (r"\begin{bmatrix} 1 & 0 \cr 0 & 1 \end{bmatrix}", "[1, 0; 0, 1]"),
    ],
)
def test_a_formula_is_made_readable(latex, text):
    assert readable(latex) == text
