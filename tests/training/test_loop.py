"""Training resumes exactly, keeps its best weights, and stops when it goes wrong."""

import json
import shutil
import sys
from importlib import import_module

import pytest
import torch
from support.commands import run
from support.flames import TINY
from support.processes import background, free_port, wait_until

from flamesmith.core.errors import InputError
from flamesmith.nets.weights import read_weights
from flamesmith.training import validation
from flamesmith.training.ddpm import DdpmTrainer
from flamesmith.training.gan import GanTrainer
from flamesmith.training.loop import TrainingFailed
from flamesmith.training.trainer import Trainer


def train(kind, **changes):
    stage = import_module(f"flamesmith.stages.train_{kind}")
    stage.main(stage.Params(**TINY[f"train_{kind}"] | changes))


def take_outputs(project, kind):
    """The bytes of the weights and the curve. The project is left as if it had never trained."""
    paths = project / f"data/models/{kind}.safetensors", project / f"reports/curves/{kind}.csv"
    contents = [path.read_bytes() for path in paths]
    for folder in ".flamesmith", "data/models", "reports":
        shutil.rmtree(project / folder)
    return contents


def at_step(monkeypatch, when, action):
    step, taken = Trainer.step, []

    def watched(self, number):
        if number == when:
            action(self)
        taken.append(number)
        return step(self, number)

    monkeypatch.setattr(Trainer, "step", watched)
    return taken


def interrupt(trainer):
    raise KeyboardInterrupt


@pytest.mark.parametrize("kind", ["gan", "ddpm", "upscaler"])
def test_an_interrupted_training_ends_with_the_same_bytes(project, monkeypatch, kind):
    train(kind)
    undisturbed = take_outputs(project, kind)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        at_step(patch, 4, interrupt)
        train(kind)
    taken = at_step(monkeypatch, None, None)
    train(kind)
    assert taken == [3, 4, 5, 6]
    assert take_outputs(project, kind) == undisturbed


def test_a_truncated_checkpoint_is_named_and_never_used(project, capsys):
    train("ddpm")
    weights = (project / "data/models/ddpm.safetensors").read_bytes()
    (checkpoint,) = project.glob(".flamesmith/work/train_ddpm/*/checkpoint.safetensors")
    checkpoint.write_bytes(checkpoint.read_bytes()[:-100])
    train("ddpm")
    assert "checkpoint.safetensors" in capsys.readouterr().out
    assert take_outputs(project, "ddpm")[0] == weights


def test_the_best_weights_are_kept_and_not_the_last(project, monkeypatch):
    monkeypatch.setattr(DdpmTrainer, "validate", lambda self, step: abs(step - 4))
    train("ddpm")
    assert read_weights(project / "data/models/ddpm.safetensors", "ddpm")[1]["step"] == 4


def test_nan_stops_the_run_and_names_the_last_good_checkpoint(project, monkeypatch):
    at_step(monkeypatch, 3, lambda self: next(self.network.parameters()).data.fill_(torch.nan))
    with pytest.raises(TrainingFailed, match=r"step 4: .* NaN.* checkpoint, of step 2"):
        train("ddpm")
    assert not (project / "data/models").exists()


def test_a_collapsed_generator_stops_the_run(project, monkeypatch):
    def deafen(trainer):
        for network in trainer.network, trainer.average:
            network.project.register_forward_hook(lambda layer, z, out: out * 0)

    monkeypatch.setattr(validation, "COLLAPSE_FROM_STEP", 3)
    at_step(monkeypatch, 3, deafen)
    with pytest.raises(TrainingFailed, match="collapsed"):
        train("gan")
    assert not (project / "data/models").exists()


def test_bundled_weights_of_another_size_get_a_message(project):
    with pytest.raises(InputError, match="start_from to scratch"):
        train("gan", start_from="bundled")


@pytest.mark.parametrize(
    ("sides", "changed"),
    [("both", [4, 4, 4]), ("real", [4, 0, 0]), ("generated", [0, 4, 4]), ("none", [0, 0, 0])],
)
def test_diffaugment_reaches_both_sides_in_both_updates(project, monkeypatch, sides, changed):
    seen, scores = [], GanTrainer._scores

    def watched(self, images):
        blanked = (images.detach() == 0).all(1).flatten(1).any(1)  # by the cutout
        seen.extend(int(part.sum()) for part in blanked.split(4))
        return scores(self, images)

    monkeypatch.setattr(GanTrainer, "_scores", watched)
    train("gan", steps=1, diffaugment=sides)
    assert seen == changed  # real and generated for the discriminator, then for the generator


@pytest.mark.slow
def test_a_killed_process_ends_with_the_same_bytes(project):
    params = {"train_gan": TINY["train_gan"] | {"steps": 150, "validate_every": 30}}
    (project / "params.yaml").write_text(json.dumps(params))
    stage = "flamesmith.stages", "train_gan"
    with background(*stage, log=project / "log") as process:
        wait_until(lambda: list(project.glob(".flamesmith/work/*/*/checkpoint.safetensors")))
        process.kill()
    assert not (project / "data/models").exists()
    run(sys.executable, "-m", *stage)
    resumed = take_outputs(project, "gan")
    run(sys.executable, "-m", *stage)
    assert take_outputs(project, "gan") == resumed


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["gan", "ddpm"])
def test_two_processes_train_in_step(project, kind):
    (project / "each.py").write_text(
        "import os\n"
        "from flamesmith.nets.weights import save_weights\n"
        "from flamesmith.stages.__main__ import main\n"
        "from flamesmith.training.loop import Run\n"
        "finish = Run.finish\n"
        "def and_save(run):\n"
        "    finish(run)\n"
        "    path = run.best.with_name(os.environ['RANK'] + '.rank')\n"
        "    save_weights(path, 'rank', run.trainer.state(), {}, half=False)\n"
        "Run.finish = and_save\n"
        "main()\n"
    )
    place = "--master-addr", "127.0.0.1", "--master-port", free_port()
    run("torchrun", "--nproc-per-node", 2, *place, "each.py", f"train_{kind}")
    first, second = (path.read_bytes() for path in project.glob(".flamesmith/work/*/*/*.rank"))
    assert first == second
    assert read_weights(project / f"data/models/{kind}.safetensors", kind)[1]["step"] > 0
