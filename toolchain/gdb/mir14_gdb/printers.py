"""Pretty printers, for the command line and for front ends that unfold a value step by step."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass
from typing import Iterator, NamedTuple

import gdb

from . import values
from .program import Program, current_program
from .values import Tag, Value

# gdb's `print elements` bounds each container. This many times that bounds a whole value.
BUDGET_FACTOR = 5


@dataclass
class Budget:
    parts: float


class Node(NamedTuple):
    """A value, and the way by which the printing has reached it."""

    program: Program
    value: Value
    holders: tuple[Value, ...] = ()
    budget: Budget | None = None


# A printer's children must be gdb.Values, and most of ours have no type in the program. So each
# travels as its position in this list, in a pointer to a type that no C program has. Null is 0.
nodes: list[Node] = []
CARRIER_BITS = 24


def to_gdb(node: Node) -> gdb.Value:
    if node.value.tag == Tag.INT:
        return gdb.Value(values.as_int(node.value.payload))
    carrier = gdb.selected_inferior().architecture().integer_type(CARRIER_BITS).pointer()
    if node.value.tag == Tag.NULL:
        return gdb.Value(0).cast(carrier)
    nodes.append(node)
    return gdb.Value(len(nodes)).cast(carrier)


def is_tagged(kind: gdb.Type) -> bool:
    if kind.code != gdb.TYPE_CODE_STRUCT or kind.tag != "value" or not kind.fields():
        return False
    tag = kind.fields()[0].type
    return tag.code == gdb.TYPE_CODE_ENUM and [each.name for each in tag.fields()] == [
        "null", "bool", "int", "float", "string", "box"]


def from_gdb(value: gdb.Value) -> Node | None:
    kind = value.type
    if kind.code == gdb.TYPE_CODE_PTR and kind.target().name == f"int{CARRIER_BITS}_t":
        return nodes[int(value) - 1] if int(value) else Node(current_program(), values.NULL)
    if is_tagged(kind) and value.address is not None:
        return Node(current_program(), values.read_value(int(value.address)))
    return None


def element_limit() -> int | None:
    return int(gdb.parameter("print elements") or 0) or None


def printable(text: str) -> str:
    charset = gdb.target_charset()
    return text.encode(charset, "backslashreplace").decode(charset)


def quoted(text: str) -> str:
    """A byte that is not UTF-8 has been decoded as a surrogate, and is shown in hexadecimal."""
    return "".join(f"\\x{ord(each) & 0xFF:02x}" if "\udc80" <= each <= "\udcff" else each
                   for each in json.dumps(text, ensure_ascii=False))


def scalar_text(value: Value) -> str:
    if value.tag == Tag.STRING:
        shown = values.string_bytes(value, element_limit())
        length = values.string_length(value)
        rest = f"... ({length} bytes)" if len(shown) < length else ""
        return quoted(shown.decode(errors="surrogateescape")) + rest
    if value.tag == Tag.FLOAT:
        return repr(values.as_float(value.payload))
    if value.tag == Tag.INT:
        return str(values.as_int(value.payload))
    if value.tag == Tag.BOOL:
        return "true" if value.payload else "false"
    return "null" if value.tag == Tag.NULL else "<not assigned>"


class TextPrinter:
    def __init__(self, text: str) -> None:
        self.text = text

    def to_string(self) -> str:
        return printable(self.text)


class BoxPrinter(TextPrinter):
    def __init__(self, node: Node, budget: Budget) -> None:
        self.node = node
        self.budget = budget
        contents = values.contents_of(node.program, node.value)
        self.hint = contents.hint
        super().__init__(contents.title)

    def display_hint(self) -> str | None:
        return self.hint

    def part(self, value: Value) -> gdb.Value:
        self.budget.parts -= 1
        holders = (*self.node.holders, self.node.value)
        return to_gdb(Node(self.node.program, value, holders, self.budget))

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        entries = values.contents_of(self.node.program, self.node.value).entries
        for position, (key, value) in enumerate(entries):
            if isinstance(key, Value):
                yield f"key {position}", self.part(key)
            yield printable(key if isinstance(key, str) else f"[{position}]"), self.part(value)


def is_same_box(left: Value, right: Value) -> bool:
    return (left.payload, left.flat_class) == (right.payload, right.flat_class)


def printer_for(node: Node) -> TextPrinter:
    if values.is_freed(node.value):
        return TextPrinter("<freed>")
    node = node._replace(value=values.without_cell(node.program, node.value))
    if node.value.tag != Tag.BOX:
        return TextPrinter(scalar_text(node.value))
    budget = node.budget or Budget(BUDGET_FACTOR * (element_limit() or math.inf))
    printer = BoxPrinter(node, budget)
    if any(is_same_box(holder, node.value) for holder in node.holders):
        return TextPrinter(f"<cycle: {printer.text}>")
    return printer if budget.parts > 0 else TextPrinter(f"{printer.text} ...")


def find_printer(value: gdb.Value) -> TextPrinter | None:
    try:
        node = from_gdb(value)
        return printer_for(node) if node else None
    except gdb.MemoryError:
        return TextPrinter("<unreadable>")


def register() -> None:
    gdb.pretty_printers.append(find_printer)
