"""The programs of programs.ini, and how to compile them as their authors do."""

import configparser
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent / "corpus"))
import corpus

COMMON = "-Os -w -DNDEBUG -ffunction-sections -fdata-sections".split()
Program = configparser.SectionProxy


def programs(processor: str, names: Sequence[str] = (), table: Path = HERE / "programs.ini") -> list[Program]:
    entries = configparser.ConfigParser({"processors": processor}, interpolation=None)
    entries.read_string(table.read_text())
    if unknown := set(names) - set(entries.sections()):
        sys.exit(f"{table.name} has no {', '.join(sorted(unknown))}")
    return [entries[name] for name in names or entries.sections() if processor in entries[name]["processors"].split()]


def source_folder(source: str) -> Path:
    return Path(corpus.run([HERE.parent.parent / "debian-source", source]).strip())


def split_flags(flags: str) -> list[str]:
    return [flag.replace("$CONFIG", str(HERE / "config")) for flag in shlex.split(flags)]


def matching(root: Path, patterns: str) -> list[Path]:
    """The paths are relative, since __FILE__ puts them into the image."""
    return sorted(file.relative_to(root) for pattern in patterns.split() for file in root.glob(pattern))


def compile_files(compiler: Sequence[str], program: Program, files: Sequence[Path], folder: Path) -> list[Path]:
    """Returns the objects."""
    root = source_folder(program["source"])
    folder.mkdir(parents=True, exist_ok=True)
    objects = [folder / f"{file.stem}.o" for file in files]
    for file, output in zip(files, objects):
        corpus.run([*compiler, *split_flags(program["flags"]), "-c", file, "-o", output], cwd=root)
    return objects


def load_flags(plugin: str, options: Sequence[str] = ()) -> list[str]:
    """PLUGIN is peepx.so, or peepx.specs for the link step too."""
    how = "--specs" if plugin.endswith(".specs") else "-fplugin"
    return [f"{how}={Path(plugin).resolve()}", *(f"-fplugin-arg-peepx-{option}" for option in options)]
