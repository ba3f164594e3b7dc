"""Signatures of pictures, and finding those that are one picture or show one scene."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from flamesmith.core.arrays import Floats, Integers, Mask, Pixels
from flamesmith.core.parallel import worker_count
from flamesmith.core.progress import track
from flamesmith.formats.images import read_image
from flamesmith.formats.labelled import Picture
from flamesmith.formats.rejects import BadFile

SIDE = 16
SIGNATURE_BYTES = 3 * SIDE**2
SAME_SCENE = 0.8  # likeness of two frames of one view
SAME_PICTURE = 0.95  # likeness of a picture and its resized, recompressed or mirrored copy,
MAX_CELL_CHANGE = 24  # of which no cell differs by more levels than this
NEXT_LAYOUT, NEXT_COLOURS = 0.55, 0.7  # likeness, and Bhattacharyya coefficient, of next frames
EXACT_UP_TO = 4096  # pictures; above it, only those that hash alike are compared
_TABLES, _BLOCK, _BITS = 16, 128, 30

_FREQUENCIES = np.arange(10)
_COSINES = np.cos(np.pi * np.outer(_FREQUENCIES, np.arange(SIDE) + 0.5) / SIDE)
_WHITEN = np.hypot(*np.meshgrid(_FREQUENCIES, _FREQUENCIES)).reshape(-1, 1)
_BASIS = (np.kron(_COSINES, _COSINES) * _WHITEN).astype(np.float32)  # (100, SIDE²)
_MIRROR = np.tile((-1.0) ** _FREQUENCIES, len(_FREQUENCIES)).astype(np.float32)


def signature(rgb: Pixels) -> bytes:
    """A picture's 16×16 thumbnail."""
    return cv2.resize(rgb, (SIDE, SIDE), interpolation=cv2.INTER_AREA).tobytes()


def signatures_of(pictures: Sequence[Picture], doing: str) -> list[bytes]:
    """The signatures of those pictures that can be read."""

    def sign(picture: Picture) -> bytes | None:
        try:
            return signature(read_image(picture.path, at_least=256))
        except BadFile:
            return None

    with ThreadPoolExecutor(worker_count()) as pool:
        return list(filter(None, track(pool.map(sign, pictures), doing, len(pictures))))


class Originals:
    """Pictures whose copies are looked for. Another still of the same camera is no copy."""

    def __init__(self, signatures: Sequence[bytes]) -> None:
        self._cells = _cells(signatures)
        self._features = _features(self._cells)

    def copied_by(self, signatures: Sequence[bytes]) -> Mask:
        """Whether each of these pictures is a copy of an original."""
        found, cells = np.zeros(len(signatures), bool), _cells(signatures)
        features = _features(cells)
        for start in range(0, len(cells), _BLOCK):
            alike = _likeness(features[start : start + _BLOCK], self._features) >= SAME_PICTURE
            for row in np.flatnonzero(alike.any(axis=1)):
                own, candidates = cells[start + row].astype(np.int16), self._cells[alike[row]]
                changes = (abs(candidates - view).max((1, 2, 3)) for view in (own, own[:, ::-1]))
                found[start + row] = min(change.min() for change in changes) <= MAX_CELL_CHANGE
        return found


def same_shot(signatures: Sequence[bytes], others: Sequence[bytes]) -> Mask:
    """Whether each picture could follow the one at its place in `others` in a video.

    A camera that moves keeps the colours of a scene, if not its layout.
    """
    found = [np.zeros(0, bool)]
    for start in range(0, len(signatures), EXACT_UP_TO):
        ours, theirs = (_cells(part[start : start + EXACT_UP_TO]) for part in (signatures, others))
        layout = (_features(ours) * _features(theirs)).sum(axis=1)
        colours = np.sqrt(_colour_shares(ours) * _colour_shares(theirs)).sum(axis=1)
        found.append((layout >= NEXT_LAYOUT) | (colours >= NEXT_COLOURS))
    return np.concatenate(found)


def scene_labels(signatures: Sequence[bytes], links: Sequence[tuple[int, int]] = ()) -> Integers:
    """A number for each picture, shared by all that near-duplicates or `links` connect."""
    features = _features(_cells(signatures))
    labels = _merge(np.arange(len(features)), np.array(links, int).reshape(-1, 2))
    for blocks in _candidate_blocks(features):
        pairs = []
        for block in blocks:
            alike = _likeness(features[block], features[block]) >= SAME_SCENE
            alike &= labels[block, None] < labels[block]
            pairs.append(block[np.argwhere(alike)].astype(np.int32))
        labels = _merge(labels, np.concatenate(pairs))
    return labels


def _cells(signatures: Sequence[bytes]) -> Pixels:
    return np.frombuffer(b"".join(signatures), np.uint8).reshape(-1, SIDE, SIDE, 3)


def _features(cells: Pixels) -> Floats:
    """Unit DCT vectors, whitened, or every picture with a sky would be like every other."""
    grey = cells.mean(axis=3, dtype=np.float32).reshape(-1, SIDE * SIDE)
    features = (grey - grey.mean(axis=1, keepdims=True)) @ _BASIS.T
    return features / np.maximum(np.linalg.norm(features, axis=1, keepdims=True), 1)


def _colour_shares(cells: Pixels) -> Floats:
    """Histograms over 5 levels of brightness, 5 of red against blue and 3 of green."""
    red, green, blue = np.moveaxis(cells.reshape(len(cells), -1, 3).astype(np.int16), 2, 0)
    warmth = np.digitize(red - blue, (-30, -8, 8, 30))
    greenness = np.digitize(2 * green - red - blue, (-10, 10))
    bins = (red + green + blue) // 156 * 15 + warmth * 3 + greenness
    counts = np.bincount(
        (bins + 75 * np.arange(len(cells))[:, None]).ravel(), None, 75 * len(cells)
    )
    return counts.reshape(-1, 75) / SIDE**2


def _likeness(rows: Floats, columns: Floats) -> Floats:
    return np.maximum(rows @ columns.T, (rows * _MIRROR) @ columns.T)


def _candidate_blocks(features: Floats) -> Iterator[list[Integers]]:
    """Rounds of blocks to compare within: neighbours by random-hyperplane hashes."""
    count = len(features)
    if count <= EXACT_UP_TO:
        yield [np.arange(count)]
        return
    rng = np.random.default_rng(0)
    symmetric = features[:, _MIRROR > 0]
    for _ in range(_TABLES):
        planes = rng.standard_normal((symmetric.shape[1], _BITS), np.float32)
        order = np.argsort((symmetric @ planes > 0) @ (1 << np.arange(_BITS)), kind="stable")
        yield np.split(order, range(rng.integers(1, _BLOCK), count, _BLOCK))


def _merge(labels: Integers, pairs: Integers) -> Integers:
    if not len(pairs):
        return labels
    edges = coo_array((np.ones(len(pairs), bool), labels[pairs].T), shape=(len(labels),) * 2)
    return connected_components(edges, directed=False)[1][labels]
