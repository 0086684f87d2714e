#include "lower/arrays.h"

#include "lower/counts.h"
#include "lower/failure.h"
#include "lower/nodes.h"

static const Shape *leader_of(Lowered array) {
    return opt_storage_leader(array.type->shapes.items[0]);
}

static const Type *element_type(Body *body, Lowered array) {
    return opt_slot_type(body->lowering->world, array.type, SLOT_ELEMENT);
}

static LirPlace member(Lowered array, int64_t offset) {
    bool is_pointer = offset == ARRAY_PAYLOADS_OFFSET || offset == ARRAY_TAGS_OFFSET;
    RegionPart part = offset == ARRAY_LENGTH_OFFSET ? PART_LENGTH : PART_PLANES;
    return (LirPlace){array.payload, offset, is_pointer ? LIR_PTR : LIR_I64,
                      region_of(leader_of(array)->slots, part)};
}

static LirTerm load_member(Body *body, Lowered array, int64_t offset) {
    return lir_load(body->builder, member(array, offset));
}

static Cell element_cell(Body *body, Lowered array, LirTerm index) {
    const Shape *leader = leader_of(array);
    LirTerm payloads = load_member(body, array, ARRAY_PAYLOADS_OFFSET);
    LirTerm payload = emit(body, LIR_OFFSET, payloads, emit(body, LIR_SHL, index, lir_int(3)));
    Cell cell = {.payload = {payload, 0, LIR_I64, region_of(leader->slots, PART_PAYLOAD)},
                 .has_tag = leader->storage == STORAGE_TAGGED};
    if (cell.has_tag) {
        LirTerm tag = emit(body, LIR_OFFSET, load_member(body, array, ARRAY_TAGS_OFFSET), index);
        cell.tag = (LirPlace){tag, 0, LIR_U8, region_of(leader->slots, PART_TAG)};
    }
    return cell;
}

Lowered new_array(Body *body, Shape *shape) {
    RuntimeCall call = runtime_call(body, "mir14_array_new", RETURNS_POINTER);
    pass(body, &call, lir_int(opt_storage_leader(shape)->storage));
    return call_for(body, &call, shape->type);
}

void adopt_array(Body *body, Lowered array) {
    RuntimeCall call = runtime_call(body, "mir14_array_convert", RETURNS_NOTHING);
    pass(body, &call, array.payload);
    pass(body, &call, lir_int(leader_of(array)->storage));
    make_call(body, &call);
}

// Goes on where the index is in range, as lir_if() does.
static LirBlock *if_within(Body *body, Lowered array, LirTerm index) {
    if (body->is_unchecked && current_fact(body)->is_in_range)
        return NULL;
    LirTerm length = load_member(body, array, ARRAY_LENGTH_OFFSET);
    return lir_if(body->builder, emit(body, LIR_BELOW, index, length), LIR_LIKELY);
}

Lowered load_element(Body *body, Lowered array, LirTerm index) {
    Lowered element = cell_load(body, element_cell(body, array, index), element_type(body, array));
    // Saying so lets the back end tell an element from the null of an index out of range for free.
    if (element.type->kinds == KIND_BOX || element.type->kinds == KIND_STRING) {
        LirTerm is_null = emit(body, LIR_EQ, element.payload, lir_constant(LIR_PTR, 0));
        LirBlock *not_null = lir_if(body->builder, is_null, LIR_EITHER);
        lir_unreachable(body->builder);
        body->builder->block = not_null;
    }
    return element;
}

static Lowered read_element(Body *body, Lowered array, LirTerm index) {
    Lowered element = load_element(body, array, index);
    if (current_fact(body)->holding == HOLDS_OWNED)
        retain(body, element);
    return element;
}

static void replace_element(Body *body, Lowered array, LirTerm index, Lowered element) {
    const Type *type = element_type(body, array);
    Cell cell = element_cell(body, array, index);
    Lowered old = type->kinds & KIND_COUNTED ? cell_load(body, cell, type) : value_null(body);
    cell_store(body, cell, take(body, element));
    release(body, old);
}

static void append_element(Body *body, Lowered array, Lowered element) {
    LirTerm length = load_member(body, array, ARRAY_LENGTH_OFFSET);
    LirTerm is_full = emit(body, LIR_EQ, length, load_member(body, array, ARRAY_CAPACITY_OFFSET));
    LirBlock *has_room = lir_if(body->builder, is_full, LIR_UNLIKELY);
    RuntimeCall grow = runtime_call(body, "mir14_array_grow", RETURNS_NOTHING);
    pass(body, &grow, array.payload);
    make_call(body, &grow);
    lir_end_if(body->builder, has_room);
    cell_store(body, element_cell(body, array, length), take(body, element));
    lir_store(body->builder, member(array, ARRAY_LENGTH_OFFSET),
              emit(body, LIR_ADD, length, lir_int(1)));
}

Lowered array_length(Body *body, const Builtin *builtin, const Lowered *operands) {
    (void)builtin;
    return value_of(body, KIND_INT, load_member(body, operands[0], ARRAY_LENGTH_OFFSET));
}

Lowered array_is_empty(Body *body, const Builtin *builtin, const Lowered *operands) {
    LirTerm length = array_length(body, builtin, operands).payload;
    return value_of(body, KIND_BOOL, emit(body, LIR_EQ, length, lir_int(0)));
}

Lowered array_get(Body *body, const Builtin *builtin, const Lowered *operands) {
    (void)builtin;
    Merge merge = {0};
    LirBlock *outside = if_within(body, operands[0], operands[1].payload);
    merge_add(body, &merge, read_element(body, operands[0], operands[1].payload), outside);
    follow_null(body);
    return merge_end(body, &merge, value_null(body));
}

// Past the last element the runtime appends, or fails.
Lowered array_set(Body *body, const Builtin *builtin, const Lowered *operands) {
    Merge merge = {0};
    LirBlock *outside = if_within(body, operands[0], operands[1].payload);
    replace_element(body, operands[0], operands[1].payload, operands[2]);
    merge_add(body, &merge, value_null(body), outside);
    call_builtin(body, builtin, operands);
    if (operands[2].owner)
        release(body, take(body, operands[2]));
    return merge_end(body, &merge, value_null(body));
}

Lowered array_push(Body *body, const Builtin *builtin, const Lowered *operands) {
    (void)builtin;
    append_element(body, operands[0], operands[1]);
    return value_null(body);
}

Lowered array_pop(Body *body, const Builtin *builtin, const Lowered *operands) {
    Lowered array = operands[0];
    Merge merge = {0};
    LirTerm length = array_length(body, builtin, operands).payload;
    LirBlock *empty = lir_if(body->builder, emit(body, LIR_NE, length, lir_int(0)), LIR_LIKELY);
    LirTerm last = emit(body, LIR_SUB, length, lir_int(1));
    lir_store(body->builder, member(array, ARRAY_LENGTH_OFFSET), last);
    merge_add(body, &merge, load_element(body, array, last), empty);
    follow_null(body);
    return merge_end(body, &merge, value_null(body));
}

Lowered fail_to_index(Body *body, const Operands *operands) {
    if (body->node->opcode == SSA_INDEX_SET) {
        RuntimeCall call = runtime_call(body, "mir14_index_set", RETURNS_NOTHING);
        pass_values(body, &call, operands);
        return raise_by(body, &call);
    }
    RuntimeCall call = runtime_call(body, "mir14_index_get", RETURNS_VALUE);
    pass_value(body, &call, operands->items[0]);
    pass_value(body, &call, operands->items[1]);
    return raise_by(body, &call);
}

Lowered lower_index(Body *body, const Operands *operands) {
    Lowered array = operands->items[0];
    Lowered index = operands->items[1];
    // An index that is no int stands in as one that is out of range.
    LirTerm position = lir_select(body->builder, value_is(body, index, KIND_INT),
                                  value_word(body, index), lir_int(-1));
    Merge merge = {0};
    LirBlock *outside = if_within(body, array, position);
    Lowered result = value_null(body);
    if (body->node->opcode == SSA_INDEX_SET)
        replace_element(body, array, position, operands->items[2]);
    else
        result = read_element(body, array, position);
    merge_add(body, &merge, result, outside);
    return merge_end(body, &merge, fail_to_index(body, operands));
}
