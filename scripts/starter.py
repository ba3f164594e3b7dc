"""Give the checkout, which is itself a project, starter data wherever it has no sources yet."""

import shutil
from pathlib import Path

from flamesmith.core.exits import errors_as_messages
from flamesmith.core.files import WORK
from flamesmith.project.inputs import RAW, make_raw_folders
from flamesmith.project.starter import STARTERS
from flamesmith.release.manifest import STARTER

if __name__ == "__main__":
    with errors_as_messages():
        make_raw_folders(Path())
        for role, draw in STARTERS.items():
            if all(path.name.startswith((".", "README")) for path in (RAW / role).iterdir()):
                shutil.rmtree(WORK / STARTER, ignore_errors=True)
                draw(WORK / STARTER)  # aside, so that an interrupted draw is never taken as whole
                (WORK / STARTER).rename(RAW / role / STARTER)
