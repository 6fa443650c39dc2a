"""Functions in GCC's __RTL syntax that hold a given sequence of instructions.

Each has its own choice of registers, which may coincide, of constants and of addresses.  Before the sequence
it loads the registers, some with bits that are known.  After it, it stores those that are to be live, some
only in part.  The flags may be live across it, and a stranger may stand inside it.
"""

from dataclasses import replace
from itertools import count
from random import Random
from typing import Optional

from instructions import CONSTANTS, EXTENSIONS, Instructions, clobbers_flags, insn
from machines import BITS, Machine
from terms import Function, Term, make, number

# Slots of the array, as in driver.c.
FIRST_OUTPUT, FIRST_MARK = 4, 8


class Registers:
    """What each register holds, so that no code reads undefined bits or follows a wild pointer."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.bits = {name: BITS[machine.word] for name in machine.registers[1:]}
        self.origin: dict[str, Optional[str]] = {name: name for name in self.bits}
        self.pointers: set[str] = set()

    def words_of(self, register: Term) -> tuple[str, ...]:
        first = self.machine.registers.index(register.name)
        return self.machine.registers[first:first + 1 + (BITS[register.mode] > BITS[self.machine.word])]

    def run(self, instruction: Term) -> bool:
        dest, value = instruction.args[0].args
        for node in (*value.nodes(), *(dest.nodes() if dest.op == "mem" else ())):
            if node.op == "reg" and BITS[node.mode] > sum(self.bits[name] for name in self.words_of(node)):
                return False
            if node.op == "post_inc" and node.args[0] in (dest, value):
                return False
            if node.op == "mem":
                origin = self.origin[next(each for each in node.nodes() if each.op == "reg").name]
                if not origin:
                    return False
                self.pointers.add(origin)
        if dest.op == "reg" and len(self.words_of(dest)) > 1:
            # GCC keeps a pair from overlapping its source in part.
            if value.op == "reg" and len({*self.words_of(dest), *self.words_of(value)}) == 3:
                return False
            for name in self.words_of(dest):
                self.origin[name], self.bits[name] = None, BITS[self.machine.word]
        elif dest.op == "reg":
            is_step = value.op == "plus" and value.args[1] in (number(8), number(-8))
            base = value.args[0] if is_step else value
            keeps_pointer = base.op == "reg" and dest.mode == self.machine.word
            self.origin[dest.name] = self.origin[base.name] if keeps_pointer else None
            # GCC counts on the loads of these back ends to fill the register.
            extends = value.op == "mem" and self.machine.backend in ("arm", "riscv")
            self.bits[dest.name] = BITS[self.machine.word if extends else dest.mode]
        return True


def with_choices(machine: Machine, code: list[Term], rng: Random) -> list[Term]:
    pool = machine.registers[1:]
    chosen: dict[str, Term] = {}
    apart = rng.sample(pool, len(pool)) if rng.random() < 0.5 else []

    def choose(node: Term) -> Optional[Term]:
        if node.op not in ("reg", "const", "memory"):
            is_plain = node.op == "plus" and node.args[1].op == "const" and choose(node.args[1]) == number(0)
            return node.args[0].rewritten(choose) if is_plain else None
        if node.name not in chosen:
            register = Term("reg", machine.word, name=apart.pop() if apart and node.op != "const" else rng.choice(pool))
            if node.op == "const":
                chosen[node.name] = number(rng.choice(CONSTANTS[node.name[0]]))
            elif node.name in ("e", "f"):
                chosen[node.name] = Term("reg", name=rng.choice(machine.pairs))
            elif node.op == "reg":
                chosen[node.name] = register
            else:
                offset = make("plus", machine.word, register, number(rng.choice((8, BITS[node.mode] // 8))))
                chosen[node.name] = make("mem", node.mode, rng.choice((register, offset)))
                if machine.steps_addresses and node.mode == machine.word and rng.random() < 0.3:
                    chosen[node.name] = make("mem", node.mode, make("post_inc", machine.word, register))
        return chosen[node.name] if node.op == "const" else replace(chosen[node.name], mode=node.mode)

    return [each.rewritten(choose) for each in code]


def slot(machine: Machine, index: int, mode: str) -> Term:
    base = Term("reg", machine.word, name=machine.registers[0])
    return make("mem", mode, make("plus", machine.word, base, number(8 * index)) if index else base)


def loads(machine: Machine, pointers: set[str], rng: Random) -> list[Term]:
    word, code = machine.word, []
    for index, name in enumerate(machine.registers[1:]):
        value = slot(machine, index, word)
        if name not in pointers and rng.random() < 0.4:
            narrow = slot(machine, index, rng.choice([mode for mode in BITS if BITS[mode] < BITS[word]]))
            extension = "zero_extend" if machine.is_thumb1 else rng.choice(EXTENSIONS)
            value = make(extension, word, narrow) if rng.random() < 0.8 else number(rng.choice(CONSTANTS["v"]))
        code.append(insn((Term("reg", word, name=name), value)))
    return code


def stores(machine: Machine, registers: Registers, rng: Random) -> list[Term]:
    code, share = [], rng.choice((0.3, 0.6, 1))
    for index, (name, bits) in enumerate(registers.bits.items()):
        modes = [mode for mode in BITS if BITS[mode] <= bits]
        mode = modes[-1] if rng.random() < 0.6 else rng.choice(modes)
        # The short stores of Thumb-1 reach only the first slots.
        place = index if machine.is_thumb1 else FIRST_OUTPUT + index
        if rng.random() < share:
            code.append(insn((slot(machine, place, mode), Term("reg", mode, name=name))))
    return code


def rtl(machine: Machine, term: Term, label: int) -> str:
    args = " ".join(rtl(machine, arg, label) for arg in term.args)
    if term.op == "parallel":
        clobber = f"(clobber (reg:CC {machine.flags_register}))"
        return f"(parallel [{args} {clobber}])" if clobbers_flags(machine, term) else args
    if term.op == "mem":
        return f"(mem:{term.mode} {args} [0  A{BITS[term.mode]}])"
    forms = {"number": f"(const_int {term.name})", "reg": f"(reg:{term.mode} {term.name})", "pc": "(pc)",
             "flags": f"(reg:{term.mode} {machine.flags_register})",
             "jump": f"(if_then_else {args} (label_ref {label}) (pc))"}
    return forms.get(term.op, f"({term.op}{':' if term.mode else ''}{term.mode} {args})")


def is_jump(instruction: Term) -> bool:
    return instruction.args[0].args[0].op == "pc"


# GCC makes labels of its own between these.
LABELS = count(100, 100)


def function_text(machine: Machine, name: str, code: list[Term]) -> str:
    """A jump in CODE skips a store that leaves a mark."""
    blocks: list[list[Term]] = [[]]
    for instruction in code:
        blocks[-1].append(instruction)
        if is_jump(instruction):
            pointer = Term("reg", machine.word, name=machine.registers[0])
            blocks += [[insn((slot(machine, FIRST_MARK + len(blocks) // 2, machine.word), pointer))], []]
    # A label has the number of its block.  "jump3" is jump2, as in ../rules/cases-to-c.
    numbers = count(len(blocks) + 2)
    lines = [f'void __RTL (startwith ("jump3")) {name} (void)', "{", f'(function "{name}" (insn-chain']
    for index, block in enumerate(blocks, 2):
        lines.append(f'(block {index} (edge-from {index - 1 if index > 2 else "entry"} (flags "FALLTHRU"))')
        if index > 2 and index % 2 == 0:
            lines.append(f"(edge-from {index - 2}) (clabel {index} {next(LABELS)})")
        lines.append(f"(cnote {next(numbers)} [bb {index}] NOTE_INSN_BASIC_BLOCK)")
        lines += [f"({'cjump_insn' if is_jump(each) else 'cinsn'} {next(numbers)} {rtl(machine, each, index + 2)})"
                  for each in block]
        if index > len(blocks):
            leave = "(unspec_volatile [(return)] VUNSPEC_EPILOGUE)" if machine.is_thumb1 else "(simple_return)"
            lines.append(f"(cjump_insn {next(numbers)} {leave}) (edge-to exit))")
        else:
            lines.append(f'{f"(edge-to {index + 2})" * (index % 2 == 0)} (edge-to {index + 1} (flags "FALLTHRU")))')
    return "\n".join([*lines, f"(cbarrier {next(numbers)})))", "}", ""])


def one_function(machine: Machine, match: list[Term], rng: Random, name: str) -> Optional[Function]:
    strangers = Instructions(machine, rng, "abcd")
    code = list(match)
    touches_flags = any(node.op == "flags" for each in match for node in each.nodes())
    if len(code) > 1 and code[0].args[0].args[0].op != "flags" and rng.random() < 0.3:
        code.insert(1, strangers.any())
    if rng.random() < 0.2 and not is_jump(code[-1]):
        code.append(strangers.any())
    code = with_choices(machine, code, rng)
    if (machine.flags_register and not touches_flags and rng.random() < 0.3
            and not any(clobbers_flags(machine, each) for each in code)):
        compare, jump = with_choices(machine, strangers.test(always_jumps=True), rng)
        code = [compare, *code, jump]
    registers = Registers(machine)
    if not all(map(registers.run, code)):
        return None
    whole = loads(machine, registers.pointers, rng) + code + stores(machine, registers, rng)
    mask = sum(1 << machine.registers[1:].index(pointer) for pointer in registers.pointers)
    return Function(name, function_text(machine, name, whole), mask)


def functions_for(machine: Machine, match: list[Term], rng: Random, stem: str, wanted: int) -> list[Function]:
    found: list[Function] = []
    for attempt in range(8 * wanted):
        function = one_function(machine, match, rng, f"{stem}_{attempt}") if len(found) < wanted else None
        found += [function] if function else []
    return found
