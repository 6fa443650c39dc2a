#!/usr/bin/env python3
"""Prints a random C program that computes with vectors and prints a checksum.

usage: vectors.py SEED

The program has no undefined behaviour, and its checksum does not depend on the
sign or payload of a computed NaN. It needs -ffp-contract=off.
"""

import random
import sys
from typing import NamedTuple

C_TYPES = {
    "u8": "unsigned char", "s8": "signed char", "u16": "unsigned short",
    "s16": "short", "u32": "unsigned", "s32": "int",
    "u64": "unsigned long long", "s64": "long long",
    "f32": "float", "f64": "double",
}
SIZES = (2, 4, 8, 16, 32)
# GCC for Arm passes larger vectors wrongly, with or without the plugin.
LARGEST_ARGUMENT = 16
MEMORY_BYTES = 256
SCALAR_LOOP_LENGTH = 64


class Vector(NamedTuple):
    kind: str
    bits: int
    count: int

    def __str__(self):
        return f"{self.lane}x{self.count}"

    @property
    def lane(self):
        return f"{self.kind}{self.bits}"

    @property
    def size(self):
        return self.bits * self.count // 8

    @property
    def is_float(self):
        return self.kind == "f"

    def with_kind(self, kind):
        return self._replace(kind=kind)


VECTORS = [Vector(name[0], int(name[1:]), size * 8 // int(name[1:]))
           for name in C_TYPES for size in SIZES if size * 8 >= int(name[1:])]


def prelude():
    lines = ["int printf (const char *, ...);"]
    lines += [f"typedef {c_type} {name};" for name, c_type in C_TYPES.items()]
    for t in VECTORS:
        attribute = f"vector_size ({t.size})"
        lines.append(f"typedef {t.lane} {t} __attribute__ (({attribute}));")
        lines.append(f"typedef {t.lane} loose_{t} "
                     f"__attribute__ (({attribute}, aligned (1), may_alias));")
        lines.append(f"typedef {t.lane} any_{t} __attribute__ (({attribute}, may_alias));")
    lines.append(f"""
static unsigned char memory[{MEMORY_BYTES}] __attribute__ ((aligned (32)));
static unsigned checksum;
#define CHOOSE(M, T, mask, a, b) \\
  ({{ M m_ = (mask); (T) ((m_ & (M) (a)) | (~m_ & (M) (b))); }})
#define BLEND(M, T, mask, a, b) \\
  ({{ M b_ = (M) (b); (T) (b_ ^ (((M) (a) ^ b_) & (mask))); }})

__attribute__ ((noipa)) static void
absorb (const void *data, unsigned size)
{{
  for (const volatile unsigned char *p = data; size--; p++)
    checksum = checksum * 33 ^ *p;
}}
""")
    return lines


class Function:
    """Writes one function over a few variables of related vector types."""

    def __init__(self, rng, name):
        self.rng, self.name, self.serial = rng, name, 0
        base = rng.choice([t for t in VECTORS if t.count in (2, 4, 4, 8, 16)]
                          if rng.random() < 0.9 else VECTORS)
        related = [t for t in VECTORS if t.size == base.size or t.count == base.count]
        self.types = [base, base] + rng.choices(related, k=rng.randint(0, 3))
        self.variables = {f"v{i}": t for i, t in enumerate(self.types)}

    def fresh(self):
        self.serial += 1
        return f"t{self.serial}"

    def number(self, t):
        if t.is_float:
            return self.rng.choice(["0.0", "-0.0", "1.0", "-2.5", "0.375", "7.0"])
        top = 1 << t.bits - 1
        value = self.rng.choice([0, 1, 3, top, top - 1, 2 * top - 1,
                                 self.rng.getrandbits(t.bits), self.rng.getrandbits(4)])
        return f"({t.lane}) {value}ull"

    def constant(self, t):
        lanes = [self.number(t) for _ in range(t.count)]
        if self.rng.random() < 0.5:
            lanes = lanes[:1] * t.count
        return f"({t}) {{ {', '.join(lanes)} }}"

    def index(self, count):
        if self.rng.random() < 0.6:
            return str(self.rng.randrange(count))
        return f"(n >> {self.rng.randrange(8)}) % {count}"

    def scalar(self, t, depth):
        if self.rng.random() < 0.3:
            return f"({t.lane}) " + ("(n & 63)" if t.is_float else "n")
        return f"({self.value(t, depth - 1)})[{self.index(t.count)}]"

    def bits(self, t, value):
        """VALUE as unsigned lanes, with zero for a NaN."""
        unsigned = t.with_kind("u")
        if not t.is_float:
            return f"({unsigned}) ({value})"
        x = self.fresh()
        return f"({{ {t} {x} = {value}; ({unsigned}) {x} & ({unsigned}) ({x} == {x}); }})"

    def place(self, t):
        if self.rng.random() < 0.5:
            return f"*(loose_{t} *) ({self.rng.choice('pq')} + {self.rng.randrange(32)})"
        return f"((any_{t} *) memory)[{self.index(64 // t.size)}]"

    def leaf(self, t):
        own = [name for name, each in self.variables.items() if each == t]
        roll = self.rng.random()
        if own and roll < 0.7:
            return self.rng.choice(own)
        if roll < 0.8 and t == self.types[0]:
            return f"table[{self.index(3)}].v"
        return self.place(t) if roll < 0.92 else self.constant(t)

    def value(self, t, depth):
        if depth <= 0:
            return self.leaf(t)
        forms = [self.arithmetic] * 3 + [self.shuffle, self.select, self.cast,
                                         self.conversion, self.construction]
        if not t.is_float:
            forms += [self.logic, self.shift, self.comparison, self.special]
        return f"(({t}) ({self.rng.choice(forms)(t, depth - 1)}))"

    def arithmetic(self, t, depth):
        work = t if t.is_float else t.with_kind("u")
        a, b = (f"({work}) {self.value(t, depth)}" for _ in range(2))
        if self.rng.random() < 0.15:
            return f"({t}) -{a}"
        return f"({t}) ({a} {self.rng.choice('++--*/' if t.is_float else '++--*')} {b})"

    def logic(self, t, depth):
        operator = self.rng.choice(["&", "|", "^", "& ~"])
        return f"{self.value(t, depth)} {operator} {self.value(t, depth)}"

    def shift(self, t, depth):
        unsigned = t.with_kind("u")
        count = self.rng.choice([self.rng.randrange(t.bits)] * 3 + [f"(int) (n % {t.bits})", None])
        work = self.rng.choice([t, unsigned])
        if count is None:
            count = f"(({work}) {self.value(t, depth)} & {t.bits - 1})"
        operator = self.rng.choice(["<<", ">>"]) if work.kind == "u" else ">>"
        return f"({t}) (({work}) {self.value(t, depth)} {operator} {count})"

    def special(self, t, depth):
        x, signed, unsigned = self.fresh(), t.with_kind("s"), t.with_kind("u")
        roll, turn = self.rng.randrange(4), self.rng.randrange(1, t.bits)
        start = f"({{ {t} {x} = {self.value(t, depth)};"
        if roll == 0:
            return (f"{start} ({t}) (({unsigned}) {x} << {turn} "
                    f"| ({unsigned}) {x} >> {t.bits - turn}); }})")
        if roll == 1:
            divisor = self.rng.choice([f"({self.value(t, depth)} & 63 | 1)", "2", "7"])
            return f"{start} {x} {self.rng.choice('/%')} {divisor}; }})"
        low, high = sorted(self.rng.sample(range(100), 2))
        limit = [f"(({t}) {{ 0 }} + {n + self.rng.choice([0, 0, 1, 2])})" for n in (low, high)]
        less, more = self.rng.choice(["<", "<="]), self.rng.choice([">", ">="])
        upper = f"CHOOSE ({signed}, {t}, {x} {more} {high}, {limit[1]}, {x})"
        return f"{start} CHOOSE ({signed}, {t}, {x} {less} {low}, {limit[0]}, {upper}); }})"

    def mask(self, t, depth):
        like = self.rng.choice([each for each in VECTORS if each[1:] == t[1:]] + [t] * 2)
        operator = self.rng.choice(["==", "!=", "<", "<=", ">", ">="])
        a, b = self.value(like, depth), self.value(like, depth - 1)
        test = f"({t.with_kind('s')}) ({a} {operator} {b})"
        if depth > 0 and self.rng.random() < 0.3:
            return f"({test} {self.rng.choice(['&', '|', '^', '& ~'])} {self.mask(t, depth - 1)})"
        return test

    def comparison(self, t, depth):
        return f"({t}) {self.mask(t, depth)}"

    def select(self, t, depth):
        return (f"{self.rng.choice(['CHOOSE', 'BLEND'])} ({t.with_kind('s')}, {t}, "
                f"({self.mask(t, depth)}), ({self.value(t, depth)}), ({self.value(t, depth - 1)}))")

    def shuffle(self, t, depth):
        if self.rng.random() < 0.25:
            inputs = [f"({t}) {self.value(t, depth)}" for _ in range(self.rng.randint(1, 2))]
            return f"__builtin_shuffle ({', '.join(inputs)}, {self.value(t.with_kind('u'), depth)})"
        source = self.rng.choice([each for each in VECTORS if each.lane == t.lane] + [t] * 5)
        start, step = self.rng.randrange(2 * source.count), self.rng.choice([0, 1, 1, -1, 2, None])
        indices = [self.rng.randrange(2 * source.count) if step is None
                   else (start + step * i) % (2 * source.count) for i in range(t.count)]
        return (f"__builtin_shufflevector ({self.value(source, depth)}, "
                f"{self.value(source, depth - 1)}, {', '.join(map(str, indices))})")

    def cast(self, t, depth):
        source = self.rng.choice([each for each in VECTORS if each.size == t.size])
        bits = self.bits(source, self.value(source, depth))
        if t.size <= 8 and self.rng.random() < 0.3:
            whole = f"u{8 * t.size}"
            return f"({t}) ({whole}) (({whole}) {bits} + 1u)"
        if t.count > 1 and self.rng.random() < 0.2:
            half, u = t._replace(count=t.count // 2, kind="u"), self.fresh()
            if half in VECTORS:
                return (f"({{ union {{ {t} all; {half} half[2]; }} {u} = {{ ({t}) {bits} }}; "
                        f"{u}.half[{self.index(2)}] ^= {self.value(half, depth)}; {u}.all; }})")
        return f"({t}) {bits}"

    def conversion(self, t, depth):
        source = self.rng.choice([each for each in VECTORS if each.count == t.count])
        value = self.value(source, depth)
        if source.is_float and not t.is_float:
            x = self.fresh()
            value = (f"({{ {source} {x} = {value}; ({source}) (({source.with_kind('s')}) {x} "
                     f"& ({x} >= 0) & ({x} < 100)); }})")
        return f"__builtin_convertvector ({value}, {t})"

    def construction(self, t, depth):
        if self.rng.random() < 0.4:
            x = self.fresh()
            return (f"({{ {t.lane} {x} = {self.scalar(t, depth)}; "
                    f"({t}) {{ {', '.join([x] * t.count)} }}; }})")
        lanes = [self.scalar(t, 0) if self.rng.random() < 3 / t.count else self.number(t)
                 for _ in range(self.rng.randint(1, t.count))]
        return f"({t}) {{ {', '.join(lanes)} }}"

    def statement(self, depth):
        name, t = self.rng.choice(list(self.variables.items()))
        roll = self.rng.random()
        if depth > 0 and roll < 0.15:
            i = self.fresh()
            return (f"for (unsigned {i} = 0; {i} < {self.rng.choice(['2', '(n & 3)'])}; {i}++) "
                    + self.block(depth - 1))
        if depth > 0 and roll < 0.3:
            return (f"if (({self.bits(t, name)})[{self.index(t.count)}] & 4) "
                    f"{self.block(depth - 1)} else {self.block(depth - 1)}")
        if roll < 0.4:
            return f"{name}[{self.index(t.count)}] = {self.scalar(t, 2)};"
        if roll < 0.55:
            return f"{self.place(t.with_kind('u'))} = {self.bits(t, self.value(t, self.rng.randint(0, 2)))};"
        if roll < 0.6:
            return f"table[{self.index(3)}].v = {self.value(self.types[0], 1)};"
        if roll < 0.65 and t.size <= LARGEST_ARGUMENT:
            return f"{name} = {self.name}_pass_{name} ({self.value(t, 1)});"
        return f"{name} = {self.value(t, self.rng.randint(1, 3))};"

    def block(self, depth, length=None):
        statements = [self.statement(depth) for _ in range(length or self.rng.randint(1, 3))]
        return "{\n" + "\n".join(statements) + "\n}"

    def definition(self):
        base = self.types[0]
        lines = [f"static {self.rng.choice(['inline', '__attribute__ ((noipa))'])} {t}\n"
                 f"{self.name}_pass_{name} ({t} x) {{ return x + ({t}) {{ 1 }}; }}"
                 for name, t in self.variables.items() if t.size <= LARGEST_ARGUMENT]
        lines.append(f"__attribute__ ((noipa)) static void\n{self.name} "
                     f"({base} *first, unsigned char *p, unsigned char *q, unsigned n)\n{{")
        lines.append(f"{base} v0 = *first;")
        lines.append(f"struct {{ char tag; {base} v; }} table[3] = {{ {{ 1, v0 }} }};")
        lines += [f"{t} {name} = {self.place(t)};" for name, t in list(self.variables.items())[1:]]
        lines.append(self.block(2, self.rng.randint(3, 7)))
        for i, (name, t) in enumerate(list(self.variables.items())[1:]):
            if self.rng.random() < 0.7:
                lines.append(f"*(any_{t.with_kind('u')} *) (memory + {96 + 32 * i}) ^= {self.bits(t, name)};")
            else:
                lines.append(f"checksum += ({self.bits(t, name)})[{self.index(t.count)}];")
        return lines + ["*first = v0;\n}\n"]

    def call(self):
        t = self.types[0]
        return (f"{{ {t} v = *(loose_{t} *) (memory + 7);\n"
                f"{self.name} (&v, memory + (n & 31), memory + (n >> 5 & 31), n);\n"
                f"{t.with_kind('u')} r = {self.bits(t, 'v')}; absorb (&r, sizeof r); }}")


class ScalarLoop:
    """Writes a loop for GCC's vectorizer, whose work scalarize=all undoes."""

    BODIES = [
        "d[i] = a[i] + b[i];", "d[i] = (W) a[i] * b[i];", "d[i] = (W) a[i] - b[i];",
        "d[i] = (a[i] + b[i] + 1) >> 1;", "d[i] = ((W) a[i] * b[i]) >> BITS;",
        "d[i] = a[i] < b[i] ? a[i] : 3;", "if (a[i] > b[i]) d[i] = b[i];",
        "d[i] = a[b[i] & 31];", "if (b[i] & 1) d[i] = a[b[i] & 31];",
        "d[i] = a[2 * i] - a[2 * i + 1];", "d[i] = a[3 * i] ^ a[3 * i + 2];",
        "d[2 * i] = a[i], d[2 * i + 1] = b[i];", "d[i] = a[63 - i] / 7;",
        "d[i] = (float) a[i] * 0.0009765625f > 1;", "d[i] = (u32) a[i] << 3;",
        "d[i] = __builtin_popcount (a[i]);", "d[i] = a[i] > 9 && d[i] < 99;",
        "sum += a[i];", "sum += (W) a[i] * b[i];", "sum ^= a[i] + i;",
        "sum += __builtin_abs (a[i] - b[i]);", "sum = a[i] > sum ? a[i] : sum;",
        "if (a[i] < b[i]) sum = i;",
    ]

    def __init__(self, rng, name):
        self.name = name
        self.source = rng.choice(["u8", "s8", "u16", "s16", "s32"])
        self.target = rng.choice(["u8", "s16", "u32", "u64"])
        wide = {"u8": "int", "s8": "int", "u16": "u32", "s16": "int", "s32": "s64"}
        self.body = (rng.choice(self.BODIES).replace("W", wide[self.source])
                     .replace("BITS", self.source[1:]))

    def definition(self):
        return [f"""__attribute__ ((noipa)) static unsigned
{self.name} ({self.target} *restrict d, {self.source} *restrict a, {self.source} *restrict b)
{{
  unsigned sum = 0;
  for (int i = 0; i < {SCALAR_LOOP_LENGTH}; i++)
    {{ {self.body} }}
  return sum;
}}
"""]

    def call(self):
        length = 3 * SCALAR_LOOP_LENGTH
        return f"""{{
  static {self.source} a[{length}], b[{length}];
  static {self.target} d[{length}];
  for (volatile int i = 0; i < {length}; i++)
    a[i] = (s32) (n * (i + 1) * 40503) >> 9, b[i] = (s32) (n * (i + 7) * 2654435761u) >> 9;
  checksum += {self.name} (d, a, b);
  absorb (d, sizeof d);
}}"""


def program(seed):
    rng = random.Random(seed)
    parts = [Function(rng, f"vectors{i}") for i in range(4)]
    parts += [ScalarLoop(rng, f"loop{i}") for i in range(2)]
    lines = prelude()
    for part in parts:
        lines += part.definition()
    lines.append(f"""int
main (void)
{{
  unsigned n = {rng.getrandbits(31)};
  for (volatile int round = 0; round < 24; round++)
    {{
      /* Every other round has few distinct bytes, so that lanes can be equal.  */
      for (volatile int i = 0; i < {MEMORY_BYTES}; i++)
        n = n * 1664525 + 1013904223, memory[i] = n >> 24 & (round & 1 ? 0x80 : 0xff);
      n ^= n >> 15;""")
    for part in parts:
        lines += [part.call(), "absorb (memory, sizeof memory);"]
    lines.append('    }\n  printf ("%x\\n", checksum);\n  return 0;\n}')
    return "\n".join(lines)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        sys.exit("usage: vectors.py SEED")
    print(program(int(sys.argv[1])))
