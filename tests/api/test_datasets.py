"""`fuse`, and the two Datasets."""

import gc
from itertools import islice

import numpy as np
import pytest
import torch
from PIL import Image
from support.fusion import cold_picture
from support.releases import make_release
from torch.utils.data import DataLoader
from torchvision import tv_tensors
from torchvision.ops import box_iou, masks_to_boxes
from torchvision.transforms import v2

from flamesmith.api import FreshScenes, FuseParams, InputError, ReleaseScenes, fuse, load_bank

SMALL = FuseParams(size=96)


def assert_boxes_fit_masks(target):
    edges = masks_to_boxes(target["masks"]) + torch.tensor([0, 0, 1, 1])
    assert target["boxes"].tolist() == edges.tolist()


def pictures(samples):
    return [image.numpy().tobytes() for image, _ in samples]


@pytest.fixture(scope="module")
def fresh(photos, bank):
    return FreshScenes(photos, bank, length=12, params=SMALL)


def test_fuse_takes_any_kind_of_picture_and_leaves_it_unchanged(bank, tmp_path):
    array = cold_picture()
    Image.fromarray(array).save(tmp_path / "a.png")
    kinds = (
        array,
        Image.fromarray(array),
        torch.from_numpy(array).permute(2, 0, 1),
        tmp_path / "a.png",
    )
    samples = [fuse(image, bank, seed=1) for image in kinds]
    image, target = samples[0]
    assert len(set(pictures(samples))) == 1
    assert (array == cold_picture()).all()
    assert (type(image), image.shape) == (tv_tensors.Image, (3, 120, 160))
    assert set(target["labels"].tolist()) == {1}
    assert_boxes_fit_masks(target)


def test_fuse_keeps_to_the_mask_and_off_the_boxes(bank):
    allowed = np.zeros((120, 160), bool)
    allowed[:, 60:] = True
    for seed in range(10):
        _, target = fuse(cold_picture(), bank, seed=seed, mask=allowed, avoid=[(120, 0, 160, 120)])
        assert target["masks"].any()
        assert not target["masks"][..., :60].any() | target["masks"][..., 120:].any()


def test_a_normalised_picture_gets_a_message(bank):
    with pytest.raises(InputError, match="uint8 RGB"):
        fuse(torch.rand(3, 64, 64), bank)


def test_a_folder_with_no_weights_gets_a_message(tmp_path):
    with pytest.raises(InputError, match=r"no gan\.safetensors"):
        load_bank(tmp_path)


def test_a_release_goes_through_torchvisions_transforms(tmp_path):
    release = make_release(tmp_path / "release")
    flipped = ReleaseScenes(release.folder, transforms=v2.RandomHorizontalFlip(1), first_label=0)
    assert (len(flipped), flipped.classes) == (len(release), {0: "fire"})
    for (image, target), scene in zip(flipped, release.scenes(), strict=True):
        assert (image.permute(1, 2, 0).flip(1).numpy() == scene.decode().image).all()
        assert target["labels"].tolist() == [0] * len(scene.objects)
        assert_boxes_fit_masks(target)


def test_a_changed_shard_is_never_read(tmp_path):
    release = make_release(tmp_path / "release")
    content = bytearray(release.shards[0].read_bytes())
    content[700] ^= 1
    release.shards[0].write_bytes(content)
    with pytest.raises(InputError, match="checksum"):
        ReleaseScenes(release.folder)


def test_a_torchvision_detector_learns_from_the_samples(fresh):
    from torchvision.models.detection import ssdlite320_mobilenet_v3_large

    model = ssdlite320_mobilenet_v3_large(num_classes=2, weights_backbone=None)
    images, targets = zip(*islice(fresh, 3), strict=True)
    losses = model([image / 255 for image in images], list(targets))
    assert all(0 < loss < torch.inf for loss in losses.values())
    assert all((box_iou(t["boxes"], t["boxes"]).diag() == 1).all() for t in targets)


@pytest.mark.parametrize("context", ["fork", pytest.param("spawn", marks=pytest.mark.slow)])
def test_persistent_workers_follow_the_epoch_and_repeat_nothing(fresh, context):
    loader = DataLoader(
        fresh, None, num_workers=2, persistent_workers=True, multiprocessing_context=context
    )
    epochs = []
    for epoch in 0, 1, 0:
        fresh.set_epoch(epoch)
        epochs.append(pictures(loader))
    assert epochs[0] == epochs[2] == pictures(fresh)
    assert len(set(epochs[0] + epochs[1])) == 24


def test_the_endless_stream_is_the_same_for_any_number_of_workers(fresh):
    alone = pictures(islice(fresh.endless(), 30))
    assert pictures(islice(DataLoader(fresh.endless(), None, num_workers=2), 30)) == alone
    assert len(set(alone)) == 30


def test_another_seed_is_another_series_and_no_copy_of_a_photo_is_left(fresh, photos, bank):
    other = FreshScenes([photos], bank, length=12, seed=1, params=SMALL)
    assert not set(pictures(other)) & set(pictures(fresh))
    stored = other._series.backgrounds.items[0].image
    del other
    gc.collect()
    assert not stored.exists()
