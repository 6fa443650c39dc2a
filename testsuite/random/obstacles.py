#!/usr/bin/env python3
"""Prints a C program of random loops with helpers, switches, tests for errors and global counters.

usage: obstacles.py SEED

The program prints a checksum of the arrays, the counters and the errors after each call. Sizes are
chosen so that some calls meet an error part of the way through, and some arrays overlap.
"""

import random
import sys

PRELUDE = r"""#include <setjmp.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 44, CELLS = SIDE * SIDE + 8 };
static T pool[3][CELLS];
static jmp_buf caught;
static unsigned hash, state = 1;
int row, column, term, is_checking = 1;

__attribute__ ((noipa)) static void mix (unsigned x) { hash = (hash << 5 | hash >> 27) * 16777619 + x; }
__attribute__ ((noipa, noreturn)) static void fail (int code) { mix (code); longjmp (caught, 1); }
__attribute__ ((noipa)) static void warn (const char *text, int code) { mix (*text + code); }
__attribute__ ((noipa, const)) static T opaque (T x, int i) { return x / 4 + i % 3; }

static inline T checked (const T *cells, int at, int room)
{
  if (is_checking && at >= room) { warn ("range", at); return 0; }
  return cells[at];
}

__attribute__ ((optimize ("O1"))) static void
run (int (*kernel) (int, int, int, T *, T *, T *), int n, int room, int kind, int overlaps)
{
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < CELLS; j++)
      pool[i][j] = (int) ((state = state * 1664525 + 1013904223) >> 20) / (T) 1024 - 2;
  hash = row = column = term = 0;
  if (!setjmp (caught))
    mix (kernel (n, room, kind, pool[0], overlaps ? pool[0] + 1 : pool[1], pool[2]));
  mix (row), mix (column), mix (term);
  for (int j = 0; j < CELLS; j++)
    {
      /* Which NaN an operation gives is not specified.  */
      unsigned words[2] = { 0 };
      if (pool[0][j] == pool[0][j])
        memcpy (words, &pool[0][j], sizeof (T));
      mix (words[0]), mix (words[1]);
    }
  printf ("%08x\n", hash);
}
"""


class Writer:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.helpers: list[str] = []

    def value(self, names: list[str], depth: int) -> str:
        if depth == 0:
            return self.rng.choice([*names, *names, "(T) 0.3", "2"])
        left, right = self.value(names, depth - 1), self.value(names, self.rng.randrange(depth))
        if self.rng.random() < 0.25:
            return f"({self.test(names)} ? {left} : {right})"
        return f"({left} {self.rng.choice('+-**')} {right})"

    def test(self, names: list[str]) -> str:
        test = f"{self.rng.choice(names)} {self.rng.choice(['<', '>=', '!='])} {self.value(names, 0)}"
        return test if self.rng.random() < 0.8 else f"{test} {self.rng.choice(['&&', '||'])} {self.test(names)}"

    def helper(self) -> str:
        """The name of a new function of two values, which may call an earlier one."""
        name = f"helper{len(self.helpers)}"
        first = f"helper{self.rng.randrange(len(self.helpers))} (y, x)" if self.helpers else "x"
        steps = "".join(f"  x = {self.value(['x', 'y'], 2)} / 4;\n" for _ in range(self.rng.randint(1, 4)))
        self.helpers.append(f"static T {name} (T x, T y)\n{{\n  x = {self.rng.choice([first, 'x'])};\n"
                            f"{steps}  return x;\n}}\n")
        return name

    def change(self, counter: str) -> str:
        """A statement that computes x anew."""
        cases = "".join(f"case {label}: x = {self.value(['x', 'y'], 1)}; {self.rng.choice(['break;', 'break;', ''])} "
                        for label in self.rng.sample(["0", "1", "2 ... 3", "5"], 3))
        default = self.rng.choice(["x = -x;", "break;", "fail (kind);"])
        if self.rng.random() < 0.2:
            return f"x = {self.helper()} (x, y);"
        return self.rng.choice([
            f"x = opaque (x, {counter});",
            f"switch (kind) {{ {cases}default: {default} }}",
            f"if ({self.test(['x', 'y'])}) x = {self.value(['x', 'y'], 1)};",
            f"if (y != 0) x = x / y; else x = {self.value(['x'], 1)};",
        ])

    def error(self, counters: list[str]) -> str:
        """A test for an error, or nothing."""
        code = " + ".join(counters)
        way_out = self.rng.choice([f"fail ({code});", f"return {code} + count;", f'warn ("size", {code});',
                                   "goto done;"])
        test = self.rng.choice([f"{code} >= room", f"{counters[-1]} >= room",
                                f"{counters[0]} * n + {counters[-1]} {self.rng.choice(['>', '>='])} room * n - 1"])
        return f"if ({test}) {way_out}" if self.rng.random() < 0.3 else ""

    def kernel(self, name: str) -> str:
        depth = self.rng.choice([1, 1, 2, 2, 2, 3])
        is_global = self.rng.random() < 0.25
        counters = (["row", "column", "term"] if is_global else ["i", "j", "k"])[:depth]

        def cell(among: list[str]) -> str:
            return " * n + ".join(self.rng.sample(among, min(len(among), 2)))

        read = f"checked (a, {cell(counters)}, room * n)" if self.rng.random() < 0.2 else f"a[{cell(counters)}]"
        body = (f"T x = {read}, y = b[{cell(counters)}];\n"
                + "\n".join(self.change(counters[-1]) for _ in range(self.rng.randint(1, 2)))
                + f"\nc[{cell(counters[:2])}] {self.rng.choice(['=', '+='])} x;"
                + self.rng.choice(["", "", "", " count++;"]))
        if self.rng.random() < 0.2:
            body = f"for (int once = 0; once < 1; once++) {{ {body} }}"
        for level in reversed(range(depth)):
            each, error = counters[level], self.error(counters[:level + 1])
            body = "\n".join(self.rng.sample([body, error], 2))
            body = f"for ({each} = 0; {each} < n; {each}++)\n{{\n{body}\n}}"
        return (f"__attribute__ ((noipa)) static int {name} (int n, int room, int kind, T *c, T *a, T *b)\n{{\n"
                f"int i = 0, j = 0, k = 0, count = 0;\n{body}\ncount++;\n"
                f"done: return {self.rng.choice(['count', 'count + i', '0'])};\n}}\n")

    def program(self) -> str:
        names = [f"kernel{number}" for number in range(5)]
        kernels = "".join(map(self.kernel, names))
        calls = "".join(f"run ({name}, {n}, {self.rng.choice([200, 200, n, 2 * n - 1, n // 2])}, {kind}, "
                        f"{int(self.rng.random() < 0.15)});\n"
                        for name in names for kind in range(6) for n in self.rng.sample([0, 1, 7, 16, 33, 44], 2))
        return (f"typedef {self.rng.choice(['float', 'double'])} T;\n{PRELUDE}{''.join(self.helpers)}{kernels}"
                f'__attribute__ ((optimize ("O0"))) int\nmain (void)\n{{\n{calls}return 0;\n}}\n')


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        print("usage: obstacles.py SEED", file=sys.stderr)
        sys.exit(2)
    sys.stdout.write(Writer(int(sys.argv[1])).program())
