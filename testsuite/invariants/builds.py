"""One build of one program: its objects, what the compiler said, and images linked from them."""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import corpus
import elf

# Many of these come from the middle end, which sees the code that the plugin makes.
WARNINGS = """-Wall -Wextra -Warray-bounds=2 -Wstringop-overflow=4 -Wformat-overflow=2 -Wformat-truncation=2
  -Wnull-dereference -Wuse-after-free=3 -Walloc-zero -Walloca -Wvla -Wcast-align=strict -Wmissing-declarations
  -Wsuggest-attribute=noreturn -Wvector-operation-performance -Wdisabled-optimization -Wtrampolines""".split()
COMMON = ["-g", "-fstack-usage", "-fdiagnostics-plain-output", "-DNDEBUG", "-idirafter", "/usr/include", *WARNINGS]
IMAGES = {
    "static": ["-static", "-no-pie"],
    "PIE": ["-pie"],
    "static PIE": ["-static", "-Wl,-pie,--no-dynamic-linker"],
    "shared": ["-shared"],
}


class Unsupported(Exception):
    """The target's tools cannot do what a check needs. The argument says what."""


def is_ours(name: str) -> bool:
    """Whether the plugin made the symbol NAME: a body, a table, a function of generated loops or a buffer."""
    return "peepx" in name or ".loops." in name


@dataclass(frozen=True)
class Target:
    gcc: str
    flags: list[str]
    link_flags: list[str]
    emulator: list[str]

    @cached_property
    def triple(self) -> str:
        return corpus.run([self.gcc, "-dumpmachine"]).strip()

    @property
    def is_hosted(self) -> bool:
        return "-linux" in self.triple

    @cached_property
    def tool_prefix(self) -> str:
        return f"{self.triple}-" if shutil.which(f"{self.triple}-objdump") else ""

    @cached_property
    def runtime_symbols(self) -> set[str]:
        """What GCC may call from any code, even freestanding: libgcc and four memory functions."""
        paths = [Path(corpus.run([self.gcc, *self.flags, f"-print-file-name={name}"]).strip())
                 for name in ("libgcc.a", "libgcc_eh.a")]
        names = corpus.run([f"{self.tool_prefix}nm", "--defined-only", "--extern-only", "-j",
                            *filter(Path.is_file, paths)]).split()
        return {*names, "memcpy", "memmove", "memset", "memcmp"}


class Build:
    """Compiles PROGRAM with FLAGS into FOLDER."""

    def __init__(self, target: Target, program: corpus.Program, flags: list[str], folder: Path) -> None:
        self.target, self.program, self.flags, self.folder = target, program, flags, folder
        folder.mkdir(parents=True, exist_ok=True)
        self.objects: list[elf.File] = []
        self.warnings: list[str] = []
        self._images: dict[str, elf.File] = {}
        for source in corpus.expand(program.sources):
            self._compile(Path(source))

    def _compile(self, source: Path) -> None:
        output = self.folder / f"{source.stem}.o"
        done = subprocess.run([self.target.gcc, *self.target.flags, *COMMON, *self.flags, *self.program.flags.split(),
                               *corpus.language_flags(source), "-c", source, "-o", output],
                              capture_output=True, text=True, errors="replace")
        if done.returncode:
            sys.exit(f"{source} does not compile with {' '.join(self.flags)}\n{done.stderr}")
        self.warnings += re.findall(r"(?m)^.*warning: .*$", done.stderr)
        self.objects.append(elf.File(output, self.target.tool_prefix))

    def image(self, kind: str = "static") -> elf.File:
        """The objects linked alone, as one of IMAGES. It is for reading, and cannot run."""
        if kind not in self._images:
            path = self.folder / kind.replace(" ", "-")
            # The C library's specs would bring its linker script.
            processor = [flag for flag in self.target.flags if "specs=" not in flag]
            # A PIE leaves only those symbols to its loader that some library has.
            libraries = ["-lm", "-lc", *(["-lstdc++"] if self.program.is_cxx else [])] if kind == "PIE" else []
            corpus.run([self.target.gcc, *processor, "-nostdlib", *IMAGES[kind], *(each.path for each in self.objects),
                        *libraries, "-o", path, "-Wl,-e0,--unresolved-symbols=ignore-all,--defsym=__dso_handle=."])
            self._images[kind] = elf.File(path, self.target.tool_prefix)
        return self._images[kind]

    @cached_property
    def reported_stack(self) -> list[tuple[str, int]]:
        """Each function's name and figure from -fstack-usage. Those that have no bound are left out."""
        text = "".join(each.path.with_suffix(".su").read_text() for each in self.objects)
        rows = re.findall(r"(?m)^.*:(\S+)\t(\d+)\t(?:static|dynamic,bounded)$", text)
        return [(name, int(figure)) for name, figure in rows]

    @property
    def our_symbols(self) -> list[elf.Symbol]:
        return [symbol for each in self.objects for symbol in each.symbols
                if symbol.kind in ("FUNC", "OBJECT") and is_ours(symbol.name)]
