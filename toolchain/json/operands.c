#include "json/reader.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const Json *member_of(Reader *reader, const Json *object, const char *const *keys,
                      bool is_required) {
    for (const char *const *key = keys; *key; key++) {
        const Json *member = json_optional(reader->session, object, *key);
        if (member)
            return member;
    }
    return is_required ? json_require(reader->session, object, keys[0]) : NULL;
}

bool is_listed(const char *name, const char *const *list) {
    for (; *list; list++)
        if (string_equal(name, *list))
            return true;
    return false;
}

bool read_flag(Reader *reader, const Json *object, const char *key) {
    const Json *flag = OPTIONAL(reader, object, key);
    return flag && json_bool(reader->session, flag);
}

// Bytes that are not UTF-8 have no JSON string, so they are {"hex": "ff00"}.
static Text read_text(Reader *reader, const Json *value) {
    if (value->kind != JSON_OBJECT)
        return json_text(reader->session, value);
    const Json *hex = REQUIRED(reader, value, "hex");
    Text digits = json_text(reader->session, hex);
    if (digits.length % 2 != 0 || strspn(digits.bytes, "0123456789abcdefABCDEF") != digits.length)
        fail_at(reader->session, hex->location, "expected pairs of hex digits");
    char *bytes = ARENA_ARRAY(reader->arena, char, (digits.length / 2) + 1);
    for (size_t i = 0; i < digits.length; i += 2)
        bytes[i / 2] = (char)strtol((char[]){digits.bytes[i], digits.bytes[i + 1], '\0'}, NULL, 16);
    return (Text){bytes, digits.length / 2};
}

const char *read_name(Reader *reader, const Json *value) {
    Text text = read_text(reader, value);
    if (strlen(text.bytes) != text.length)
        fail_at(reader->session, value->location, "a name cannot hold NUL");
    return text.bytes;
}

int64_t read_number(Reader *reader, const Json *value) {
    int64_t number = json_integer(reader->session, value);
    if (number < 0)
        fail_at(reader->session, value->location, "this number cannot be negative");
    return number;
}

int64_t read_number_key(Reader *reader, const Json *member) {
    errno = 0;
    int64_t number = strtoll(member->key.bytes, NULL, 10);
    size_t digit_count = strspn(member->key.bytes, "0123456789");
    if (errno != 0 || digit_count == 0 || digit_count != member->key.length)
        fail_at(reader->session, member->location, "the key of this value must be a number");
    return number;
}

static uint32_t read_position(Reader *reader, const Json *value, uint32_t if_absent) {
    int64_t position = value ? read_number(reader, value) : if_absent;
    if (position > UINT32_MAX)
        fail_at(reader->session, value->location, "this position is too large");
    return (uint32_t)position;
}

Location read_loc(Reader *reader, const Json *object) {
    const Json *loc = OPTIONAL(reader, object, "loc");
    if (!loc)
        return (Location){0};
    const char *path = read_name(reader, REQUIRED(reader, loc, "file"));
    uint32_t scope = read_position(reader, OPTIONAL(reader, loc, "scope"), 0);
    Text key = text_of(string_format(reader->arena, "%u %s", scope, path));
    Source *source = table_get(&reader->sources, key);
    if (!source) {
        source = ARENA_NEW(reader->arena, Source);
        source->path = path;
        table_set(reader->arena, &reader->sources, key, source);
    }
    return (Location){source, read_position(reader, REQUIRED(reader, loc, "line"), 0),
                      read_position(reader, OPTIONAL(reader, loc, "column"), 1)};
}

uint32_t column_of(const Reader *reader, const Json *value) {
    return value->location.line == reader->body.location.line ? value->location.column : 0;
}

Slot *slot_numbered(Reader *reader, int64_t number) {
    Slot *slot = table_get(&reader->body.slots, TABLE_KEY(number));
    if (!slot) {
        const char *name = string_format(reader->arena, "%lld", (long long)number);
        slot = ARENA_NEW(reader->arena, Slot);
        slot->reg = mir_add_register(reader->program, reader->body.function, name);
        slot->cell = MIR_NO_REGISTER;
        table_set(reader->arena, &reader->body.slots, TABLE_KEY(number), slot);
    }
    return slot;
}

MirRegister read_register(Reader *reader, const Json *value) {
    return slot_numbered(reader, read_number(reader, value))->reg;
}

MirRegister new_register(Reader *reader) {
    return mir_add_register(reader->program, reader->body.function, "t");
}

// A type is a string, {"kind": "string"} or {"kind": "handle", "box_type": NAME}.
static const char *read_type_name(Reader *reader, const Json *type) {
    if (type->kind == JSON_OBJECT)
        type = REQUIRED(reader, type, "box_type", "kind");
    return read_name(reader, type);
}

// MIR_TYPE_NAMED for what is not one of Hakorune's spellings of a plain value's type.
static MirTypeKind plain_kind(const char *name) {
    if (IS_ONE_OF(name, "i64", "int", "integer", "Integer", "IntegerBox"))
        return MIR_TYPE_INT;
    if (IS_ONE_OF(name, "f64", "float", "Float", "FloatBox"))
        return MIR_TYPE_FLOAT;
    if (IS_ONE_OF(name, "i1", "bool", "Bool", "BoolBox"))
        return MIR_TYPE_BOOL;
    if (IS_ONE_OF(name, "string", "String", "StringBox"))
        return MIR_TYPE_STRING;
    if (IS_ONE_OF(name, "void", "null", "Void", "Null", "VoidBox", "NullBox"))
        return MIR_TYPE_NULL;
    return MIR_TYPE_NAMED;
}

static double read_float(Reader *reader, const Json *value) {
    if (json_is(value, "nan"))
        return NAN;
    if (json_is(value, "inf") || json_is(value, "-inf"))
        return json_is(value, "inf") ? INFINITY : -INFINITY;
    return json_float(reader->session, value);
}

static bool read_truth(Reader *reader, const Json *value) {
    if (value->kind != JSON_NUMBER)
        return json_bool(reader->session, value);
    int64_t number = json_integer(reader->session, value);
    if (number != 0 && number != 1)
        fail_at(reader->session, value->location, "a boolean must be 0, 1, false or true");
    return number == 1;
}

static MirTypeKind kind_of_untyped(const Json *value) {
    switch (value->kind) {
    case JSON_NULL:
        return MIR_TYPE_NULL;
    case JSON_BOOL:
        return MIR_TYPE_BOOL;
    case JSON_NUMBER:
        return json_is_integer(value) ? MIR_TYPE_INT : MIR_TYPE_FLOAT;
    default:
        return MIR_TYPE_STRING;
    }
}

// Reads the "type" and "value" of an object.
static MirOperand read_literal(Reader *reader, const Json *literal) {
    const Json *type = OPTIONAL(reader, literal, "type", "ty");
    MirTypeKind kind = type ? plain_kind(read_type_name(reader, type)) : MIR_TYPE_ANY;
    if (kind == MIR_TYPE_NULL)
        return mir_null();
    const Json *value = REQUIRED(reader, literal, "value");
    if (json_is(type, "static"))
        return mir_static(read_name(reader, value));
    switch (type ? kind : kind_of_untyped(value)) {
    case MIR_TYPE_NULL:
        return mir_null();
    case MIR_TYPE_BOOL:
        return mir_bool(read_truth(reader, value));
    case MIR_TYPE_INT:
        return mir_int(json_integer(reader->session, value));
    case MIR_TYPE_FLOAT:
        return mir_float(read_float(reader, value));
    case MIR_TYPE_STRING:
        return mir_string(read_text(reader, value));
    default:
        fail_at(reader->session, type->location, "a constant cannot have the type '%s'",
                read_type_name(reader, type));
    }
}

MirOperand read_constant(Reader *reader, const Json *instruction) {
    const Json *value = OPTIONAL(reader, instruction, "value");
    bool is_nested = value && value->kind == JSON_OBJECT;
    MirOperand constant = read_literal(reader, is_nested ? value : instruction);
    const Slot *slot =
        slot_numbered(reader, read_number(reader, REQUIRED(reader, instruction, "dst")));
    // The one hint that Hakorune gets right, and its only way to write true and false.
    bool is_bit = constant.kind == MIR_OPERAND_INT && (uint64_t)constant.integer <= 1;
    return is_bit && json_is(slot->hint, "i1") ? mir_bool(constant.integer == 1) : constant;
}

MirOperand read_operand(Reader *reader, const Json *value) {
    MirOperand operand = value->kind == JSON_OBJECT ? read_literal(reader, value)
                                                    : mir_register(read_register(reader, value));
    operand.column = column_of(reader, value);
    return operand;
}

MirType read_annotation(Reader *reader, const Json *value) {
    MirType type = {.kind = MIR_TYPE_NAMED, .name = read_type_name(reader, value)};
    if (value->kind == JSON_OBJECT) {
        type.is_optional = read_flag(reader, value, "optional");
        if (OPTIONAL(reader, value, "box_type"))
            return type;
    }
    for (MirTypeKind kind = MIR_TYPE_ANY; kind <= MIR_TYPE_CSTRING; kind++) {
        bool is_box_name = kind >= MIR_TYPE_NAMED && kind <= MIR_TYPE_ERROR;
        if (!is_box_name && string_equal(type.name, mir_type_name((MirType){.kind = kind})))
            return (MirType){.kind = kind, .is_optional = type.is_optional};
    }
    return type;
}

MirType read_tested_type(Reader *reader, const Json *value) {
    const char *name = read_type_name(reader, value);
    bool is_box = reader->is_literal ? value->kind == JSON_OBJECT
                                     : table_get(&reader->boxes, text_of(name)) != NULL;
    MirType type = {.kind = is_box ? MIR_TYPE_NAMED : plain_kind(name), .name = name};
    if (!is_box && type.kind == MIR_TYPE_NAMED)
        type = read_annotation(reader, value);
    bool is_value_type = type.kind > MIR_TYPE_ANY && type.kind <= MIR_TYPE_NAMED;
    if (!is_value_type || type.is_optional)
        fail_at(reader->session, value->location, "'%s' is not the type of a value", name);
    type.column = column_of(reader, value);
    return type;
}

static bool has_op(Reader *reader, const Slot *slot, const char *op) {
    return slot->assignment_count == 1 && slot->definition &&
           json_is(OPTIONAL(reader, slot->definition, "op"), op);
}

// The register that a copy, or a phi with one input, passes on; else NULL.
static const Json *copied_operand(Reader *reader, const Slot *slot) {
    if (has_op(reader, slot, "copy"))
        return OPTIONAL(reader, slot->definition, "src");
    if (!has_op(reader, slot, "phi"))
        return NULL;
    const Json *inputs = json_list(reader->session, slot->definition, "incoming");
    bool is_one_pair = inputs->count == 1 && inputs->items[0].kind == JSON_ARRAY;
    return is_one_pair && inputs->items[0].count > 0 ? inputs->items[0].items : NULL;
}

// Each chain of copies is walked once, and one that runs in a circle ends where it began.
static const Slot *source_of(Reader *reader, const Json *operand) {
    VECTOR(Slot *) chain = {0};
    Slot *slot = slot_numbered(reader, read_number(reader, operand));
    while (!slot->source) {
        slot->source = slot;
        VECTOR_PUSH(reader->arena, &chain, slot);
        const Json *copied = copied_operand(reader, slot);
        if (copied && copied->kind == JSON_NUMBER)
            slot = slot_numbered(reader, read_number(reader, copied));
    }
    VECTOR_EACH (link, &chain)
        (*link)->source = slot->source;
    return slot->source;
}

const Json *defined_by(Reader *reader, const Json *operand, const char *op) {
    if (operand->kind != JSON_NUMBER)
        return NULL;
    const Slot *source = source_of(reader, operand);
    return has_op(reader, source, op) ? source->definition : NULL;
}

const char *known_box_name(Reader *reader, const Json *operand) {
    const Json *allocation = defined_by(reader, operand, "newbox");
    if (allocation)
        return read_name(reader, REQUIRED(reader, allocation, "type"));
    const Slot *source = operand->kind == JSON_NUMBER ? source_of(reader, operand) : NULL;
    bool is_receiver = source && source->receiver_of && source->assignment_count == 1;
    return is_receiver ? source->receiver_of->name : NULL;
}
