"""Checks that a crash in code that the plugin made can be traced to the source."""

from collections.abc import Iterator

import corpus
from builds import Build, is_ours


def line_coverage(_: Build, ours: Build) -> Iterator[str]:
    image = ours.image()
    made = [function for function in image.functions if is_ours(function.name)]
    addresses = sorted({instruction.address for function in made for instruction in image.instructions(function)
                        if not instruction.is_filler})
    # addr2line also needs the address to lie within the ranges of a unit.
    answers = corpus.run([f"{ours.target.tool_prefix}addr2line", "-e", image.path],
                         input="".join(f"{address:#x}\n" for address in addresses)).splitlines()
    is_known = {address: not answer.endswith((":?", ":0")) for address, answer in zip(addresses, answers)}

    def has_own_line(address: int, start_of_function: int) -> bool:
        """Without a row of its own, code gets the last line of whatever lies before it."""
        start = image.line_start(address)
        return start is not None and start >= start_of_function and is_known[address]

    for function in made:
        code = [instruction.address for instruction in image.instructions(function) if not instruction.is_filler]
        if lacking := sum(not has_own_line(address, function.address) for address in code):
            yield f"{lacking} of the {len(code)} instructions of {function.name} have no line"
