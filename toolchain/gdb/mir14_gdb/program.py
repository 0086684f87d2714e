"""What the compiler says of a program: toolchain/lower/debugger.h has the format."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, field
from typing import Iterator, Literal, NamedTuple

import gdb

WORD = 8
SITE_RANGE_LINES = 256


@functools.cache
def byte_order() -> Literal["little", "big"]:
    return "big" if "big" in (gdb.execute("show endian", to_string=True) or "") else "little"


def read_bytes(address: int, length: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, length)) if length else b""


def read_number(address: int, size: int = WORD) -> int:
    return int.from_bytes(read_bytes(address, size), byte_order())


class Held(NamedTuple):
    """The numbers of the containers that a place may hold, or 0."""

    arrays: int = 0
    maps: int = 0


class Flat(NamedTuple):
    """How an array's elements or a field hold boxes' fields in place of references."""

    words: int = 0  # 0 if the place is not flat.
    class_id: int = 0  # 0 if each value starts with its own.


class Container(NamedTuple):
    held: Held = Held()
    flat: Flat = Flat()


class Field(NamedTuple):
    name: bytes
    offset: int  # 0 if it is always null.
    tag_offset: int
    storage: int
    held: Held
    flat: Flat


@dataclass
class Class:
    kind: str
    name: str
    static_offset: int
    order_offset: int
    overflow_offset: int
    fields: list[Field] = field(default_factory=list)


class SiteRange(NamedTuple):
    function: str
    file: str
    first_line: int


class Items:
    def __init__(self, text: bytes) -> None:
        self.text = text
        self.position = 0

    def data(self) -> bytes:
        start = self.text.index(b":", self.position) + 1
        self.position = start + int(self.text[self.position:start - 1])
        return self.text[start:self.position]

    def name(self) -> str:
        return self.data().decode(errors="replace")

    def number(self) -> int:
        return int(self.data())

    def held(self) -> Held:
        return Held(self.number(), self.number())

    def flat(self) -> Flat:
        return Flat(self.number(), self.number())

    def kinds(self) -> Iterator[str]:
        while self.position < len(self.text):
            yield self.name()


class Program:
    def __init__(self, address: int) -> None:
        self.address = address
        self.classes: dict[int, Class] = {}
        self.containers = {0: Container()}
        self.handled_lines: dict[str, set[int]] = {}  # For every function.
        self.site_ranges: list[SiteRange] = []
        self.read(Items(read_bytes(address + 2 * WORD, read_number(address + WORD))))

    def read(self, items: Items) -> None:
        fields: list[Field] = []
        lines: set[int] = set()
        number, name = items.number, items.name
        for kind in items.kinds():
            if kind == "class":
                key, fields = number(), []
                self.classes[key] = Class(name(), name(), number(), number(), number(), fields)
            elif kind == "field":
                fields.append(Field(items.data(), number(), number(), number(), items.held(),
                                    items.flat()))
            elif kind == "container":
                key = number()
                self.containers[key] = Container(items.held(), items.flat())
            elif kind == "function":
                lines = self.handled_lines.setdefault(name(), set())
            elif kind == "handled":
                lines.add(number())
            elif kind == "range":
                self.site_ranges.append(SiteRange(name(), name(), number()))
            else:
                raise gdb.GdbError("This program was built by another version of Mir14.")

    def runtime(self) -> int:
        """The address of an executable's first instance. 0 for a library."""
        return read_number(self.address)

    def place_of(self, site: int) -> str:
        sites = self.site_ranges[site // SITE_RANGE_LINES - 1]
        return f"{sites.function} at {sites.file}:{sites.first_line + site % SITE_RANGE_LINES}"


def frames_from(frame: gdb.Frame | None) -> Iterator[gdb.Frame]:
    while frame is not None:
        yield frame
        frame = frame.older()


@functools.cache
def loaded_programs() -> list[Program]:
    listing = gdb.execute("info variables ^mir14_layouts", to_string=True) or ""
    addresses = re.findall(r"^(0x[0-9a-f]+) +mir14_layouts", listing, re.MULTILINE)
    return [Program(int(address, 16)) for address in addresses]


def current_program() -> Program:
    """A process may hold several libraries. The functions on the stack tell which is meant."""
    programs = loaded_programs()
    if not programs:
        raise gdb.GdbError("There is no Mir14 program here that was built with -g.")
    for frame in frames_from(gdb.selected_frame() if len(programs) > 1 else None):
        programs = [each for each in programs if frame.name() in each.handled_lines] or programs
        if len(programs) == 1:
            break
    return programs[0]


def forget(_event: object) -> None:
    byte_order.cache_clear()
    loaded_programs.cache_clear()


def register() -> None:
    gdb.events.new_objfile.connect(forget)
    gdb.events.clear_objfiles.connect(forget)
