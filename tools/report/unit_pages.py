"""What the plugin did to the units: the bytes that it saved, and each loop nest."""

import collections
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from names import short_names
from pages import Block, Heading, Nest, Row, Table, percent, plural
from units import Remark, Unit

LONGEST_NEST = 40
MOST_PLACES = 6


def savings_table(what: str, remarks: list[Remark], key: Callable[[Remark], tuple[str, ...]], top: int,
                  *more_headings: str) -> Table:
    saved: collections.Counter[tuple[str, ...]] = collections.Counter()
    changes: collections.Counter[tuple[str, ...]] = collections.Counter()
    for remark in remarks:
        if remark.done and remark.pass_name != "loops":
            saved[key(remark)] += remark.bytes_saved
            changes[key(remark)] += 1
    rows = [Row((saved[name], changes[name]), name) for name in sorted(changes, key=lambda name: (-saved[name], name))]
    return Table(f"Bytes saved by {what}", ("bytes", "changes"), (what, *more_headings), rows).cut_to(top)


def places_of(copies: list[Remark], short: dict[str, str]) -> str:
    """Such as "a.c:3, 9; b.h:4"."""
    places = sorted({(short[copy.file], copy.line) for copy in copies})
    lines = collections.defaultdict(list)
    for file, line in places[:MOST_PLACES]:
        lines[file].append(str(line))
    return ("; ".join(f"{file}:{', '.join(numbers)}" for file, numbers in lines.items())
            + f" and {len(places) - MOST_PLACES} more" * (len(places) > MOST_PLACES))


def repeated_sequences(remarks: list[Remark], short: dict[str, str], top: int) -> Table:
    copies = collections.defaultdict(list)
    for remark in remarks:
        if remark.body:
            copies[remark.unit, remark.body].append(remark)
    rows = [Row((len(group), sum(copy.bytes_saved for copy in group)), (body, places_of(group, short)))
            for (_, body), group in copies.items()]
    rows.sort(key=lambda row: (-row.numbers[0], -row.numbers[1], row.texts))
    return Table("Most repeated sequences", ("copies", "bytes"), ("body", "source lines"), rows[:top])


def loop_nests(remarks: list[Remark]) -> list[Remark]:
    """A nest in a header is compiled in many units, and is listed once, with the counts of all."""
    nests: dict[tuple[str, int, str, str], Remark] = {}
    for remark in remarks:
        if remark.pass_name == "loops":
            key = remark.file, remark.line, remark.function, remark.text
            first = nests.get(key)
            nests[key] = replace(first, count_files=first.count_files + remark.count_files) if first else remark
    return [nests[key] for key in sorted(nests)]


def count_lines(nest: Remark) -> list[str]:
    """How often each branch of NEST ran, and which tests failed."""
    if not nest.count_files:
        return [f"Not counted: {nest.not_counted}"] * bool(nest.not_counted)
    counts: collections.Counter[tuple[int, str]] = sum(
        (file.read() for file in nest.count_files), collections.Counter())
    reached = sum(times for (version, _), times in counts.items() if version == 0)
    if not reached:
        return ["Never reached"]
    ran = sum(times for (_, failed), times in counts.items() if not failed)
    lines = [f"Reached {reached} time{'s' * (reached != 1)}: the new loops ran {ran}, yours {max(reached - ran, 0)}"]
    has_several = any(version for version, _ in nest.count_files[0].outcomes)
    for (version, failed), times in sorted(counts.items(), key=lambda item: (item[0][0], -item[1])):
        if failed or has_several:
            lines.append(f"{times:10}  {f'version {version + 1} ' * has_several}{f'failed: {failed}' if failed else 'ran'}")
    return lines


def bytes_saved(units: list[Unit]) -> int:
    return sum(remark.bytes_saved for unit in units for remark in unit.remarks)


def end_of_indented(lines: list[str], first: int) -> int:
    """The number of the last line that is indented under line FIRST, or that closes its braces."""
    def indent(line: str) -> int:
        return len(line.expandtabs()) - len(line.expandtabs().lstrip())

    last = first
    for number, line in enumerate(lines[first:], first + 1):
        if not line.strip():
            continue
        depth = indent(line) - indent(lines[first - 1])
        if depth < 0 or (depth == 0 and line.strip() not in "{}"):
            break
        last = number
    return last


def source_of(nest: Remark) -> str:
    path = Path(nest.folder) / nest.file
    try:
        lines = path.read_text(errors="replace").split("\n") if path.is_file() else None
    except (OSError, ValueError):
        lines = None
    if lines is None:
        return f"{nest.file} cannot be read from here."
    first = max(nest.line, 1)
    last = min(max(nest.last_line, first) if nest.last_line else end_of_indented(lines, first),
               first + LONGEST_NEST, len(lines))
    return "\n".join(f"{number:5} {lines[number - 1]}" for number in range(first, last + 1))


def summary(units: list[Unit], nests: list[Remark]) -> Iterator[str]:
    yield (f"{bytes_saved(units)} bytes saved in {plural(len(units), 'unit')}; "
           f"{sum(nest.done for nest in nests)} of {len(nests)} loop nests rescheduled")
    measured = [unit for unit in units if unit.size is not None]
    size, saved = sum(unit.size or 0 for unit in measured), bytes_saved(measured)
    if size + saved > 0:
        yield f"Measured: {size + saved} bytes without the plugin, {size} with it ({percent(size + saved, size)})"
    if estimated := bytes_saved(units) - saved:
        yield f"Not measured: {estimated} of the saved bytes are the outliners' estimates"


def describe_units(units: list[Unit], top: int, has_image: bool) -> Iterator[Block]:
    """An image's own tables are the true ones, so they replace those by file and function."""
    remarks = [remark for unit in units for remark in unit.remarks]
    short = short_names(remark.file for remark in remarks)
    nests = loop_nests(remarks)
    if has_image:
        yield Heading("The units, before the link")
        yield "These figures include code that the linker drops, and leave out the link step."
    yield from summary(units, nests)
    yield savings_table("pass", remarks, lambda remark: (remark.pass_name,), len(remarks))
    if not has_image:
        yield savings_table("file", remarks, lambda remark: (short[remark.file],), top)
        yield savings_table("function", remarks, lambda remark: (remark.function, short[remark.file]), top, "file")
        yield repeated_sequences(remarks, short, top)
    if nests:
        yield Heading("Loop nests")
    for nest in nests:
        yield Nest(f"{short[nest.file]}:{nest.line} in {nest.function}", nest.done, nest.text, nest.advice,
                   count_lines(nest), source_of(nest), nest.schedule)
