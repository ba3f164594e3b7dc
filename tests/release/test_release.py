"""Writing and opening a release, and its card."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.releases import FIXTURE, describe, drawn_scene, files_of, make_release

from flamesmith.core.errors import InputError
from flamesmith.core.shards import shard_name, write_shard
from flamesmith.release.audit import label_faults
from flamesmith.release.card import render_card
from flamesmith.release.folder import open_release
from flamesmith.release.manifest import Counts, Source, parse_manifest
from flamesmith.release.packaging import write_release


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "release")


def test_a_release_holds_its_scenes_and_has_the_same_bytes_each_time(tmp_path):
    release = make_release(tmp_path / "a")

    assert list(release.scenes()) == [drawn_scene(number) for number in range(40)]
    assert release.manifest.counts == Counts(scenes=40, fire_free=8, boxes=32, backgrounds=20)
    assert [shard.scenes for shard in release.manifest.shards] == [16, 16, 8]
    assert files_of(make_release(tmp_path / "b").folder) == files_of(release.folder)


def test_format_1_opens_for_ever():
    """Never make this fixture again: a new format gets a new one beside it."""
    release = open_release(FIXTURE)
    scenes = list(release.scenes())

    assert [scene.key for scene in scenes] == [f"{number:06}" for number in range(6)]
    assert release.manifest.classes == ["fire"]
    assert release.manifest.proof.validation.mean == 30
    assert scenes[0].decode().image.shape == (64, 96, 3)
    assert scenes[1].objects[0].xyxy == (40, 30, 59, 54)
    assert scenes[1].objects[0].mask().sum() == 256
    assert not list(label_faults(release))


def test_a_newer_format_asks_for_an_upgrade(copy):
    (copy / "manifest.json").write_text('{"format_version": 2, "parts": []}')
    with pytest.raises(InputError, match=r"format 2, which is newer.*Upgrade flamesmith"):
        open_release(copy)


@pytest.mark.parametrize(
    ("name", "damage", "said"),
    [
        ("scenes-000001.tar", lambda data: data[:2048], "scenes-000001.tar has 2,048 bytes"),
        ("scenes-000001.tar", lambda data: data[:-1] + b"x", "scenes-000001.tar does not match"),
        ("scenes-000001.tar", None, "scenes-000001.tar is missing"),
        ("manifest.json", lambda data: data[:90], "manifest of .* is damaged"),
        ("manifest.json", lambda data: data.replace(b'"scenes-0', b'"../scenes-0'), "shards.0"),
        ("manifest.json", lambda data: b"[]", "not a flamesmith release"),
        ("manifest.json", None, "There is no release"),
    ],
)
def test_damage_is_named(copy, name, damage, said):
    path = copy / name
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    with pytest.raises(InputError, match=said):
        list(open_release(copy).scenes())


def test_shards_that_lack_scenes_are_not_packaged(tmp_path):
    write_shard(tmp_path / "scenes" / shard_name(0), [drawn_scene(0)])
    with pytest.raises(InputError, match="1 scenes instead of 2"):
        write_release(tmp_path / "scenes", tmp_path / "release", describe(2))
    assert not (tmp_path / "release/manifest.json").exists()


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


@given(st.data(), JSON)
def test_any_manifest_gives_a_card_or_a_message(data, value):
    values = json.loads((FIXTURE / "manifest.json").read_bytes())
    part = data.draw(st.sampled_from([values, values["proof"], values["shards"][0]]))
    part[data.draw(st.sampled_from(sorted(part)))] = value
    try:
        said = render_card(parse_manifest(json.dumps(values).encode(), "here"))
    except InputError as error:
        said = str(error)
    assert "here" in said or "synthetic scenes" in said


@pytest.mark.parametrize(
    ("fields", "said", "unsaid"),
    [
        ({}, "no flame is cut out of the footage", "starter"),
        ({}, "| flames | circles | 8 | Drawn | CC0 |", "Test photos"),
        ({}, "50% of training. That share is a default", "Recommended"),
        ({"flames": "mix"}, "flames are real ones", "no flame is cut"),
        ({"sources": [Source(role="flames", name="starter", pictures=1)]}, "starter data", "CC0"),
        ({"proof": {"status": "does not help"}}, "**does not help**", "Not measured"),
    ],
)
def test_the_card_says_what_is_so(fields, said, unsaid):
    card = render_card(describe(5, **fields))
    assert said in card
    assert unsaid not in card


def test_users_text_stays_text_in_the_card():
    text = "a|b <script>x</script> ![i](u) *c* `d` &amp; \\\n# e"
    sources = [Source(role="flames", name=text, pictures=1, credit=text, terms=text)]
    card = render_card(describe(1, title=text, classes=[text], sources=sources), [text])

    tokens = MarkdownIt("commonmark").enable("table").parse(card)
    plain = [t.children[0].content for t in tokens if t.children and len(t.children) == 1]
    assert sum(" ".join(text.split()) in content for content in plain) == 6
