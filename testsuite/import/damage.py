#!/usr/bin/env python3
"""Damages peepholes of GCC's that the audit proves, and lists what it still proves.

usage: damage.py PEEPX-GEN GCC-SOURCE [BACK-END...]

Each copy has one change: a test of liveness, overlap or register numbers is
dropped, two operands of the replacement change places, or one of its numbers
grows by 1.  Some changes do no harm, so what is listed has to be read.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

CALL = r"\((?:[^()]|\([^()]*\))*\)"
TEST = re.compile(rf"! ?reg_\w*mentioned_p ?{CALL}|(?<!!)peep2_reg\w*_dead_p ?{CALL}|REGNO ?{CALL} [=!]= REGNO ?{CALL}")
MOVE = re.compile(r"\((?:set|minus:\S+|compare:\S+)\s+\(match_dup (\d+)\)\s+\(match_dup (\d+)\)")
NUMBER = re.compile(r"\(const_int (-?\d+)\)")
TOKEN = re.compile(r';[^\n]*|"(?:\\.|[^"\\])*"|[][(){}]', re.S)


def pattern_at(path: Path, line: int) -> tuple[str, str, str]:
    """The pattern that starts on LINE, cut before and after its replacement."""
    text = "\n".join(path.read_text().split("\n")[line - 1:])
    depth, cuts = 0, []
    for token in TOKEN.finditer(text):
        if depth == 1 and token[0] == "[":
            cuts.append(token.start())
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if depth == 1 and token[0] == "]":
            cuts.append(token.end())
        if depth == 0:
            return text[:cuts[2]], text[cuts[2]:cuts[3]], text[cuts[3]:token.end()]
    raise ValueError(f"{path}:{line}: the pattern is not closed")


def spliced(text: str, span: tuple[int, int], new: str) -> str:
    return text[:span[0]] + new + text[span[1]:]


def damaged(head: str, emit: str, tail: str) -> Iterator[tuple[str, str]]:
    for test in TEST.finditer(head):
        yield f"without {' '.join(test[0].split())}", spliced(head, test.span(), "1") + emit + tail
    for move in MOVE.finditer(emit):
        swapped = spliced(spliced(emit, move.span(2), move[1]), move.span(1), move[2])
        yield f"with operands {move[1]} and {move[2]} swapped", head + swapped + tail
    for number in NUMBER.finditer(emit if len(emit.split()) > 2 else ""):
        yield f"with {number[1]} raised", head + spliced(emit, number.span(1), str(int(number[1]) + 1)) + tail


def proved(generator: str, path: Path) -> list[tuple[Path, int]]:
    output = subprocess.run([generator, "audit", path], check=True, capture_output=True, text=True).stdout
    return [(Path(file), int(line)) for file, line in re.findall(r"^(.*):(\d+): proved", output, re.M)]


def try_back_end(generator: str, folder: Path) -> tuple[int, int]:
    changes, text = {}, ""
    for path, line in proved(generator, folder / f"{folder.name}.md"):
        for change, pattern in damaged(*pattern_at(path, line)):
            changes[text.count("\n") + 1] = f"{path.name}:{line} {change}"
            text += pattern + "\n"
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, folder.name)
        copy.mkdir()
        for file in folder.iterdir():
            (copy / file.name).symlink_to(file)
        (copy / "damaged.md").write_text(text)
        survivors = proved(generator, copy / "damaged.md")
    for _, line in survivors:
        print("still proved:", changes[line], flush=True)
    return len(changes), len(survivors)


def main(generator: str, source: str, *back_ends: str) -> None:
    names = back_ends or ("i386", "arm", "aarch64", "avr", "h8300", "m68k", "rx", "sh")
    counts = [try_back_end(generator, Path(source, "gcc", "config", name).resolve()) for name in names]
    print(f"{sum(each[0] for each in counts)} damaged, {sum(each[1] for each in counts)} still proved")


if __name__ == "__main__":
    main(*sys.argv[1:])
