"""Real programs from Debian's packages, and how to build, size and run them."""

import glob
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
GOOGLE = "/usr/src/googletest"
# What a firmware build would use.
FIRMWARE_FLAGS = ("-Oz -w -DNDEBUG -fno-pie -fomit-frame-pointer -fno-stack-protector "
                  "-fno-asynchronous-unwind-tables -fno-unwind-tables -U_FORTIFY_SOURCE "
                  "-idirafter /usr/include").split()


@dataclass
class Program:
    name: str
    sources: str  # globs: the code that is measured
    flags: str
    support: str = ""  # globs: further code that its driver needs
    arguments: str = ""

    @property
    def is_cxx(self):
        return "c++" in self.flags

    @property
    def driver(self):
        return str(HERE / (self.name + (".cc" if self.is_cxx else ".c")))


def run(command: Sequence[str | Path], **options: Any) -> str:
    """Returns what the command prints. If it fails, so do we."""
    command = [str(word) for word in command]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    if done.returncode:
        sys.exit(f"{shlex.join(command)} ended with {done.returncode}\n{done.stderr}")
    return done.stdout


def expand(patterns: str) -> list[str]:
    files = []
    for pattern in patterns.split():
        files += sorted(glob.glob(pattern)) or sys.exit(f"{pattern} is missing; run ./bootstrap packages")
    return files


def programs(names: Sequence[str] = ()) -> list[Program]:
    gcc = run([HERE.parent / "gcc-source"]).strip()

    def under(folder, files):
        return " ".join(f"{gcc}/{folder}/{file}" for file in files.split())

    gtest = f"{GOOGLE}/googletest/src/gtest-all.cc"
    google = " ".join(f"-I{GOOGLE}/{part} -I{GOOGLE}/{part}/include" for part in ("googletest", "googlemock"))
    google += " -std=c++17 -fno-exceptions -fno-rtti"
    everything = [
        Program("zlib", under("zlib", "deflate.c inf*.c trees.c gz*.c adler32.c"),
                f"-I{gcc}/zlib -DZ_HAVE_UNISTD_H", under("zlib", "crc32.c zutil.c"), f"{gcc}/COPYING3"),
        Program("demangler", under("libiberty", "cp-demangle.c d-demangle.c rust-demangle.c"),
                f"-I{gcc}/include -DHAVE_STDLIB_H -DHAVE_STRING_H -DHAVE_LIMITS_H -DHAVE_ALLOCA_H",
                under("libiberty", "safe-ctype.c"), under("libiberty/testsuite", "*demangle-expected")),
        Program("stb_image", "/usr/include/stb/stb_image.h",
                "-DSTBI_NO_SIMD -DSTBI_NO_THREAD_LOCALS", arguments="picture.*"),
        Program("stb_truetype", "/usr/include/stb/stb_truetype.h", "",
                arguments="/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"),
        Program("stb_vorbis", "/usr/include/stb/stb_vorbis.h", "",
                arguments="/usr/share/sounds/freedesktop/stereo/bell.oga"),
        Program("gtest", gtest, google, arguments="--gtest_print_time=0"),
        Program("gmock", f"{GOOGLE}/googlemock/src/gmock-all.cc", google, gtest, "--gtest_print_time=0"),
    ]
    unknown = set(names) - {program.name for program in everything}
    if unknown:
        sys.exit(f"the corpus has no {', '.join(sorted(unknown))}")
    return [program for program in everything if not names or program.name in names]


def language_flags(source: Path) -> list[str]:
    """An stb library is a header that a macro turns into code."""
    return ["-xc", f"-D{source.stem.upper()}_IMPLEMENTATION"] if source.suffix == ".h" else []


def compile_sources(compiler: Sequence[str], program: Program, sources: Sequence[str],
                    folder: str | Path) -> list[Path]:
    """Returns the objects. COMPILER is a driver with its flags."""
    os.makedirs(folder, exist_ok=True)
    objects = []
    for source in sources:
        path = Path(source)
        objects.append(Path(folder) / f"{path.name}.o")
        run([*compiler, *program.flags.split(), *language_flags(path), "-c", source, "-o", objects[-1]])
    return objects


def compile_cost(compiler, program):
    """Seconds and peak kilobytes. A process of its own keeps each peak apart."""
    with tempfile.TemporaryDirectory() as folder:
        child = os.fork()
        if child == 0:
            try:
                compile_sources(compiler, program, expand(program.sources), folder)
                os._exit(0)
            except SystemExit as failure:
                print(failure, file=sys.stderr)
                os._exit(1)
        _, status, usage = os.wait4(child, 0)
    if status:
        sys.exit(1)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def flash_bytes(file: str | Path) -> int:
    """Code, constants, data and unwind tables. The host's size reads any ELF file."""
    text, data = run(["size", file]).split()[6:8]
    return int(text) + int(data)


def linked_flash_bytes(gcc, objects, folder, flags=()):
    """Links the objects alone, so that relaxation and merged COMDAT groups count."""
    image = Path(folder) / "image"
    # LTO would drop all of a library that no program calls.
    kind = ["-shared", "-Wl,-Bsymbolic"] if "-flto" in flags else ["-static", "-no-pie"]
    run([gcc, *flags, "-nostdlib", *kind, *objects, "-o", image,
         "-Wl,-e0,--build-id=none,--unresolved-symbols=ignore-all,--defsym=__dso_handle=0"])
    return flash_bytes(image)


def link_with_driver(gcc, program, objects, folder):
    """Returns a runnable program. Only OBJECTS are under test."""
    rest = compile_sources([gcc, "-O0", "-w", "-idirafter", "/usr/include"], program,
                           [program.driver, *expand(program.support)], Path(folder) / "driver")
    executable = Path(folder) / program.name
    run([gcc, "-no-pie", *rest, *objects, *(["-lstdc++"] if program.is_cxx else []), "-lm", "-o", executable])
    return executable


def arguments_of(program, folder):
    """What to run the program's driver with, in FOLDER."""
    if program.arguments.startswith("-"):
        return program.arguments.split()
    if program.name == "stb_image":
        run(["cc", "-w", HERE / "write-images.c", "-lm", "-o", Path(folder) / "write-images"])
        run(["./write-images"], cwd=folder)
        return expand(f"{folder}/{program.arguments}")
    return expand(program.arguments)
