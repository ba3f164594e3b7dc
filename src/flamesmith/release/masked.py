"""What a segmentation export keeps of objects that have a box and no mask.

A box is never passed off as a mask, and no object of a class that is taught goes unlabelled.
"""

from dataclasses import replace

from flamesmith.core.errors import InputError
from flamesmith.release.items import Item


def keep_masked(groups: dict[str, list[Item]], classes: list[str]) -> tuple[list[Item], list[str]]:
    """The pictures of each named group that can be labelled with masks alone, and notes.

    A class with no mask anywhere is not taught, and loses its boxes. A picture with a bare box of
    any other class is left out.
    """
    objects = [thing for items in groups.values() for item in items for thing in item.objects]
    taught = {thing.class_id for thing in objects if thing.rle}
    kept, notes = [], []
    if untaught := sorted({thing.class_id for thing in objects} - taught):
        names = ", ".join(classes[number] for number in untaught)
        notes.append(f"These classes have boxes but no masks, so are not labelled here: {names}.")
    for what, items in groups.items():
        whole = [
            replace(item, objects=[thing for thing in item.objects if thing.rle])
            for item in items
            if all(thing.rle or thing.class_id not in taught for thing in item.objects)
        ]
        if left_out := len(items) - len(whole):
            said = (
                f"{left_out:,} of the {len(items):,} {what} have an object with a box but no mask"
            )
            if left_out > sum(bool(item.objects) for item in whole):
                raise InputError(
                    f"{said}, which YOLO-seg cannot hold. Export as yolo, or as coco, which keeps "
                    "the masks that there are."
                )
            notes.append(f"{said}, and are left out.")
        kept += whole
    return kept, notes
