"""Writing params, and the runner's check of them."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML
from support.commands import run

from flamesmith.core.errors import InputError
from flamesmith.core.params import read_params
from flamesmith.project.presets import Preset
from flamesmith.project.settings import inline, params_text, preset_values, set_params


@pytest.fixture
def params(tmp_path):
    path = tmp_path / "params.yaml"
    path.write_text(params_text(preset_values(Preset.QUICK)), encoding="utf-8")
    return path


@given(st.text(min_size=1) | st.sampled_from(["no", "1e3", "null", "a: b", "# c", "[d", "e\nf"]))
def test_text_stays_text_on_one_line(text):
    assert "\n" not in inline(text)
    assert YAML(typ="safe").load(f"name: {inline(text)}  # a comment") == {"name": text}


def test_set_changes_its_own_lines_only(params):
    before = params.read_text(encoding="utf-8").splitlines()
    set_params(params, ["fuse.count=12", "sample.mix.gan=1e-3", "screen.keep=[yard/*, b]"])
    after = params.read_text(encoding="utf-8").splitlines()
    changed = [
        new.split(":")[0].strip() for old, new in zip(before, after, strict=True) if old != new
    ]
    assert changed == ["keep", "gan", "count"]
    values = read_params(params)
    assert (values["sample"]["mix"]["gan"], values["screen"]["keep"]) == (0.001, ["yard/*", "b"])


@pytest.mark.parametrize("assignment", ["fuse.count=[", "fuse.count.x=1", "fuse.=1", "count=1", ""])
def test_a_bad_assignment_changes_nothing(params, assignment):
    before = params.read_bytes()
    with pytest.raises(InputError):
        set_params(params, ["fuse.count=12", assignment])
    assert params.read_bytes() == before


def test_the_first_stage_names_every_wrong_param_before_any_work(params):
    params.write_text("fuse: {count: 0, recipie: paste}\ncrop: {size: 33}\nfusion: {}\n")
    said = run(
        sys.executable, "-m", "flamesmith.stages", "ingest", cwd=params.parent, code=2
    ).stderr
    assert "Unknown params section fusion. Allowed: ingest, " in said
    assert "Unknown param fuse.recipie. Allowed: " in said
    assert "Param fuse.count is 0" in said
    assert "Allowed: 32, 48, 64" in said
    assert list(params.parent.iterdir()) == [params]
