"""Random RTL rules.  The replacement is the match after a change or two of the kinds that peepholes make,
with no thought for whether they are right.  So most rules are nearly right, and the prover has to judge."""

from dataclasses import replace
from random import Random
from typing import Optional

from instructions import ARITHMETIC, EXTENSIONS, SHIFTS, Instructions, clobbers_flags, flags, insn
from machines import BITS, RELATIONS, Machine
from rtl_functions import functions_for
from terms import Candidate, Term, make, number

SYMBOLS = {"plus": "+", "minus": "-", "and": "&", "ior": "|", "xor": "^", "ashift": "<<", "lshiftrt": "u>>",
           "ashiftrt": "s>>", "eq": "==", "ne": "!=", "lt": "s<", "ge": "s>=", "gt": "s>", "le": "s<=",
           "ltu": "u<", "geu": "u>=", "gtu": "u>", "leu": "u<="}
KINDS = {"reg": "reg", "const": "const", "memory": "mem"}


def nodes_of(code: list[Term], *ops: str) -> list[Term]:
    return [node for each in code for node in each.nodes() if node.op in ops]


def in_mode(term: Term, mode: str) -> Term:
    """The same operation on the same registers, in another mode."""
    if term.op in ("mem", *EXTENSIONS):
        return replace(term, mode=mode)
    if term.op in SHIFTS:
        return replace(term, mode=mode, args=(in_mode(term.args[0], mode), term.args[1]))
    return replace(term, mode=mode, args=tuple(in_mode(arg, mode) for arg in term.args))


class Changes:
    """Each method changes CODE around its instruction AT, if it can."""

    def __init__(self, source: Instructions, code: list[Term]) -> None:
        self.source, self.rng, self.code = source, source.rng, list(code)
        self.registers = sorted({node.name for node in nodes_of(code, "reg")})
        self.constants = nodes_of(code, "const")

    def parts(self, at: int) -> tuple[Term, ...]:
        return self.code[at].args[-1].args

    def drop(self, at: int) -> None:
        if self.parts(at)[0].op != "pc":
            del self.code[at]

    def exchange(self, at: int) -> None:
        if at + 1 < len(self.code) and self.parts(at + 1)[0].op != "pc":
            self.code[at:at + 2] = self.code[at + 1], self.code[at]

    def insert(self, at: int) -> None:
        self.code.insert(at, self.rng.choice((self.code[0], self.source.move(), self.source.arithmetic())))

    def forward(self, at: int) -> None:
        """Later instructions read what this one read, in the place of what it wrote."""
        dest, value = self.parts(at)

        def use(node: Term) -> Optional[Term]:
            if node == dest:
                return value
            is_alike = node.name == dest.name if dest.op == "reg" else node.op in ("mem", "memory")
            return replace(value, mode=node.mode) if is_alike and value.op == "reg" else None

        for later in range(at + 1, len(self.code)):
            self.code[later] = insn((self.parts(later)[0], self.parts(later)[1].rewritten(use)))
        if self.rng.random() < 0.5:
            self.drop(at)

    def redirect(self, at: int) -> None:
        """This instruction sets what the next one did, perhaps by both their constants."""
        if at + 1 == len(self.code) or self.parts(at + 1)[0].op == "pc":
            return
        value, (dest, next_value) = self.parts(at)[1], self.parts(at + 1)
        if all(len(each.args) == 2 and each.args[1].op == "const" for each in (value, next_value)):
            both = make(self.rng.choice(("plus", "plus", "minus", "and", "ior")), value.mode, value.args[1],
                        replace(next_value.args[1], mode=value.mode))
            value = replace(value, args=(value.args[0], both))
        self.code[at:at + 2] = [insn((dest, value))]

    def skip_operation(self, at: int) -> None:
        dest, value = self.parts(at)
        if dest.op == "reg" and value.args and value.args[0].op == "reg":
            self.code[at] = insn((dest, replace(value.args[0], mode=dest.mode)))

    def resize(self, at: int) -> None:
        dest, value = self.parts(at)
        mode = self.source.any_mode() if self.rng.random() < 0.3 else self.rng.choice(self.source.machine.modes)
        if dest.op in ("reg", "mem"):
            self.code[at] = insn((in_mode(dest, mode), in_mode(value, mode)))

    def split_pair(self, at: int) -> None:
        """One word of a pair's move, or both, in any order."""
        def word(whole: Term, byte: int) -> Term:
            if whole.op == "reg":
                return make("subreg", "SI", whole, number(byte)) if self.rng.random() < 0.8 else replace(whole, mode="SI")
            base, offset = whole.args[0].args or (whole.args[0], number(0))
            return make("mem", "SI", make("plus", "SI", base, number(int(offset.name) + byte)))

        dest, value = self.parts(at)
        if dest.mode == "DI" and self.source.machine.pairs and {dest.op, value.op} <= {"reg", "mem"}:
            self.code[at:at + 1] = [insn((word(dest, byte), word(value, byte)))
                                    for byte in self.rng.choice(((0, 4), (0, 4), (4, 0), (4, 0), (0,), (4,)))]

    def use_scratch(self, at: int) -> None:
        """The result waits in a scratch, perhaps until the next instruction has run."""
        dest, value = self.parts(at)
        if dest.mode in BITS and not nodes_of(self.code, "scratch"):
            scratch = Term("scratch", dest.mode, name="t")
            self.code[at:at + 1] = [insn((scratch, value)), insn((dest, scratch))]
            if self.rng.random() < 0.5:
                self.exchange(at + 1)

    def step_in_address(self, at: int) -> None:
        """An access steps the pointer, in the place of an instruction."""
        pointer = Term("reg", self.source.machine.word, name="p")
        if self.source.machine.steps_addresses and self.parts(at)[0] == pointer:
            del self.code[at]
            step = make(self.rng.choice(("post_inc", "post_inc", "pre_inc", "pre_dec", "post_dec")), pointer.mode, pointer)
            for i, each in enumerate(self.code):
                self.code[i] = each.with_one(self.rng, lambda node: make("mem", node.mode, step) if node.op == "mem" else None)

    def alter(self, at: int) -> None:
        def change(node: Term) -> Optional[Term]:
            if node.op == "reg":
                return replace(node, name=self.rng.choice(self.registers))
            if node.op == "const":
                return self.rng.choice((make("plus", node.mode, node, number(self.rng.choice((1, -1)))),
                                        replace(self.rng.choice(self.constants), mode=node.mode)))
            if node.op == "number":
                return number(int(node.name) + self.rng.choice((-8, 1, 8)))
            for family in (ARITHMETIC, SHIFTS, EXTENSIONS, RELATIONS):
                if node.op in family:
                    return replace(node, op=self.rng.choice(family))
            return None

        self.code[at] = self.code[at].with_one(self.rng, change)

    def change_flags(self, at: int) -> None:
        """Another mode for the flags, which the instruction before the comparison may then set."""
        if self.parts(at)[0].op != "flags":
            return
        mode = self.rng.choice(self.source.machine.flags_modes)
        compared = self.parts(at)[1].args
        self.code = [each.rewritten(lambda node: flags(mode) if node.op == "flags" else None) for each in self.code]
        self.code[at] = insn((flags(mode), make("compare", mode, *compared)))
        if at > 0 and self.parts(at - 1)[1].op in ("plus", "minus", "and"):
            dest, value = self.parts(at - 1)
            compared = self.rng.choice(((value, number(0)), (value, number(0)), value.args, (value, value.args[0])))
            self.code[at - 1:at + 1] = [insn((flags(mode), make("compare", mode, *compared)), (dest, value))]

    def make_one(self) -> list[Term]:
        """Gives the instruction as it was."""
        kinds = (self.drop, self.exchange, self.insert, self.forward, self.redirect, self.skip_operation,
                 self.resize, self.alter, self.change_flags, self.split_pair, self.use_scratch,
                 self.step_in_address)
        before = list(self.code)
        for _ in range(20 if self.code else 0):
            at = self.rng.randrange(len(self.code))
            self.rng.choices(kinds, (2, 4, 1, 5, 3, 3, 4, 3, 12, 12, 2, 12))[0](at)
            if self.code != before:
                return [before[at]]
        return []


class Writer:
    def __init__(self, machine: Machine, match: list[Term]) -> None:
        self.machine = machine
        leaves = sorted(nodes_of(match, *KINDS), key=lambda node: BITS[node.mode])
        self.operands = {node.name: node for node in leaves}

    def text(self, term: Term) -> str:
        args = [self.text(arg) for arg in term.args]
        if term.op in KINDS:
            declared = self.operands[term.name].mode
            if declared == term.mode or term.op == "memory":
                return term.name
            if term.op == "reg":
                return f"{term.name}.{term.mode}"
            return f"{'lowpart' if BITS[term.mode] < BITS[declared] else 'sign_extend'}.{term.mode}({term.name})"
        if term.op == "parallel":
            return ", ".join(args + ["clobber flags"] * clobbers_flags(self.machine, term))
        if term.op in SYMBOLS and not (term.op in RELATIONS and term.mode):
            return f"({args[0]} {SYMBOLS[term.op]} {args[1]})"
        forms = {"number": term.name, "scratch": "t", "pc": "pc", "flags": f"flags.{term.mode}", "set": "{} = {}",
                 "jump": "{} ? l : pc", "if_then_else": "{} ? {} : {}", "compare": "compare({}, {})"}
        return forms[term.op].format(*args) if term.op in forms else f"{term.op}.{term.mode}({', '.join(args)})"

    def declarations(self, code: list[Term], rng: Random) -> str:
        """An operand that has one mode throughout may be left open."""
        each = []
        for name, node in sorted(self.operands.items()):
            has_one_mode = all(other.mode == node.mode for other in nodes_of(code, *KINDS) if other.name == name)
            is_open = has_one_mode and node.op != "const" and name not in ("p", "q", "e", "f") and rng.random() < 0.15
            each.append(f'{name}: any {node.mode} "general_operand"' if is_open else f"{name}: {KINDS[node.op]} {node.mode}")
        each += [f't: scratch {node.mode} "r"' for node in nodes_of(code, "scratch")[:1]]
        return ", ".join(each + ["l: label"] * bool(nodes_of(code, "jump")))


def random_condition(rng: Random, writer: Writer, changed: list[Term]) -> str:
    """A clause about the operands of the instructions that were changed."""
    registers = [node for node in nodes_of(changed, "reg") if node.name in writer.operands]
    constants = [node.name for node in nodes_of(changed, "const") if node.name in writer.operands]
    choices = [] if writer.machine.is_x86 or not nodes_of(changed, "mem") else ["if big_endian", "if !big_endian"]
    if registers:
        first, last = registers[0].name, registers[-1]
        wide = writer.text(replace(last, mode=rng.choice(writer.machine.modes)))
        bits = rng.choice((7, 8, 8, 9, 16, 16, 31, 32, 32))
        choices += [f"if only_low({first}, {bits})"] * 3
        choices += [f"if (known_zero({wide}) | {(1 << bits) - 1}) == -1", f"if sign_copies({wide}) u> {bits * 2 % 64}",
                    f"if {rng.choice(('', '!'))}same({first}, {last.name})", f"if dead({last.name})", f"keep {first}"]
    for pair in ("e", "f") if registers else ():
        if pair in writer.operands:
            other = rng.choice([name for name, node in writer.operands.items() if node.op == "reg"])
            choices += [f"if regno({other}) == regno({pair}) + {rng.randrange(2)}"] * 5 + [f"if !overlap({pair}, {other})"]
    if constants:
        choices += [f"if {rng.choice(constants)} {rng.choice(('==', 'u<', 'u>'))} {rng.choice((1, 8, 16, 255))}"] * 2
    return rng.choice(choices) if choices else ""


def random_rule(machine: Machine, rng: Random) -> Candidate:
    while True:
        source = Instructions(machine, rng, rng.choice(("ab", "abc")))
        if rng.random() < 0.3:
            match = [source.any() if rng.random() < 0.5 else source.noted(source.arithmetic()), *source.test()]
        else:
            match = [source.any() for _ in range(rng.choice((1, 2, 2, 2, 3)))]
        changes = Changes(source, match)
        changed = [each for _ in range(rng.choice((1, 1, 1, 2))) for each in changes.make_one()]
        writer = Writer(machine, match)
        seed = rng.random()
        if (changes.code != match and all(node.name in writer.operands for node in nodes_of(changes.code, *KINDS))
                and functions_for(machine, match, Random(seed), "", 1)):
            break
    clauses = [f"with {writer.declarations(match + changes.code, rng)}",
               "match " + "; ".join(map(writer.text, match)),
               f"if word_bits == {BITS[machine.word]}",
               *(random_condition(rng, writer, changed) for _ in range(rng.choice((0, 0, 1, 1, 2)))),
               "emit " + ("; ".join(map(writer.text, changes.code)) or "nothing")]
    return Candidate("".join(f"  {clause}\n" for clause in clauses if clause), "verbatim" * (rng.random() < 0.1),
                     functions=lambda stem: functions_for(machine, match, Random(seed), stem, 12))
