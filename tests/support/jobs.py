"""Small jobs that worker processes can import."""

import os
import time
import uuid
from types import SimpleNamespace

from flamesmith.core.errors import InputError


def prepare_reader(folder, file):
    text, preparation = (folder / "word").read_text() + file.read_text(), uuid.uuid4()

    def work(job):
        time.sleep(0.01)
        return SimpleNamespace(
            text=f"{text}{job}", preparation=preparation, pid=os.getpid(), folder=folder
        )

    return work


def refuse(job):
    raise InputError(f"job {job} is wrong")


def die(job):
    os._exit(1)
