"""Masks as a scene stores them."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from flamesmith.core.scenes import encode_mask, encode_patch

patches = arrays(bool, st.tuples(st.integers(1, 6), st.integers(1, 6)))
margins = st.tuples(st.integers(0, 2), st.integers(0, 2))


@given(patches, margins, margins)
def test_a_patch_is_encoded_as_its_whole_mask_is(patch, down, across):
    mask = np.pad(patch, (down, across))
    assert encode_patch(patch, across[0], down[0], mask.shape[::-1]) == encode_mask(mask)
