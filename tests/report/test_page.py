"""The report's answer, and the page in a real browser."""

import json
import shutil

import pytest
from support.projects import copy_project
from support.releases import describe

from flamesmith.detector.proof import verdict
from flamesmith.report.answer import answer
from flamesmith.report.page import render_page

NAME = '<img src=x onerror="document.title=1"> & {{ 7*7 }}'


def proof(before, after, share):
    alone, mixed = ({"ap50": {"mean": mean, "spread": 1}} for mean in (before, after))
    figures = {"real_only": alone, "with_scenes": mixed, "recommended_share": share}
    return verdict(alone, mixed) | figures


@pytest.mark.parametrize(
    ("fields", "tone"),
    [
        ({}, "unsure"),
        ({"proof": proof(20, 30, 0.5)}, "yes"),
        ({"proof": proof(20, 20.5, 0.5)}, "no"),
        ({"proof": proof(20, 30, 0)}, "unsure"),
        (
            {
                "proof": proof(20, 30, 0.5),
                "sources": [{"role": "flames", "name": "starter", "pictures": 1}],
            },
            "no",
        ),
    ],
)
def test_the_answer_is_yes_only_on_evidence(fields, tone):
    assert answer(describe(1, **fields)).tone == tone


@pytest.fixture(scope="module")
def page_file(built_project, tmp_path_factory):
    """The report of a project that has a proof, and markup in its names."""
    project = copy_project(built_project, tmp_path_factory.mktemp("report"))
    changes = {
        "release/manifest.json": {
            "classes": [NAME],
            "title": NAME,
            "proof": proof(20, 30, 0.5),
            "sources": [{"role": "flames", "name": NAME, "pictures": 1, "credit": NAME}],
        },
        "screened/index.json": {"rejected": [{"name": NAME, "reason": "it is too small"}]},
    }
    for name, change in changes.items():
        path = project / "data" / name
        path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    (project / "page.html").write_text(render_page(project), encoding="utf-8")
    return project / "page.html"


def test_names_are_escaped(page_file):
    html = page_file.read_text(encoding="utf-8")
    assert "<img src=x" not in html
    assert "&lt;img src=x" in html
    assert str(page_file.parent) not in html


@pytest.mark.slow
@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_works_in_chromium(page_file, width):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, asked = browser.new_page(viewport={"width": width, "height": 700}), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(page_file.as_uri())

        assert [url for url in asked if not url.startswith("data:")] == [page_file.as_uri()]
        assert page.inner_text("h1") == NAME
        assert page.inner_text(".headline") == "Yes"
        assert page.locator(".headline").bounding_box()["y"] < 400
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
        shapes = page.locator(".box").first, page.locator(".mask").first
        assert [shape.is_visible() for shape in shapes] == [True, False]
        page.uncheck("#show-boxes")
        page.check("#show-masks")
        assert [shape.is_visible() for shape in shapes] == [False, True]
