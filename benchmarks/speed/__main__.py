"""Print the speed table: each path against its peer, in one run, on the same cores.

    python benchmarks/speed [PART...] [--backgrounds DIR] [--paste SCRIPT] [--project DIR]

--paste is a Cut-Paste-Learn script that reads the same backgrounds. `SCRIPT paste OUT COUNT` must
write scenes of 640 px and print how many it made a second. The rows that need it, or a built
--project, are left out without them.
"""

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

from timing import HEADER

PARTS = ("scenes", "networks", "releases", "reading")


def main() -> None:
    """Run the parts that the arguments name, or all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}, scaling")
    parser.add_argument("--backgrounds", type=Path, help="default: the starter photos")
    parser.add_argument("--paste", type=Path)
    parser.add_argument("--project", type=Path, default=Path())
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"  # before torch loads: in-process rows use one core
    with tempfile.TemporaryDirectory() as scratch:
        if not args.backgrounds:
            from flamesmith.project.starter import draw_backgrounds

            args.backgrounds = Path(scratch, "photos")
            draw_backgrounds(args.backgrounds)
        print(HEADER)
        for part in args.parts or PARTS:
            for row in import_module(part).rows(args, Path(scratch, part)):
                print(row, flush=True)


if __name__ == "__main__":
    main()
