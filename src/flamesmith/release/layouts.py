"""The names of the export formats, light enough for `--help`."""

from enum import StrEnum


class Format(StrEnum):
    """A folder layout that a trainer reads."""

    YOLO = "yolo"
    YOLO_SEG = "yolo-seg"
    COCO = "coco"
    VOC = "voc"
