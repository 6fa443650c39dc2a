"""What has changed between two builds. Files are matched by their short names, so the builds may lie anywhere."""

import collections
import sys
from collections.abc import Iterable, Iterator

from folder import Build
from image_pages import room_in
from images import Image
from names import short_names
from pages import Block, Heading, Row, Table, percent

Sizes = Iterable[tuple[tuple[str, ...], int]]


def changes_table(title: str, headings: tuple[str, ...], old: Sizes, new: Sizes, top: int) -> Table:
    sizes: dict[tuple[str, ...], list[int]] = collections.defaultdict(lambda: [0, 0])
    for column, build in enumerate((old, new)):
        for names, size in build:
            sizes[names][column] += size
    rows = [Row((after - before, before, after), names) for names, (before, after) in sizes.items() if before or after]
    rows.sort(key=lambda row: (-abs(row.numbers[0]), row.texts))
    changed = sum(row.numbers[0] != 0 for row in rows)
    table = Table(title, ("change", "old", "new"), headings, rows if changed else [])
    return table.with_total().cut_to(min(top, changed))


def headline(what: str, before: int, after: int) -> str:
    return f"{after - before:+} bytes {what}: {before} before, {after} now ({percent(before, after)})"


def compare_images(old: Image, new: Image, top: int) -> Iterator[Block]:
    yield Heading(f"Image {new.name}" + f", beside {old.name}" * (old.name != new.name))
    yield headline("of flash", old.size, new.size)
    before = collections.Counter({region.name: region.size for region in old.regions})
    yield Table("Changes by region", ("change", "old", "new"), ("region", "room now"),
                [Row((region.size - before[region.name], before[region.name], region.size),
                     (region.name, room_in(region.length, region.size))) for region in new.regions])
    old_files, new_files = ([((part.owner,), part.size) for part in image.parts] for image in (old, new))
    yield changes_table("Changes by file", ("file",), old_files, new_files, top)
    old_parts, new_parts = ([((part.name, part.file), part.size) for part in image.parts] for image in (old, new))
    yield changes_table("Changes by function", ("function or data", "file"), old_parts, new_parts, top)


def unit_sizes(build: Build) -> Sizes:
    short = short_names(unit.source for unit in build.units)
    sizes = [((short[unit.source],), unit.size) for unit in build.units if unit.size is not None]
    if not sizes:
        sys.exit(f"{build.folder}: error: there are no sizes to compare; build at -Os or -Oz, with --specs=peepx.specs")
    return sizes


def compare_units(old: Sizes, new: Sizes, top: int) -> Iterator[Block]:
    yield "The units are compared, since the builds do not both have the report of an image."
    yield headline("in the units", sum(size for _, size in old), sum(size for _, size in new))
    yield changes_table("Changes by file", ("file",), old, new, top)


def compare(old: Build, new: Build, top: int) -> Iterator[Block]:
    if not old.images or not new.images:
        yield from compare_units(unit_sizes(old), unit_sizes(new), top)
    elif len(old.images) == len(new.images) == 1:
        yield from compare_images(old.images[0], new.images[0], top)
    else:
        olds, news = by_short_name(old.images), by_short_name(new.images)
        for name in [*news, *(name for name in olds if name not in news)]:
            if name in olds and name in news:
                yield from compare_images(olds[name], news[name], top)
            else:
                yield Heading(f"Image {name} is only in the {'old' if name in olds else 'new'} build")


def by_short_name(images: list[Image]) -> dict[str, Image]:
    short = short_names(image.path for image in images)
    return {short[image.path]: image for image in images}
