#include "lower/arrays.h"

#include "lower/counts.h"
#include "lower/elements.h"
#include "lower/failure.h"
#include "lower/nodes.h"
#include "lower/unboxed.h"
#include "runtime/contract/listing.h"

Lowered new_array(Body *body, Shape *shape) {
    RuntimeCall call = call_to_array_new(body, lir_int(storage_of_arrays(body, shape->type)));
    return call_for(body, call, shape->type);
}

void adopt_array(Body *body, Lowered array) {
    RuntimeCall call =
        call_to_array_convert(body, array.payload, lir_int(storage_of_arrays(body, array.type)));
    make_call(body, call);
}

LirBlock *if_in_listing(Body *body, Lowered container) {
    LirPlace flags = {container.payload, OBJECT_FLAGS_OFFSET, LIR_U16, REGION_CLASS};
    LirTerm bit = emit(body, LIR_AND, lir_load(body->builder, flags), lir_int(OBJECT_IN_LISTING));
    return lir_if(body->builder, emit(body, LIR_NE, bit, lir_int(0)), LIR_UNLIKELY);
}

// Copies as far as the index, if the array is an unfinished listing.
static void reach(Body *body, Lowered array, LirTerm index) {
    LirBlock *finished = if_in_listing(body, array);
    make_call(body, call_to_listing_reach(body, array.payload, index));
    lir_end_if(body->builder, finished);
}

void adopt_listing(Body *body, Lowered array) {
    adopt_array(body, array);
    if (!array_layout(body, array)->may_be_listing)
        reach(body, array, lir_int(-1));
}

// Goes on where the index is in range, as lir_if() does.
static LirBlock *if_within(Body *body, Lowered array, LirTerm index) {
    if (is_known_in_range(body))
        return NULL;
    if (array_layout(body, array)->may_be_listing)
        reach(body, array, index);
    return lir_if(body->builder, emit(body, LIR_BELOW, index, load_length(body, array)),
                  LIR_LIKELY);
}

// Ends a read on the path where there is no element.
static Lowered end_with_null(Body *body, Merge *merge) {
    bool is_in_frame = plan_has_in_frame(body->plan, body->node);
    Lowered null = is_in_frame ? handed_on(body, null_in_frame(body)) : value_null(body);
    follow_null(body);
    return merge_end(body, merge, is_in_frame ? owned(body, null) : null);
}

// The runtime cannot tell a flat array's length, so `set` past the last element is written here.
static void set_flat_outside(Body *body, const Lowered *operands) {
    LirTerm length = load_length(body, operands[0]);
    LirBlock *at_end = unless(body, emit(body, LIR_EQ, operands[1].payload, length));
    raise_by(body, call_to_raise_index(body, operands[1].payload, length));
    body->builder->block = at_end;
    append_element(body, operands[0], operands[2]);
}

Lowered array_length(Body *body, const Builtin *builtin, const Lowered *operands) {
    (void)builtin;
    Lowered array = operands[0];
    if (!array_layout(body, array)->may_be_listing)
        return value_of(body, KIND_INT, load_length(body, array));
    Merge merge = {0};
    LirBlock *finished = if_in_listing(body, array);
    LirTerm length = make_call(body, call_to_listing_length(body, array.payload)).items[0];
    merge_add(body, &merge, value_of(body, KIND_INT, length), finished);
    return merge_end(body, &merge, value_of(body, KIND_INT, load_length(body, array)));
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
    return end_with_null(body, &merge);
}

// For an index out of range the runtime is called, which appends or fails.
Lowered array_set(Body *body, const Builtin *builtin, const Lowered *operands) {
    Merge merge = {0};
    LirBlock *outside = if_within(body, operands[0], operands[1].payload);
    replace_element(body, operands[0], operands[1].payload, operands[2]);
    merge_add(body, &merge, value_null(body), outside);
    if (array_is_flat(body, operands[0])) {
        set_flat_outside(body, operands);
    } else {
        call_builtin(body, builtin, operands);
        if (operands[2].owner)
            release(body, take(body, operands[2]));
    }
    return merge_end(body, &merge, value_null(body));
}

Lowered array_push(Body *body, const Builtin *builtin, const Lowered *operands) {
    (void)builtin;
    append_element(body, operands[0], operands[1]);
    return value_null(body);
}

Lowered array_pop(Body *body, const Builtin *builtin, const Lowered *operands) {
    (void)builtin;
    Merge merge = {0};
    LirTerm slot_count = load_slot_count(body, operands[0]);
    LirBlock *empty = lir_if(body->builder, emit(body, LIR_NE, slot_count, lir_int(0)), LIR_LIKELY);
    merge_add(body, &merge, take_last_element(body, operands[0], slot_count), empty);
    return end_with_null(body, &merge);
}

// Goes on if the index is below the length, plus `beyond`. Gives the first slot of that element.
static LirTerm checked_slot(Body *body, Lowered array, LirTerm index, int64_t beyond) {
    LirTerm length = load_length(body, array);
    LirTerm limit = emit(body, LIR_ADD, length, lir_int(beyond));
    LirBlock *within = unless(body, emit(body, LIR_BELOW, index, limit));
    raise_by(body, call_to_raise_index(body, index, length));
    body->builder->block = within;
    return first_slot(body, array, index);
}

Lowered array_insert(Body *body, const Builtin *builtin, const Lowered *operands) {
    Lowered array = operands[0];
    if (!array_is_flat(body, array))
        return call_builtin(body, builtin, operands);
    LirTerm slot = checked_slot(body, array, operands[1].payload, 1);
    make_call(body, call_to_array_open(body, array.payload, slot, element_stride(body, array)));
    write_flat_element(body, array, slot, operands[2]);
    return value_null(body);
}

Lowered array_remove(Body *body, const Builtin *builtin, const Lowered *operands) {
    Lowered array = operands[0];
    (void)builtin;
    LirTerm slot = checked_slot(body, array, operands[1].payload, 0);
    Lowered element = take_element(body, array, slot);
    make_call(body, call_to_array_close(body, array.payload, slot, element_stride(body, array)));
    return element;
}

// The runtime slices a flat array by slots. The bounds are clamped first, so that none overflows.
Lowered array_slice(Body *body, const Builtin *builtin, const Lowered *operands) {
    Lowered scaled[3] = {operands[0]};
    for (size_t i = 1; i <= builtin->parameter_count; i++) {
        scaled[i] = operands[i];
        if (!array_is_flat(body, operands[0]))
            continue;
        LirTerm bound = operands[i].payload;
        LirTerm length = load_length(body, operands[0]);
        bound = lir_select(body->builder, emit(body, LIR_LT, bound, lir_int(0)), lir_int(0), bound);
        bound = lir_select(body->builder, emit(body, LIR_LT, bound, length), bound, length);
        scaled[i].payload = first_slot(body, operands[0], bound);
    }
    return call_builtin(body, builtin, scaled);
}

Lowered fail_to_index(Body *body, const Operands *operands) {
    if (body->node->opcode == SSA_INDEX_SET)
        return raise_by(body, call_to_index_set(body, operands));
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
    if (array_is_flat(body, array)) {
        LirBlock *no_int = lir_if(body->builder, value_is(body, index, KIND_INT), LIR_LIKELY);
        raise_by(body, call_to_raise_index(body, position, load_length(body, array)));
        body->builder->block = no_int;
    }
    return merge_end(body, &merge, fail_to_index(body, operands));
}
