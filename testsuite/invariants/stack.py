"""Checks that the stack grows by no more than is promised, and that -fstack-usage is never too low.

What code takes is found in two ways. Unwind data gives it for every instruction, unless the function has a frame
pointer. Generated loops often have one, so kernels are also run on a painted stack.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import corpus
from builds import Build
from elf import Instruction, Symbol

# What a measured run may take that no figure of the unit counts: the red zone, and a call of memset or libgcc.
UNCOUNTED_BYTES = 128


def allowed_growth(build: Build) -> int:
    return 2048 if build.target.is_hosted else 256


def loads_constant(first: Instruction, second: Instruction) -> bool:
    """At -Oz, GCC loads small constants on x86 by a push and a pop, and leaves that out of its own figures."""
    return first.mnemonic == "push" and first.operands.startswith("$") and second.mnemonic == "pop"


def depths(build: Build, inner: set[str]) -> dict[str, int]:
    """The stack that each function takes, with the functions named in INNER that it calls or jumps to."""
    image = build.image()
    pushed_by_call = 8 if build.target.triple.startswith("x86_64") else 0

    def entry_frame(function: Symbol) -> int:
        """For a body that is jumped to, this includes the frame of its user."""
        return image.frame_bytes(function.address) or 0

    known: dict[Symbol, int] = {}

    def depth(function: Symbol) -> int:
        assert function.section
        if function not in known:
            # A recursion has no bound, with or without us.
            known[function] = 0
            deepest = frame = 0
            code = image.instructions(function)
            for before, instruction in zip([None, *code], code):
                if before and loads_constant(before, instruction):
                    continue
                described = image.frame_bytes(instruction.address)
                frame = frame if described is None else described
                deepest = max(deepest, frame)
                destination = instruction.destination
                if destination is None or function.holds(destination):
                    continue
                for callee in image.symbols_at(function.section, destination):
                    if callee.name in inner:
                        on_entry = frame + pushed_by_call * instruction.is_call
                        deepest = max(deepest, on_entry + depth(callee) - entry_frame(callee))
            known[function] = deepest
        return known[function]

    found: dict[str, int] = {}
    for function in image.functions:
        found[function.name] = max(found.get(function.name, 0), depth(function))
    return found


def function_names(build: Build) -> set[str]:
    return {function.name for function in build.image().functions}


def stack_growth(plain: Build, ours: Build) -> Iterator[str]:
    # A function that only one build has is a body, or is inlined in the other: it counts for its callers.
    inner = function_names(plain) ^ function_names(ours)
    before, after = depths(plain, inner), depths(ours, inner)
    for name in sorted(before.keys() & after.keys()):
        if after[name] - before[name] > allowed_growth(ours):
            yield f"{name} takes {after[name]} bytes, and took {before[name]}"


def stack_usage_figures(_: Build, ours: Build) -> Iterator[str]:
    """A function's figure counts the bodies that it calls, since the source shows no such call."""
    def without_numbers(name: str) -> str:
        """The report calls the clone `f.constprop.0` by the name `f.constprop`."""
        return re.sub(r"\.\d+", "", name)

    reported: dict[str, int] = {}
    for name, figure in ours.reported_stack:
        reported[without_numbers(name)] = max(reported.get(without_numbers(name), 0), figure)
    bodies = {name for name in function_names(ours) if name.startswith("peepx.")}
    for name, taken in sorted(depths(ours, bodies).items()):
        if name not in bodies and taken > reported.get(without_numbers(name), taken):
            yield f"{name} takes {taken} bytes, and -fstack-usage says {reported[without_numbers(name)]}"


@cache
def measured_bytes(build: Build) -> int:
    """Runs a kernel of the speed benchmark, whose first line gives the type of its arrays."""
    target = build.target
    cell = re.findall(r"TYPE=(\w+)", Path(build.program.sources).read_text())[0]
    program = build.folder / "painted-stack"
    # Lazy binding would save every register on the stack.
    hosted_flags = ["-no-pie", "-Wl,-z,now"] if target.is_hosted else []
    corpus.run([target.gcc, *target.flags, "-O1", f"-DTYPE={cell}", Path(__file__).with_name("painted-stack.c"),
                build.objects[0].path, *target.link_flags, "-lm", *hosted_flags, "-o", program])
    # Semihosting may print on either stream.
    return int(corpus.run(["sh", "-c", 'exec "$@" 2>&1 < /dev/null', "sh", *target.emulator, program], timeout=120))


def measured_stack(plain: Build, ours: Build) -> Iterator[str]:
    before, after = measured_bytes(plain), measured_bytes(ours)
    if after - before > allowed_growth(ours):
        yield f"a run takes {after} bytes, and took {before}"
    reported, reported_before = (sum(figure for _, figure in build.reported_stack) for build in (ours, plain))
    if after - reported > max(before - reported_before, 0) + UNCOUNTED_BYTES:
        yield f"a run takes {after} bytes, and the figures of -fstack-usage add up to {reported}"
