"""What binutils print about an ELF file, as plain values."""

import bisect
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from corpus import run


@dataclass(frozen=True)
class Section:
    index: int
    name: str
    flags: str  # as readelf spells them

    @property
    def is_loaded(self) -> bool:
        return "A" in self.flags

    @property
    def is_code(self) -> bool:
        return "X" in self.flags

    @property
    def is_comdat(self) -> bool:
        return "G" in self.flags


@dataclass(frozen=True)
class Symbol:
    name: str
    address: int  # without the Thumb bit
    size: int
    kind: str
    binding: str
    visibility: str
    section: Section | None  # None if it is undefined or absolute

    def holds(self, address: int) -> bool:
        return self.address <= address < self.address + self.size


@dataclass(frozen=True)
class Relocation:
    section: Section
    offset: int
    kind: str
    symbol: Symbol
    addend: int | None  # None on 32-bit Arm, which keeps it in the instruction


@dataclass(frozen=True)
class Instruction:
    address: int
    mnemonic: str
    operands: str

    @property
    def is_call(self) -> bool:
        return bool(re.fullmatch(r"callq?|jalr?|blx?(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?", self.mnemonic))

    @property
    def is_filler(self) -> bool:
        """Whether it is a literal or padding."""
        return self.mnemonic.startswith(".") or "nop" in self.mnemonic or self.operands == "%ax,%ax"

    @property
    def destination(self) -> int | None:
        """The address that it calls or jumps to, if that is in the instruction."""
        if not self.mnemonic.startswith(("call", "j", "b", "cb", "tb")) or "*" in self.operands:
            return None
        found = re.search(r"\b([0-9a-f]+) <", self.operands)
        return int(found[1], 16) if found else None


class File:
    """An object or an image. TOOL_PREFIX is what the target's objdump starts with."""

    def __init__(self, path: Path, tool_prefix: str) -> None:
        self.path, self.tool_prefix = path, tool_prefix

    def _read(self, tool: str, *options: str) -> str:
        return run([self.tool_prefix + tool, *options, self.path])

    @cached_property
    def sections(self) -> dict[int, Section]:
        return {index: section for index, (section, _) in self._headers.items()}

    @cached_property
    def _headers(self) -> dict[int, tuple[Section, tuple[int, int]]]:
        """Each section, with its offset in the file and its info field."""
        rows = re.findall(r"(?m)^ *\[ *(\d+)\] (\S+) +\S+ +\w+ (\w+) \w+ \w\w +([A-Za-z]*) +\d+ +(\d+) +\d+$",
                          self._read("readelf", "-WS"))
        return {int(index): (Section(int(index), name, flags), (int(offset, 16), int(info)))
                for index, name, offset, flags, info in rows if index != "0"}

    @cached_property
    def symbols(self) -> list[Symbol]:
        """In the order of the symbol table."""
        table = self._read("readelf", "-Ws").split("'.symtab'")[-1]
        rows = re.findall(r"(?m)^ *\d+: (\w+) +(\w+) (\w+) +(\w+) +(\w+) +(?:\[.*?\] +)?(\w+) ?(.*)$", table)
        return [Symbol(name, int(value, 16) & ~self._thumb_bit(kind), int(size, 0), kind, binding, visibility,
                       self.sections[int(index)] if index.isdigit() else None)
                for value, size, kind, binding, visibility, index, name in rows]

    def _thumb_bit(self, kind: str) -> int:
        return int(kind == "FUNC" and self.tool_prefix.startswith("arm"))

    @cached_property
    def functions(self) -> list[Symbol]:
        return [symbol for symbol in self.symbols if symbol.kind == "FUNC" and symbol.section and symbol.size]

    @cached_property
    def _in_code(self) -> dict[Section, list[Symbol]]:
        found: dict[Section, list[Symbol]] = {}
        for symbol in sorted(self.symbols, key=lambda symbol: symbol.address):
            if symbol.section and symbol.section.is_code and symbol.size:
                found.setdefault(symbol.section, []).append(symbol)
        return found

    def symbols_at(self, section: Section, address: int) -> list[Symbol]:
        """The functions or tables that hold ADDRESS of a code section. There are several if they are aliases."""
        symbols = self._in_code.get(section, [])
        end = bisect.bisect_right(symbols, address, key=lambda symbol: symbol.address)
        if not end:
            return []
        start = bisect.bisect_left(symbols, symbols[end - 1].address, key=lambda symbol: symbol.address)
        return [symbol for symbol in symbols[start:end] if symbol.holds(address)]

    @cached_property
    def relocations(self) -> list[Relocation]:
        """Those of an object's loaded sections that name a symbol."""
        applies_to = {offset: self.sections.get(info) for _, (offset, info) in self._headers.values()}
        found = []
        for table in self._read("readelf", "-Wr").split("\nRelocation section ")[1:]:
            section = applies_to[int(table.split(" at offset ")[1].split()[0], 16)]
            if not section or not section.is_loaded:
                continue
            rows = re.findall(r"(?m)^(\w+) +(\w+) (R_\w+) +\w+ +\S+(?: ([-+]) (\w+))?$", table)
            for offset, info, kind, sign, addend in rows:
                symbol = self.symbols[int(info, 16) >> (32 if len(info) == 16 else 8)]
                found.append(Relocation(section, int(offset, 16), kind, symbol,
                                        int(sign + addend, 16) if addend else None))
        return found

    @cached_property
    def dynamic_relocations(self) -> list[tuple[str, str]]:
        """The kind and the symbol, if any, of each relocation that an image leaves to its loader."""
        return re.findall(r"(?m)^\w+ +\w+ (R_(?!\w+_NONE)\w+)(?: +\w+ +([^ @\n]+))?", self._read("readelf", "-Wr"))

    @cached_property
    def code(self) -> dict[Section, list[Instruction]]:
        # Sections of different COMDAT groups may share a name, so they are told apart by their order.
        waiting = [section for section in self.sections.values() if section.is_code]
        found = {}
        for listing in self._read("objdump", "-dz", "--no-show-raw-insn").split("\nDisassembly of section ")[1:]:
            name = listing[:listing.index(":\n")]
            waiting = waiting[[section.name for section in waiting].index(name):]
            rows = re.findall(r"(?m)^ *([0-9a-f]+):\t(\S+)[ \t]*(.*)$", listing)
            found[waiting.pop(0)] = [Instruction(int(address, 16), *text) for address, *text in rows]
        return found

    def instructions(self, symbol: Symbol) -> list[Instruction]:
        code = self.code.get(symbol.section, []) if symbol.section else []
        start, end = (bisect.bisect_left(code, address, key=lambda instruction: instruction.address)
                      for address in (symbol.address, symbol.address + symbol.size))
        return code[start:end]

    def instruction_at(self, section: Section, address: int) -> Instruction:
        code = self.code[section]
        return code[bisect.bisect_right(code, address, key=lambda instruction: instruction.address) - 1]

    @cached_property
    def _frame_rows(self) -> list[tuple[int, int | None]]:
        rows: dict[int, int | None] = {}
        initial: dict[str, str] = {}
        for entry in self._read("readelf", "-W", "--debug-dump=frames-interp").split("\n\n"):
            table = re.findall(r"(?m)^([0-9a-f]{8,}) ([a-z]\S*\+\d+|exp) ", entry)
            if described := re.search(r"FDE cie=(\w+) pc=(\w+)\.\.(\w+)", entry):
                rows.setdefault(int(described[3], 16), None)
                for address, rule in table or [(described[2], initial.get(described[1], ""))]:
                    from_sp = re.fullmatch(r"(?:rsp|sp|r13)\+(\d+)", rule)
                    rows[int(address, 16)] = int(from_sp[1]) if from_sp else None
            elif table and (common := re.search(r"(?m)^(\w+) \w+ \w+ CIE", entry)):
                initial[common[1]] = table[0][1]
        return sorted(rows.items())

    def frame_bytes(self, address: int) -> int | None:
        """How far the stack pointer is below the frame's start at ADDRESS of an image, if unwind data tells."""
        after = bisect.bisect_right(self._frame_rows, address, key=lambda row: row[0])
        return self._frame_rows[after - 1][1] if after else None

    @cached_property
    def _line_rows(self) -> list[tuple[int, int]]:
        rows: dict[int, int] = {}
        table = self._read("readelf", "-W", "--debug-dump=decodedline")
        for line, address in re.findall(r"(?m)^\S+ +(\d+|-) +(0x\w+|0)\b", table):
            if line == "-":
                rows.setdefault(int(address, 16), 0)
            else:
                rows[int(address, 16)] = int(line)
        return sorted(rows.items())

    def line_start(self, address: int) -> int | None:
        """Where the row of an image's line table starts that gives ADDRESS a line."""
        after = bisect.bisect_right(self._line_rows, address, key=lambda row: row[0])
        return self._line_rows[after - 1][0] if after and self._line_rows[after - 1][1] else None
