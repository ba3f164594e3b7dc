"""Reading the graph from DVC, and running one stage through it."""

import pytest
from support.toy_pipeline import FLAMES, ORDERS, WEIGHTS

from flamesmith.core.errors import InputError
from flamesmith.flows.graph import is_stale, read_stages, restore_outputs
from flamesmith.flows.repro import StageError, reproduce


def test_stages_follow_the_graph(project):
    stages = read_stages(project)
    assert [(s.name, s.after, s.makes_weights) for s in stages] == [
        ("train_gan", (), True),
        ("fuse", ("train_gan",), False),
        ("package", ("fuse",), False),
    ]


def test_weights_that_an_interrupted_training_removed_come_back(project):
    training = read_stages(project)[0]
    assert not restore_outputs(project, training)
    reproduce(project, training.name, print)
    assert not is_stale(project, training)
    (project / FLAMES / "second").touch()
    (project / WEIGHTS).unlink()
    assert restore_outputs(project, training)
    assert (project / WEIGHTS).read_text() == "first"
    assert is_stale(project, training)


def test_a_failure_is_told_apart_by_its_cause(project):
    with pytest.raises(InputError, match=r"No such file.*gan\.safetensors"):
        reproduce(project, "fuse", print)
    reproduce(project, "train_gan", print)
    (project / ORDERS).write_text("exit 2\nexit 75\nexit 1")
    with pytest.raises(InputError) as refused:
        reproduce(project, "fuse", print)
    assert str(refused.value) == "fuse: the [bold]yard[/] is 100%s wrong.\nMend it."
    for may_pass in (True, False):
        with pytest.raises(StageError) as failed:
            reproduce(project, "fuse", print)
        assert failed.value.may_pass == may_pass


def test_a_broken_pipeline_file_is_bad_input(project):
    (project / "dvc.yaml").write_text("stages: [")
    with pytest.raises(InputError, match=r"dvc\.yaml"):
        read_stages(project)
