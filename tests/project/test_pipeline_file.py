"""dvc.yaml, params.yaml and the params reference agree with the code."""

import sys
from importlib import import_module
from pathlib import Path

import grimp
import pytest
from ruamel.yaml import YAML
from support.commands import run

from flamesmith.project.presets import Preset
from flamesmith.project.settings import fields_of, params_text, preset_values
from flamesmith.stages.catalogue import SECTIONS, model_of

ROOT = Path(__file__).parents[2]
STAGES = YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"]


def depends_on(stage, path):
    return any(Path("src", path).is_relative_to(dep) for dep in STAGES[stage]["deps"])


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph("flamesmith", exclude_type_checking_imports=True, cache_dir=None)


def test_the_generated_files_are_in_step():
    run(sys.executable, ROOT / "scripts/generate.py", "--check")


def test_a_stage_its_module_and_its_section_share_a_name():
    assert list(STAGES) == list(SECTIONS)
    for name, stage in STAGES.items():
        assert stage["cmd"].split()[-1] == name
        assert stage["params"][0] in (name, {"params.yaml": None})
        assert import_module(f"flamesmith.stages.{name}").Params is model_of(name)


@pytest.mark.parametrize("stage", STAGES)
def test_deps_cover_what_a_stage_imports(imports, stage):
    module = f"flamesmith.stages.{stage}"
    used = {module} | imports.find_upstream_modules(module)
    files = [name.replace(".", "/") + ".py" for name in used if not imports.find_children(name)]
    assert [file for file in files if not depends_on(stage, file)] == []
    assert all((ROOT / d).exists() for d in STAGES[stage]["deps"] if d.startswith("src/"))


@pytest.mark.parametrize(
    ("edited", "retrained"),
    [
        ("fusion/compositor.py", []),
        ("release/manifest.py", []),
        ("detector/network.py", []),
        ("sources/backgrounds.py", []),
        ("training/sampling.py", []),
        ("training/ddpm.py", ["train_ddpm"]),
        ("nets/unet.py", ["train_ddpm"]),
        ("training/gan.py", ["train_gan"]),
    ],
)
def test_an_edit_retrains_only_what_uses_it(edited, retrained):
    assert (ROOT / "src/flamesmith" / edited).exists()
    stale = [stage for stage in STAGES if depends_on(stage, f"flamesmith/{edited}")]
    assert [stage for stage in stale if stage.startswith("train_")] == retrained


def test_only_the_release_is_pushed():
    outputs = [
        out for s in STAGES.values() for kind in ("outs", "metrics") for out in s.get(kind, ())
    ]
    pushed = [
        out
        for out in outputs
        if isinstance(out, str) or any(o.get("push", True) for o in out.values())
    ]
    assert pushed == ["data/release"]


@pytest.mark.parametrize("preset", Preset)
def test_a_preset_is_valid_and_reads_back(preset):
    values = preset_values(preset)
    assert YAML(typ="safe").load(params_text(values)) == values


@pytest.mark.parametrize("section", SECTIONS)
def test_every_param_is_described(section):
    schema = model_of(section).model_json_schema()
    for node in (schema, *schema.get("$defs", {}).values()):
        assert [
            n for n, field in fields_of(node, schema).items() if not field.get("description")
        ] == []


def test_checking_params_loads_nothing_heavy():
    code = (
        "import sys; from flamesmith.stages.catalogue import parse_params; parse_params({})\n"
        "print(*{'torch', 'cv2', 'dvc', 'prefect'} & set(sys.modules))"
    )
    assert run(sys.executable, "-c", code).stdout.split() == []
