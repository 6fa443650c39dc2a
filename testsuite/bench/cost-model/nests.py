"""Generated nests: each kind, with any types, operator and order of its loops.

A nest is a function `nest (m, n, k, a, b, c)` that reads arrays of T and updates one of S.
"""

import itertools
import random
from dataclasses import dataclass

# T and S.
TYPES = [("unsigned char", "int"), ("signed char", "int"), ("short", "int"), ("short", "short"),
         ("unsigned char", "unsigned char"), ("int", "int"), ("long long", "long long"),
         ("float", "float"), ("float", "float"), ("double", "double"), ("double", "double")]

# How the running value {s} takes in {x} and {y}.
OPERATORS = {
    "product": "{s} + {x} * {y}",
    "square": "{s} + ({x} - {y}) * ({x} - {y})",
    "distance": "{s} + ABS ({x} - {y})",
    "min-plus": "{x} + {y} < {s} ? {x} + {y} : {s}",
}
INTEGER_OPERATORS = {
    "differs": "{s} + ({x} != {y})",
    "fixed": "{s} + ({x} * {y} >> 7)",
    "modular": "{s} + (unsigned) {x} * {y} % 251",
    "bits": "{s} ^ ({x} & {y})",
}

LOOPS = {"i": "for (int i = 0; i < m; i++)", "j": "for (int j = 0; j < n; j++)", "l": "for (int l = 0; l < k; l++)"}


@dataclass(frozen=True)
class Kind:
    """A cell that is updated from two operands, in loops over some of i, j and l."""

    counters: str
    cell: str
    x: str
    y: str
    # What replaces the usual header of a loop.  The loops then keep their order.
    loops: tuple[tuple[str, str], ...] = ()
    # The update, if it is the same for all operators.
    value: str = ""


KINDS = {
    "product": Kind("ijl", "c[i * n + j]", "a[i * k + l]", "b[l * n + j]"),
    "rows": Kind("ijl", "c[i * n + j]", "a[i * k + l]", "b[j * k + l]"),
    "columns": Kind("ijl", "c[i * n + j]", "a[l * m + i]", "b[l * n + j]"),
    "triangle": Kind("ijl", "c[i * m + j]", "a[i * k + l]", "a[j * k + l]", (("j", "for (int j = 0; j <= i; j++)"),)),
    "solve": Kind("ilj", "c[i * n + j]", "a[i * m + l]", "c[l * n + j]", (("l", "for (int l = 0; l < i; l++)"),),
                  "{s} - {x} * {y}"),
    "matvec": Kind("ij", "c[i]", "a[i * n + j]", "b[j]"),
    "vecmat": Kind("ij", "c[j]", "a[i * n + j]", "b[i]"),
    "outer": Kind("ij", "c[i * n + j]", "a[i]", "b[j]"),
    "transpose": Kind("ij", "c[i * n + j]", "a[j * m + i]", "b[i * n + j]"),
    "filter": Kind("jl", "c[j]", "a[j + l]", "b[l]"),
    "filters": Kind("ijl", "c[i * n + j]", "a[j + l]", "b[i * k + l]"),
    "stencil": Kind("ij", "c[i * n + j]", "a[i * (n + 2) + j + 1]", "a[(i + 1) * (n + 2) + j]", (),
                    "{x} + {y} + a[(i + 1) * (n + 2) + j + 2] + a[(i + 2) * (n + 2) + j + 1]"),
    "recurrence": Kind("ij", "c[(i + 1) * (n + 1) + j + 1]", "c[i * (n + 1) + j + 1]", "c[(i + 1) * (n + 1) + j]", (),
                       "({x} + {y}) / 2 + a[i * n + j]"),
    "scan": Kind("ij", "c[i * (n + 1) + j + 1]", "c[i * (n + 1) + j]", "a[i * n + j]", (), "{x} + {y}"),
    "sweeps": Kind("lij", "c[(l + 1) % 2 * (m + 2) * n + (i + 1) * n + j]", "c[l % 2 * (m + 2) * n + i * n + j]",
                   "c[l % 2 * (m + 2) * n + (i + 2) * n + j]", (("l", LOOPS["l"]),), "({x} + {y}) / 2"),
}


@dataclass(frozen=True)
class Nest:
    name: str
    source: str
    element: str
    total: str
    # Which of m, n and k it uses.
    sizes: str
    # Its iterations are the product of these sizes.
    factors: str


def body(kind: Kind, order: str, update: str, has_scalar: bool) -> str:
    headers = [{**LOOPS, **dict(kind.loops)}[counter] for counter in order]
    if has_scalar:
        return (f"{' '.join(headers[:-1])} {{ S s = {kind.cell}; {headers[-1]} "
                f"s = {update.format(s='s', x=kind.x, y=kind.y)}; {kind.cell} = s; }}")
    return f"{' '.join(headers)} {kind.cell} = {update.format(s=kind.cell, x=kind.x, y=kind.y)};"


def generate(seed: int) -> Nest:
    dice = random.Random(seed)
    name = list(KINDS)[seed % len(KINDS)]
    kind = KINDS[name]
    element, total = dice.choice(TYPES)
    is_real = element in ("float", "double")
    operators = {**OPERATORS, **({} if is_real else INTEGER_OPERATORS)}
    operator = "plain" if kind.value else dice.choice(["product", *operators])
    orders = [kind.counters] if kind.loops else ["".join(order) for order in itertools.permutations(kind.counters)]
    order = dice.choice(orders)
    has_scalar = order[-1] not in kind.cell and dice.random() < 0.7
    qualifier = dice.choice(["", "", "restrict "])
    absolute = {"float": "fabsf", "double": "fabs", "long long": "llabs"}.get(element, "abs")
    source = (f"typedef {element} T;\ntypedef {total} S;\n#define ABS __builtin_{absolute}\n"
              f"void nest (int m, int n, int k, const T *{qualifier}a, const T *{qualifier}b, S *{qualifier}c)\n"
              f"{{\n  {body(kind, order, kind.value or operators[operator], has_scalar)}\n}}\n")
    words = [str(seed), name, order, operator, element.replace(" ", "-"), *["narrow"] * (total == element != "int" and not is_real),
             *["scalar"] * has_scalar, *qualifier.split()]
    factors = "".join("m" if counter in dict(kind.loops) and name != "sweeps" else "mnk"["ijl".index(counter)]
                      for counter in order)
    return Nest(" ".join(words), source, element, total, "".join(size for size in "mnk" if size in factors), factors)
