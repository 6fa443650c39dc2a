"""Runs rules on code, and compares the result with the plain compiler's."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional

from machines import Machine
from terms import Candidate, Function

HERE = Path(__file__).resolve().parent
# GCC's own late passes would reach some of the code first.
RTL_OPTIONS = "-Os -fno-peephole2 -fno-cprop-registers -fno-dce -fno-if-conversion2 -fno-reorder-blocks".split()
BARE_OPTIONS = "-w -fno-pie -fno-stack-protector -fno-asynchronous-unwind-tables -ffreestanding".split()


class Failure(Exception):
    """A program that the trial runs has failed, with these words."""


class Endless(Failure):
    pass


def run(*words: object, seconds: int = 3600) -> str:
    try:
        done = subprocess.run([str(word) for word in words], capture_output=True, text=True, errors="replace",
                              timeout=seconds, check=False)
    except subprocess.TimeoutExpired as error:
        raise Endless(f"{words[0]} does not end") from error
    if done.returncode != 0:
        raise Failure(f"{' '.join(map(str, words))[:300]}: status {done.returncode}\n{done.stderr[-1500:]}")
    return done.stdout


@dataclass
class Rule:
    """A rule of the plugin, and what has become of it."""

    number: int
    candidate: Candidate
    text: str
    is_forced: bool
    has_fired: bool = False
    fault: str = ""


class Trial:
    def __init__(self, machine: Machine, plugin: Path, folder: Path) -> None:
        self.machine, self.plugin, self.folder = machine, plugin, folder
        self.gcc = (machine.gcc, *machine.options)
        folder.mkdir(exist_ok=True)

    def compile(self, rules: list[Rule], *words: object) -> None:
        """With only RULES."""
        option, counts = f"-fplugin-arg-{self.plugin.stem}-", self.folder / "counts"
        run(*self.gcc, f"-fplugin={self.plugin}", f"{option}rules-max-rewrites=2", f"{option}evidence.file={counts}",
            f"{option}evidence.rules={','.join(str(rule.number) for rule in rules)}", "-fchecking=1", *words)
        fired = {int(line.split()[0]) for line in counts.read_text().splitlines() if line.endswith("\t")}
        for rule in rules:
            rule.has_fired |= rule.number in fired

    @staticmethod
    def until_it_works(rules: list[Rule], attempt: Callable[[list[Rule]], None]) -> None:
        """Each time that ATTEMPT fails, blames the rule that it first fails with, and goes on without it."""
        def failure_with(some: list[Rule]) -> Optional[Failure]:
            try:
                attempt(some)
            except Failure as failure:
                return failure
            return None

        rules = list(rules)
        while failure := failure_with(rules):
            good, bad = -1, len(rules)
            while bad - good > 1:
                middle = (good + bad) // 2
                if earlier := failure_with(rules[:middle]):
                    bad, failure = middle, earlier
                else:
                    good = middle
            if bad == 0:
                raise failure
            rules.pop(bad - 1).fault = str(failure)

    def verdicts(self, program: Path, count: int) -> str:
        """A letter for each function; see driver.c.  A crash counts as a difference."""
        letters = ""
        while len(letters) < count:
            done = subprocess.run(["timeout", "60", self.machine.qemu, program], input=str(len(letters)),
                                  capture_output=True, text=True, check=False, cwd=self.folder)
            letters += done.stdout + "X" * (done.returncode != 0)
        return letters

    def rtl_options(self) -> list[str]:
        if not self.machine.pairs:
            return RTL_OPTIONS
        headers, mender = run(*self.gcc, "-print-file-name=plugin").strip(), self.plugin.with_name("mend.so")
        if not mender.exists():
            run("g++", "-shared", "-fPIC", "-fno-rtti", f"-I{headers}/include", HERE / "mend-pairs.cc", "-o", mender)
        return [*RTL_OPTIONS, f"-fplugin={mender}"]

    def try_functions(self, rules: list[Rule], is_gimple: bool) -> None:
        """Each rule, on the functions that are made for it."""
        owners: list[tuple[Rule, Function]] = [
            (rule, function) for rule in rules for function in rule.candidate.functions(f"rule_{rule.number}")]
        if not owners:
            return
        stem = self.folder / ("gimple" if is_gimple else "rtl")
        source = stem.with_suffix(".c")
        source.write_text('#include "gimple.h"\n' * is_gimple + "".join(function.text for _, function in owners))
        bare = (*BARE_OPTIONS, *(() if is_gimple else self.machine.calling_options))
        options = (*bare, "-I", HERE, *(["-O2", "-fno-strict-aliasing"] if is_gimple else self.rtl_options()), "-S", source, "-o")
        parts = [Path(f"{stem}-changed.s")]
        for kind, extra in (("plain", "-UCHECKED"), ("checked", "-DCHECKED")):
            if is_gimple or kind == "plain":
                parts.append(Path(f"{stem}-{kind}.s"))
                run(*self.gcc, *options, parts[-1], extra)
                parts[-1].write_text(parts[-1].read_text().replace("rule_", f"{kind}_"))
        names = [(function.name.removeprefix("rule_"), function.pointer_slots) for _, function in owners]
        (self.folder / "functions.h").write_text("".join(
            f"FUNCTION ({name}, {pointers}, {f'checked_{name}' if is_gimple else 0})\n" for name, pointers in names))
        parts.append(stem.with_suffix(".o"))
        run(*self.gcc, *bare, "-O1", "-I", self.folder, "-c", HERE / "driver.c", "-o", parts[-1])

        def build(some: list[Rule]) -> None:
            self.compile(some, *options, parts[0])
            run(*self.gcc, "-nostdlib", "-static", "-no-pie", *parts, *(["-lgcc"] if is_gimple else []), "-o", stem)

        self.until_it_works(rules, build)
        for letter, (rule, function) in zip(self.verdicts(stem, len(owners)), owners):
            if letter != "=" and not rule.fault:
                rule.fault = f"{function.name} of {source} gives another result"

    def try_program(self, rules: list[Rule], name: str, options: tuple[object, ...], *more: object) -> None:
        """All of RULES at once, on the unit that OPTIONS compile.  MORE makes a program of it."""
        unit, program = self.folder / "unit.o", self.folder / "program"

        def output(seconds: int) -> str:
            run(*self.gcc, "-static", unit, *more, "-o", program)
            return run(self.machine.qemu, program, seconds=seconds)

        def attempt(some: list[Rule]) -> None:
            self.compile(some, *options, "-c", "-o", unit)
            if output(30) != expected:
                raise Failure(f"{name} prints something else")

        run(*self.gcc, *options, "-c", "-o", unit)
        try:
            expected = output(2)
        except Endless:
            return
        self.until_it_works([rule for rule in rules if not rule.fault], attempt)

    def try_csmith(self, rules: list[Rule], seed: int) -> None:
        source, level = self.folder / f"program-{seed}.c", ("-Oz", "-Os", "-O2")[seed % 3]
        subprocess.run(["csmith", "--seed", str(seed), "--max-funcs", "5", "--no-packed-struct", "-o", source],
                       cwd=self.folder, check=True)
        self.try_program(rules, f"{source} at {level}", ("-w", "-I/usr/include/csmith", level, source))

    def try_cases(self, rules: list[Rule]) -> None:
        """The code that the shipped rules must and must not match.  Mutants of one rule take turns."""
        source, caller = self.folder / "cases.c", self.folder / "caller.o"
        source.write_text(run(sys.executable, HERE / "../rules/cases-to-c", self.machine.backend))
        run(*self.gcc, "-O1", "-DPART=2", "-c", source, "-o", caller)
        while rules:
            turn = list({rule.candidate.parent: rule for rule in rules}.values())
            self.try_program(turn, str(source), (*RTL_OPTIONS, "-Oz", "-DPART=1", source), caller)
            rules = [rule for rule in rules if all(rule is not other for other in turn)]
