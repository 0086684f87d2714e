#include "lower/arrays.h"

#include "lower/counts.h"
#include "lower/failure.h"
#include "lower/nodes.h"

static const ShapeLayout *array_layout(const Body *body, Lowered array) {
    return layout_of(body->lowering, array.type->shapes.items[0]);
}

static const Type *element_type(Body *body, Lowered array) {
    return slot_type(body->lowering->typed, array.type, SLOT_ELEMENT);
}

static LirPlace member(const Body *body, Lowered array, int64_t offset) {
    bool is_pointer = offset == ARRAY_PAYLOADS_OFFSET || offset == ARRAY_TAGS_OFFSET;
    RegionPart part = offset == ARRAY_LENGTH_OFFSET ? PART_LENGTH : PART_PLANES;
    return (LirPlace){array.payload, offset, is_pointer ? LIR_PTR : LIR_I64,
                      region_of(array_layout(body, array)->leader->slots, part)};
}

static LirTerm load_member(Body *body, Lowered array, int64_t offset) {
    return lir_load(body->builder, member(body, array, offset));
}

static Cell element_cell(Body *body, Lowered array, LirTerm index) {
    const Shape *leader = array_layout(body, array)->leader;
    LirTerm payloads = load_member(body, array, ARRAY_PAYLOADS_OFFSET);
    LirTerm payload = emit(body, LIR_OFFSET, payloads, emit(body, LIR_SHL, index, lir_int(3)));
    Cell cell = {.payload = {payload, 0, LIR_I64, region_of(leader->slots, PART_PAYLOAD)},
                 .has_tag = array_layout(body, array)->storage == STORAGE_TAGGED};
    if (cell.has_tag) {
        LirTerm tag = emit(body, LIR_OFFSET, load_member(body, array, ARRAY_TAGS_OFFSET), index);
        cell.tag = (LirPlace){tag, 0, LIR_U8, region_of(leader->slots, PART_TAG)};
    }
    return cell;
}

Lowered new_array(Body *body, Shape *shape) {
    RuntimeCall call = call_to_array_new(body, lir_int(layout_of(body->lowering, shape)->storage));
    return call_for(body, call, shape->type);
}

void adopt_array(Body *body, Lowered array) {
    RuntimeCall call =
        call_to_array_convert(body, array.payload, lir_int(array_layout(body, array)->storage));
    make_call(body, call);
}

// Goes on where the index is in range, as lir_if() does.
static LirBlock *if_within(Body *body, Lowered array, LirTerm index) {
    if (body->is_unchecked && body->plan->loops.is_in_range[body->node->index])
        return NULL;
    LirTerm length = load_member(body, array, ARRAY_LENGTH_OFFSET);
    return lir_if(body->builder, emit(body, LIR_BELOW, index, length), LIR_LIKELY);
}

Lowered load_element(Body *body, Lowered array, LirTerm index) {
    Lowered element = cell_load(body, element_cell(body, array, index), element_type(body, array));
    // Declares a loaded box or string non-null, so that the back end can merge the caller's null
    // test into the bounds check.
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
    return current_holding(body) == HOLDS_OWNED ? retain(body, element) : element;
}

static void replace_element(Body *body, Lowered array, LirTerm index, Lowered element) {
    const Type *type = element_type(body, array);
    Cell cell = element_cell(body, array, index);
    Lowered old = type->kinds & KIND_COUNTED ? cell_load(body, cell, type) : value_null(body);
    cell_store(body, cell, give(body, element));
    release(body, owned(body, old));
}

static void append_element(Body *body, Lowered array, Lowered element) {
    LirTerm length = load_member(body, array, ARRAY_LENGTH_OFFSET);
    LirTerm is_full = emit(body, LIR_EQ, length, load_member(body, array, ARRAY_CAPACITY_OFFSET));
    LirBlock *has_room = lir_if(body->builder, is_full, LIR_UNLIKELY);
    make_call(body, call_to_array_grow(body, array.payload));
    lir_end_if(body->builder, has_room);
    cell_store(body, element_cell(body, array, length), give(body, element));
    lir_store(body->builder, member(body, array, ARRAY_LENGTH_OFFSET),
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

// For an index out of range the runtime is called, which appends or fails.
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

static void shrink_if_sparse(Body *body, Lowered array, LirTerm length) {
    LirPlace limit = member(body, array, ARRAY_SHRINK_LENGTH_OFFSET);
    limit.access = LIR_U32;
    LirTerm is_sparse = emit(body, LIR_LE, length, lir_load(body->builder, limit));
    LirBlock *dense = lir_if(body->builder, is_sparse, LIR_UNLIKELY);
    make_call(body, call_to_array_shrink(body, array.payload));
    lir_end_if(body->builder, dense);
}

Lowered array_pop(Body *body, const Builtin *builtin, const Lowered *operands) {
    Lowered array = operands[0];
    Merge merge = {0};
    LirTerm length = array_length(body, builtin, operands).payload;
    LirBlock *empty = lir_if(body->builder, emit(body, LIR_NE, length, lir_int(0)), LIR_LIKELY);
    shrink_if_sparse(body, array, length);
    LirTerm last = emit(body, LIR_SUB, length, lir_int(1));
    lir_store(body->builder, member(body, array, ARRAY_LENGTH_OFFSET), last);
    merge_add(body, &merge, owned(body, load_element(body, array, last)), empty);
    follow_null(body);
    return merge_end(body, &merge, value_null(body));
}

Lowered fail_to_index(Body *body, const Operands *operands) {
    if (body->node->opcode == SSA_INDEX_SET) {
        return raise_by(body, call_to_index_set(body, operands));
    }
    return raise_by(body, call_to_index_get(body, operands->items[0], operands->items[1]));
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
