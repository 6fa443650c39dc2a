#!/usr/bin/env python3
"""Imports GCC's own define_peephole2s, writes them out again and compares.

usage: round-trip.py PEEPX-GEN GCC-SOURCE [BACK-END...]

This shares no code with peepx-gen.  Two patterns are equivalent if they match
and emit the same RTL with the same operands and scratch lifetimes, and if their
conditions and statements are the same C++ but for spaces and parentheses.
"""

import re
import subprocess
import sys
from pathlib import Path

TOKEN = re.compile(r'\s+|;[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|[][(){]|[^][(){"\s;]+', re.S)
CXX_TOKEN = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|\w+|&&|\|\||[=!<>]=|\S', re.S)


class Text(str):
    """A string field."""


def unescape(text):
    return Text(re.sub(r'\\(["\'\\\n])', lambda m: m[1].strip("\n"), text))


def end_of_block(text, at):
    depth = 0
    for brace in re.compile(r"\\.|[{}]", re.S).finditer(text, at):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return brace.end()
    raise ValueError("a block is not closed")


def forms(text):
    """Yields each top-level form with its first and last line.  An rtx is a
    tuple and a vector a list."""
    stack, at, line, counted = [], 0, 1, 0
    while at < len(text):
        token = TOKEN.match(text, at)[0]
        if token == "{":
            token = text[at:end_of_block(text, at)]
            stack[-1].append(unescape(token))
        elif token in "([":
            if not stack:
                line, counted = line + text.count("\n", counted, at), at
            stack.append([])
        elif token in ")]":
            items = stack.pop()
            if stack:
                stack[-1].append(tuple(items) if token == ")" else items)
            else:
                yield tuple(items), line, line + text.count("\n", counted, at)
        elif token[0] == '"':
            stack[-1].append(unescape(token[1:-1]))
        elif not re.match(r"\s|;|/\*", token):
            stack[-1].append(token)
        at += len(token)


def rtl(node, operands):
    """NODE with each operand as its number; OPERANDS collects what they are."""
    if isinstance(node, list):
        return [rtl(item, operands) for item in node]
    if not isinstance(node, tuple):
        return node
    code, _, mode = node[0].partition(":")
    if code in ("match_operand", "match_operator"):
        operands[node[1]] = (code, mode, node[2] if len(node) > 2 else "")
    if code in ("match_operand", "match_dup"):
        return ("operand", node[1])
    if code in ("match_operator", "match_op_dup"):
        own = mode if code == "match_op_dup" else ""
        return ("operator", node[1], own, rtl(node[-1], operands))
    return (code, mode.replace("VOID", ""), *(rtl(item, operands) for item in node[1:]))


def tokens(code):
    return [t for t in CXX_TOKEN.findall(code) if t[:2] not in ("/*", "//")]


def split(words, symbol):
    pieces, depth = [[]], 0
    for word in words:
        depth += (word in "([{") - (word in ")]}")
        if word == symbol and depth == 0:
            pieces.append([])
        else:
            pieces[-1].append(word)
    return pieces


def unwrapped(words, brackets):
    """WORDS without the pairs of BRACKETS that enclose all of them."""
    while words[:1] == [brackets[0]]:
        depth = 0
        for word in words[:-1]:
            depth += (word == brackets[0]) - (word == brackets[1])
            if depth == 0:
                return words
        words = words[1:-1]
    return words


def logic(words):
    """A condition as a tree of && and ||."""
    words = unwrapped(words, "()")
    for symbol in ("||", "&&") if len(split(words, "?")) == 1 else ():
        arms = [logic(arm) for arm in split(words, symbol) if arm != words]
        if arms:
            return (symbol, *(leaf for arm in arms
                              for leaf in (arm[1:] if arm[0] == symbol else [arm])))
    if words[:2] == ["!", "("] and unwrapped(words[1:], "()") != words[1:]:
        inner = logic(words[1:])
        is_call = inner[0] == "test" and re.fullmatch(r"\w+", inner[1]) and (
            len(inner) == 2 or unwrapped(list(inner[2:]), "()") != list(inner[2:]))
        return ("test", "!", *inner[1:]) if is_call else ("!", inner)
    return ("test", *words)


def meaning(peephole):
    operands, insns = {}, []
    for element in peephole[1]:
        code, _, mode = element[0].partition(":")
        if code == "match_scratch":
            operands[element[1]] = (code, mode, element[2], len(insns), len(insns))
        elif code == "match_dup":
            operands[element[1]] = operands[element[1]][:4] + (len(insns),)
        else:
            insns.append(rtl(element, operands))
    statements = unwrapped(tokens(peephole[4] if len(peephole) > 4 else ""), "{}")
    return {"match": insns, "operands": operands, "emit": rtl(peephole[3], {}),
            "condition": logic(tokens(peephole[2])), "statements": statements}


def originals(folder):
    """Each peephole by the name of its rule, with its length in lines."""
    found = {}
    for path in sorted(folder.glob("*.md")):
        text = path.read_text()
        for form, first, last in forms(text) if "define_peephole2" in text else ():
            if form[0] == "define_peephole2":
                found[f"{path.stem.replace('-', '_')}-{first}"] = (form, last - first + 1)
    return found


def round_trip(generator, folder):
    """Returns the counts of one back end, and prints what does not come back."""
    name = folder.name
    imported = subprocess.run([generator, "import", "--trusted", folder / f"{name}.md", "-o", f"{name}.rules"],
                              check=True, capture_output=True, text=True)
    written = subprocess.run([generator, "md", f"{name}.rules"],
                             check=True, capture_output=True, text=True).stdout
    again = dict(zip(re.findall(r"^;; \S+\.rules:\d+: ([\w-]+)", written, re.M),
                     (form for form, _, _ in forms(written))))
    rules = Path(f"{name}.rules").read_text()
    counts = dict.fromkeys(["found", "equivalent", "different", "md-lines"], 0)
    for rule, (form, lines) in originals(folder).items():
        counts["found"] += 1
        counts["md-lines"] += lines
        if rule not in again and (f"{rule} is not imported: " in imported.stderr or f"{rule}-case1" in again):
            continue
        before, after = meaning(form), meaning(again[rule]) if rule in again else {}
        counts["equivalent" if before == after else "different"] += 1
        for part in before:
            if before[part] != after.get(part):
                print(f"{rule}: {part} was\n  {before[part]}\nand is\n  {after.get(part)}")
    counts["rule-lines"] = rules.count("\n")
    counts["comment-or-blank"] = len(re.findall(r"^(?:#.*)?\n", rules, re.M))
    return counts


def main(generator, source, *back_ends):
    total = {}
    for name in back_ends or ("i386", "arm", "avr", "aarch64", "riscv"):
        counts = round_trip(generator, Path(source, "gcc", "config", name))
        print(name, *(f"{key} {value}" for key, value in counts.items()))
        total = {key: total.get(key, 0) + value for key, value in counts.items()}
    print("total", *(f"{key} {value}" for key, value in total.items()))
    return total["different"] != 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
