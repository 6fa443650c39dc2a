"""Random GIMPLE rules, and C that holds their matches.

The replacement is the match after an identity or two, some of which hold only without overflow, and perhaps a
slip.  The C spells the match as a programmer might, and leaves it to GCC to make of that what it will.
"""

from dataclasses import replace
from random import Random
from typing import Optional

from terms import Candidate, Function, Term, make, number

RELATIONS = ("==", "!=", "<", "<=", ">", ">=")
OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
MIRRORS = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
BINARY = ("+", "-", "&", "|", "^", "min", "max")
NUMBERS = (0, 1, 2, 3, 7, 8, 100, 255, -1, -2, 0x7FFFFFFF, -0x80000000)
TYPES = ("u32", "s32", "u64", "s64")


def random_test(rng: Random, kind: str, depth: int) -> Term:
    right = rng.choice((random_value(rng, kind, 0), Term("const", kind, name="k"), number(rng.choice(NUMBERS), kind)))
    return make(rng.choice(RELATIONS), "", random_value(rng, kind, depth), right)


def random_value(rng: Random, kind: str, depth: int) -> Term:
    if depth <= 0:
        return Term("value", kind, name=rng.choice("xyz"))
    first, second = (random_value(rng, kind, depth - rng.choice((1, 1, 2))) for _ in range(2))
    constant = rng.choice((Term("const", kind, name="k"), number(rng.choice(NUMBERS[1:]), kind)))
    test = random_test(rng, kind, depth - 2)
    narrow = make("convert", kind, make("convert", rng.choice(("u8", "s8", "u16", "s16")), first))
    return rng.choice((
        make(rng.choice(BINARY), kind, first, second),
        make(rng.choice(BINARY), kind, first, constant),
        make(rng.choice(("<<", ">>", "/", "%", "*")), kind, first, number(rng.choice((2, 4, 8, 16)), kind)),
        make(rng.choice(("negate", "~")), kind, first),
        make("?", kind, test, first, rng.choice((second, second, constant))),
        make("?", kind, test, *rng.sample(test.args, 2)),
        make("convert", kind, test),
        make(rng.choice("&|^"), kind, narrow, constant),
        make(">>", kind, narrow, number(4, kind)),
        make("convert", kind, make(rng.choice(RELATIONS), "", narrow, constant)),
        narrow,
    ))


def identity(rng: Random, term: Term) -> Optional[Term]:
    kind, one = term.mode, number(1, term.mode)
    if term.op in RELATIONS:
        a, b = term.args
        return rng.choice((make(term.op, "", make("-", a.mode, a, b), number(0, a.mode)),
                           make(MIRRORS[term.op], "", make("~", a.mode, a), make("~", a.mode, b)),
                           make(MIRRORS[term.op], "", make("negate", a.mode, a), make("negate", a.mode, b)),
                           make(term.op, "", make("^", a.mode, a, b), number(0, a.mode))))
    if term.op == "?":
        test, a, b = term.args
        mask = make("negate", kind, make("convert", kind, test))
        return make("^", kind, b, make("&", kind, make("^", kind, a, b), mask))
    if term.op in ("negate", "~"):
        other = make("~" if term.op == "negate" else "negate", kind, *term.args)
        return make("+" if term.op == "negate" else "-", kind, other, one)
    if term.op == "convert":
        inner = term.args[0]
        return make("?", kind, inner, one, number(0, kind)) if inner.op in RELATIONS else make("convert", kind, *inner.args[:1] or [inner])
    if len(term.args) != 2:
        return None
    a, b = term.args
    if term.op in ("<<", ">>", "/", "%", "*") and b.op == "number":
        value = abs(int(b.name))
        op, digits = {"<<": ("*", 1 << value % 31), ">>": ("/", 1 << value % 31), "/": (">>", value.bit_length() - 1),
                     "%": ("&", value - 1), "*": ("<<", value.bit_length() - 1)}[term.op]
        return make(op, kind, a, number(digits, kind))
    either, both, differing = (make(op, kind, a, b) for op in "|&^")
    return {"+": make("+", kind, either, both), "-": make("~", kind, make("+", kind, make("~", kind, a), b)),
            "&": make("^", kind, either, differing), "|": make("+", kind, differing, both),
            "^": make("-", kind, either, both), "min": make("?", kind, make("<", "", a, b), a, b),
            "max": make("^", kind, differing, make("min", kind, a, b))}.get(term.op)


def slip(rng: Random, term: Term) -> Optional[Term]:
    if term.op == "number":
        return number(int(term.name) + rng.choice((1, -1)), term.mode)
    for family in (RELATIONS, BINARY):
        if term.op in family:
            return rng.choice((replace(term, op=rng.choice(family)), replace(term, args=term.args[::-1])))
    return None


def rule_text(term: Term) -> str:
    args = [rule_text(arg) for arg in term.args]
    if term.op == "number":
        bits = int(term.mode[1:])
        return f"convert.{term.mode}({int(term.name) % (1 << bits) if term.mode[0] == 'u' else term.name})"
    if term.op in ("min", "max", "convert"):
        return f"{term.op}{f'.{term.mode}' * (term.op == 'convert')}({', '.join(args)})"
    forms = {"?": "({} ? {} : {})", "negate": "(-{})", "~": "(~{})"}
    return forms.get(term.op, f"({{}} {term.op} {{}})").format(*args) if args else term.name


def c_text(term: Term, constant: int, rng: Random) -> str:
    """Steps that may be undefined are macros of gimple.h."""
    if term.op in RELATIONS and rng.random() < 0.5:
        mirrored = make(MIRRORS[term.op], "", *term.args[::-1])
        return c_text(mirrored, constant, rng)
    if term.op == "?" and rng.random() < 0.3:
        test, a, b = term.args
        return c_text(make("?", term.mode, replace(test, op=OPPOSITES[test.op]), b, a), constant, rng)
    args = [c_text(arg, constant, rng) for arg in term.args]
    if not args:
        return term.name if term.op == "value" else f"(({term.mode}) {term.name if term.op == 'number' else constant}LL)"
    forms = {"+": "ADD ({}, {})", "-": "SUB ({}, {})", "*": "MUL ({}, {})", "negate": f"SUB (({term.mode}) 0, {{}})",
             "min": "MIN ({}, {})", "max": "MAX ({}, {})", "~": "(~{})", "?": "({} ? {} : {})",
             "convert": f"(({term.mode}) {{}})"}
    return forms.get(term.op, f"({{}} {term.op} {{}})").format(*args)


def functions_for(match: Term, kind: str, rng: Random, stem: str) -> list[Function]:
    uses = ("out[0] = {};", "if ({}) call (slots);", "out[0] = {} ? out[1] : out[2];", "out[0] = {};",
            f"{kind} r; if (slots[3] & 1) r = call (slots); else r = {{}}; out[0] = r;",
            "for (int i = 0; i < 2 + (slots[3] & 1); i++, x ^= y, y = ~y) out[i] = {};")
    found = []
    for index in range(10):
        narrowings = ("", "", "", " & 255", " >> 24", " | 1")
        inputs = ", ".join(f"{name} = *({kind} *) &slots[{i}]{rng.choice(narrowings)}" for i, name in enumerate("xyz"))
        body = uses[index % len(uses)].format(c_text(match, rng.choice(NUMBERS), rng))
        name = f"{stem}_{index}"
        found.append(Function(name, f"void {name} (u64 *slots) {{ {kind} *out = (void *) &slots[4], {inputs}; {body} }}\n"))
    return found


def is_folded_away(match: Term) -> bool:
    """GCC leaves nothing of `x < x', `-(-x)' or `x == y ? x : y'."""
    return any(len(node.args) > 1 and node.args[-1] == node.args[-2]
               or node.op in ("negate", "~") and node.args[0].op in ("negate", "~")
               or node.op == "?" and node.args[0].op in ("==", "!=") and set(node.args[1:]) == set(node.args[0].args)
               for node in match.nodes())


def random_rule(rng: Random) -> Candidate:
    kind = rng.choice(("u32", "s32", *TYPES))
    match = emit = number(0)
    while emit == match or is_folded_away(match):
        match = emit = random_test(rng, kind, 1) if rng.random() < 0.3 else random_value(rng, kind, 2)
        for _ in range(rng.choice((1, 1, 2))):
            emit = emit.with_one(rng, lambda node: identity(rng, node))
    if rng.random() < 0.25:
        emit = emit.with_one(rng, lambda node: slip(rng, node))
    operands = sorted({f"{node.name}: {node.op} {kind}" for node in match.nodes() if node.op in ("value", "const")})
    part = rule_text(rng.choice([node for node in match.nodes() if node.mode == kind and node.op not in ("number", "const")]))
    condition = rng.choice(("1", "1", "1", "1", "1", f"range_min({part}) >= 0 && range_max({part}) < 256", f"no_wrap({part})",
                            f"known_zero({part}) >> 8 != 0", f"sign_copies({part}) > 8"))
    seed = rng.random()
    return Candidate(f"  with {', '.join(operands)}\n  match {rule_text(match)}\n"
                     + f"  if {condition}\n" * (condition != "1") + f"  emit {rule_text(emit)}\n",
                     options=rng.choice(("", "early")),
                     functions=lambda stem: functions_for(match, kind, Random(seed), stem))
