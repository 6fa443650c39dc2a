#!/usr/bin/env python3
"""Prints a C program made of random affine loop nests.

usage: nests.py SEED

The program prints a checksum for each call of each nest and has no undefined
behaviour: counters and subscripts are never negative, every array has room
for the largest subscript, and integer data is computed as unsigned.  Calls
vary the sizes around tile edges, the pitch of rows, and whether arrays overlap.

One kernel in four is plain linear algebra, which leans towards what can be
scheduled: sums of products over matrices of one type, triangles, near neighbours.
"""

import random
import sys
from dataclasses import dataclass

SIZES = "n", "m", "l"
EDGES = 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 15, 16, 17, 23, 24, 25, 31, 32, 33, 47, 48, 49, 63, 64, \
    65, 95, 97, 127, 128, 129, 191, 193, 255, 257
# No counter exceeds the largest size by more than this.
SLACK = 12
# The largest size for a nest of each depth, and for arrays of rank 3.
LARGEST = {2: 257, 3: 97, 4: 25}
LARGEST_CUBE = 17
REAL = "float", "double"
ELEMENTS = REAL + REAL + ("unsigned", "unsigned", "int", "unsigned char", "short",
                          "unsigned long long")
FIXED_PITCH = 80
# Rows of constant length, and the largest size whose subscripts stay within them.
MATRIX_PITCH = 112
LARGEST_MATRIX = 41


def is_signed(counter_type):
    return counter_type in ("int", "long")


def pool_of(element):
    return "pool_" + element.replace(" ", "_")


@dataclass
class Array:
    name: str
    element: str
    rank: int
    # flat: a[i * pitch + j]; rows: a[i][j]; fixed: a[i * 80 + j]; view: a->cells[...];
    # table: a[i][j] through row pointers; matrix: a[i][j] with rows of constant length
    style: str

    def parameters(self, counter_type):
        if self.style == "view":
            return f"const struct view_{self.name} *{self.name}"
        if self.style == "table":
            return f"{self.element} **{self.name}"
        pitch = f"{counter_type} {self.name}_pitch"
        if self.style == "matrix":
            return f"{pitch}, {self.element} (*{self.name})[{MATRIX_PITCH}]"
        if self.style == "rows":
            rows = f"[{self.name}_pitch]" * (self.rank - 1)
            return f"{pitch}, {self.element} (*{self.name}){rows}"
        return f"{pitch}, {self.element} *{self.name}"

    def cell(self, subscripts):
        if self.style in ("rows", "table", "matrix"):
            return self.name + "".join(f"[{each}]" for each in subscripts)
        pitch = {"flat": f"{self.name}_pitch", "fixed": FIXED_PITCH,
                 "view": f"{self.name}->pitch"}[self.style]
        offset = subscripts[0]
        for each in subscripts[1:]:
            offset = f"({offset}) * {pitch} + {each}"
        return f"{self.name}{'->cells' if self.style == 'view' else ''}[{offset}]"


class Kernel:
    """One function with a sequence of nests, and calls of it."""

    def __init__(self, rng, name):
        self.rng = rng
        self.name = name
        self.counter_type = rng.choice(["int", "int", "long", "unsigned", "size_t"])
        self.depth = rng.choice([2, 2, 3, 3, 3, 4])
        self.is_algebra = rng.random() < 0.25
        # How often the unusual is chosen: tame nests get the boldest schedules.
        self.wildness = 0.04 if self.is_algebra else rng.choice([0.03, 0.1, 0.25, 0.5])
        # What is added to a counter in a subscript.
        self.offsets = rng.choice([[0], [1, 1, 1, 2, 0], [1, 2, 0, 3]] if self.is_algebra
                                  else [[0, 0, 0, 0, 0, 0, 1, 2]])
        self.element = rng.choice(ELEMENTS)
        self.arrays = [self.new_array(f"{name}{letter}") for letter in "abcd"[:rng.randint(2, 4)]]
        self.written = self.arrays[:rng.randint(1, 2)]
        self.work_type = self.element if self.element in REAL else "unsigned"
        self.scalars = ["carried"] if self.unusual() else []
        self.counters_live_out = self.unusual()
        self.walks = self.unusual()
        self.serial = 0
        self.reach = 1
        self.body = "".join(self.loop([], self.scalars, self.depth if i == 0 else 2)
                            for i in range(rng.choice([1, 1, 2])))

    def unusual(self):
        return self.rng.random() < self.wildness

    def new_array(self, name):
        rng = self.rng
        if self.is_algebra:
            return Array(name, self.element, 2, "matrix")
        kin = REAL if self.element in REAL else [each for each in ELEMENTS if each not in REAL]
        rank = rng.choice([1, 2, 2, 2, 2, 2, 3 if self.unusual() else 2])
        styles = ["flat", "flat", "view", "fixed"] + ["rows", "rows"] * (rank > 1) \
            + ["table"] * (rank == 2)
        return Array(name, rng.choice(kin) if self.unusual() else self.element, rank,
                     rng.choice(styles))

    def subscript(self, counter, counters):
        rng = self.rng
        if not self.unusual():
            offset = rng.choice(self.offsets)
            return f"{counter} + {offset}" if offset else counter
        other = rng.choice(counters)
        self.reach = 2
        return rng.choice([
            f"{counter} + {other}", f"2 * {counter} + {rng.randint(0, 1)}", f"{counter} / 2",
            f"{counter} % 3", f"top - {counter}", f"{counter} + shift", str(rng.randint(0, 3)),
            f"({counter} > 0 ? {counter} - 1 : 0)", f"({counter} < 9 ? {counter} : 9)"])

    def cell(self, array, counters):
        chosen = self.rng.sample(counters, min(array.rank, len(counters)))
        chosen += self.rng.choices(counters, k=array.rank - len(chosen))
        if self.is_algebra and self.rng.random() < 0.5:
            chosen.sort(key=counters.index)
        subscripts = [self.subscript(each, counters) for each in chosen]
        if self.is_algebra and self.rng.random() < 0.1:
            subscripts[0] = "0"
        return array.cell(subscripts)

    def operand(self, counters, scalars):
        rng = self.rng
        if scalars and rng.random() < 0.3:
            return rng.choice(scalars)
        if self.unusual():
            return f"({self.work_type}) {rng.choice(counters + ['shift', '3', 'n'])}"
        sources = self.arrays if rng.random() < 0.3 else self.arrays[len(self.written):]
        return f"({self.work_type}) {self.cell(rng.choice(sources or self.arrays), counters)}"

    def value(self, counters, scalars, height=2):
        rng = self.rng
        if height == 0 or rng.random() < 0.25:
            return self.operand(counters, scalars)
        a, b = (self.value(counters, scalars, height - 1) for _ in range(2))
        if self.unusual():
            divided = f"{a} / (2 + {b} * {b})" if self.work_type in REAL else f"{a} / ({b} | 1)"
            return "(" + rng.choice([f"{a} < {b} ? {a} : {b}", divided,
                                     f"{self.condition(counters, scalars)} ? {a} : {b}"]) + ")"
        if self.is_algebra:
            return f"({a} {rng.choice('+-**')} {b})"
        if self.work_type in REAL:
            return rng.choice([f"({a} * {b})", f"(({a} + {b}) / 4)", f"(({a} - {b}) / 2)"])
        return f"({a} {rng.choice('+-*^')} {b})"

    def condition(self, counters, scalars):
        rng = self.rng
        a, b = rng.choice(counters), rng.choice(counters + list(SIZES))
        affine = rng.choice([f"{a} <= {b}", f"{a} != {b}", f"{a} + {b} > 9", f"{a} % 2 == 0",
                             f"{a} == shift"])
        data = " > ".join(self.operand(counters, scalars) for _ in range(2))
        return rng.choice([affine, affine, data, data, f"{affine} && {data}",
                           f"{data} || {self.operand(counters, scalars)} < 1"])

    def assignment(self, counters, scalars):
        rng = self.rng
        if self.walks and self.depth == 2 and rng.random() < 0.5:
            return f"*walk++ = {self.value(counters, scalars)};\n"
        if scalars and rng.random() < 0.6:
            target = scalars[-1] if rng.random() < 0.8 else rng.choice(scalars)
        else:
            target = self.cell(rng.choice(self.written), counters)
        value = self.value(counters, scalars)
        if rng.random() < 0.6:
            value = f"({self.work_type}) {target} {rng.choice('+-')} {value}"
        text = f"{target} = {value};\n"
        if self.unusual():
            text = f"if ({self.condition(counters, scalars)})\n{text}"
            if rng.random() < 0.3:
                text += f"else\n{{ {self.assignment(counters, scalars)} }}\n"
        return text

    def bounds(self, counters):
        rng = self.rng
        low, high = rng.choice(["0", "0", "0", "1"]), rng.choice(SIZES)
        if counters and rng.random() < 0.25:
            outer = rng.choice(counters)
            return rng.choice([(outer, high), (f"{outer} + 1", high), (low, outer),
                               (low, f"{outer} + 1"),
                               (outer, f"({outer} + 3 < {high} ? {outer} + 3 : {high})")])
        if self.unusual():
            return rng.choice([low, "shift"]), rng.choice(
                [f"{high} / 2", f"{high} + 1", str(rng.randint(2, 5)), "limits->rows"]
                + ["20"] * self.is_algebra)
        return low, high

    def loop(self, counters, scalars, depth):
        rng = self.rng
        i = "ijkp"[len(counters)]
        low, high = self.bounds(counters)
        body = self.block(counters + [i], scalars, depth - 1)
        if not self.unusual():
            return f"for ({i} = {low}; {i} < {high}; {i}++)\n{body}"
        down = (f"for ({i} = {high} - 1; {i} >= {low}; {i}--)" if is_signed(self.counter_type)
                else f"for ({i} = {high}; {i}-- > {low};)")
        return rng.choice([
            f"{down}\n{body}", f"{down}\n{body}",
            f"for ({i} = {low}; {i} < {high}; {i} += {rng.randint(2, 3)})\n{body}",
            f"if ({low} < {high})\nfor ({i} = {low}; {i} != {high}; {i}++)\n{body}",
            f"{i} = {low};\ndo\n{body}while (++{i} < {high});\n"])

    def block(self, counters, scalars, depth):
        rng = self.rng
        before, after = "", ""
        if rng.random() < (0.4 if depth == 1 else 0.15):
            self.serial += 1
            local = f"t{self.serial}"
            start = rng.choice(["0", self.value(counters, scalars, 1)])
            before = f"{self.work_type} {local} = {start};\n"
            result = rng.choice([local, local, f"{local} + {self.value(counters, scalars, 1)}"])
            after = f"{self.cell(rng.choice(self.written), counters)} = {result};\n"
            scalars = scalars + [local]
        parts = [self.loop(counters, scalars, depth) if depth
                 else self.assignment(counters, scalars)]
        if rng.random() < 0.3:
            parts.insert(rng.randint(0, 1),
                         self.loop(counters, scalars, 1) if depth and rng.random() < 0.5
                         else self.assignment(counters, scalars))
        return "{\n" + before + "".join(parts) + after + "}\n"

    def definition(self):
        kind = self.counter_type
        views = "".join(f"struct view_{each.name} {{ {kind} pitch; {each.element} *cells; }};\n"
                        for each in self.arrays if each.style == "view")
        parameters = ", ".join([f"{kind} {name}" for name in SIZES + ("top", "shift")]
                               + [f"const struct limits_{self.name} *limits"]
                               + [each.parameters(kind) for each in self.arrays])
        results = [f"mix_real ({name});" if self.work_type in REAL else f"mix ({name});"
                   for name in self.scalars]
        results += ["mix (i); mix (j); mix (k);"] * self.counters_live_out
        results += [f"mix (walk - {self.name}_trail);"] * self.walks
        return (f"{views}struct limits_{self.name} {{ {kind} rows; }};\n"
                f"static {self.work_type} {self.name}_trail[TRAIL];\n"
                f"__attribute__ ((noipa)) void\n{self.name} ({parameters})\n{{\n"
                f"{kind} i = 0, j = 0, k = 0, p = 0;\n{self.work_type} carried = 1;\n"
                f"{self.work_type} *walk = {self.name}_trail;\n"
                f"{self.body}{' '.join(results)}\n}}\n")

    def sizes(self):
        rng = self.rng
        largest = LARGEST_CUBE if any(each.rank == 3 for each in self.arrays) \
            else min(LARGEST[self.depth], 65 if self.walks else 257,
                     LARGEST_MATRIX if self.is_algebra else 257)
        edges = [each for each in EDGES if each <= largest]
        sizes = [max(rng.choices(edges, k=2)) for _ in SIZES]
        if rng.random() < 0.4:
            sizes = [sizes[0]] * 3
        if rng.random() < 0.15:
            sizes[rng.randrange(3)] = rng.choice([0, -1 if is_signed(self.counter_type) else 0])
        return sizes

    def pitch(self, array, sizes, extent):
        rng = self.rng
        if array.style == "fixed":
            return FIXED_PITCH
        if array.style == "matrix":
            return MATRIX_PITCH
        if array.style == "rows" or rng.random() < 0.85:
            return extent + rng.randint(0, 2)
        choices = [max(1, each + rng.randint(-1, 2)) for each in sizes]
        choices += [0, -extent] if is_signed(self.counter_type) else [0]
        return rng.choice(choices)

    def call(self, pools):
        """The text of one call.  POOLS is raised to the cells of each type that it needs."""
        rng = self.rng
        sizes = self.sizes()
        # A loop of plain algebra may count to 20, whatever the sizes.
        top = max(sizes + [20] * self.is_algebra) + SLACK
        extent = self.reach * top + 4
        used, starts, arguments = {}, {}, []
        for array in self.arrays:
            pitch = self.pitch(array, sizes, extent)
            steps = [pitch ** power * extent for power in range(array.rank)]
            below = -sum(each for each in steps if each < 0)
            start = used.get(array.element, 0) + below
            if array.element in starts and rng.random() < 0.12:
                start = max(below, starts[array.element] + rng.choice([0, 1, pitch, sizes[0]]))
            starts[array.element] = start
            used[array.element] = max(used.get(array.element, 0),
                                      start + sum(each for each in steps if each > 0) + 1)
            cells = f"(void *) ({pool_of(array.element)} + {start})"
            odd_row = rng.randrange(extent) if rng.random() < 0.2 else -1
            arguments.append({
                "view": f"&(struct view_{array.name}) {{ {pitch}, {cells} }}",
                "table": f"TABLE ({array.element}, {cells}, {extent}, {pitch}, {odd_row})",
            }.get(array.style, f"{pitch}, {cells}"))
        for element, count in used.items():
            pools[element] = max(pools.get(element, 0), count)
        numbers = ", ".join(map(str, sizes + [top, rng.randint(0, 3)]))
        trail = f"SUM ({self.name}_trail, TRAIL);\n" * self.walks
        return ("".join(f"FILL ({pool_of(each)}, {count});\n" for each, count in used.items())
                + f"{self.name} ({numbers}, &(struct limits_{self.name}) {{ {rng.choice(sizes)} }}, "
                + ", ".join(arguments) + ");\n"
                + "".join(f"SUM ({pool_of(each)}, {count});\n" for each, count in used.items())
                + f'{trail}report ("{self.name}");\n')


PRELUDE = r"""#include <stddef.h>
#include <stdio.h>
#include <string.h>

enum { TRAIL = 60000 };
static unsigned hash, state = 1;

__attribute__ ((noipa)) static void mix (unsigned long long x)
{ hash = (hash << 5 | hash >> 27) * 16777619 + (unsigned) x + 3 * (unsigned) (x >> 32); }

/* Which NaN an operation gives is not specified.  */
__attribute__ ((noipa)) static void mix_real (double x)
{ unsigned long long bits = 1; if (x == x) memcpy (&bits, &x, sizeof x); mix (bits); }

static void report (const char *name) { printf ("%s %08x\n", name, hash); hash = 0; }

#define IS_REAL(cells) ((__typeof__ (*cells)) 0.5 != 0)
#define FILL(cells, count) \
  for (int at = 0; at < count; at++) \
    { \
      state = state * 1664525 + 1013904223; \
      if (IS_REAL (cells)) cells[at] = (int) (state >> 12) / 524288.0f - 1; \
      else cells[at] = state >> 12; \
    }
/* Pointers to COUNT rows, of which row ODD is the first one again.  */
#define TABLE(type, cells, count, pitch, odd) \
  ({ static type *rows[count]; \
     for (int at = 0; at < count; at++) rows[at] = (type *) cells + (at == odd ? 0 : at * pitch); \
     rows; })
#define SUM(cells, count) \
  for (int at = 0; at < count; at++) \
    if (IS_REAL (cells)) mix_real (cells[at]); else mix (cells[at])
"""


def program(seed):
    rng = random.Random(seed)
    kernels = [Kernel(rng, name) for name in "fgh"]
    pools = {}
    calls = "".join(kernel.call(pools) for kernel in kernels for _ in range(5))
    return (PRELUDE
            + "".join(f"static {each} {pool_of(each)}[{count}];\n" for each, count in pools.items())
            + "".join(kernel.definition() for kernel in kernels)
            + f'__attribute__ ((optimize ("O0"))) int\nmain (void)\n{{\n{calls}return 0;\n}}\n')


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        print("usage: nests.py SEED", file=sys.stderr)
        sys.exit(2)
    sys.stdout.write(program(int(sys.argv[1])))
