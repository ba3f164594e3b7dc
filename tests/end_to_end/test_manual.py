"""The commands and programs of the README and the guides, run as they are written."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from support.commands import run
from support.processes import free_port

from flamesmith.project.starter import draw_backgrounds, draw_flames
from flamesmith.release.folder import open_release

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
STOP_JOBS = "trap 'for job in $(jobs -p | tac); do kill $job; wait $job || true; done' EXIT"


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL))


def follow(page, folder):
    script = blocks(page, "sh").replace("4200", str(free_port()))
    run("timeout", "--kill-after=10", 1200, "bash", "-ec", f"{STOP_JOBS}\n{script}", cwd=folder)
    run(sys.executable, "-c", blocks(page, "python"), cwd=folder)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A user's folders, after they have followed the README."""
    folder = tmp_path_factory.mktemp("home")
    draw_flames(folder / "footage")
    draw_backgrounds(folder / "photos")
    (folder / "new-photos").mkdir()
    for photo in folder.glob("photos/coffee-*.jpg"):
        shutil.move(photo, folder / "new-photos")
    (folder / "photos/brick-a.jpg").rename(folder / "photos/yard.jpg")
    follow("README.md", folder)
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.slow
def test_the_readme(home):
    assert len(list(home.glob("dataset/labels/*/*.txt"))) == 1000
    assert len(list(home.glob("my-dataset/labels/*/*.txt"))) >= 200


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "result"), [("own-data.md", "footage.jpg"), ("training-a-detector.md", "detector.pt")]
)
def test_a_guide(home, page, result):
    follow(f"docs/{page}", home)
    assert (home / result).stat().st_size


@pytest.mark.slow
def test_the_library(home):
    assert (
        "BoundingBoxes"
        in run(sys.executable, "-c", blocks("docs/library.md", "python"), cwd=home).stdout
    )


@pytest.mark.slow
def test_the_walk_through(home):
    follow("docs/releases.md", home)
    first, by_dvc = (open_release(home / name).manifest for name in ("first", "first-by-dvc"))
    latest = open_release(home / "site").manifest
    assert first == by_dvc
    assert latest.counts.backgrounds > first.counts.backgrounds
    assert latest.weights == first.weights
    assert "version 1.1.0" in (home / "latest/README.md").read_text(encoding="utf-8")
