#!/usr/bin/env python3
"""Prints a C program of loops whose iterations are independent, or nearly so.

usage: lanes.py SEED

Each iteration works on lines of its own, by rows or by columns, with sweeps,
triangles, windows, work arrays, guards and running totals.  Now and then it
reaches into the line of a neighbour, or keeps a value for the next iteration.
"""

import random
import sys

from nests import PRELUDE

SIDE = 48
SIZES = 0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 13, 16, 17, 18, 19, 23, 25, 31, 32, 33, 35, 41


class Lines:
    """One function, whose counter j picks the line."""

    def __init__(self, rng: random.Random, name: str) -> None:
        self.rng = rng
        self.name = name
        self.element = rng.choice(["double", "double", "float", "float", "unsigned",
                                   "unsigned short"])
        self.is_real = self.element in ("double", "float")
        self.work = self.element if self.is_real else "unsigned"
        self.by_rows = {array: rng.random() < 0.6 for array in "abc"}
        self.guards = rng.choice([0, 0, 0.15, 0.4])
        # The work arrays that this iteration has filled so far.
        self.filled: list[str] = []
        parts = [self.sweep, self.sweep, self.triangle, self.triangle, self.work_array,
                 self.small_array, self.window, self.total]
        self.body = "".join(rng.choice(parts)() for _ in range(rng.randint(1, 3)))

    def cell(self, array: str, along: str) -> str:
        line = "j + 1" if self.rng.random() < 0.015 else "j"
        return f"{array}[{line}][{along}]" if self.by_rows[array] else f"{array}[{along}][{line}]"

    def operand(self, along: str) -> str:
        rng = self.rng
        choices = [self.cell(rng.choice("abc"), along) for _ in range(5)]
        choices += ["t", f"common[3][{along}]", rng.choice(["j", f"(j + {along})", "3"])]
        choices += [f"{array}[{along}]" for array in self.filled] * 3
        return f"({self.work}) {rng.choice(choices)}"

    def value(self, along: str, height: int = 2) -> str:
        rng = self.rng
        if height == 0 or rng.random() < 0.3:
            return self.operand(along)
        a, b = self.value(along, height - 1), self.value(along, height - 1)
        rare = [f"{a} < {b} ? {a} : {b}", f"{self.test(along)} && {a} > 0 ? {b} : 2"]
        rare += [f"{a} / (2 + {b} * {b})", f"({self.work}) __builtin_sqrt ({a} * {a})"] \
            if self.is_real else [f"{a} / ({b} | 1)", f"({a} > {b}) + ({a} >> 3)"]
        usual = [f"{a} * {b}", f"({a} + {b}) / 2", f"{a} - {b}"]
        return f"({rng.choice(rare if rng.random() < 0.25 else usual)})"

    def test(self, along: str) -> str:
        limit = self.rng.choice(["0", "-0.97f", "0.9f"]) if self.is_real else "3000"
        return f"{self.operand(along)} > {limit}"

    def assign(self, target: str, along: str, value: str) -> str:
        text = f"{target} = {value};\n"
        if self.rng.random() >= self.guards:
            return text
        other = f"else {target} = {self.value(along, 1)};\n" * (self.rng.random() < 0.4)
        return f"if ({self.test(along)}) {text}{other}"

    def loop(self, counter: str, low: str, high: str) -> str:
        if self.rng.random() < 0.3:
            return f"for (int {counter} = {high} - 1; {counter} >= {low}; {counter}--)\n"
        return f"for (int {counter} = {low}; {counter} < {high}; {counter}++)\n"

    def sweep(self) -> str:
        array = self.rng.choice("ab")
        before = self.rng.choice(["t", self.cell(array, "k - 1"), self.cell(array, "k + 1")])
        target = self.rng.choice(["t", self.cell(array, "k"), self.cell(array, "k")])
        return (self.loop("k", "1", "m") + "{\n"
                + self.assign(target, "k", f"{self.value('k')} - {before} / 4")
                + self.assign(self.cell("b", "k"), "k", self.value("k")) * self.rng.randint(0, 1)
                + "}\n")

    def triangle(self) -> str:
        rng = self.rng
        inner = self.loop("k", *rng.choice([("0", "i"), ("i + 1", "m"), ("0", "m")]))
        own, other = self.cell("a", "i"), self.cell(rng.choice("aab"), "k")
        updates = [f"s -= ({self.work}) {other} * common[i][k] / 8;\n",
                   f"{self.cell('a', 'k')} += first * common[i][k] / 8;\n"]
        text = (inner + "{\n" + "".join(rng.sample(updates, rng.choice([1, 1, 2]))) + "}\n"
                + self.assign(own, "i", "s / 2"))
        if rng.random() < self.guards:
            text = f"if (first > {'-0.98f' if self.is_real else '900'})\n{{\n{text}}}\n"
        return (self.loop("i", "0", "m")
                + f"{{\n{self.work} first = {own}, s = {self.value('i', 1)};\n{text}}}\n")

    def work_array(self) -> str:
        array = self.rng.choice(["local", "scratch"])
        low = self.rng.choice(["0", "0", "0", "1"])
        text = self.loop("k", low, "m + 1") + self.assign(f"{array}[k]", "k", self.value("k"))
        self.filled.append(array)
        if self.rng.random() < 0.5:
            text += self.loop("k", "1", "m") + f"{array}[k] -= {array}[k - 1] / 3;\n"
        return text + self.sweep()

    def small_array(self) -> str:
        return (self.loop("k", "0", "3") + self.assign("few[k]", "k", self.value("k"))
                + self.assign(self.cell("b", "2"), "1", "few[0] * few[2] - few[1]"))

    def window(self) -> str:
        inside = self.rng.choice(["k >= 0", "k >= 0 && k < n"])
        return (self.loop("k", "j - 2", "j + 3") + f"if ({inside}) t = t / 2 + common[1][k];\n"
                + self.assign(self.cell("a", "0"), "0", "t"))

    def total(self) -> str:
        value = self.value("1")
        return self.rng.choice([
            f"total += {value};\n", f"if ({value} > most) most = {value};\n",
            f"if ({self.test('0')}) total -= {value};\n", f"scratch[{SIDE - 1}] += {value};\n",
            self.loop("k", "0", "m") + f"total += {self.value('k')};\n"])

    def definition(self) -> str:
        matrices = ", ".join(f"{self.element} (*{each})[pitch]" for each in ("a", "b", "c", "common"))
        return (f"static {self.element} {self.name}_cells[5][{SIDE * SIDE}];\n"
                f"__attribute__ ((noipa)) void\n{self.name} (int n, int m, int pitch, {matrices}, "
                f"{self.element} *scratch)\n{{\n"
                f"{self.work} total = 1, most = 0, local[{SIDE}] = {{ 2 }}, few[3] = {{ 1 }};\n"
                + self.loop("j", "0", "n")
                + f"{{\n{self.work} t = {self.cell('c', '0')};\n{self.body}}}\n"
                "mix_real (total), mix_real (most), mix_real (local[1]), mix_real (few[1]);\n}\n")

    def call(self) -> str:
        rng = self.rng
        cells, count = f"(&{self.name}_cells[0][0])", 5 * SIDE * SIDE
        arrays = ", ".join(f"(void *) {self.name}_cells[{at if rng.random() < 0.98 else 0}]"
                           for at in range(5))
        return (f"FILL ({cells}, {count});\n"
                f"{self.name} ({rng.choice(SIZES)}, {rng.choice(SIZES)}, {SIDE}, {arrays});\n"
                f'SUM ({cells}, {count});\nreport ("{self.name}");\n')


def program(seed: int) -> str:
    rng = random.Random(seed)
    kernels = [Lines(rng, name) for name in "fgh"]
    calls = "".join(kernel.call() for kernel in kernels for _ in range(8))
    return (str(PRELUDE) + "".join(kernel.definition() for kernel in kernels)
            + f'__attribute__ ((optimize ("O0"))) int\nmain (void)\n{{\n{calls}return 0;\n}}\n')


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        print("usage: lanes.py SEED", file=sys.stderr)
        sys.exit(2)
    sys.stdout.write(program(int(sys.argv[1])))
