"""The shipped rules, each with one slip of the pen."""

import re
from pathlib import Path
from random import Random

from terms import Candidate

SLIPS = {"u<": "u<=", "u<=": "u<", "u>": "u>=", "u>>": "s>>", "s>>": "u>>", "+": "-", "-": "+", "&": "|", "|": "&",
         "==": "!=", "!=": "==", "&&": "||", "<": "<=", ">=": ">", "zero_extend": "sign_extend",
         "sign_extend": "zero_extend", "QI": "HI", "HI": "SI", "known_zero": "known_one"}


def mutated_line(line: str, operands: list[str], rng: Random) -> str:
    keyword, text = re.findall(r"(\s*(?:if|emit|let|keep)?\s*)(.*)", line)[0]
    conjuncts = text.split(" && ")
    if keyword.strip() in ("if", "keep") and rng.random() < 0.5:
        del conjuncts[rng.randrange(len(conjuncts))]
        return str(keyword) + " && ".join(conjuncts) if conjuncts else ""
    words: list[str] = re.findall(r"`[^`]*`|[us]?[<>]+=?|\w+|&&|[=!]=|.", text)
    places = [i for i, word in enumerate(words) if word in SLIPS or word in operands or word.isdigit()]
    if places:
        at = rng.choice(places)
        word = words[at]
        words[at] = str(int(word) + rng.choice((1, -1))) if word.isdigit() else SLIPS.get(word) or rng.choice(operands)
    return str(keyword) + "".join(words)


def mutants_of(path: Path, rng: Random, wanted: int) -> tuple[str, list[Candidate]]:
    """What the file declares besides its rules, and mutants of those."""
    text = path.read_text()
    pattern = re.compile(r"^rule (\S+)(.*)\n((?:[ \t].*\n)+)", re.M)
    rules = [rule for rule in pattern.findall(text) if "trusted" not in rule[1]]
    found: dict[str, Candidate] = {}
    for _ in range(10 * wanted):
        name, options, body = rng.choice(rules)
        lines = body.splitlines()
        declared = " ".join(line for line in lines if line.split()[0] == "with")
        operands = [each for names in re.findall(r"((?:\w+ )*\w+):", declared.replace("with", "")) for each in names.split()]
        at = rng.randrange(len(lines))
        if lines[at].split()[0] not in ("with", "match") and len(found) < wanted:
            lines[at] = mutated_line(lines[at], operands, rng)
            clauses = "".join(f"{line}\n" for line in lines if line)
            if clauses != body:
                found[clauses] = Candidate(clauses, options, name)
    return re.sub(r"^#.*\n", "", pattern.sub("", text), flags=re.M), list(found.values())
