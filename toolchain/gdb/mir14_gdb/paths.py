"""$mir("PATH"), which reaches into values, since gdb's own expressions know only C's types."""

from __future__ import annotations

import re

import gdb

from . import values
from .printers import Node, from_gdb, to_gdb
from .program import Program, current_program
from .values import BuiltIn, Tag, Value

NAME = r"[^.\[\]\s]+"
STEP = re.compile(rf"""\.(?P<field>{NAME})|\[(?P<number>-?\d+)]|\[(['"])(?P<key>.*?)\3]""")


def find_static(program: Program, name: str) -> Value:
    for declared in program.classes.values():
        if declared.static_offset and program.runtime():
            box = program.runtime() + declared.static_offset
            if declared.name == f"global:{name}":
                return values.load_field(box, declared.fields[0])
            if declared.name in (name, f"static:{name}"):
                return Value(Tag.BOX, box)
    raise gdb.GdbError(f"There is no variable, global or static box named '{name}' here.")


def find_variable(name: str) -> gdb.Value | None:
    frame = gdb.selected_frame()
    if frame.function() is None:
        return None
    symbol, _ = gdb.lookup_symbol(name, frame.block())
    return symbol.value(frame) if symbol and symbol.needs_frame else None


def matches(key: str | int | Value, wanted: str | int) -> bool:
    if not isinstance(key, Value):
        return key == wanted
    if isinstance(wanted, int):
        return key.tag == Tag.INT and values.as_int(key.payload) == wanted
    return key.tag == Tag.STRING and values.string_bytes(key) == wanted.encode()


def find_part(program: Program, holder: Value, wanted: str | int) -> Value | None:
    if holder.tag != Tag.BOX or values.is_freed(holder):
        return None
    if not holder.flat_class and values.class_id(holder.payload) == BuiltIn.ARRAY:
        array = values.Array(program, holder)
        if wanted == "length":
            return Value(Tag.INT, array.length)
        return array.at(wanted) if isinstance(wanted, int) and 0 <= wanted < array.length else None
    entries = values.contents_of(program, holder).entries
    return next((value for key, value in entries if matches(key, wanted)), None)


def follow(program: Program, value: Value, path: str, position: int) -> Value:
    value = values.without_cell(program, value)
    if position == len(path):
        return value
    step = STEP.match(path, position)
    if not step:
        raise gdb.GdbError(f"Expected .name, [number] or ['key'] after {path[:position]}.")
    wanted = int(step["number"]) if step["number"] else step["field"] or step["key"]
    part = find_part(program, value, wanted)
    if part is None:
        raise gdb.GdbError(f"{path[:position]} has no {step[0]}.")
    return follow(program, part, path, step.end())


def native(program: Program, value: Value) -> gdb.Value:
    """What C has a type for gets that type, so that a condition can compare it."""
    if value.tag == Tag.BOOL:
        return gdb.Value(value.payload)
    if value.tag == Tag.FLOAT:
        return gdb.Value(values.as_float(value.payload))
    if value.tag == Tag.STRING and not values.is_freed(value):
        text = values.string_bytes(value) + b"\0"
        characters = gdb.lookup_type("char").array(len(text) - 1)
        # The stubs of gdb lack this constructor.
        return gdb.Value(text, characters)  # type: ignore[arg-type, call-arg]
    return to_gdb(Node(program, value))


class MirFunction(gdb.Function):
    """$mir("PATH") - a part of a Mir14 variable, global or static box.
    For example: print $mir("orders[2].prices['tea']")"""

    def invoke(self, *arguments: gdb.Value) -> gdb.Value:
        path = arguments[0].string() if len(arguments) == 1 else ""
        name = re.match(NAME, path)
        if not name:
            raise gdb.GdbError('Usage: $mir("name.field[2]")')
        program = current_program()
        variable = find_variable(name[0])
        if variable is None:
            start = find_static(program, name[0])
        elif node := from_gdb(variable):
            start = node.value
        elif name.end() == len(path):
            return variable
        else:
            raise gdb.GdbError(f"{name[0]} has no parts.")
        return native(program, follow(program, start, path, name.end()))


def register() -> None:
    MirFunction("mir")
