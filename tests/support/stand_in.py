"""A real DVC and git project whose three trivial stages end in a release.

Run as a script, this is those stages.
"""

import json
import shutil
import sys
from contextlib import chdir
from pathlib import Path

PIPELINE = """
stages:
  crop:
    cmd: {run} crop
    deps: [data/raw/flames.txt]
    outs: [data/crops.txt: {{push: false}}]
  train_gan:
    cmd: {run} train_gan
    params: [train_gan]
    deps: [data/crops.txt]
    outs: [data/weights.txt: {{push: false}}]
  package:
    cmd: {run} package
    params: [params.yaml: ]
    deps: [data/weights.txt, data/raw/backgrounds.txt]
    outs: [data/release]
"""


def make_project(project):
    from dvc.repo import Repo
    from support.commands import git

    (project / "data/raw").mkdir(parents=True)
    (project / "data/raw/flames.txt").write_text("private footage")
    set_backgrounds(project, 10)
    run = f"python {Path(__file__).as_posix()}"
    (project / "dvc.yaml").write_text(PIPELINE.format(run=run))
    (project / ".gitignore").write_text("/data/\n.flamesmith/\n")
    set_params(project)
    git("init", "--initial-branch=main", cwd=project)
    Repo.init(str(project)).close()
    git("add", ".", cwd=project)
    git("commit", "-m", "Start", cwd=project)
    build(project)


def set_remote(project, url, **options):
    lines = "".join(f"    {key} = {value}\n" for key, value in {"url": url, **options}.items())
    head = "[core]\n    analytics = false\n    remote = storage\n['remote \"storage\"']\n"
    (project / ".dvc/config").write_text(head + lines)


def set_backgrounds(project, count):
    (project / "data/raw/backgrounds.txt").write_text("photo\n" * count)


def set_params(project, steps=1, seed=0, **described):
    params = {"train_gan": {"steps": steps}, "fuse": {"seed": seed}, "described": described}
    (project / "params.yaml").write_text(json.dumps(params))


def build(project, *only):
    from dvc.repo import Repo

    with chdir(project), Repo() as repo:
        repo.reproduce(list(only) or None, single_item=bool(only))


def package():
    from support.releases import drawn_scene, make_release

    from flamesmith.release.manifest import Source

    params = json.loads(Path("params.yaml").read_text())
    count = len(Path("data/raw/backgrounds.txt").read_text().splitlines())
    scenes = [drawn_scene(number, seed=params["fuse"]["seed"]) for number in range(count)]
    sources = [Source(role="backgrounds", name="yard", pictures=count, terms="CC0")]
    fields = params.pop("described") | {"sources": sources, "params": params}
    make_release(Path("data/release"), scenes, per_shard=4, **fields)


if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).parents[1])
    match sys.argv[1]:
        case "crop":
            shutil.copyfile("data/raw/flames.txt", "data/crops.txt")
        case "train_gan":
            Path("data/weights.txt").write_text(f"trained on {Path('data/crops.txt').read_text()}")
        case "package":
            package()
