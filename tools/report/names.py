"""Short names for files."""

import collections
import os
import re
from collections.abc import Iterable


def parts_of(path: str) -> tuple[tuple[str, ...], str]:
    """The folders and name of a file or an archive, and then any "(member)"."""
    member = match[0] if (match := re.search(r"(?<=.)\([^/(]*\)$", path)) else ""
    return tuple(os.path.normpath(path.removesuffix(member)).split("/")), member


def short_names(paths: Iterable[str]) -> dict[str, str]:
    """For each path, as few of its last parts as tell it from the others: a/x.o and b/x.o, but libc.a(puts.o)."""
    parts = {path: parts_of(path) for path in set(paths) if path}
    files = {file for file, _ in parts.values()}
    endings = collections.Counter(file[-count:] for file in files for count in range(1, len(file) + 1))
    names = {"": ""}
    for path, (file, member) in parts.items():
        count = next((count for count in range(1, len(file)) if endings[file[-count:]] == 1), len(file))
        names[path] = "/".join(file[-count:]) + member
    return names
