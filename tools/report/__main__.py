"""Sums up the reports that -fplugin-arg-peepx-report=DIR wrote."""

import argparse
import contextlib
import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from comparison import compare
from folder import Build, read_folder
from image_pages import describe_image
from pages import Block, as_html, as_text
from unit_pages import describe_units


def write_whole(path: str, data: bytes) -> None:
    target = Path(path).resolve()
    draft = Path(f"{target}.{os.getpid()}")
    try:
        # A device or a pipe must not be replaced.
        if Path(path).exists() and not target.is_file():
            Path(path).write_bytes(data)
        else:
            draft.write_bytes(data)
            draft.replace(target)
    except OSError as fault:
        with contextlib.suppress(OSError):
            draft.unlink()
        sys.exit(f"{path}: error: cannot write: {fault.strerror}")


def describe(build: Build, top: int) -> Iterator[Block]:
    for image in build.images:
        yield from describe_image(image, top)
    if build.units:
        yield from describe_units(build.units, top, bool(build.images))


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="peepx-report", description=__doc__)
    parser.add_argument("folder", metavar="DIR")
    parser.add_argument("--compare", metavar="OLD", help="show what has changed since the build whose reports are in OLD")
    parser.add_argument("--image", metavar="GLOB", help="show only the images whose names match")
    parser.add_argument("--html", action="store_true", help="make one self-contained page, not text")
    parser.add_argument("-o", "--output", metavar="FILE", help="write to FILE, not to standard output")
    parser.add_argument("--top", type=int, default=20, metavar="N", help="rows in each table (default 20)")
    parser.add_argument("--reset", action="store_true", help="set what the program has counted to 0, and print nothing")
    parser.add_argument("--version", action="version", version="peepx-report @VERSION@")
    return parser.parse_args()


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    options = read_options()
    build = read_folder(options.folder, options.image)
    if options.reset:
        for unit in build.units:
            for remark in unit.remarks:
                for file in remark.count_files:
                    file.reset()
        return
    top = max(options.top, 0)
    blocks = compare(read_folder(options.compare, options.image), build, top) if options.compare else describe(build, top)
    data = (as_html if options.html else as_text)(blocks).encode(errors="replace")
    if options.output:
        write_whole(options.output, data)
    else:
        sys.stdout.buffer.write(data)


main()
