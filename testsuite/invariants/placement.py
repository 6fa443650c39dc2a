"""Checks that code stays where its author put it.

A linker script chooses by object and by section name. So whatever the plugin makes for a function must lie
where every pattern that takes the function takes it too, or else a routine in RAM may call into flash.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from builds import Build, is_ours
from elf import File, Relocation, Section, Symbol

# Code is followed from symbol to symbol, and data from section to section.
Place = Symbol | Section
References = dict[Place, set[Place]]


def places_at(file: File, section: Section, address: int) -> list[Place]:
    return [*file.symbols_at(section, address)] if section.is_code else [section]


def offset_in_section(file: File, relocation: Relocation) -> int | None:
    """What a relocation against the symbol of a section refers to."""
    if relocation.addend is not None:
        # x86 counts from the end of the instruction.
        return relocation.addend + 4 * relocation.kind.endswith(("_PC32", "_PLT32"))
    if not relocation.section.is_code:
        return None
    instruction = file.instruction_at(relocation.section, relocation.offset)
    return int(instruction.operands, 16) if instruction.mnemonic == ".word" else instruction.destination


def destinations(file: File, relocation: Relocation) -> list[Place]:
    symbol = relocation.symbol
    if not symbol.section or (symbol.size and is_ours(symbol.name)):
        return [symbol]
    if symbol.kind != "SECTION" or not symbol.section.is_code:
        return places_at(file, symbol.section, symbol.address)
    address = offset_in_section(file, relocation)
    if address is None:
        return []
    # A loop over a table names its end, where something else begins.
    ended: list[Place] = [each for each in file.symbols_at(symbol.section, address - 1) if each.kind == "OBJECT"]
    return ended if ended and relocation.section == symbol.section else places_at(file, symbol.section, address)


def references(file: File) -> References:
    """What each place of an object calls, jumps to or takes the address of."""
    found: References = defaultdict(set)
    relocated = set()
    for relocation in file.relocations:
        if relocation.section.is_code:
            relocated.add((relocation.section, file.instruction_at(relocation.section, relocation.offset).address))
        for place in places_at(file, relocation.section, relocation.offset):
            found[place].update(destinations(file, relocation))
    for function in file.functions:
        assert function.section
        for instruction in file.instructions(function):
            address = instruction.destination
            # On RISC-V, the relocation of a call is on the instruction before.
            if (address is not None and not function.holds(address) and instruction.mnemonic not in ("jalr", "jr")
                    and (function.section, instruction.address) not in relocated):
                found[function].update(file.symbols_at(function.section, address))
    return found


def reached(graph: References, start: Place, follow: Callable[[Place], bool]) -> set[Place]:
    """What START refers to, directly or through the places that FOLLOW accepts."""
    seen: set[Place] = set()
    waiting = [start]
    while waiting:
        for place in graph.get(waiting.pop(), set()) - seen:
            seen.add(place)
            if follow(place):
                waiting.append(place)
    return seen


def is_made(place: Place) -> bool:
    return isinstance(place, Symbol) and is_ours(place.name)


def lies_with(made: Symbol, user: Section, build: Build) -> bool:
    """Whether MADE, a body or a table, is placed well for a function in the section USER."""
    assert made.section
    if made.section == user:
        return True
    has_function_sections = "-ffunction-sections" in build.flags
    # In a hosted program, the body of an inline function may lie among the object's other code.
    if (build.target.is_hosted and user.is_comdat and not has_function_sections
            and user.name.startswith(f"{made.section.name}.")):
        return True
    # The linker may keep another object's copy of a COMDAT body, which firmware may have put elsewhere.
    if made.section.is_comdat and not user.is_comdat and not build.target.is_hosted:
        return False
    # `.text.nor_peepx.1` serves `.text.nor_erase` and `.text.nor_write`, and `.text.nor.peepx.1` also `.text.nor`.
    stem, marker, _ = made.section.name.partition("peepx")
    return (has_function_sections or user.is_comdat) and marker != "" and user.name.startswith(stem.removesuffix("."))


def is_buffer_pool(build: Build, place: Place) -> bool:
    """Generated loops may take their buffers from .bss where there is an operating system."""
    section = place if isinstance(place, Section) else place.section
    return bool(section and section.name.startswith(".bss") and build.target.is_hosted and "-O3" in build.flags)


def sections_of_bodies(_: Build, ours: Build) -> Iterator[str]:
    for file in ours.objects:
        for symbol in file.symbols:
            if (symbol.kind == "OBJECT" and is_ours(symbol.name) and symbol.section and not symbol.section.is_code
                    and not is_buffer_pool(ours, symbol)):
                yield f"{file.path.name}: the table {symbol.name} lies in {symbol.section.name}"
        graph = references(file)
        for user in file.functions:
            assert user.section
            for made in [] if is_ours(user.name) else reached(graph, user, is_made):
                if (isinstance(made, Symbol) and is_made(made) and made.section and made.section.is_code
                        and not lies_with(made, user.section, ours)):
                    yield (f"{file.path.name}: {user.name} in {user.section.name} "
                           f"reaches {made.name} in {made.section.name}")


def regions_reached(build: Build, file: File) -> dict[str, set[str]]:
    """For each exported function, the undefined symbols and the kinds of section that it can reach at all.

    Calls are followed to the end, so that it does not matter what was inlined.
    """
    def region(place: Place) -> str:
        section = place if isinstance(place, Section) else place.section
        if not section:
            return "" if place.name in {*build.target.runtime_symbols, "_GLOBAL_OFFSET_TABLE_"} else place.name
        # GCC chooses freely between a constant in an instruction and one in its pool.
        if is_buffer_pool(build, place) or re.match(r"\.s?rodata\.(.*\.)?cst\d+$", section.name):
            return ""
        standard = re.match(r"\.(data\.rel\.ro|text|s?rodata|s?data|s?bss)\b", section.name)
        return standard[0] if standard else section.name

    graph = references(file)
    return {function.name: set(map(region, {function, *reached(graph, function, lambda _: True)})) - {""}
            for function in file.functions if function.binding == "GLOBAL"}


def reach(plain: Build, ours: Build) -> Iterator[str]:
    """What a function can newly reach may lie in flash, and is kept alive under --gc-sections."""
    for plain_file, our_file in zip(plain.objects, ours.objects):
        before = regions_reached(plain, plain_file)
        for name, regions in regions_reached(ours, our_file).items():
            if added := regions - before.get(name, regions):
                yield f"{our_file.path.name}: {name} now reaches {', '.join(sorted(added))}"
