"""What an image has lost beside plain GCC's, and what still takes its flash."""

import collections
from collections.abc import Callable, Iterator

from images import Image, Part, Reference
from pages import Block, Heading, Row, Table, percent, plural


def room_in(length: int, size: int) -> str:
    return f"overflows by {plural(size - length, 'byte')}" if size > length else f"{plural(length - size, 'byte')} free"


def regions_table(image: Image) -> Table:
    rows = [Row((region.plain_size - region.size, region.size, region.plain_size, region.length),
                (region.name, room_in(region.length, region.size),
                 room_in(region.length, region.plain_size))) for region in image.regions]
    return Table("Bytes saved by region", ("saved", "now", "plain", "length"), ("region", "room", "with plain GCC"), rows)


def sizes_by(parts: list[Part], key: Callable[[Part], tuple[str, ...]]) -> list[Row]:
    """Rows of the bytes saved, the bytes now and those of plain GCC."""
    sizes: dict[tuple[str, ...], list[int]] = collections.defaultdict(lambda: [0, 0])
    for part in parts:
        sizes[key(part)][0] += part.size
        sizes[key(part)][1] += part.plain_size
    return [Row((plain - size, size, plain), names) for names, (size, plain) in sorted(sizes.items())]


def savings_table(title: str, headings: tuple[str, ...], rows: list[Row], top: int) -> Table:
    """What has grown most is shown as well as what has shrunk most."""
    rows = sorted(rows, key=lambda row: (-abs(row.numbers[0]), -row.numbers[1]))
    rows[:top] = sorted(rows[:top], key=lambda row: -row.numbers[0])
    return Table(title, ("saved", "now", "plain"), headings, rows).with_total().cut_to(top)


def largest_table(title: str, headings: tuple[str, ...], rows: list[Row], top: int) -> Table:
    rows = sorted((row for row in rows if row.numbers[0]), key=lambda row: (-row.numbers[0], row.texts))
    return Table(title, ("bytes",), headings, rows).with_total().cut_to(top)


def first_cause(image: Image, member: str) -> Reference:
    """Follows the references back to the one that is not in a library."""
    seen = {member}
    while (cause := image.members[member]).file in image.members and cause.file not in seen:
        seen.add(member := cause.file)
    return cause


def library_tables(image: Image, top: int) -> Iterator[Table]:
    def words(reference: Reference) -> tuple[str, str]:
        return reference.symbol, reference.file or "(the command line or the script)"

    members: collections.Counter[str] = collections.Counter()
    causes: collections.Counter[tuple[str, str]] = collections.Counter()
    for part in image.parts:
        if part.file in image.members:
            members[part.file] += part.size
    for member, size in members.items():
        causes[words(first_cause(image, member))] += size
    yield largest_table("Library code, by the reference that first led to it", ("symbol", "used by"),
                        [Row((size,), cause) for cause, size in causes.items()], top)
    yield largest_table("Library members", ("member", "taken for", "used by"),
                        [Row((size,), (member, *words(image.members[member]))) for member, size in members.items()], top)


def describe_image(image: Image, top: int) -> Iterator[Block]:
    yield Heading(f"Image {image.name}")
    yield (f"{plural(image.plain_size - image.size, 'byte')} of flash saved: {image.plain_size} with plain GCC, "
           f"{image.size} with peepx ({percent(image.plain_size, image.size)})")
    if not image.linked:
        yield "The link failed. These are the sizes that the image would have had."
    yield regions_table(image)
    yield savings_table("Bytes saved by file", ("file",), sizes_by(image.parts, lambda part: (part.owner,)), top)
    yield savings_table("Bytes saved by function", ("function or data", "file"),
                        sizes_by(image.parts, lambda part: (part.name, part.file)), top)
    yield largest_table("Largest functions and data", ("function or data", "file"),
                        [Row((part.size,), (part.name, part.file)) for part in image.parts], top)
    yield from library_tables(image, top)
    if image.remarks:
        yield Heading(f"What the link step did to {image.name}")
        yield from image.remarks
