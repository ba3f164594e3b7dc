"""Each gate, on releases made to pass it and to fail it."""

from dataclasses import replace

import pytest
from support.releases import drawn_scene, make_release

from flamesmith.core.scenes import SceneObject
from flamesmith.publishing.gates import GateError, check_gates
from flamesmith.release.manifest import Source

SCENE = drawn_scene(0)
FLAME = SCENE.objects[0]


def release(folder, scenes=(SCENE,), **fields):
    return make_release(folder, list(scenes), **fields)


def scored(mean, spread):
    return {"proof": {"status": "helps", "validation": {"mean": mean, "spread": spread}}}


def source(name, pictures, role="flames"):
    return {"sources": [Source(role=role, name=name, pictures=pictures)]}


@pytest.mark.parametrize(
    ("before", "now", "reason"),
    [
        ({}, {"copy_rate": {"gan": 0.02, "ddpm": 0.0}}, None),
        ({}, {"copy_rate": {"gan": 0.0, "ddpm": 0.3}}, "copy rate of ddpm is 30.0%"),
        (source("a", 9), source("a", 10), None),
        (source("a", 9), source("a", 8), "flames/a has shrunk from 9 to 8"),
        (source("a", 9), source("b", 90), "flames/a has vanished"),
        (source("a", 9, "test"), source("a", 9), "test/a has vanished"),
        (source("starter", 9), source("mine", 1), None),
        (scored(30, 1), scored(28.5, 2), None),
        (scored(30, 1), scored(27.5, 2), "validation score fell from 30"),
        (scored(30, 1), scored(50, 1), None),
        ({}, scored(1, 0), None),
    ],
)
def test_gates_that_read_manifests(tmp_path, before, now, reason):
    last, new = release(tmp_path / "last", **before), release(tmp_path / "new", **now)
    if reason is None:
        assert check_gates(new, last.manifest) == []
    else:
        with pytest.raises(GateError, match=reason):
            check_gates(new, last.manifest)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"objects": [replace(FLAME, xyxy=(90, 5, 97, 9))]}, "leaves the picture"),
        ({"objects": [replace(FLAME, xyxy=(5, 5, 5, 9))]}, "box that is empty"),
        ({"objects": [replace(FLAME, xyxy=(0, 0, 4, 4))]}, "does not fit its mask"),
        ({"objects": [replace(FLAME, xyxy=(0, 0, 96, 64))]}, "does not fit its mask"),
        ({"objects": [FLAME, SceneObject(1, FLAME.xyxy)]}, "unknown class 1"),
        ({"objects": [replace(FLAME, rle=None)]}, "flame with no mask"),
        ({"objects": drawn_scene(0, (64, 64)).objects}, "wrong size"),
        ({"objects": []}, "no scene has a fire box"),
        ({"size_wh": (128, 64)}, "not a picture of the size"),
        ({"jpeg": b"text"}, "not a picture of the size"),
    ],
)
def test_broken_labels(tmp_path, change, reason):
    with pytest.raises(GateError, match=reason):
        check_gates(release(tmp_path / "new", [replace(SCENE, **change)]), None)


def test_every_reason_is_given_at_once(tmp_path):
    new = release(tmp_path / "new", [SCENE, SCENE], copy_rate={"gan": 0.5})
    with pytest.raises(GateError) as stopped:
        check_gates(new, None)
    assert [reason.split()[0] for reason in stopped.value.reasons] == ["copy-rate:", "labels:"]
