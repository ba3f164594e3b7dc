"""The `report` stage: one page that says whether to train on the release, and shows why."""

from pathlib import Path

from flamesmith.core.files import atomic
from flamesmith.core.params import Section as Params
from flamesmith.report.page import render_page

REPORT = Path("reports/index.html")


def main(params: Params) -> None:
    """Write reports/index.html."""
    page = render_page(Path())
    with atomic(REPORT) as partial:
        partial.write_bytes(page.encode(errors="replace"))
    print(f"The report is {REPORT}.")
