#!/usr/bin/env python3
"""Compares the C++ that peepx-gen writes for arithmetic on RTL constants with
the arithmetic that the manual promises and the prover assumes.

usage: constants.py PEEPX-GEN PLUGIN-INCLUDE-FOLDER
"""

import itertools
import re
import subprocess
import sys
from pathlib import Path

MODES = {"QI": 8, "SI": 32, "DI": 64}


def signed(value, bits):
    value %= 1 << bits
    return value - (value >> (bits - 1) << bits)


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def results(a, b, w):
    """The value of each expression, where A and B are unsigned and of W bits."""
    sa, sb = signed(a, w), signed(b, w)
    return {
        "a + b": a + b, "a - b": a - b, "a * b": a * b, "-a": -a, "~a ^ b": ~a ^ b,
        "a u/ b": a // b if b else -1, "a u% b": a % b if b else a,
        "a s/ b": quotient(sa, sb) if b else 1 if sa < 0 else -1,
        "a s% b": sa - quotient(sa, sb) * sb if b else a,
        "a << b": a << min(b, w), "a u>> b": a >> min(b, w), "a s>> b": sa >> min(b, w),
        "1 << b": 1 << min(b, w), "(a + b) u>> 1": (a + b) % (1 << w) >> 1,
        "-a s>> 3": signed(-a, w) >> 3, "a s/ 3": quotient(sa, 3),
        "rotate(a, b)": a << b % w | a >> (w - b % w),
        "rotatert(a, b)": a >> b % w | a << (w - b % w),
        "smin(a, b)": min(sa, sb), "umax(a, b)": max(a, b), "abs(a)": abs(sa),
        "popcount(a)": bin(a).count("1"), "parity(a)": bin(a).count("1") % 2,
        "log2(a)": a.bit_length() - 1, "ffs(a)": (a & -a).bit_length(),
        "clz(a | 1)": w - (a | 1).bit_length(), "ctz(a | 64)": ((a | 64) & -(a | 64)).bit_length() - 1,
        "bswap(a)": int.from_bytes(a.to_bytes(w // 8, "big"), "little"),
        "a u< b ? 1 : 2": 2 - (a < b), "a + 1 s<= b ? a : b": a if signed(a + 1, w) <= sb else b,
        "is_pow2(a) ? 1 : 0": int(bin(a).count("1") == 1),
    }


HARNESS = """#include "gcc-plugin.h"
#define INTVAL(x) (x)
#define UINTVAL(x) ((unsigned HOST_WIDE_INT) (x))
#define GEN_INT(x) (x)
#define gen_int_mode(x, mode) sext_hwi (x, #mode[0] == 'Q' ? 8 : #mode[0] == 'S' ? 32 : 64)
int main ()
{
  HOST_WIDE_INT operands[8];
  for (int i; scanf ("%%d %%ld %%ld", &i, operands + 1, operands + 2) == 3;)
    {
      switch (i) { %s }
      printf ("%%ld\\n", operands[3]);
    }
}
"""


def main(generator, headers):
    cases = [(mode, text) for mode in MODES for text in results(0, 0, 8)]
    Path("constants.rules").write_text("target i386\n" + "".join(
        f"rule r{i} verbatim trusted\n with x: reg {mode}, a b: const {mode}\n"
        f" match x = a; x = b\n emit x = {text}\n" for i, (mode, text) in enumerate(cases)))
    written = subprocess.check_output([generator, "md", "constants.rules"], text=True)
    statements = re.findall(r"operands\[3\]\s+= .*?;", written, re.S)
    assert len(statements) == len(cases)
    Path("constants.cc").write_text(HARNESS % "".join(
        f"case {i}: {code} break;\n" for i, code in enumerate(statements)))
    subprocess.check_call(["g++", "-fsanitize=undefined", "-fno-sanitize-recover", "-isystem",
                           headers, "constants.cc", "-o", "constants"])

    questions, answers = [], []
    for i, (mode, text) in enumerate(cases):
        w = MODES[mode]
        edges = [0, 1, 5, w - 1, w, 100, (1 << w - 1) - 1, 1 << w - 1, (1 << w) - 3, (1 << w) - 1]
        for a, b in itertools.product(edges, edges):
            questions.append(f"{i} {signed(a, w)} {signed(b, w)}")
            answers.append(str(signed(results(a, b, w)[text], w)))
    got = subprocess.check_output("./constants", input="\n".join(questions), text=True).split()
    wrong = [(q, cases[int(q.split()[0])], a, g) for q, a, g in zip(questions, answers, got) if a != g]
    print(len(got), "values,", len(wrong), "wrong", *wrong[:10])
    return bool(wrong) or len(got) != len(answers)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
