"""Reads values. The numbers are those of runtime/contract/layout.h and runtime/memory/cells.h."""

from __future__ import annotations

import enum
import struct
from typing import Iterable, Iterator, NamedTuple

import gdb

from .program import WORD, Class, Container, Field, Flat, Held, Program, read_bytes, read_number

Tag = enum.IntEnum("Tag", "NULL BOOL INT FLOAT STRING BOX DELETED", start=0)
BuiltIn = enum.IntEnum("BuiltIn", "FREE STRING ARRAY MAP WEAK ERROR FIBER FOREIGN", start=0)

STORAGE_TAGGED = 0
STORAGE_REFERENCE = 4
STORAGE_SHIFT = 8

OBJECT_CLASS = 4
OBJECT_FLAGS = 6
OBJECT_IN_LISTING = 1 << 2
STRING_LENGTH = 8
STRING_BYTES = 16
ARRAY_LENGTH = 8
ARRAY_PAYLOADS = 24
ARRAY_TAGS = 32
MAP_ENTRIES = 8
MAP_SIZE = 24
MAP_USED = 28
ENTRY_VALUE = 8
ENTRY_KEY_TAG = 20
ENTRY_SIZE = 24
KEY_FORM_FLOAT = 1
KEY_FORM_NEGATIVE_ZERO = 2
WEAK_TARGET = 8
ERROR_FIELDS = {"kind": 8, "message": 24, "value": 40}
PLUGIN_BOX_NAME = 24


class Value(NamedTuple):
    tag: int
    payload: int
    held: Held = Held()  # What the place that it was read from may hold.
    # Of a box in a flat array or field, whose payload is the address of its fields.
    flat_class: int = 0
    literal: bytes | None = None  # Of a record's key, which is not in the box.


class Contents(NamedTuple):
    """A box as it is shown. The keys are names, positions or values, according to the hint."""

    title: str
    entries: Iterable[tuple[str | int | Value, Value]] = ()
    hint: str | None = None


NULL = Value(Tag.NULL, 0)


def as_int(payload: int) -> int:
    return payload - (payload >> 63 << 64)


def as_float(payload: int) -> float:
    return float(struct.unpack("d", struct.pack("Q", payload))[0])


def from_float(number: float) -> Value:
    return Value(Tag.FLOAT, struct.unpack("Q", struct.pack("d", number))[0])


def class_id(address: int) -> int:
    return read_number(address + OBJECT_CLASS, 2)


def read_value(address: int) -> Value:
    return Value(read_number(address), read_number(address + WORD))


def is_freed(value: Value) -> bool:
    if value.tag < Tag.STRING or value.payload & 1 or value.flat_class:
        return False
    found = class_id(value.payload)
    return found == BuiltIn.FREE or (found == BuiltIn.STRING) != (value.tag == Tag.STRING)


def literal(text: bytes) -> Value:
    return Value(Tag.STRING, 1, literal=text)


def string_length(string: Value) -> int:
    word = string.payload
    if string.literal is not None:
        return len(string.literal)
    return (word & 0xFF) >> 1 if word & 1 else read_number(word + STRING_LENGTH)


def string_bytes(string: Value, limit: int | None = None) -> bytes:
    word = string.payload
    length = string_length(string) if limit is None else min(string_length(string), limit)
    if word & 1:
        return (string.literal or word.to_bytes(WORD, "little")[1:])[:length]
    return read_bytes(read_number(word + STRING_BYTES), length)


def load(storage: int, payload_address: int, tag_address: int, held: Held) -> Value:
    payload = read_number(payload_address)
    if storage == STORAGE_TAGGED:
        return Value(read_number(tag_address, 1), payload, held)
    if storage != STORAGE_REFERENCE:
        return Value(storage, payload)
    if payload == 0:
        return NULL
    is_string = payload & 1 or class_id(payload) == BuiltIn.STRING
    return Value(Tag.STRING if is_string else Tag.BOX, payload, held)


def load_flat(flat: Flat, address: int) -> Value:
    if flat.class_id:
        return Value(Tag.BOX, address, flat_class=flat.class_id)
    case = read_number(address)
    return NULL if case == BuiltIn.FREE else Value(Tag.BOX, address + WORD, flat_class=case)


def load_field(box: int, field: Field) -> Value:
    if field.offset == 0:
        return NULL
    if field.flat.words:
        return load_flat(field.flat, box + field.offset)
    return load(field.storage, box + field.offset, box + field.tag_offset, field.held)


class Array:
    def __init__(self, program: Program, array: Value) -> None:
        self.address = array.payload
        self.layout = program.containers[array.held.arrays]
        self.length = read_number(self.address + ARRAY_LENGTH) // (self.layout.flat.words or 1)

    def at(self, index: int) -> Value:
        payloads = read_number(self.address + ARRAY_PAYLOADS)
        if self.layout.flat.words:
            return load_flat(self.layout.flat, payloads + index * self.layout.flat.words * WORD)
        storage = read_number(self.address + OBJECT_FLAGS, 2) >> STORAGE_SHIFT
        tag_address = read_number(self.address + ARRAY_TAGS) + index
        return load(storage, payloads + index * WORD, tag_address, self.layout.held)


def flat_fields(address: int, fields: list[Field]) -> Iterator[tuple[Field, Value]]:
    for field in fields:
        if field.offset == 0:
            yield field, NULL
        elif field.flat.words:
            yield field, load_flat(field.flat, address)
            address += field.flat.words * WORD
        elif field.tag_offset:
            yield field, read_value(address)
            address += 2 * WORD
        else:
            yield field, Value(field.storage, read_number(address))
            address += WORD


def map_entries(address: int, layout: Container) -> Iterator[tuple[Value, Value]]:
    first = read_number(address + MAP_ENTRIES)
    for entry in range(first, first + read_number(address + MAP_USED, 4) * ENTRY_SIZE, ENTRY_SIZE):
        key_tag, value_tag, key_form = read_bytes(entry + ENTRY_KEY_TAG, 3)
        key = Value(key_tag, read_number(entry))
        if key_form == KEY_FORM_FLOAT:
            key = from_float(float(as_int(key.payload)))
        elif key_form == KEY_FORM_NEGATIVE_ZERO:
            key = from_float(-0.0)
        if key_tag != Tag.DELETED:
            yield key, Value(value_tag, read_number(entry + ENTRY_VALUE), layout.held)


def map_contents(size: int, entries: Iterable[tuple[Value, Value]]) -> Contents:
    return Contents(f"MapBox({size})", entries, "map")


def record_contents(box: int, record: Class, fields: list[tuple[Field, Value]]) -> Contents:
    overflow = read_number(box + record.overflow_offset) if record.overflow_offset else 0
    if overflow:
        # That table has all the keys in order, with null for those that have a field.
        own = {field.name: value for field, value in fields}
        entries = ((key, own.get(string_bytes(key), value) if key.tag == Tag.STRING
                    else value) for key, value in map_entries(overflow, Container()))
        return map_contents(read_number(overflow + MAP_SIZE, 4), entries)
    if record.order_offset:
        ranks = read_bytes(box + record.order_offset + 1, len(fields))
        fields = [fields[ranks.index(rank)] for rank in sorted(ranks) if rank > 0]
    return map_contents(len(fields), [(literal(field.name), value) for field, value in fields])


def declared_contents(box: Value, declared: Class) -> Contents:
    if box.flat_class:
        fields = list(flat_fields(box.payload, declared.fields))
    else:
        fields = [(field, load_field(box.payload, field)) for field in declared.fields]
    if declared.kind == "record":
        return record_contents(box.payload, declared, fields)
    if declared.kind == "tuple":
        return Contents(f"ArrayBox({len(fields)})",
                        [(index, value) for index, (_, value) in enumerate(fields)], "array")
    title = declared.name.replace("::", ".")
    return Contents(f"<func {title}>" if declared.kind == "closure" else title,
                    [(field.name.decode(errors="replace"), value) for field, value in fields])


def built_in_contents(program: Program, box: Value, kind: int) -> Contents:
    address = box.payload
    if kind == BuiltIn.ARRAY:
        array = Array(program, box)
        elements = ((index, array.at(index)) for index in range(array.length))
        rest = " so far" if read_number(address + OBJECT_FLAGS, 2) & OBJECT_IN_LISTING else ""
        return Contents(f"ArrayBox({array.length}{rest})", elements, "array")
    if kind == BuiltIn.MAP:
        entries = map_entries(address, program.containers[box.held.maps])
        return map_contents(read_number(address + MAP_SIZE, 4), entries)
    if kind == BuiltIn.WEAK:
        target = read_number(address + WEAK_TARGET)
        return Contents("WeakRef", [("target", Value(Tag.BOX, target) if target else NULL)])
    if kind == BuiltIn.ERROR:
        return Contents("ErrorBox", [(name, read_value(address + offset))
                                     for name, offset in ERROR_FIELDS.items()])
    if kind in (BuiltIn.FIBER, BuiltIn.FOREIGN):
        name = gdb.Value(read_number(address + PLUGIN_BOX_NAME))
        return Contents(name.cast(gdb.lookup_type("char").pointer()).string())
    return Contents("<freed>")


def class_of(program: Program, box: Value) -> Class | None:
    return program.classes.get(box.flat_class or class_id(box.payload))


def contents_of(program: Program, box: Value) -> Contents:
    declared = class_of(program, box)
    if declared:
        return declared_contents(box, declared)
    return built_in_contents(program, box, class_id(box.payload))


def without_cell(program: Program, value: Value) -> Value:
    """Nyash keeps a variable that lambdas share in a box of its own."""
    cell = class_of(program, value) if value.tag == Tag.BOX else None
    if cell and cell.kind == "box" and cell.name.startswith("cell:"):
        return load_field(value.payload, cell.fields[0])
    return value
