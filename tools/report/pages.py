"""A page is a list of blocks, which can be written as text or as HTML. Nothing in a block is markup."""

from __future__ import annotations

import html
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace


@dataclass
class Heading:
    text: str


@dataclass
class Row:
    numbers: tuple[int, ...]
    texts: tuple[str, ...]


@dataclass
class Table:
    """The page's chart shows the first number of each row. A table without rows is left out."""

    title: str
    number_headings: tuple[str, ...]
    text_headings: tuple[str, ...]
    rows: list[Row]
    sums: tuple[Row, ...] = ()

    def sum_of(self, rows: list[Row], label: str) -> Row:
        return Row(tuple(map(sum, zip(*(row.numbers for row in rows)))), (label,) + ("",) * (len(self.text_headings) - 1))

    def cut_to(self, top: int) -> Table:
        """The rest become one row, so that the columns still add up."""
        rest = self.rows[top:]
        return replace(self, rows=self.rows[:top], sums=(self.sum_of(rest, f"({len(rest)} more)"),) * bool(rest) + self.sums)

    def with_total(self) -> Table:
        return replace(self, sums=(self.sum_of(self.rows, "total"),) * bool(self.rows))


@dataclass
class Nest:
    title: str
    done: bool
    text: str
    advice: str
    counts: list[str]
    source: str
    schedule: str

    @property
    def verdict(self) -> str:
        return "done" if self.done else "left alone"


Block = str | Heading | Table | Nest


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def percent(before: int, after: int) -> str:
    return f"{(after - before) / before:+.1%}" if before else "from nothing"


WIDEST_COLUMN = 44


def table_as_text(table: Table) -> Iterator[str]:
    rows = [(table.number_headings, table.text_headings),
            *((tuple(map(str, row.numbers)), row.texts) for row in [*table.rows, *table.sums])]
    widths = [max(len(text) for text in column if len(text) <= WIDEST_COLUMN) for column in zip(*(row[1] for row in rows))]
    yield from ("", table.title)
    for numbers, texts in rows:
        yield "  ".join([" ".join(f"{number:>8}" for number in numbers), *map(str.ljust, texts, widths)]).rstrip()


def block_as_text(block: Block) -> Iterator[str]:
    if isinstance(block, str):
        yield block
    elif isinstance(block, Heading):
        yield from ("", block.text)
    elif isinstance(block, Nest):
        yield f"  {block.title}: {block.verdict}"
        yield from (f"    {line}" for line in
                    [block.text, *[f"To change that: {block.advice}"] * bool(block.advice), *block.counts])
    elif block.rows or block.sums:
        yield from table_as_text(block)


def as_text(blocks: Iterable[Block]) -> str:
    lines = (line for block in blocks for line in block_as_text(block))
    # A name from the source must not drive the terminal.
    return "".join("".join(c if c.isprintable() else "?" for c in line) + "\n" for line in lines).lstrip("\n")


STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; margin: 2em auto; max-width: 76em; padding: 0 1em; color: #1c2128 }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; padding: .2em .7em; border-bottom: 1px solid #dde1e6; overflow-wrap: anywhere }
.number + :not(.number) { min-width: 9em }
.number { text-align: right; width: 5em; white-space: nowrap; font-variant-numeric: tabular-nums }
.chart { width: 20% } .bar { height: 1em; background: #2f6fb3 } .below { background: #c9772b }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(22em, 1fr)); gap: 1em }
pre { background: #f4f6f8; padding: .7em; margin: 0; overflow: auto; max-height: 32em; font-size: 13px }
.total { font-weight: bold }
.counts { margin-bottom: 1em }
h2, p { overflow-wrap: anywhere }
h3 { font-size: 1em; margin: 1.5em 0 .2em; overflow-wrap: anywhere } .done { color: #17692f } .missed { color: #9a4b00 }
"""


def element(name: str, text: object, style: str = "") -> str:
    return f"<{name}{f' class={style}' if style else ''}>{html.escape(str(text))}</{name}>"


def table_as_html(table: Table) -> str:
    def cells(tag: str, numbers: Iterable[object], texts: Iterable[str]) -> str:
        return "".join([*(element(tag, cell, "number") for cell in numbers), *(element(tag, cell) for cell in texts)])

    largest = max([abs(row.numbers[0]) for row in table.rows] + [1])
    lines = [element("h3", table.title),
             f"<table><tr>{cells('th', table.number_headings, table.text_headings)}<th class=chart></th></tr>"]
    for row in table.rows:
        bar = f'<div class="bar{" below" * (row.numbers[0] < 0)}" style="width:{abs(row.numbers[0]) / largest:.1%}"></div>'
        lines.append(f"<tr>{cells('td', row.numbers, row.texts)}<td>{bar}</td></tr>")
    lines += [f"<tr class=total>{cells('td', row.numbers, row.texts)}<td></td></tr>" for row in table.sums]
    return "\n".join(lines + ["</table>"])


def nest_as_html(nest: Nest) -> str:
    verdict = element("span", nest.verdict, "done" if nest.done else "missed")
    beside = nest.schedule or (f"To change that: {nest.advice}" if nest.advice else "The order is unchanged.")
    counts = element("pre", "\n".join(nest.counts), "counts") if nest.counts else ""
    return (f"<h3>{html.escape(nest.title)}: {verdict}</h3>{element('p', nest.text)}"
            f"{counts}<div class=sides>{element('pre', nest.source)}{element('pre', beside)}</div>")


def block_as_html(block: Block) -> str:
    if isinstance(block, str):
        return element("p", block)
    if isinstance(block, Heading):
        return element("h2", block.text)
    if isinstance(block, Nest):
        return nest_as_html(block)
    return table_as_html(block) if block.rows or block.sums else ""


def as_html(blocks: Iterable[Block]) -> str:
    return "\n".join([
        '<!DOCTYPE html>\n<html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width">',
        f"<title>peepx report</title><style>{STYLE}</style><h1>peepx report</h1>",
        *filter(None, map(block_as_html, blocks)), "</html>\n"])
