"""A real git and DVC project whose three stages take no time, for testing the flows around them."""

import json
import os
import sys
import time
from pathlib import Path

ORDERS = Path("orders.txt")  # what `fuse` is to do instead of its work, a line for each attempt
FLAMES, BACKGROUNDS = Path("data/raw/flames"), Path("data/raw/backgrounds")
WEIGHTS = Path("data/models/gan.safetensors")
PIPELINE = """\
stages:
  package:  # out of order, so that the flow must follow the graph
    cmd: python stages.py package
    deps: [data/scenes.json]
    outs: [data/release]
  train_gan:
    cmd: python stages.py train_gan
    deps: [data/raw/flames]
    outs: [data/models/gan.safetensors: &local {push: false}]
  fuse:
    cmd: python stages.py fuse
    params: [fuse]
    deps: [data/raw/backgrounds, data/models/gan.safetensors]
    outs: [data/scenes.json: *local, reports/sheets/scenes.png: *local]
    metrics: [reports/metrics/fuse.json: *local]
"""


def make_project(project):
    from flamesmith.project.creation import GITIGNORE
    from flamesmith.project.installation import copy_template
    from flamesmith.project.repository import remote_url, start_repository

    project.mkdir()
    copy_template(project, ("pipeline", ".dvcignore", ".dvc/config", ".dvc/.gitignore"))
    files = {
        "dvc.yaml": PIPELINE,
        "params.yaml": "fuse:\n  count: 10  # how many\n",
        ".gitignore": GITIGNORE,
        "stages.py": f"import sys\nsys.path.insert(0, {str(Path(__file__).parents[1])!r})\n"
        "from support import toy_pipeline\ngetattr(toy_pipeline, sys.argv[1])()\n",
        FLAMES / "first": "",
        BACKGROUNDS / "first": "",
    }
    for name, text in files.items():
        _write(project / name, text)
    start_repository(project, remote_url(project, None))
    return project


def hanging_stage(project):
    """The process of a `fuse` that was told to hang, once it does."""
    import psutil
    from support.processes import wait_until

    mark = project / "hanging.pid"
    return psutil.Process(int(wait_until(lambda: mark.exists() and mark.read_text())))


def train_gan():
    _write(WEIGHTS, " ".join(sorted(path.name for path in FLAMES.iterdir())))


def fuse():
    from PIL import Image

    order, *later = ORDERS.read_text().split("\n") if ORDERS.exists() else [""]
    ORDERS.write_text("\n".join(later))
    if order == "hang":
        _write(Path("hanging.pid"), str(os.getpid()))
        time.sleep(600)
    if order.startswith("exit"):
        print("Error: the [bold]yard[/] is 100%s wrong.\nMend it.", file=sys.stderr)
        sys.exit(int(order.split()[1]))
    made = {"backgrounds": len(list(BACKGROUNDS.iterdir())), "weights": WEIGHTS.read_text()}
    _write(Path("data/scenes.json"), json.dumps(made))
    _write(Path("reports/metrics/fuse.json"), json.dumps({"scenes": {"all": made["backgrounds"]}}))
    Path("reports/sheets").mkdir(exist_ok=True)
    Image.new("RGB", (64, 32), "orange").save("reports/sheets/scenes.png")
    print("fused them all")


def package():
    from support.releases import drawn_scene, make_release

    from flamesmith.release.manifest import Source

    made = json.loads(Path("data/scenes.json").read_text())
    source = Source(role="backgrounds", name="yard", pictures=made["backgrounds"])
    scenes = [drawn_scene(number) for number in range(made["backgrounds"])]
    make_release(
        Path("data/release"), scenes, sources=[source], params={"weights": made["weights"]}
    )


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
