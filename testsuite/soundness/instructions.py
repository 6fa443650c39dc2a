"""Random instructions that a machine has.

An instruction is a `parallel' of sets.  Whether it also clobbers the flags follows from its form.  The
name of a constant tells which values it may have.
"""

from random import Random

from machines import BITS, EQUALITIES, RELATIONS, SIGNED, Machine
from terms import Term, make, number

CONSTANTS = {
    "k": (1, 2, 7, 8, 100, 255, -1, -8),  # To add.
    "v": (0, 1, 5, 127, 128, 255),  # To move or compare with.
    "w": (1, 7, 15, 255),  # To mask with.
    "s": (1, 2, 3, 7, 8, 16, 24, 31),  # To shift by.
    "o": (0, 8, 16),  # In an address.
}
ARITHMETIC = ("plus", "minus", "and", "ior", "xor")
SHIFTS = ("ashift", "lshiftrt", "ashiftrt")
EXTENSIONS = ("zero_extend", "sign_extend")
PC = Term("pc")


def insn(*sets: tuple[Term, Term]) -> Term:
    return make("parallel", "", *(make("set", "", *pair) for pair in sets))


def flags(mode: str) -> Term:
    return Term("flags", mode)


def clobbers_flags(machine: Machine, instruction: Term) -> bool:
    dest, source = instruction.args[0].args
    if not machine.is_x86 or len(instruction.args) > 1 or source.op not in (*ARITHMETIC, *SHIFTS, "neg"):
        return False
    return source.op != "plus" or source.args[0] == dest


class Instructions:
    def __init__(self, machine: Machine, rng: Random, registers: str) -> None:
        self.machine, self.rng, self.registers = machine, rng, registers
        # Instructions that share a mode have more to do with each other.
        self.usual_mode = rng.choice(machine.modes)
        self.last_set = ""
        self.pair_weight = rng.choice((0, 0, 30)) if machine.pairs else 0

    def mode(self) -> str:
        return self.usual_mode if self.rng.random() < 0.8 else self.rng.choice(self.machine.modes)

    def narrower(self, mode: str) -> str:
        return self.rng.choice([other for other in BITS if BITS[other] < BITS[mode]])

    def any_mode(self) -> str:
        return self.mode() if self.rng.random() < 0.7 else self.narrower(self.machine.word)

    def register(self, mode: str) -> Term:
        return Term("reg", mode, name=self.rng.choice(self.registers))

    def source(self, mode: str) -> Term:
        if self.last_set and self.rng.random() < 0.6:
            return Term("reg", mode, name=self.last_set)
        return self.register(mode)

    def constant(self, kind: str, mode: str) -> Term:
        return Term("const", mode, name=f"{kind}{self.rng.randrange(2)}{mode.lower()}")

    def memory(self, mode: str) -> Term:
        word, size = self.machine.word, BITS[mode] // 8
        if self.rng.random() < 0.4:
            return Term("memory", mode, name=self.rng.choice("mmn") + mode.lower())
        base = Term("reg", word, name=self.rng.choice("pppq"))
        offset = self.rng.choice((None, None, number(size), number(3 * size), self.constant("o", word)))
        return make("mem", mode, make("plus", word, base, offset) if offset else base)

    def operation(self, op: str, mode: str, *rest: Term, in_place: bool) -> Term:
        first = self.source(mode)
        return insn((first if in_place else self.register(mode), make(op, mode, first, *rest)))

    def move(self) -> Term:
        mode = self.any_mode()
        return insn((self.register(mode), self.source(mode)))

    def move_constant(self) -> Term:
        mode = self.mode()
        return insn((self.register(mode), self.constant("v", mode)))

    def arithmetic(self) -> Term:
        machine, mode, op = self.machine, self.mode(), self.rng.choice(ARITHMETIC)
        other = self.register(mode)
        if op == "plus" and self.rng.random() < 0.6:
            other = self.constant("k", mode)
        elif op != "minus" and not machine.is_thumb1 and self.rng.random() < 0.4:
            other = self.constant("w", mode)
        in_place = machine.is_thumb1 or (machine.is_x86 and (op != "plus" or self.rng.random() < 0.5))
        return self.operation(op, mode, other, in_place=in_place)

    def shift(self) -> Term:
        machine, mode = self.machine, self.mode()
        count = self.constant("s", mode)
        if not machine.is_x86 and not machine.is_thumb1 and self.rng.random() < 0.2:
            count = self.register("SI" if machine.backend == "arm" else "QI")
        return self.operation(self.rng.choice(SHIFTS), mode, count, in_place=machine.is_x86)

    def complement(self) -> Term:
        return self.operation(self.rng.choice(("neg", "not")), self.mode(), in_place=self.machine.is_x86)

    def extending(self) -> str:
        return "zero_extend" if self.machine.is_thumb1 else self.rng.choice(EXTENSIONS)

    def extension(self) -> Term:
        mode = self.mode()
        return insn((self.register(mode), make(self.extending(), mode, self.source(self.narrower(mode)))))

    def load(self) -> Term:
        mode = self.any_mode()
        if mode in self.machine.modes and self.rng.random() < 0.4:
            return insn((self.register(mode), make(self.extending(), mode, self.memory(self.narrower(mode)))))
        return insn((self.register(mode), self.memory(mode)))

    def store(self) -> Term:
        mode = self.any_mode()
        stores_zero = self.machine.backend != "arm" and self.rng.random() < 0.2
        return insn((self.memory(mode), number(0) if stores_zero else self.source(mode)))

    def step_pointer(self) -> Term:
        pointer = Term("reg", self.machine.word, name="p")
        return insn((pointer, make("plus", pointer.mode, pointer, number(self.rng.choice((8, -8))))))

    def move_pair(self) -> Term:
        pair, other = (Term("reg", "DI", name=self.rng.choice("eef")) for _ in range(2))
        base = Term("reg", "SI", name="p")
        memory = make("mem", "DI", self.rng.choice((base, make("plus", "SI", base, number(8)))))
        return insn(self.rng.choice(((pair, other), (pair, memory), (memory, pair))))

    def any(self) -> Term:
        kinds = (self.move, self.move_constant, self.arithmetic, self.shift, self.complement, self.extension,
                 self.load, self.store, self.step_pointer, self.move_pair)
        return self.noted(self.rng.choices(kinds, (4, 2, 6, 4, 1, 4, 4, 4, 1, self.pair_weight))[0]())

    def noted(self, chosen: Term) -> Term:
        """Later instructions will tend to read its result."""
        dest = chosen.args[0].args[0]
        if dest.op == "reg" and dest.name in self.registers:
            self.last_set = dest.name
        return chosen

    def test(self, *, always_jumps: bool = False) -> list[Term]:
        """A comparison, and an instruction that uses it."""
        machine, rng = self.machine, self.rng
        mode = self.mode() if machine.flags_register else machine.word
        left, right = self.source(mode), rng.choice((self.register(mode), number(0), number(0)))
        if not machine.flags_register:
            # Thumb-1 has no branch on each relation with 0, nor RISC-V a set on each relation.
            relation = rng.choice(EQUALITIES if machine.is_thumb1 and right.op == "number" else RELATIONS)
            if always_jumps or machine.is_thumb1 or rng.random() < 0.7:
                return [insn((PC, make("jump", "", make(relation, "", left, right))))]
            return [insn((self.register(mode), make(rng.choice(("lt", "ltu")), mode, left, self.register(mode))))]

        if rng.random() < 0.2:
            right = self.constant("v", mode)
        relation = rng.choice(RELATIONS)
        meaning = flags("CC")
        if machine.is_x86 and relation in SIGNED:
            meaning = flags("CCZ" if relation in EQUALITIES else "CCNO" if right.op == "number" else "CCGC")
        result, holds = self.register(self.mode()), make(relation, "", meaning, number(0))
        users = [insn((PC, make("jump", "", holds)))]
        if not always_jumps and machine.backend != "arm":
            users += [users[0], insn((result, make("if_then_else", result.mode, holds, self.register(result.mode), result)))]
        return [insn((meaning, make("compare", meaning.mode, left, right))), rng.choice(users)]
