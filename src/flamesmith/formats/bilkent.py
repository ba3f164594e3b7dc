"""What is known of the Bilkent VisiFire clips, and of the outlines published for them."""

import re
from typing import NamedTuple

from flamesmith.formats.labelled import Credit


class Clip(NamedTuple):
    """The video that a set of outlines was drawn on."""

    file: str
    rate: int  # frames taken for each second
    frames: int  # how many were taken


CLIPS = {
    "Video01": Clip("controlled1.avi", 15, 260),
    "Video02": Clip("controlled2.avi", 15, 246),
    "Video03": Clip("controlled3.avi", 15, 208),
    "Video04": Clip("forest1.avi", 15, 200),
    "Video05": Clip("forest2.avi", 15, 245),
    "Video06": Clip("forest3.avi", 15, 255),
    "Video07": Clip("forest4.avi", 15, 219),
    "Video08": Clip("forest5.avi", 15, 216),
    "Video09": Clip("fBackYardFire.avi", 2, 241),
    "Video10": Clip("ForestFire1.avi", 15, 218),
    "Video11": Clip("fire1.avi", 5, 236),
    "Video12": Clip("40m_PanFire_20060824.avi", 30, 140),
}
FRAME_NAME = re.compile(r"(Video(?:0[1-9]|1[0-2]))_Frame_(\d{3})")
CREDIT = Credit(
    text=(
        "Clips: A. E. Çetin, VisiFire, Bilkent University. Outlines: Wahyono, Dharmawan, Harjoko, "
        "Chrystian and Adhinata, Data in Brief, 2022, doi:10.1016/j.dib.2022.107925."
    ),
    terms=(
        "The clips state no terms, so do not redistribute them. "
        "The authors of the outlines ask to be cited."
    ),
    url="http://signal.ee.bilkent.edu.tr/VisiFire/",
)


def frame_index(clip: Clip, number: int, fps: float) -> int:
    """Where in its video, counted from 0, the outlined frame `number` (from 1) lies."""
    return (number - 1) * max(1, round(fps) // clip.rate)
