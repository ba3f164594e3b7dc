"""One small labelled set, written in each format as its tool writes it."""

import csv
import json
import shutil
from xml.sax.saxutils import escape, quoteattr

import cv2
import numpy as np
from PIL import Image
from pycocotools import mask as coco_mask

WIDTH, HEIGHT = 96, 64
CLASSES = ["smoke", "Fire"]
# The class and box of each object. A format with outlines gets the diamond inside the box.
SAMPLE = {
    "yard (1).jpg": [("Fire", (8, 12, 40, 52)), ("Fire", (50, 20, 90, 60))],
    "Küche [2].jpg": [("Fire", (30, 4, 70, 44)), ("smoke", (2, 2, 22, 18))],
    "火 3.jpg": [("smoke", (10, 10, 60, 40))],
}


def photo(seed, size_wh=(WIDTH, HEIGHT)):
    """A smooth picture that is like no other seed's, in layout or in colour."""
    rng = np.random.default_rng(seed)
    palette = rng.integers(0, 256, (2, 3), np.uint8)
    coarse = palette[rng.integers(0, 2, (8, 8))] // 4 * 3 + rng.integers(0, 20, (8, 8, 1), np.uint8)
    return cv2.resize(coarse, size_wh, interpolation=cv2.INTER_LINEAR)


def save(path, content, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, np.ndarray):
        content = Image.fromarray(content)
    if isinstance(content, Image.Image):
        content.save(path, **options)
    elif isinstance(content, bytes):
        path.write_bytes(content)
    else:
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        path.write_text(text, encoding="utf-8", newline="")
    return path


def save_video(path, frames, fps=15):
    path.parent.mkdir(parents=True, exist_ok=True)
    size = frames[0].shape[1], frames[0].shape[0]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, size)
    for frame in frames:
        writer.write(np.ascontiguousarray(frame[..., ::-1]))
    writer.release()
    return path


def zipped(folder):
    return type(folder)(shutil.make_archive(str(folder), "zip", folder.parent, folder.name))


def diamond(box):
    x1, y1, x2, y2 = box
    x, y = (x1 + x2) / 2, (y1 + y2) / 2
    return [(x, y1), (x2, y), (x, y2), (x1, y)]


def filled(box):
    mask = np.zeros((HEIGHT, WIDTH), np.uint8, order="F")
    mask[box[1] : box[3], box[0] : box[2]] = 1
    return mask


def runs(flat):
    edges = np.flatnonzero(np.diff(flat, prepend=0))
    return np.diff([0, *edges, len(flat)]).tolist()


def stem(name):
    return name.rpartition(".")[0]


def save_images(folder, sample):
    for seed, name in enumerate(sample):
        save(folder / name, photo(seed))


def yolo_row(label, box, outline=False):
    x1, y1, x2, y2 = np.divide(box, (WIDTH, HEIGHT) * 2)
    values = (x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1
    values = np.ravel(diamond((x1, y1, x2, y2))) if outline else values
    return " ".join([str(CLASSES.index(label)), *(f"{value:.6f}" for value in values)]) + "\n"


def yolo(folder, sample=SAMPLE, mixed=False):
    save_images(folder / "images", sample)
    save(folder / "data.yaml", f"names: {CLASSES}\n")
    for name, objects in sample.items():
        rows = (yolo_row(*one, outline=mixed and i == 0) for i, one in enumerate(objects))
        save(folder / "labels" / f"{stem(name)}.txt", "".join(rows))
    return folder


def voc_xml(name, objects, size_wh=(WIDTH, HEIGHT)):
    things = "".join(
        f"<object><name>{label}</name><bndbox><xmin>{x1}</xmin><ymin>{y1}</ymin>"
        f"<xmax>{x2}</xmax><ymax>{y2}</ymax></bndbox></object>\n"
        for label, (x1, y1, x2, y2) in objects
    )
    size = "<size><width>{}</width><height>{}</height></size>".format(*size_wh)
    return f"<annotation>\n<filename>{escape(name)}</filename>{size}\n{things}</annotation>\n"


def voc(folder, sample=SAMPLE):
    save_images(folder / "JPEGImages", sample)
    for name, objects in sample.items():
        save(folder / "Annotations" / f"{stem(name)}.xml", voc_xml(name, objects))
    return folder


def coco_data(sample=SAMPLE, outline="box"):
    annotations = []
    for image_id, objects in enumerate(sample.values()):
        for label, box in objects:
            size = [HEIGHT, WIDTH]
            outlines = {
                "box": [],
                "polygon": [np.ravel(diamond(box)).tolist()],
                "rle": {"size": size, "counts": coco_mask.encode(filled(box))["counts"].decode()},
                "runs": {"size": size, "counts": runs(filled(box).ravel("F").astype(int))},
            }
            annotations.append(
                {
                    "id": len(annotations),
                    "image_id": image_id,
                    "category_id": CLASSES.index(label) + 1,
                    "bbox": [box[0], box[1], box[2] - box[0], box[3] - box[1]],
                    "segmentation": outlines[outline],
                }
            )
    size = {"width": WIDTH, "height": HEIGHT}
    return {
        "images": [{"id": i, "file_name": name, **size} for i, name in enumerate(sample)],
        "annotations": annotations,
        "categories": [{"id": i, "name": name} for i, name in enumerate(CLASSES, 1)],
    }


def coco(folder, sample=SAMPLE, outline="box"):
    save_images(folder / "images", sample)
    save(folder / "annotations" / "instances_default.json", coco_data(sample, outline))
    return folder


def cvat(folder, sample=SAMPLE):
    save_images(folder / "images", sample)
    labels = "".join(f"<label><name>{name}</name></label>" for name in CLASSES)
    xml = f"<annotations><meta><task><labels>{labels}</labels></task></meta>\n"
    for name, objects in sample.items():
        xml += f'<image name={quoteattr(name)} width="{WIDTH}" height="{HEIGHT}">\n'
        for label, box in objects:
            xml += '<box label="{}" xtl="{}" ytl="{}" xbr="{}" ybr="{}"/>\n'.format(label, *box)
        xml += "</image>\n"
    save(folder / "annotations.xml", xml + "</annotations>\n")
    return folder


def labelme(folder, sample=SAMPLE):
    save_images(folder, sample)
    for name, objects in sample.items():
        shapes = [{"label": label, "points": diamond(box)} for label, box in objects]
        data = {"shapes": shapes, "imagePath": f"..\\old\\{name}", "imageData": None}
        save(folder / f"{stem(name)}.json", data | {"imageWidth": WIDTH, "imageHeight": HEIGHT})
    return folder


def via_region(box, attributes):
    xs, ys = zip(*diamond(box), strict=True)
    shape = {"name": "polygon", "all_points_x": xs, "all_points_y": ys}
    return {"shape_attributes": shape, "region_attributes": attributes}


def via_json(folder, sample=SAMPLE):
    save_images(folder / "frames", sample)
    files = {
        f"{name}123": {
            "filename": name,
            "regions": [via_region(b, {"type": c}) for c, b in objects],
        }
        for name, objects in sample.items()
    }
    save(folder / "project.json", {"_via_settings": {}, "_via_img_metadata": files})
    return folder


def save_via_csv(path, sample):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(["filename", "region_count", "region_shape_attributes", "region_attributes"])
        for name, objects in sample.items():
            regions = [via_region(box, {label: "1"}).values() for label, box in objects]
            for region in regions or [({}, {})]:
                rows.writerow([name, len(objects), *map(json.dumps, region)])
    return path


def via_csv(folder, sample=SAMPLE):
    save_images(folder, sample)
    save_via_csv(folder / "export.csv", sample)
    return folder


def masks(folder, sample=SAMPLE):
    save_images(folder / "images", sample)
    save(
        folder / "labelmap.txt", "# label:color\nbackground:0,0,0::\nsmoke:9,9,99::\nFire:250,9,9::"
    )
    for name, objects in sample.items():
        mask = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
        for label, box in objects:
            mask[filled(box) > 0] = {"smoke": (9, 9, 99), "Fire": (250, 9, 9)}[label]
        save(folder / "masks" / f"{stem(name)}.png", mask)
    return folder


WRITERS = {
    "yolo": yolo,
    "yolo mixed": lambda folder, sample=SAMPLE: yolo(folder, sample, mixed=True),
    "voc": voc,
    "coco": coco,
    "coco polygon": lambda folder, sample=SAMPLE: coco(folder, sample, "polygon"),
    "coco rle": lambda folder, sample=SAMPLE: coco(folder, sample, "rle"),
    "coco runs": lambda folder, sample=SAMPLE: coco(folder, sample, "runs"),
    "cvat": cvat,
    "labelme": labelme,
    "via json": via_json,
    "via csv": via_csv,
    "masks": masks,
}


def objects_of(labelled):
    """A set that was read, in the form of SAMPLE."""
    return {
        picture.name.rpartition("/")[2]: sorted(
            (region.label, tuple(round(edge, 1) for edge in region.xyxy))
            for region in picture.regions
        )
        for picture in labelled.pictures
    }
