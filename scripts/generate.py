"""Rewrite the files that follow from the code: params.yaml, docs/params.md and dvc.yaml's deps."""

import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import grimp

from flamesmith.core.params import allowed_values
from flamesmith.project.presets import Preset
from flamesmith.project.settings import fields_of, inline, params_text, preset_values
from flamesmith.stages.catalogue import SECTIONS, model_of

ROOT = Path(__file__).resolve().parents[1]
WIDTH = 120
FEW_FILES = 3
INTRODUCTION = """\
# Params

<!-- `make generated` writes this page from the params models and the presets. -->

Each stage reads the section of `params.yaml` that has its name. Change a value in the file, with
`flamesmith run --set fuse.count=5000`, or with `dvc exp run -S fuse.count=5000`. Only that stage
and those after it run again. An unknown or out-of-range param is named, with what it allows, before
any stage does any work.

`flamesmith init --preset NAME` writes `params.yaml` once, from the defaults and that preset.

| Preset | For |
|---|---|
| quick | a first look: small, starts from the bundled weights, and downloads nothing |
| cpu | a good dataset on a CPU, trained from scratch. These are the defaults. |
| gpu | larger networks and more scenes, for one GPU |
| paper | the paper's networks and rectangle fusion |

How the work is run is set in the environment, and changing it reruns nothing:

| Variable | Meaning | Default |
|---|---|---|
| `FLAMESMITH_WORKERS` | worker processes | one for each core |
| `FLAMESMITH_DASK` | address of a [Dask scheduler](clusters.md) for `sample` and `fuse` | none |
| `CUDA_VISIBLE_DEVICES` | the GPUs that PyTorch may use; empty for none | all |
"""


def code_deps(graph: grimp.ImportGraph, stage: str) -> list[str]:
    """The code that a stage imports, as few paths as are harmless.

    A training names each file, because running it again is dear. Another stage names a package
    that it uses much of: at worst it runs again and writes the same bytes, and DVC stops there.
    """
    module = f"flamesmith.stages.{stage}"
    used = {module} | (graph.find_upstream_modules(module) if module in graph.modules else set())
    paths = set()
    for name in used:
        if name in graph.modules and graph.find_children(name):
            continue  # a package's __init__ holds no code
        package = name.rpartition(".")[0]
        siblings = graph.find_children(package)
        much = len(siblings & used) > FEW_FILES and not stage.startswith("train_")
        if package == "flamesmith.core" or siblings <= used or much:
            paths.add("src/" + package.replace(".", "/"))
        else:
            paths.add("src/" + name.replace(".", "/") + ".py")
    return sorted(paths, key=lambda path: ("/stages/" not in path, path))


def pipeline_text() -> str:
    """dvc.yaml, with each stage's code deps brought up to date."""
    graph = grimp.build_graph("flamesmith", exclude_type_checking_imports=True, cache_dir=None)

    def rewrite(match: re.Match[str]) -> str:
        deps = match["deps"].replace(",", " ").split()
        data = [
            d for d in deps if not d.endswith(".py") and not (ROOT / d / "__init__.py").exists()
        ]
        lines = _wrap(f"deps: [{', '.join(data)},", " " * 4)
        lines += _wrap(", ".join(code_deps(graph, match["stage"])) + "]", " " * 6)
        return match["head"] + "\n".join(lines)

    stage = r"(?P<head>stage\.py (?P<stage>\w+)\n.*\n) +deps: \[(?P<deps>[^]]*)]"
    return re.sub(stage, rewrite, (ROOT / "dvc.yaml").read_text(encoding="utf-8"))


def reference_text() -> str:
    """docs/params.md."""
    presets = {preset: preset_values(preset) for preset in Preset}
    lines = [INTRODUCTION]
    for section in SECTIONS:
        schema = model_of(section).model_json_schema()
        values = {preset: presets[preset][section] for preset in Preset}
        if rows := list(_rows(schema, schema, values, "")):
            head = ["| Param | Meaning | Allowed | Default | Presets |", "|---|---|---|---|---|"]
            lines += [f"## {section}\n", *head, *rows, ""]
    return "\n".join(lines)


def generated() -> dict[Path, str]:
    """What each generated file should hold."""
    return {
        ROOT / "params.yaml": params_text(preset_values(Preset.QUICK)),
        ROOT / "docs/params.md": reference_text(),
        ROOT / "dvc.yaml": pipeline_text(),
    }


def _wrap(text: str, indent: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent=indent, subsequent_indent=" " * 6)


def _rows(
    node: dict[str, Any], schema: dict[str, Any], values: dict[Preset, Any], prefix: str
) -> Iterator[str]:
    for name, field in fields_of(node, schema).items():
        own = {preset: values[preset][name] for preset in Preset}
        if "properties" in field:
            yield from _rows(field, schema, own, f"{prefix}{name}.")
            continue
        default = own[Preset.CPU]
        others = ", ".join(f"{p}: `{inline(v)}`" for p, v in own.items() if v != default)
        meaning = " ".join(field.get("description", "").split())
        cells = [
            f"`{prefix}{name}`",
            meaning,
            allowed_values(field),
            f"`{inline(default)}`",
            others,
        ]
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


if __name__ == "__main__":
    stale = {
        path: text
        for path, text in generated().items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }
    if "--check" in sys.argv and stale:
        sys.exit(f"Out of step with the code: {[p.name for p in stale]}. Run `make generated`.")
    for path, text in stale.items():
        path.write_text(text, encoding="utf-8", newline="\n")
