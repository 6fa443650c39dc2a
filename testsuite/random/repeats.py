#!/usr/bin/env python3
"""usage: repeats.py SEED

Prints a C program made of near copies of a few random fragments. It prints a checksum and has no
undefined behaviour: arithmetic is unsigned or too small to overflow, shifts and subscripts are masked,
and only whole statements have side effects.

A fragment is text with holes such as <number 3>. Each copy fills the holes as the first did, except
for a few, so copies differ in variables, constants, fields, operators, types and callees.
"""

import random
import re
import sys

PRELUDE = """\
#include <stdio.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
typedef unsigned u32;
typedef unsigned long long u64;
struct record { u32 a, b, c; short h; signed char s; unsigned char u; u64 w; u32 low : 5, high : 11; u32 row[4]; };
struct __attribute__((packed)) tight { char pad; u32 a, b; };
struct pair { u32 a, b; };
struct record one, two, many[4];
struct tight tight;
union { u32 word[2]; unsigned short half[4]; } overlay;
u32 g0 = 1, g1 = 2, g2 = 3, table[8], sum;
static u32 hidden;
volatile u32 port;
NOINLINE void note(u32 x) { sum = sum * 31 + x; }
NOINLINE u32 mix(u32 x, u32 y) { note(x); return x * 2654435761u + y; }
NOINLINE u32 stir(u32 x, u32 y) { g1 += y; return x ^ y >> 3; }
static NOINLINE u32 fold(u32 x, u32 y) { hidden += x; return (x & 0xffff) - y; }
static NOINLINE u32 calm(u32 x, u32 y) { return x / (y | 1); }
static inline u32 small(u32 x, u32 y) { return x > y ? x - y : y + 7; }
NOINLINE void bump(u32 *p, u32 by) { *p += by; }
NOINLINE void flip(u32 *p, u32 by) { *p ^= by; note(*p); }
NOINLINE u32 text(const char *s) { return strlen(s) * 256 + s[0]; }
NOINLINE struct pair split(u32 x) { return (struct pair) { x & 255, x >> 8 }; }
NOINLINE u32 join(struct pair p) { return p.a * 3 + p.b; }
NOINLINE u32 seven(u32 a, u32 b, u32 c, u32 d, u32 e, u32 f, u32 g) { return a + 2 * b + 3 * c + (d ^ e) - f * g; }
NOINLINE void show(const struct record *r)
{
  note(r->a); note(r->b); note(r->c); note(r->h); note(r->s); note(r->u); note(r->w); note(r->w >> 32);
  note(r->low); note(r->high);
  for (int i = 0; i < 4; i++)
    note(r->row[i]);
}
"""

HOLES = {
    "variable": ["x", "y", "z", "t"],
    "number": ["0", "1", "2", "3", "7", "8", "100", "127", "128", "255", "4096", "65537", "0x80000000u", "-1u"],
    "count": ["1", "2", "3", "4"],
    "global": ["g0", "g1", "g2", "hidden", "table[1]", "table[6]", "port", "tight.a", "tight.b",
               "overlay.word[0]", "overlay.half[1]"],
    "record": ["(*p)", "(*q)", "one", "two", "local", "many[x & 3]", "many[2]"],
    "field": ["a", "b", "c", "a", "b", "c", "h", "s", "u", "w", "low", "high", "row[1]", "row[y & 3]"],
    "word": ["a", "b", "c", "row[0]", "row[3]"],
    "operator": ["+", "-", "*", "^", "&", "|"],
    "relation": ["<", ">", "<=", ">=", "==", "!="],
    "type": ["u32", "int", "unsigned char", "signed char", "short", "u64"],
    "real": ["0.5", "2.0", "-0.0", "0.0", "1.25"],
    "function": ["mix", "stir", "fold", "calm", "small", "chosen"],
    "updater": ["bump", "flip"],
    "string": ['"a"', '"bb"', '"ccc"', '"ccc" + 1'],
}

VALUES = [
    "<variable>", "<variable>", "<variable>", "(u32) <number>", "(u32) <global>", "(u32) <record>.<field>",
    "table[<variable> & 7]",
]

EXPRESSIONS = [
    "(@e <operator> @e)", "(@e <operator> @e)", "(@e <operator> @v)", "(@e >> (@v & 31))", "(@e << <count>)",
    "(@e / (@v | 1))", "(@e % (<count> + 2))", "(u32) (<type>) @e", "(@c ? @v : @v)", "(u32) @c",
    "(u32) ((u64) @v * @v >> 32)", "(u32) (int) ((@v & 255) * <real> + <real>)", "(u32) ((int) @v >> <count>)",
]

CONDITIONS = ["(@e <relation> @v)", "((<type>) @v <relation> 3)", "((int) @v <relation> (int) @v)",
              "((@v & <number>) != 0)", "((@v & 1) && @v <relation> @v)"]

STATEMENTS = [
    "<variable> = @e;", "<variable> <operator>= @e;", "<global> = @e;", "<record>.<field> = @e;",
    "<record>.<field> = <number>;", "<variable> = <function>(@v, @e);", "<variable> = <function>(@v, <number>);",
    "note(@e);", "<updater>(&<record>.<word>, @v);", "<variable> = text(<string>);", "<record> = <record>;",
    "<variable> = seven(@v, <number>, @v, <number>, @v, <number>, @v);", "<variable> = join(split(@v));",
    "memset(&<record>.row, <count>, 4 * <count>);", "<record> = (struct record) { 0 };",
    "{ u32 few[3] = { @v, <number>, @v }; <updater>(few + 1, @v); <variable> += few[1] ^ few[2]; }",
    "p = @c ? &<record> : q;",
]

COMPOUNDS = [
    "if (@c) { @s }", "if (@c) { @s @s } else { @s }", "if (@c) return @v;", "if (@c) { @s goto done; }",
    "for (u32 i = 0; i < <count> + (g0 & 1); i++) { @s <variable> += i; if (@c) break; }",
    "switch (@v & 7) { case 0: @s break; case 2: @s case 3: case 4: @s break; case 6: @s break; default: @s }",
]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        # The holes in which the blocks of a state machine differ.
        self.free_kinds = self.random.sample(["number", "global", "word", "real", "string", "updater", "count"], 4)

    def expand(self, form, depth):
        """Replaces @v, @e, @c and @s by a value, an expression, a condition and a statement."""
        def part(match):
            forms = {"v": VALUES, "c": CONDITIONS,
                     "e": EXPRESSIONS if depth > 0 and self.random.random() < 0.6 else VALUES,
                     "s": COMPOUNDS if depth > 1 and self.random.random() < 0.3 else STATEMENTS}[match[1]]
            return self.expand(self.random.choice(forms), depth - 1)
        return re.sub(r"@(\w)", part, form)

    def fragment(self, form, depth):
        """Text whose holes name their usual filling."""
        text = self.expand(form, depth)
        return re.sub(r"<(\w+)>", lambda hole: f"<{hole[1]} {self.random.randrange(len(HOLES[hole[1]]))}>", text)

    def copy_of(self, fragment, keeps_shape):
        """Some copies change one filling wherever it occurs, and some change single holes."""
        renamed = {}
        for kind in self.random.sample(sorted(HOLES), self.random.randint(0, 3)):
            renamed[kind, self.random.randrange(len(HOLES[kind]))] = self.random.choice(HOLES[kind])
        noise = self.random.choice([0, 0, 0.03, 0.1])
        if keeps_shape:
            renamed, noise = {}, 0

        def fill(hole):
            kind, usual = hole[1], int(hole[2])
            if keeps_shape and kind in self.free_kinds:
                return self.random.choice(HOLES[kind][:5] if kind == "global" else HOLES[kind])
            if self.random.random() < noise * (4 if kind in ("number", "function", "word") else 1):
                return self.random.choice(HOLES[kind])
            return renamed.get((kind, usual), HOLES[kind][usual])
        return re.sub(r"<(\w+) (\d+)>", fill, fragment)

    def function(self, name, fragments):
        body = "\n".join("  " + self.copy_of(fragment, len(fragments) > 3) for fragment in fragments)
        return (f"{self.random.choice(['NOINLINE', 'static NOINLINE', 'static'])} "
                f"u32 {name}(u32 x, u32 y, struct record *p, struct record *q)\n{{\n"
                "  u32 z = x + 1, t = y ^ 5, (*chosen)(u32, u32) = x & 1 ? mix : stir;\n"
                f"  struct record local = {{ x, y }};\n{body}\n"
                f"done:\n  {self.random.choice(['', 'show(&local);'])}\n"
                f"  return {self.random.choice(['x', 'x + y', 'z ^ t', 'x + y * z - t'])};\n}}\n")

    def program(self):
        fragments = [self.fragment("@s " * self.random.randint(1, 5), 3) for _ in range(self.random.randint(2, 5))]
        recipes = [self.random.choices(fragments, k=self.random.randint(1, 3)) for _ in range(3)]
        # A state machine: one small block many times over.
        block = self.fragment(self.random.choice(["if (@c) { @s @s }", "if (@c) { @s return @v; } @s", "@s"]), 1)
        recipes.append([block] * self.random.randint(4, 24))
        names = [f"f{i}" for i in range(self.random.randint(5, 8))]
        functions = [self.function(name, recipes[-1 - i % len(recipes)]) for i, name in enumerate(names)]
        calls = "".join(f"    note({name}(sum >> (i & 31), i, &many[i & 3], i & 4 ? &one : &many[1]));\n"
                        "    g0 += sum; one.a += i; many[i & 3].b ^= sum;\n" for name in names)
        return "\n".join([PRELUDE, *functions, f"""\
int main(void)
{{
  for (u32 i = 0; i < 40; i++) {{
{calls}    show(&one); show(&two); show(&many[i & 3]);
    note(g0 + g1 + g2 + hidden + port + table[1] + table[6] + tight.a + tight.b + overlay.word[0]);
  }}
  printf("%x\\n", sum);
  return 0;
}}"""])


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        sys.exit(__doc__.splitlines()[0])
    print(Generator(int(sys.argv[1])).program())
