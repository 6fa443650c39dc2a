"""Checks of what the build system, the linker and the loader see.

Each takes the builds without and with the plugin, and yields a line for each fault.
"""

from collections import Counter
from collections.abc import Iterator

from builds import Build, Unsupported, is_ours


def warnings(plain: Build, ours: Build) -> Iterator[str]:
    """A new warning stops a build that has -Werror."""
    for warning in sorted(set(ours.warnings) - set(plain.warnings)):
        yield f"new: {warning}"


def undefined_symbols(plain: Build, ours: Build) -> Iterator[str]:
    """A new one may stop the link, and one that is no longer weak pulls members out of archives."""
    def undefined(build: Build) -> set[tuple[str, str, str]]:
        return {(each.path.name, symbol.binding, symbol.name) for each in build.objects for symbol in each.symbols
                if not symbol.section and symbol.binding != "LOCAL"
                and symbol.name not in {*build.target.runtime_symbols, "_GLOBAL_OFFSET_TABLE_"}}

    for name, binding, symbol in sorted(undefined(ours) - undefined(plain)):
        yield f"{name} now needs {binding} {symbol}"
    for name, binding, symbol in sorted(undefined(plain) - undefined(ours)):
        yield f"{name} no longer needs {binding} {symbol}"


def exported_symbols(plain: Build, ours: Build) -> Iterator[str]:
    """Only hidden COMDAT bodies may be added. Which inline functions are emitted is up to the inliner."""
    def exported(build: Build) -> set[tuple[str, ...]]:
        return {(each.path.name, symbol.binding, symbol.visibility, symbol.kind, symbol.name)
                for each in build.objects for symbol in each.symbols
                if symbol.section and symbol.binding != "LOCAL"
                and not (symbol.section.is_comdat and (symbol.visibility == "HIDDEN" or not is_ours(symbol.name)))}

    for name, *symbol in sorted(exported(ours) - exported(plain)):
        yield f"{name} now defines {' '.join(symbol)}"
    for name, *symbol in sorted(exported(plain) - exported(ours)):
        yield f"{name} no longer defines {' '.join(symbol)}"


def body_names(_: Build, ours: Build) -> Iterator[str]:
    """A profiler or a crash report knows a body only by its name."""
    names = Counter(symbol.name for symbol in ours.image().functions if symbol.name.startswith("peepx."))
    for name, count in sorted(names.items()):
        if count > 1:
            yield f"{count} bodies are called {name}"


def dynamic_relocations(plain: Build, ours: Build) -> Iterator[str]:
    """The loader gets no new work: a boot stage runs before relocation, and a lazily bound call stays lazy."""
    if plain.target.triple.endswith("-elf"):
        raise Unsupported("the linker makes no position-independent images")
    executables = ["PIE", "static PIE"] if plain.target.is_hosted else ["static PIE"]
    for kind in ["shared"] if "-fPIC" in plain.flags else executables:
        added = Counter(ours.image(kind).dynamic_relocations) - Counter(plain.image(kind).dynamic_relocations)
        for (relocation, symbol), count in sorted(added.items()):
            # A call of the runtime that is new, or that the inliner has left, is bound like any other.
            if not (relocation.endswith("JUMP_SLOT") and may_be_called_anew(ours, symbol)):
                yield f"{kind}: {count} more {relocation} {symbol}"


def may_be_called_anew(build: Build, name: str) -> bool:
    return name in build.target.runtime_symbols or any(
        symbol.name == name and symbol.section and symbol.section.is_comdat and not is_ours(name)
        for each in build.objects for symbol in each.functions)
