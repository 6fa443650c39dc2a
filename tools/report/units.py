"""The report of a unit, and the files in which its program counts."""

from __future__ import annotations

import collections
import struct
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

IS_DONE = {"done": True, "missed": False}


@dataclass
class CountFile:
    """Where the program counts how the check of one nest ends: a stamp, and a word for each outcome."""

    path: Path
    stamp: int
    layout: struct.Struct
    outcomes: list[tuple[int, str]]  # the version, and what failed; nothing if the version ran

    @staticmethod
    def described_by(entry: dict[str, Any], folder: Path) -> CountFile:
        outcomes = [(int(each["version"]), str(each["failed"])) for each in entry["outcomes"]]
        order = {"little": "<", "big": ">"}[entry["byte_order"]]
        return CountFile(folder / Path(entry["file"]).name, int(entry["stamp"]),
                         struct.Struct(f"{order}{len(outcomes) + 1}Q"), outcomes)

    def read(self) -> collections.Counter[tuple[int, str]]:
        try:
            data = self.path.read_bytes()
        except OSError as fault:
            sys.exit(f"{self.path}: error: {fault.strerror}; compile its source again")
        if len(data) != self.layout.size or self.layout.unpack(data)[0] != self.stamp:
            sys.exit(f"{self.path}: error: this file is damaged, or is from another build; compile its source again")
        return collections.Counter(dict(zip(self.outcomes, self.layout.unpack(data)[1:])))

    def reset(self) -> None:
        """In place, so that a program that is running goes on counting."""
        try:
            with self.path.open("r+b") as file:
                file.write(self.layout.pack(self.stamp, *[0] * len(self.outcomes)))
        except OSError as fault:
            sys.exit(f"{self.path}: error: cannot write: {fault.strerror}")


@dataclass
class Remark:
    unit: str
    folder: str
    pass_name: str
    done: bool
    function: str
    symbol: str
    file: str
    line: int
    last_line: int
    text: str
    advice: str
    bytes_saved: int
    body: str
    schedule: str
    not_counted: str
    count_files: list[CountFile]


@dataclass
class Unit:
    source: str
    size: int | None  # known if the savings were measured
    remarks: list[Remark]


def read_unit(unit: dict[str, Any], folder: Path) -> Unit:
    remarks = [Remark(str(unit["id"]), str(unit["folder"]), str(entry["pass"]), IS_DONE[entry["kind"]],
                      str(entry["function"]), str(entry["symbol"]), str(entry["file"]), int(entry["line"]),
                      int(entry.get("last_line", 0)), str(entry["text"]), str(entry.get("advice", "")),
                      int(entry.get("bytes_saved", 0)), str(entry.get("body", "")), str(entry.get("schedule", "")),
                      str(entry.get("not_counted", "")),
                      [CountFile.described_by(entry["counts"], folder)] if "counts" in entry else [])
               for entry in unit["remarks"]]
    return Unit(str(unit["source"]), int(unit["bytes"]) if "bytes" in unit else None, remarks)
