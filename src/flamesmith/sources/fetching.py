"""The public sets, and fetching one into a folder that `init` takes."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

import httpx

from flamesmith.core.errors import InputError
from flamesmith.core.files import sha256_file, write_json
from flamesmith.formats import bilkent, text, via
from flamesmith.formats.archives import unpack_zip
from flamesmith.formats.credits import CREDIT_FILE
from flamesmith.formats.labelled import Credit, LabelledSet
from flamesmith.formats.listing import is_litter
from flamesmith.formats.rejects import BadFile
from flamesmith.formats.source import read_source
from flamesmith.formats.video import read_timing
from flamesmith.sources.downloads import download

_WORK = ".fetch"  # unfinished downloads, and the checksums of finished ones
_CLIPS = "http://signal.ee.bilkent.edu.tr/VisiFire/Demo/FireClips"
_OUTLINES = (
    "https://raw.githubusercontent.com/Chrysophyt/Region-based-Annotation-Data-of-Fire-Images"
    "/599678beee74afbd2c61088d240c122329563fde/FireSegmentationDataset"
)
_FIRENET = "https://github.com/OlafenwaMoses/FireNET"
_CAIR = "https://github.com/cair/Fire-Detection-Image-Dataset"


@dataclass(frozen=True)
class PublicSet:
    """Where a set lies, and what it is for."""

    option: str  # of `init`
    credit: Credit
    urls: tuple[str, ...]
    folders: tuple[str, ...] = ()  # those to keep of a zip


PUBLIC_SETS = {
    "bilkent": PublicSet(
        "--flames",
        bilkent.CREDIT,
        tuple(f"{_OUTLINES}/{name}/{name}_GT.csv" for name in bilkent.CLIPS)
        + tuple(f"{_CLIPS}/{clip.file}" for clip in bilkent.CLIPS.values()),
    ),
    "firenet": PublicSet(
        "--test",
        Credit("FireNET, by Moses Olafenwa.", "MIT, as its repository states.", _FIRENET),
        (f"{_FIRENET}/releases/download/v1.0/fire-dataset.zip",),
        ("train", "validation"),
    ),
    "backgrounds": PublicSet(
        "--backgrounds",
        Credit(
            "The photos without fire of cair/Fire-Detection-Image-Dataset.",
            "MIT, as its repository states. The photos may have other owners.",
            _CAIR,
        ),
        (f"{_CAIR}/archive/2e5d7e36300b9dbf7e6dbab9c97fef0462a33c1a.zip",),
        ("normal_images",),
    ),
}


def fetch_set(public: PublicSet, folder: Path, mirror: str | None = None) -> LabelledSet:
    """Download what is missing or has changed in `folder`, and read the result as a check."""
    _claim(public, folder)
    record = folder / _WORK / "checksums.json"
    done: dict[str, dict[str, str]] = json.loads(record.read_bytes()) if record.exists() else {}
    with httpx.Client(timeout=60) as client:
        for url in public.urls:
            if url in done and _intact(folder, done[url]):
                continue
            file = folder / _WORK / url.rpartition("/")[2]
            download(
                client, f"{mirror.rstrip('/')}/{url.partition('://')[2]}" if mirror else url, file
            )
            try:
                placed = _place(file, folder, public.folders)
            except InputError as error:
                raise InputError(f"The download of {file.name} is not sound: {error}") from error
            finally:
                file.unlink(missing_ok=True)
            done[url] = {path.relative_to(folder).as_posix(): sha256_file(path) for path in placed}
            write_json(record, done)
    return read_source(folder)


def _claim(public: PublicSet, folder: Path) -> None:
    """Use an empty folder, or one that holds an earlier fetch of this set."""
    credit = folder / CREDIT_FILE
    ours = (folder / _WORK).is_dir() and credit.is_file()
    ours = ours and text.read_json(credit).get("url") == public.credit.url
    if folder.exists() and not ours and not all(is_litter(e.name) for e in folder.iterdir()):
        raise InputError(f"{folder} already holds other files. Choose an empty or a new folder.")
    (folder / _WORK).mkdir(parents=True, exist_ok=True)
    write_json(credit, asdict(public.credit))


def _intact(folder: Path, checksums: dict[str, str]) -> bool:
    files = ((folder / name, checksum) for name, checksum in checksums.items())
    return all(path.is_file() and sha256_file(path) == checksum for path, checksum in files)


def _place(file: Path, folder: Path, keep: tuple[str, ...]) -> list[Path]:
    """Move a download into `folder`. No host publishes checksums, so its content is checked."""
    if file.suffix == ".zip":
        return _place_zip(file, folder, keep)
    if file.suffix != ".csv":
        read_timing(file)
    elif not text.read_table(file, via.CSV_COLUMN):
        raise BadFile("it is not a VIA CSV")
    return [file.replace(folder / file.name)]


def _place_zip(file: Path, folder: Path, keep: tuple[str, ...]) -> list[Path]:
    unpacked = file.with_suffix("")
    placed = []
    try:
        if damaged := unpack_zip(file, unpacked):
            raise BadFile(str(damaged[0]))
        for path in sorted(filter(Path.is_file, unpacked.rglob("*"))):
            parts = path.relative_to(unpacked).parts
            if starts := [place for place, part in enumerate(parts[:-1]) if part in keep]:
                target = folder.joinpath(*parts[starts[0] :])
                target.parent.mkdir(parents=True, exist_ok=True)
                placed.append(path.replace(target))
    finally:
        shutil.rmtree(unpacked, ignore_errors=True)
    if not placed:
        raise BadFile(f"it has no folder {keep[0]}")
    return placed
