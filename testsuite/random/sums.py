#!/usr/bin/env python3
"""Prints a C program made of random convolutions and matrix products.

usage: sums.py SEED

Convolutions vary in layout, stride, dilation, padding, types, start and epilogue.
Products are blocked or unrolled by hand, or skip zeros.  Each array ends at a page
that cannot be read, where there is an operating system.  No sum can overflow.
"""

import random
import sys

# The types of the inputs, of the weights and of the sum.
TYPES = (("float", "float", "float"), ("float", "float", "float"), ("double", "double", "double"),
         ("float", "float", "double"), ("signed char", "signed char", "int"),
         ("signed char", "signed char", "int"), ("unsigned char", "signed char", "int"),
         ("unsigned char", "unsigned char", "int"), ("short", "short", "int"),
         ("short", "signed char", "long long"), ("unsigned", "unsigned", "unsigned"))
CHANNELS = 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 24, 33
SIDES = 1, 1, 2, 3, 5, 6, 7, 8, 13, 18
ZERO_POINTS = 0, 1, -32, 127, 128, -127, -128, -255, 129, 32640, 32641, -32641, 40000
CELLS = 12000
PARAMETERS = "int h, int w, int oh, int ow, int from, int to, int k, int pad, int zero"

PRELUDE = f"""\
#include <stdio.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#define FOR(v, high) for (int v = 0; v < (high); v++)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PLAIN __attribute__ ((noipa, optimize ("O0")))
enum {{ ROOM = ({CELLS} * 8 / 65536 + 1) * 65536 }};
static unsigned state, hash;

/* The last BYTES of area NUMBER.  */
PLAIN static void *
room (int number, int bytes)
{{
#ifdef __linux__
  static char *areas[4];
  if (!areas[number])
    {{
      areas[number] = mmap (0, ROOM + 65536, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      mprotect (areas[number], ROOM, PROT_READ | PROT_WRITE);
    }}
#else
  static char areas[4][ROOM] __attribute__ ((aligned (8)));
#endif
  return areas[number] + ROOM - bytes;
}}

/* One cell in ZEROS, unless that is 0, is zero.  */
#define FILLED(type, number, count, zeros) \\
  ({{ type *cells = room (number, (count) * sizeof (type)); \\
     FOR (at, count) \\
       {{ \\
         state = state * 1664525 + 1013904223; \\
         cells[at] = (type) 0.5 ? (int) (state >> 12) / 524288.0f - 1 : 0; \\
         if (!(type) 0.5) cells[at] = (signed char) (state >> 20); \\
         if (zeros ? (state >> 8) % (zeros + !zeros) == 0 : 0) cells[at] = 0; \\
       }} \\
     cells; }})

PLAIN static void
report (const char *name, const void *cells, int bytes)
{{
  FOR (at, bytes) hash = hash * 31 + ((const unsigned char *) cells)[at];
  printf ("%s %08x\\n", name, hash);
}}
"""


class Kernel:
    """A function of PARAMETERS and of the arrays in, taps, bias and out."""

    def __init__(self, rng: random.Random, name: str) -> None:
        self.rng, self.name = rng, name
        self.input, self.weight, self.sum = rng.choice(TYPES)
        self.output = self.sum
        self.zeros = 0
        self.stride, self.dilation = rng.choice((1, 1, 2, 3)), rng.choice((1, 1, 1, 2))
        self.window = rng.choice((0, 0, 3))
        self.is_product = rng.random() < 0.4
        self.is_depthwise = rng.random() < 0.35
        self.body = self.product() if self.is_product else self.convolution()

    def term(self, value: str, weight: str) -> str:
        if self.input.endswith("char"):
            value = self.rng.choice((value, f"({value} + zero)", f"({value} - zero)",
                                     f"({value} - 128)", f"(short) ({value} + zero)"))
            weight = self.rng.choice((weight, weight, weight, f"({weight} - 3)"))
        return self.rng.choice((f"{value} * {weight}",) * 6 + (f"{weight} * {value}", f"{value} + {weight}"))

    def finished(self, cell: str) -> str:
        """Statements that take the scalar `t' to CELL."""
        if self.sum == "int" and self.rng.random() < 0.5:
            self.output = "signed char"
            return f"if (bias) t += bias[o]; t = (long long) t * 77 >> 14; {cell} = MAX (MIN (t, 127), -128);"
        return self.rng.choice((f"{cell} = t;", f"{cell} = t > 0 ? t : 0;", f"{cell} += t + bias[o];",
                                f"if (t > 0) {cell} = t;"))

    def convolution(self) -> str:
        rng = self.rng
        k = self.window or "k"
        z = "o" if self.is_depthwise else "z"
        depth = "to" if self.is_depthwise else "from"
        if rng.random() < 0.6:
            value, cell, cells = f"in[(sy * w + sx) * {depth} + {z}]", "out[(y * ow + x) * to + o]", "yxo"
            weight = rng.choice((f"taps[((o * {k} + v) * {k} + u) * from + z]",
                                 f"taps[((v * {k} + u) * from + z) * to + o]"))
            weight, terms = (f"taps[(v * {k} + u) * to + o]", "vu") if self.is_depthwise else (weight, "vuz")
        else:
            value, cell, cells = f"in[({z} * h + sy) * w + sx]", "out[(o * oh + y) * ow + x]", "oyx"
            weight, terms = (f"taps[(o * {k} + v) * {k} + u]", "vu") if self.is_depthwise \
                else (f"taps[((o * from + z) * {k} + v) * {k} + u]", "zvu")
        ends = {"y": "oh", "x": "ow", "o": "to", "v": k, "u": k, "z": "from"}

        def nest(counters: str, body: str) -> str:
            return "".join(f"FOR ({each}, {ends[each]}) " for each in counters) + "{ " + body + " }"

        def update(total: str) -> str:
            step = f"{total} += {self.term(value, weight)};"
            if self.is_depthwise and rng.random() < 0.2:
                step = f"if ({value} > {total}) {total} = {value};"
            return (f"int sy = y * {self.stride} + v * {self.dilation} - pad, "
                    f"sx = x * {self.stride} + u * {self.dilation} - pad; "
                    f"if (sy >= 0 && sy < h && sx >= 0 && sx < w) {step}")

        start = rng.choice(("0", "0", "bias[o]", "bias[x]"))
        style = rng.randrange(5)
        if style == 0:
            return nest("".join(rng.sample(cells, 3)) + terms if rng.random() < 0.5
                        else cells[0] + terms + cells[1:], update(cell))
        if style == 1:
            start = rng.choice((start, f"{cell} * 2"))
            return nest(cells, f"{cell} = {start}; " + nest(terms, update(cell)) + f" {cell} += bias[o];")
        return nest(cells, f"{self.sum} t = {start}; " + nest(terms, update("t")) + self.finished(cell))

    def product(self) -> str:
        rng = self.rng
        ends = {"x": "ow", "o": "to", "z": "from"}
        value, cell = "in[x * from + z]", "out[x * to + o]"
        weight = rng.choice(("taps[o * from + z]", "taps[z * to + o]"))
        step = f"{cell} += {self.term(value, weight)};"
        style = rng.randrange(5)
        order = rng.sample("xoz", 3)
        loops = {each: f"FOR ({each}, {ends[each]}) " for each in order}
        if style == 0:
            self.zeros = rng.choice((0, 0, 500, 3))
            tested = rng.choice((value, f"{value} != 0 || bias[x]"))
            return loops["z"] + loops["x"] + f"if ({tested} != 0) " + loops["o"] + step
        if style == 1:
            return (f"for (int b = 0; b + 4 <= ow; b += 4) FOR (o, to) {{ {self.sum} t[4]; FOR (q, 4) t[q] = 0; "
                    f"FOR (z, from) FOR (q, 4) {{ int x = b + q; t[q] += {self.term(value, weight)}; }} "
                    f"FOR (q, 4) out[(b + q) * to + o] = t[q]; }}")
        if style == 2:
            copied, count = rng.choice("xoz"), rng.choice((2, 3, 4))
            loops[copied] = f"for (int b = 0; b + {count} <= {ends[copied]}; b += {count}) "
            copies = rng.choice((list(range(count)), rng.sample(range(count), count)))
            return "".join(loops.values()) + "{ " + "".join(
                f"{{ int {copied} = b + {each}; {step} }} " for each in copies) + "}"
        blocks = ""
        for each in rng.sample("xoz", rng.randint(1, 3)):
            size, end = rng.choice((2, 4, 8)), ends[each]
            if rng.random() < 0.3:
                blocks += f"for (int {each}0 = 0; {each}0 + {size} <= {end}; {each}0 += {size}) "
                last = f"{each}0 + {size}"
            else:
                blocks += f"for (int {each}0 = 0; {each}0 < {end}; {each}0 += {size}) "
                last = f"MIN ({each}0 + {size}, {end})"
            loops[each] = f"for (int {each} = {each}0; {each} < {last}; {each}++) "
        if style == 3:
            # A term from a neighbour makes the order of the blocks matter.
            extra = rng.choice(("", "", " if (x > 0 && o + 1 < to) out[x * to + o] = out[(x - 1) * to + o + 1] / 4;"))
            return blocks + "".join(loops.values()) + "{ " + step + extra + " }"
        return (blocks + loops["x"] + loops["o"] + f"{{ {self.sum} t = 0; " + loops["z"]
                + f"t += {self.term(value, weight)}; {cell} += t; }}")

    def definition(self) -> str:
        return (f"\n__attribute__ ((noipa)) void\n{self.name} ({PARAMETERS},\n  const {self.input} *in, "
                f"const {self.weight} *taps, const {self.sum} *bias, {self.output} *out)\n"
                f"{{\n  {self.body}\n}}\n")

    def call(self) -> str:
        rng = self.rng
        h, w, depth, to = rng.choice(SIDES), rng.choice(SIDES), rng.choice(CHANNELS), rng.choice(CHANNELS)
        k, pad = self.window or rng.choice((1, 2, 3, 3)), rng.choice((0, 1, 1, 2, 4))
        depth *= rng.random() < 0.95
        if self.is_product:
            h, k, pad, self.stride = 1, 1, 0, 1
        oh, ow = (max((side + 2 * pad - (k - 1) * self.dilation - 1) // self.stride + 1, 0) for side in (h, w))
        is_depthwise = self.is_depthwise and not self.is_product
        cells = oh * ow * to
        if cells > CELLS:
            return self.call()
        zero = rng.choice(ZERO_POINTS if k * k * depth < 100 else ZERO_POINTS[:9])
        return (f"{{ {self.output} *out = FILLED ({self.output}, 3, {cells}, 0);\n"
                f"  {self.name} ({h}, {w}, {oh}, {ow}, {depth}, {to}, {k}, {pad}, {zero},\n"
                f"    FILLED ({self.input}, 0, {h * w * (to if is_depthwise else depth)}, {self.zeros}),\n"
                f"    FILLED ({self.weight}, 1, {k * k * to * (1 if is_depthwise else depth)}, 0),\n"
                f"    FILLED ({self.sum}, 2, {max(to, ow)}, 0), out);\n"
                f'  report ("{self.name}", out, {cells} * sizeof *out); }}\n')


def program(seed: int) -> str:
    rng = random.Random(seed)
    kernels = [Kernel(rng, name) for name in ("first", "second", "third")]
    return (PRELUDE + "".join(kernel.definition() for kernel in kernels) + "\nPLAIN int\nmain (void)\n{\n"
            + "".join(kernel.call() for kernel in kernels for _ in range(10)) + "return 0;\n}\n")


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        print("usage: sums.py SEED", file=sys.stderr)
        sys.exit(2)
    sys.stdout.write(program(int(sys.argv[1])))
