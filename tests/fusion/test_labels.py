"""Labels stay true to the picture, whatever the compositor does."""

from itertools import combinations

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.fusion import NO_EFFECTS, cold_picture, compositor

from flamesmith.core.scenes import SceneObject
from flamesmith.fusion.labels import FRINGE, burn
from flamesmith.fusion.placement import Spot
from flamesmith.fusion.sprites import Sprite

# With these effects alone, all that is red in a scene on a cold picture is flame.
FLAME_ONLY = NO_EFFECTS | {
    "clusters": 0.7,
    "turbulence": 0.8,
    "recolour": 0.8,
    "occlusion": 0.7,
}
seeds = st.integers(0, 2**32).map(np.random.default_rng)
sides = st.integers(24, 260)
recipes = st.sampled_from(["default", "paste", "paper"])


def covered(scene, margin=0):
    inside = np.zeros(scene.image.shape[:2], bool)
    for thing in scene.objects:
        x1, y1, x2, y2 = thing.xyxy
        inside[max(y1 - margin, 0) : y2 + margin, max(x1 - margin, 0) : x2 + margin] = True
    return inside


@settings(max_examples=150)
@given(seeds, sides, sides, recipes)
def test_every_flame_has_a_box_and_every_box_a_flame(rng, width, height, recipe):
    picture = cold_picture(width, height)
    scene = compositor(recipe=recipe, effects=FLAME_ONLY).fuse(picture, rng)
    red = scene.image[..., 0]
    assert not red[~covered(scene, FRINGE)].any()
    for thing in scene.objects:
        assert red[thing.mask()].mean() > 20
    assert (picture == cold_picture(width, height)).all()


@settings(max_examples=150)
@given(seeds, sides, sides, recipes)
def test_boxes_fit_their_masks_and_touching_flames_share_one(rng, width, height, recipe):
    scene = compositor(recipe=recipe, max_fires=8).fuse(cold_picture(width, height), rng)
    masks = [thing.mask().astype(np.uint8) for thing in scene.objects]
    for thing, mask in zip(scene.objects, masks, strict=True):
        x, y, w, h = cv2.boundingRect(mask)
        assert thing.xyxy == (x, y, x + w, y + h)
    for one, other in combinations(masks, 2):
        assert not (cv2.dilate(one, np.ones((3, 3))) & other).any()


@settings(max_examples=100)
@given(seeds, st.integers(0, 100), st.integers(0, 70), recipes)
def test_flame_stays_in_the_mask_and_off_labelled_objects(rng, x, y, recipe):
    mask = np.zeros((120, 160), np.uint8)
    mask[30:, 40:] = 255
    person = SceneObject(1, (x + 0.5, y + 0.5, x + 40.5, y + 45.5))
    scene = compositor(recipe=recipe, effects=FLAME_ONLY).fuse(
        cold_picture(), rng, objects=[person], mask=mask, fire=True
    )
    assert scene.objects[0] == person
    assert len(scene.objects) > 1
    assert not scene.image[..., 0][mask == 0].any()
    assert (scene.image == cold_picture())[y : y + 46, x : x + 41].all()


@given(seeds)
def test_no_effect_hides_a_labelled_object(rng):
    picture = cold_picture()
    picture[40:80, 60:100] = np.kron([[0, 255], [255, 0]], np.ones((20, 20)))[..., None]
    effects = {"smoke": 1, "glow": 1, "night": 1, "decoys": 1}
    target = SceneObject(1, (60, 40, 100, 80))
    seen = compositor(effects=effects).fuse(picture, rng, objects=[target], fire=True).image
    assert seen[44:56, 84:96].mean() - seen[44:56, 64:76].mean() > 15


@given(seeds, st.integers(0, 300), st.integers(0, 100))
def test_smoke_leaves_a_small_labelled_object_clear(rng, x, y):
    target = SceneObject(1, (x, y, x + 8, y + 8))
    fuser = compositor(effects=NO_EFFECTS | {"smoke": 1})
    picture = np.full((240, 320, 3), (0, 0, 255), np.uint8)
    red, _, blue = fuser.fuse(picture, rng, objects=[target]).image[y : y + 8, x : x + 8].T
    assert blue.mean() - red.mean() > 0.7 * 255


def test_a_picture_with_no_room_gets_no_fire():
    mask = np.zeros((120, 160), np.uint8)
    scene = compositor().fuse(cold_picture(), np.random.default_rng(0), mask=mask, fire=True)
    assert scene.objects == []


@given(seeds)
def test_drawn_smoke_is_boxed_where_smoke_is_a_class(rng):
    fuser = compositor(smoke_class=1, effects=NO_EFFECTS | {"smoke": 1})
    scene = fuser.fuse(cold_picture(320, 240), rng, fire=True)
    greyed = scene.image[..., 0] > 45
    assert not greyed[~covered(scene, 5)].any()
    assert [o.xyxy for o in scene.objects if o.class_id == 1] == scene.made["smoke"]


@pytest.mark.parametrize(("gap", "boxes"), [(0, 1), (3, 1), (30, 2)])
def test_pieces_are_one_object_unless_far_apart(gap, boxes):
    pixels = np.zeros((20, 80, 4), np.uint8)
    pixels[:, :10] = pixels[:, 10 + gap : 20 + gap] = (255, 128, 0, 255)
    assert len(burn(cold_picture(), Sprite(Spot(5, 5, 80, 20), pixels), 0)) == boxes


def test_a_flame_that_would_not_show_is_neither_drawn_nor_labelled():
    wall = np.full((40, 40, 3), (250, 250, 245), np.uint8)
    assert burn(wall, Sprite(Spot(5, 5, 20, 20), np.full((20, 20, 4), 255, np.uint8)), 0) == []
    assert (wall == (250, 250, 245)).all()
