#include "lower/records.h"

#include "lower/arrays.h"
#include "lower/boxes.h"
#include "lower/counts.h"
#include "lower/failure.h"
#include "lower/strings.h"
#include "ssa/literals.h"

// A computed key is compared in line with the keys of a record that has no more than these.
enum {
    MOST_COMPARED_KEYS = 12
};

// The byte that counts the present keys is at position 0, and the keys' ranks follow it.
static LirPlace order_byte(const Body *body, Lowered record, size_t position) {
    const Shape *shape = type_only_shape(record.type);
    int64_t offset = layout_of(body->lowering, shape)->order_offset + (int64_t)position;
    return (LirPlace){record.payload, offset, LIR_U8, region_of(shape->slots, PART_LENGTH)};
}

void begin_record(Body *body, Lowered record) {
    const Shape *shape = type_only_shape(record.type);
    if (!shape || !shape->lists_keys)
        return;
    int64_t *bytes = ARENA_ARRAY(body->arena, int64_t, 1 + shape->keys.count);
    VECTOR_EACH (user, &body->node->users)
        if (ssa_initialises(*user, body->node))
            bytes[1 + find_map_key(shape, ssa_constant_key(*user))] = ++bytes[0];
    for (size_t i = 0; i <= shape->keys.count; i++)
        lir_store(body->builder, order_byte(body, record, i), lir_int(bytes[i]));
}

static LirTerm is_absent(Body *body, Lowered record, size_t position) {
    return emit(body, LIR_EQ, lir_load(body->builder, order_byte(body, record, 1 + position)),
                lir_int(0));
}

void add_record_key(Body *body, Lowered box, const Variable *field) {
    const Shape *shape = type_only_shape(box.type);
    if (!shape || !shape->lists_keys || body->node->initialises ||
        !(field->type->kinds & KIND_NULL))
        return;
    LirBuilder *builder = body->builder;
    size_t position = (size_t)(field - shape->slots);
    const Variable *overflow = record_overflow(shape);
    Lowered table = overflow ? load_field(body, box.payload, overflow) : value_null(body);
    LirBlock *present = lir_if(builder, is_absent(body, box, position), LIR_EITHER);
    Merge merge = {0};
    LirBlock *has_table = lir_if(builder, value_is(body, table, KIND_NULL), LIR_LIKELY);
    LirTerm count = emit(body, LIR_ADD, lir_load(builder, order_byte(body, box, 0)), lir_int(1));
    lir_store(builder, order_byte(body, box, 0), count);
    lir_store(builder, order_byte(body, box, 1 + position), count);
    merge_add(body, &merge, value_null(body), has_table);
    make_call(body, call_to_record_add(body, box.payload, lir_int((int64_t)position)));
    merge_end(body, &merge, value_null(body));
    lir_end_if(builder, present);
}

// A computed key is usually a short string or one of the program's literals, and so has the same
// bits as the record's key. Any other goes to the runtime.
static Lowered get_computed(Body *body, Lowered record, Lowered name) {
    const Shape *shape = type_only_shape(record.type);
    const Type *type = current_fact(body)->type;
    LirTerm word = lir_select(body->builder, value_is(body, name, KIND_STRING),
                              value_word(body, name), lir_int(0));
    Merge merge = {0};
    for (size_t i = 0; i < shape->keys.count && shape->keys.count <= MOST_COMPARED_KEYS; i++) {
        LirTerm wanted = value_word(body, string_literal(body, shape->keys.items[i].name));
        LirBlock *other = lir_if(body->builder, emit(body, LIR_EQ, word, wanted), LIR_EITHER);
        Lowered value = load_field(body, record.payload, &shape->slots[i]);
        value = value_as(body, value, type_intersection(body->types, value.type, type));
        merge_add(body, &merge, retain(body, value), other);
    }
    return merge_end(body, &merge,
                     call_for(body, call_to_record_get(body, record.payload, name), type));
}

static Lowered has_key(Body *body, Lowered record, Lowered name) {
    Text constant = ssa_constant_key(body->node);
    if (!constant.bytes)
        return call_for(body, call_to_record_has(body, record.payload, name),
                        type_of_kinds(body->types, KIND_BOOL));
    size_t position = (size_t)find_map_key(type_only_shape(record.type), constant);
    return value_of(body, KIND_BOOL, lir_not(body->builder, is_absent(body, record, position)));
}

static Lowered list_entries(Body *body, const Builtin *method, LirTerm record) {
    RuntimeCall call = method->result == BUILTIN_KEYS ? call_to_record_keys(body, record)
                                                      : call_to_record_values(body, record);
    Lowered list = call_for(body, call, current_fact(body)->made->type);
    adopt_array(body, list);
    return list;
}

static Lowered change_keys(Body *body, const Builtin *method, const Lowered *operands) {
    LirTerm record = operands[0].payload;
    const Type *type = type_of_kinds(body->types, builtin_kinds(method->result));
    if (builtin_is(method, "mir14_map_set"))
        return call_checked(body, call_to_record_set(body, record, operands[1], operands[2]), type);
    if (builtin_is(method, "mir14_map_delete"))
        return call_for(body, call_to_record_delete(body, record, operands[1]), type);
    if (builtin_is(method, "mir14_map_clear"))
        return call_for(body, call_to_record_clear(body, record), type);
    fail_internally("records lack the method '%s' of maps", method->name);
}

Lowered lower_record_method(Body *body, const Builtin *method, const Lowered *operands) {
    Lowered record = operands[0];
    if (builtin_is(method, "mir14_map_get"))
        return get_computed(body, record, operands[1]);
    if (builtin_is(method, "mir14_map_has"))
        return has_key(body, record, operands[1]);
    if (builtin_is(method, "mir14_map_keys") || builtin_is(method, "mir14_map_values"))
        return list_entries(body, method, record.payload);
    if (!builtin_is(method, "mir14_map_size") && !builtin_is(method, "mir14_map_is_empty"))
        return change_keys(body, method, operands);
    LirTerm size = make_call(body, call_to_record_size(body, record.payload)).items[0];
    return method->result == BUILTIN_INT
               ? value_of(body, KIND_INT, size)
               : value_of(body, KIND_BOOL, emit(body, LIR_EQ, size, lir_int(0)));
}
