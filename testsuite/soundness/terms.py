"""Expression trees, for both RTL and GIMPLE."""

from dataclasses import dataclass, replace
from random import Random
from typing import Callable, Iterator, Optional


@dataclass(frozen=True)
class Term:
    op: str
    mode: str = ""  # Or a type.
    args: tuple["Term", ...] = ()
    name: str = ""  # Of an operand; the digits of a number.

    def nodes(self) -> Iterator["Term"]:
        yield self
        for arg in self.args:
            yield from arg.nodes()

    def rewritten(self, change: Callable[["Term"], Optional["Term"]]) -> "Term":
        """With what CHANGE gives for each outermost node that it gives something for."""
        return change(self) or replace(self, args=tuple(arg.rewritten(change) for arg in self.args))

    def with_one(self, rng: Random, change: Callable[["Term"], Optional["Term"]]) -> "Term":
        """The same, for one such node at random."""
        choices = list(self._each_change(change))
        return rng.choice(choices) if choices else self

    def _each_change(self, change: Callable[["Term"], Optional["Term"]]) -> Iterator["Term"]:
        changed = change(self)
        if changed and changed != self:
            yield changed
        for i, arg in enumerate(self.args):
            for other in arg._each_change(change):
                yield replace(self, args=(*self.args[:i], other, *self.args[i + 1:]))


def make(op: str, mode: str, *args: Term) -> Term:
    return Term(op, mode, args)


def number(value: int, mode: str = "") -> Term:
    return Term("number", mode, name=str(value))


@dataclass(frozen=True)
class Function:
    """Code that is made for one rule to fire in.  It takes an array of 64-bit slots."""

    name: str
    text: str
    pointer_slots: int = 0  # A mask of the inputs that must point into the array.


@dataclass(frozen=True)
class Candidate:
    """A rule that may be right or wrong."""

    clauses: str
    options: str = ""  # What follows its name.
    parent: str = ""  # The shipped rule of which it is a mutant.
    # Given a stem for their names, functions that hold its match.
    functions: Callable[[str], list[Function]] = lambda stem: []
