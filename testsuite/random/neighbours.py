#!/usr/bin/env python3
"""Writes a C program of nests whose subscripts are not plain sums: run-time strides and steps,
walls, rings, padding, and neighbours that data chooses.

usage: neighbours.py SEED

Each nest is called with many sizes and with overlapping arrays, and the program prints a hash of
the memory after each.
"""

import random
import sys

NESTS = 3
# Subscripts stay within this distance of the pointers, whatever the sizes.
REACH = 1600

DRIVER = """
static T memory[6 * %(reach)d];
static unsigned state = 1;

static void try (void (*nest) (I, I, int, int, T *, T *, T *), int n, int m, int s, int k, int way)
{
  for (int i = 0; i < 6 * %(reach)d; i++)
    memory[i] = (T) ((int) ((state = state * 1664525 + 1013904223) >> 24) - 120) / 3;
  T *a = memory + %(reach)d;
  nest (n, m, s, k, a + (way == 0 ? 0 : way == 1 ? 2 : 4 * %(reach)d), a, a + 2 * %(reach)d);
  unsigned hash = 0;
  for (unsigned i = 0; i < sizeof memory; i++)
    hash = hash * 31 + ((unsigned char *) memory)[i];
  __builtin_printf ("%%x\\n", hash);
}

int main (void)
{
  static const int sizes[] = { 0, 1, 2, 3, 5, 9, 18, 21 };
  for (int turn = 0; turn < 64; turn++)
    {
%(calls)s
    }
  return 0;
}
"""


class Nest:
    """One function over a grid of n rows and m columns, with a stride s and a window k."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.lines: list[str] = []
        self.names = 0

    def define(self, kind: str, value: str) -> str:
        self.names += 1
        self.lines.append(f"{kind} v{self.names} = {value};")
        return f"v{self.names}"

    def neighbour(self, at: str, size: str) -> str:
        """An index beside AT, on an axis of SIZE cells."""
        return self.rng.choice([
            at, at, at,
            f"({at} > 0 ? {at} - 1 : {at})",
            f"({at} + 1 < {size} ? {at} + 1 : {size} - 1)",
            f"({at} == 0 ? {size} - 1 : {at} - 1)",
            f"({at} + ({at} + 2 < {size}))",
            f"(({at} + 1) % {size})",
            f"(({at} + {size} - 1) % {size})",
            f"(({at} + {size} + k) % {size})",
            f"(k > 2 ? {at} + 1 : {at})",
        ])

    def walled(self, array: str) -> str:
        if self.rng.random() < 0.6:
            return f"{array}[{self.neighbour('y', 'n')} * m + {self.neighbour('x', 'm')}]"
        test, step = self.rng.choice([("y", "- m"), ("y + 1 < n", "+ m"), ("x", "- 1"), ("!x", "+ m - 1")])
        return f"{array}[{self.define('I', f'{test} ? y * m + x {step} : y * m + x')}]"

    def padded(self, array: str, row: str, column: str) -> str:
        y, x = self.define("int", row), self.define("int", column)
        inside = self.rng.choice([
            f"{y} >= 0 && {y} < (int) n && {x} >= 0 && {x} < (int) m",
            f"(unsigned) {y} < (unsigned) n && (unsigned) {x} < (unsigned) m",
            f"({x} >= 0) & ({x} < (int) m)",
        ])
        outside = self.rng.choice(["0", "0", "7", "b[y * m + x]"])
        return self.define("T", f"{inside} ? {array}[{y} * (int) m + {x}] : {outside}")

    def upwind(self, array: str) -> str:
        steps = self.rng.choice([["- 2", "- 1", "+ 0", "+ 1"], ["- m", "+ 0", "+ m", "- 1"]])
        first, second, third = (f"(long) (y * m + x) {each.replace('m', '(long) m')}"
                                for each in self.rng.sample(steps, 3))
        here, there = self.define("long", first), self.define("long", second)
        nested = f"if (a[y * m + x] < 0) {here} = {third};" if self.rng.random() < 0.3 else ""
        self.lines.append(f"if (b[y * m + x] > 1) {{ {here} = {second}; {there} = {first}; {nested} }}")
        return self.rng.choice([
            f"{array}[{here}]",
            f"({array}[{here}] - {array}[{there}])",
            f"(a[y * m + x] > 3 ? {array}[{here}] / 2 : {array}[{there}])",
        ])

    def window(self, array: str) -> str:
        total = self.define("T", "0")
        self.lines.append("for (int v = 0; v < k; v++) for (int u = 0; u < k; u++) {")
        pad = self.rng.choice(["", " - 1", " - k / 2"])
        row, column = f"(int) y * s + v{pad}", f"(int) x * s + u{pad}"
        value = (self.padded(array, row, column) if self.rng.random() < 0.7
                 else f"{array}[({row}) * (int) m + {column}]")
        self.lines.append(self.rng.choice([
            f"{total} += {value} * b[v * k + u]; }}",
            f"{total} = {value} > {total} ? {value} : {total}; }}",
        ]))
        return total

    def term(self) -> str:
        array = self.rng.choice(["a", "a", "a", "b", "out"])
        shift = f"(int) y + {self.rng.randint(-1, 1)}", f"(int) x + {self.rng.randint(-2, 2)}"
        kind = self.rng.choice(["walled", "walled", "padded", "upwind", "upwind", "window", "plain"])
        if kind == "plain":
            return f"{array}[y * m + x]"
        if kind == "padded":
            return self.padded(array, *shift)
        return {"walled": self.walled, "upwind": self.upwind, "window": self.window}[kind](array)

    def text(self, name: str) -> str:
        rows = self.rng.choice(["for (I y = 0; y < n; y++)"] * 4 + [
            "for (I y = 0; y < n; y += s)",
            "for (I r = 0, y = 0; r < n; r++, y = r * r % n)",
        ])
        loops = [rows, "for (I x = 0; x < m; x++)"]
        if self.rng.random() < 0.3:
            loops.reverse()
        value = " + ".join(self.term() for _ in range(self.rng.randint(1, 3)))
        body = "\n      ".join(self.lines)
        return (f"__attribute__ ((noipa)) void\n{name} (I n, I m, int s, int k, T *out, T *a, T *b)\n"
                f"{{\n  {' '.join(loops)}\n    {{\n      {body}\n"
                f"      out[y * m + x] = ({value}) / 64;\n    }}\n}}\n")


def main() -> None:
    rng = random.Random(int(sys.argv[1]))
    print(f"typedef {rng.choice(['float', 'double', 'int'])} T;")
    print(f"typedef {rng.choice(['int', 'int', 'long', '__SIZE_TYPE__'])} I;\n")
    for number in range(NESTS):
        print(Nest(rng).text(f"nest{number}"))
    calls = "\n".join(f"      try (nest{number}, sizes[turn % 8], sizes[turn / 8], 1 + turn % 3, turn % 5, turn % 7);"
                      for number in range(NESTS))
    print(DRIVER % {"reach": REACH, "calls": calls})


main()
