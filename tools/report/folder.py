"""Reads a folder of reports. A bad file ends the program with a message that names it."""

import fnmatch
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from images import Image, read_image
from units import Unit, read_unit

NEWEST_VERSIONS = {"peepx-report": 1, "peepx-image": 1}


@dataclass
class Build:
    folder: str
    units: list[Unit]
    images: list[Image]  # the largest first


def read_report(path: Path) -> Unit | Image:
    report = json.loads(path.read_bytes())
    if report["format"] not in NEWEST_VERSIONS:
        raise ValueError("this is not a peepx report")
    if report["version"] > NEWEST_VERSIONS[report["format"]]:
        raise ValueError(f"format version {report['version']} needs a newer peepx-report")
    return read_image(report) if report["format"] == "peepx-image" else read_unit(report, path.parent)


def read_or_exit(path: Path) -> Unit | Image:
    try:
        return read_report(path)
    except json.JSONDecodeError as fault:
        sys.exit(f"{path}:{fault.lineno}:{fault.colno}: error: this report is damaged or cut short: {fault.msg}")
    except (KeyError, TypeError, AttributeError, RecursionError) as fault:
        sys.exit(f"{path}: error: this is not a peepx report ({fault!r})")
    except (OSError, ValueError, OverflowError) as fault:
        sys.exit(f"{path}: error: {fault}")


def read_folder(folder: str, image_glob: str | None) -> Build:
    reports = [read_or_exit(path) for path in sorted(Path(folder).glob("*.json"))]
    if not reports:
        sys.exit(f"{folder}: error: no reports here; compile with -fplugin-arg-peepx-report={folder}")
    images = sorted((report for report in reports if isinstance(report, Image)), key=lambda image: -image.size)
    if image_glob is None:
        return Build(folder, [report for report in reports if isinstance(report, Unit)], images)
    chosen = [image for image in images
              if any(fnmatch.fnmatchcase(name, image_glob) for name in (image.name, Path(image.name).name))]
    if not chosen:
        sys.exit(f"{folder}: error: no image matches {image_glob!r}; there are {[image.name for image in images]}")
    return Build(folder, [], chosen)
