#!/usr/bin/env python3
"""Prints random RTL rules that are right if their operands are distinct and
nothing is read afterwards.  If the derived conditions suffice, all are proved.

usage: random-rules.py SEED COUNT
"""

import random
import sys

REGISTERS = ["a", "b", "c", "d"]
MEMORY = ["m", "n"]

# An instruction is a destination and the terms that are added up into it.


def instruction():
    if random.random() < 0.3:
        return random.choice(MEMORY), [random.choice(REGISTERS)]
    terms = [random.choice(REGISTERS + MEMORY)]
    return random.choice(REGISTERS), terms + random.sample(REGISTERS + ["1"], random.randrange(2))


def independent(one, other):
    return one[0] != other[0] and one[0] not in other[1] and other[0] not in one[1]


def swap(insns, i):
    if independent(insns[i], insns[i + 1]):
        insns[i:i + 2] = insns[i + 1], insns[i]


def forward(insns, i):
    """Uses what an instruction adds up in place of its result."""
    (set_first, value), (set_next, terms) = insns[i:i + 2]
    if set_first not in value:
        insns[i + 1] = set_next, [t for term in terms for t in (value if term == set_first else [term])]


def drop(insns, i):
    """Drops the only set of a register that is not read later, or a set that is overwritten."""
    target = insns[i][0]
    sets = [j for j, insn in enumerate(insns) if insn[0] == target]
    is_needed = sets[-1] == i and (target in MEMORY or len(sets) > 1)
    if not is_needed and all(target not in terms for _, terms in insns[i + 1:]):
        del insns[i]


def text(insns):
    return "; ".join(f"{target} = {' + '.join(terms)}" for target, terms in insns)


def rule(name):
    while True:
        match = [instruction() for _ in range(random.randint(2, 4))]
        emit = list(match)
        for _ in range(3):
            if len(emit) > 1:
                random.choice([swap, forward, drop])(emit, random.randrange(len(emit) - 1))
        if emit != match:
            break
    used = {word for target, terms in match for word in [target, *terms]}
    operands = [f"{o}: {'mem' if o in MEMORY else 'reg'} DI" for o in REGISTERS + MEMORY if o in used]
    return f"rule {name}\n  with  {', '.join(operands)}\n  match {text(match)}\n  emit  {text(emit)}\n"


def main(seed, count):
    random.seed(int(seed))
    print("target aarch64")
    for i in range(int(count)):
        print(rule(f"random-{i}"))


if __name__ == "__main__":
    main(*sys.argv[1:])
