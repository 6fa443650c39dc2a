"""The report of an image, which the link step writes."""

import os
from dataclasses import dataclass
from typing import Any

from names import short_names

# The kinds of part that have no name of their own.
LABELS = {
    "bodies": "(shared code)",
    "literals": "(shared literals)",
    "relays": "(jumps to far functions)",
    "padding": "(padding, and the script's data)",
    "merged": "(strings and constants)",
    "unnamed": "(bytes without a symbol)",
}


@dataclass
class Region:
    name: str
    length: int
    size: int
    plain_size: int


@dataclass
class Part:
    """Each byte of flash is in one part. Some belong to no file."""

    file: str
    name: str
    kind: str
    size: int
    plain_size: int

    @property
    def owner(self) -> str:
        return self.file or self.name


@dataclass
class Reference:
    """What made the linker take a member of an archive. The file is empty for the command line or the script."""

    file: str
    symbol: str


@dataclass
class Image:
    """Its files have their short names."""

    name: str
    path: str
    linked: bool
    size: int
    plain_size: int
    regions: list[Region]
    parts: list[Part]
    members: dict[str, Reference]
    remarks: list[str]


def read_image(image: dict[str, Any]) -> Image:
    short = short_names([*(str(part["file"]) for part in image["parts"]),
                         *(str(member[key]) for member in image["members"] for key in ("name", "needed_by"))])
    parts = [Part(short[str(part["file"])], str(part["name"]) or LABELS[part["kind"]], str(part["kind"]),
                  int(part["bytes"]), int(part["plain_bytes"])) for part in image["parts"]]
    sizes = int(image["bytes"]), int(image["plain_bytes"])
    if sizes != (sum(part.size for part in parts), sum(part.plain_size for part in parts)):
        raise ValueError("this report is damaged: its parts do not add up to the image")
    regions = [Region(str(region["name"]), int(region["length"]), int(region["bytes"]), int(region["plain_bytes"]))
               for region in image["regions"]]
    members = {short[str(member["name"])]: Reference(short[str(member["needed_by"])], str(member["needed_for"]))
               for member in image["members"]}
    return Image(str(image["image"]), os.path.join(image["folder"], image["image"]), bool(image["linked"]), *sizes,
                 regions, parts, members, [str(remark) for remark in image["remarks"]])
