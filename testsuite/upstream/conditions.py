#!/usr/bin/env python3
"""Compares the C++ of random conditions and constants with plain wrapping
arithmetic.  A pattern drops casts and masks where earlier conditions bound a
constant, and must never drop one too many.

usage: conditions.py PEEPX-GEN PLUGIN-INCLUDE-FOLDER SEED COUNT
"""

import random
import re
import subprocess
import sys
from pathlib import Path

MODES = {"QI": 8, "SI": 32, "DI": 64}
# Each operator, and the same in C++ on unsigned values x and y of W bits.
OPERATORS = {"+": "x + y", "-": "x - y", "*": "x * y", "&": "x & y", "|": "x | y", "^": "x ^ y",
             "<<": "y < W ? x << y : 0", "u>>": "y < W ? x >> y : 0", "s>>": "S (x) >> (y < W ? y : W - 1)",
             "u/": "y ? x / y : -1", "u%": "y ? x % y : x"}
RELATIONS = {"==": "x == y", "!=": "x != y",
             **{"u" + r: f"x {r} y" for r in ("<", "<=", ">", ">=")},
             **{"s" + r: f"S (x) {r} S (y)" for r in ("<", "<=", ">", ">=")}}

HARNESS = """#include "gcc-plugin.h"
#define INTVAL(x) (x)
#define UINTVAL(x) ((unsigned HOST_WIDE_INT) (x))
#define GEN_INT(x) (x)
#define gen_int_mode(x, mode) S (x)
#undef GET_MODE_MASK
#define GET_MODE_MASK(mode) U (-1)
#define S(x) sext_hwi (x, W)
#define U(x) zext_hwi (x, W)
#define DO(what, a, b) ({ unsigned long p = U (a), q = U (b); ({ unsigned long x = p, y = q; U (what); }); })
#define EACH_PAIR for (long a : edges) for (long b : edges)
const long edges[] = { 0, 1, 2, 3, 5, 7, 8, 15, 31, 32, 33, 63, 64, 100, 127, 128, -1, -2, -5, -32, -33, -100,
                       INT_MAX, INT_MIN, LONG_MAX, LONG_MIN };
int main ()
{
  long operands[8], held = 0, wrong = 0;
  %s
  printf ("%%ld held, %%ld wrong\\n", held, wrong);
}
"""
CASE = """EACH_PAIR
  {{
    const unsigned W = {bits};
    operands[1] = S (a), operands[2] = S (b);
    const bool holds = {condition};
    if (holds) {{ {statement} }}
    held += holds;
    if (holds != ({truth}) || (holds && operands[3] != S ({value})))
      wrong++, printf ("r{number}: %ld %ld\\n", a, b);
  }}
"""
Pair = tuple[str, str]


def applied(table: dict[str, str], symbol: str, a: Pair, b: Pair) -> Pair:
    return f"({a[0]} {symbol} {b[0]})", f"DO ({table[symbol]}, {a[1]}, {b[1]})"


def number(*choices: int) -> Pair:
    text = str(random.choice(choices or (1, 2, 3, 7, 32, 100, -1, -8)))
    return text, text


def value(depth: int) -> Pair:
    name = random.choice("ab")
    if depth == 0:
        return name, name
    inner = value(random.randrange(depth))
    if random.random() < 0.2:
        sign = random.choice("-~")
        return f"({sign}{inner[0]})", f"({sign}(unsigned long) {inner[1]})"
    if random.random() < 0.1:
        function, cxx = random.choice([("log2", "floor_log2"), ("popcount", "popcount_hwi")])
        return f"{function}({inner[0]})", f"{cxx} (U ({inner[1]}))"
    symbol = random.choice([*OPERATORS, "+", "-"])
    if random.random() < 0.5:
        # A number that is shifted would not take the mode of its count.
        if symbol[-1] in "<>":
            return applied(OPERATORS, symbol, inner, number(1, 3, 7))
        return applied(OPERATORS, symbol, *[inner, number()][::random.choice([1, 1, -1])])
    return applied(OPERATORS, symbol, inner, value(random.randrange(depth)))


def condition() -> Pair:
    symbol = random.choice([*RELATIONS, *["u<", "u<="] * 5])
    test = applied(RELATIONS, symbol, value(random.choice([0, 0, 1, 1, 2])),
                   number(4, 8, 32, 64, 100, -3) if random.random() < 0.7 else value(random.randrange(2)))
    return test if random.random() < 0.85 else ("!" + test[0], "!" + test[1])


def main(generator: str, headers: str, seed: str, count: str) -> None:
    random.seed(int(seed))
    cases = [(random.choice(list(MODES)), [condition() for _ in range(random.randint(1, 3))], value(2))
             for _ in range(int(count))]
    Path("conditions.rules").write_text("target i386\n" + "".join(
        f"rule r{i} verbatim trusted\n with x: reg {mode}, a b: const {mode}\n match x = a; x = b\n"
        f" if {' && '.join(test[0] for test in tests)}\n emit x = {made[0]}\n"
        for i, (mode, tests, made) in enumerate(cases)))
    written = subprocess.check_output([generator, "md", "conditions.rules"], text=True)
    patterns = re.findall(r'^  "(.*?)"\n.*?^\{(.*?)^\}', written, re.M | re.S)
    assert len(patterns) == len(cases)
    Path("conditions.cc").write_text(HARNESS % "".join(
        CASE.format(bits=MODES[mode], condition=text, statement=statement, value=made[1], number=i,
                    truth=" && ".join(test[1] for test in tests))
        for i, ((mode, tests, made), (text, statement)) in enumerate(zip(cases, patterns))))
    subprocess.check_call(["g++", "-fsanitize=undefined", "-fno-sanitize-recover", "-Werror=sign-compare",
                           "-Werror=parentheses", "-isystem", headers, "conditions.cc", "-o", "conditions"])
    print(*subprocess.check_output("./conditions", text=True).splitlines()[-5:], sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
