#include "lower/arrays.h"

#include "lower/counts.h"
#include "lower/failure.h"
#include "lower/nodes.h"
#include "lower/unboxed.h"
#include "runtime/contract/listing.h"

static const ShapeLayout *array_layout(const Body *body, Lowered array) {
    return layout_of(body->lowering, array.type->shapes.items[0]);
}

// The type that the elements of a flat array are stored as, or NULL for any other array.
static const Type *flat_type(const Body *body, const Type *arrays) {
    return flat_elements(&body->lowering->plan->placement.flat, arrays);
}

// The slots that an element takes. The runtime's length and capacity count slots.
static LirTerm stride(const Body *body, Lowered array) {
    const Type *flat = flat_type(body, array.type);
    return lir_int(flat ? (int64_t)count_field_parts(flat_fields(body->lowering), flat) : 1);
}

static Storage storage(const Body *body, const Type *arrays) {
    return flat_type(body, arrays) ? STORAGE_INT
                                   : layout_of(body->lowering, arrays->shapes.items[0])->storage;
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

// The addresses of an array's first payload and, if it has tags, its first tag.
typedef struct Planes {
    LirTerm payloads;
    LirTerm tags;
} Planes;

static Planes load_planes(Body *body, Lowered array) {
    const Planes *hoisted =
        body->is_unchecked ? table_get(&body->hoisted_planes, TABLE_KEY(body->node)) : NULL;
    if (hoisted)
        return *hoisted;
    Planes planes = {.payloads = load_member(body, array, ARRAY_PAYLOADS_OFFSET)};
    if (storage(body, array.type) == STORAGE_TAGGED)
        planes.tags = load_member(body, array, ARRAY_TAGS_OFFSET);
    return planes;
}

void hoist_planes(Body *body, const SsaNode *access, Lowered array) {
    Planes planes = load_planes(body, array);
    table_set(body->arena, &body->hoisted_planes, TABLE_KEY(access),
              arena_copy(body->arena, &planes, 1, sizeof planes));
}

static Cell element_cell(Body *body, Lowered array, LirTerm index) {
    const Shape *leader = array_layout(body, array)->leader;
    Planes planes = load_planes(body, array);
    LirTerm payload =
        emit(body, LIR_OFFSET, planes.payloads, emit(body, LIR_SHL, index, lir_int(3)));
    Cell cell = {.payload = {payload, 0, LIR_I64, region_of(leader->slots, PART_PAYLOAD)},
                 .has_tag = storage(body, array.type) == STORAGE_TAGGED};
    if (cell.has_tag)
        cell.tag = (LirPlace){emit(body, LIR_OFFSET, planes.tags, index), 0, LIR_U8,
                              region_of(leader->slots, PART_TAG)};
    return cell;
}

Lowered new_array(Body *body, Shape *shape) {
    RuntimeCall call = call_to_array_new(body, lir_int(storage(body, shape->type)));
    return call_for(body, call, shape->type);
}

void adopt_array(Body *body, Lowered array) {
    RuntimeCall call =
        call_to_array_convert(body, array.payload, lir_int(storage(body, array.type)));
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

// The odd number's inverse modulo 2^64, by Newton's method. Each step doubles the correct bits.
static int64_t inverse_of(uint64_t odd) {
    uint64_t inverse = odd;
    while (odd * inverse != 1)
        inverse *= 2 - odd * inverse;
    return (int64_t)inverse;
}

// The slots are a multiple of the stride, so a shift and a multiplication divide them exactly.
static LirTerm load_length(Body *body, Lowered array) {
    LirTerm length = load_member(body, array, ARRAY_LENGTH_OFFSET);
    uint64_t size = (uint64_t)stride(body, array).constant;
    int shift = __builtin_ctzll(size);
    if (shift > 0)
        length = emit(body, LIR_SHR, length, lir_int(shift));
    return size >> shift == 1 ? length
                              : emit(body, LIR_MUL, length, lir_int(inverse_of(size >> shift)));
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

static LirTerm first_slot(Body *body, Lowered array, LirTerm index) {
    return flat_type(body, array.type) ? emit(body, LIR_MUL, index, stride(body, array)) : index;
}

// These two copy the element that starts at a slot.
static Lowered read_flat_element(Body *body, Lowered array, LirTerm slot) {
    return read_flat(body, element_cell(body, array, slot).payload, flat_type(body, array.type));
}

static void write_flat_element(Body *body, Lowered array, LirTerm slot, Lowered element) {
    write_flat(body, element_cell(body, array, slot).payload, flat_type(body, array.type), element);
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

LirTerm lacks_nulls(Body *body, Lowered array, LirTerm start, LirTerm count) {
    LirTerm tags = load_member(body, array, ARRAY_TAGS_OFFSET);
    RuntimeCall call = {.name = "memchr", .returns = RETURNS_POINTER, .attributes = LIR_READS_ONLY};
    pass(body, &call, emit(body, LIR_OFFSET, tags, start));
    pass(body, &call, lir_int(TAG_NULL));
    pass(body, &call, count);
    return emit(body, LIR_EQ, make_call(body, call).items[0], lir_constant(LIR_PTR, 0));
}

static Lowered read_element(Body *body, Lowered array, LirTerm index) {
    if (flat_type(body, array.type))
        return read_flat_element(body, array, first_slot(body, array, index));
    if (body->is_unchecked && body->plan->loops.skips_tag[body->node->index])
        return cell_load(body, element_cell(body, array, index),
                         type_within(body->types, element_type(body, array), KIND_NUMBER));
    Lowered element = load_element(body, array, index);
    return current_holding(body) == HOLDS_OWNED ? retain(body, element) : element;
}

static void replace_element(Body *body, Lowered array, LirTerm index, Lowered element) {
    if (flat_type(body, array.type)) {
        write_flat_element(body, array, first_slot(body, array, index), element);
        return;
    }
    const Type *type = element_type(body, array);
    Cell cell = element_cell(body, array, index);
    Lowered old = type->kinds & KIND_COUNTED ? cell_load(body, cell, type) : value_null(body);
    cell_store(body, cell, give(body, element));
    release(body, owned(body, old));
}

static void append_element(Body *body, Lowered array, Lowered element) {
    LirTerm length = load_member(body, array, ARRAY_LENGTH_OFFSET);
    LirTerm longer = emit(body, LIR_ADD, length, stride(body, array));
    LirTerm capacity = load_member(body, array, ARRAY_CAPACITY_OFFSET);
    LirBlock *has_room =
        lir_if(body->builder, emit(body, LIR_BELOW, capacity, longer), LIR_UNLIKELY);
    make_call(body, call_to_array_grow(body, array.payload, stride(body, array)));
    lir_end_if(body->builder, has_room);
    if (flat_type(body, array.type))
        write_flat_element(body, array, length, element);
    else
        cell_store(body, element_cell(body, array, length), give(body, element));
    lir_store(body->builder, member(body, array, ARRAY_LENGTH_OFFSET), longer);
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
    if (flat_type(body, operands[0].type)) {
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
    (void)builtin;
    LirTerm length = load_member(body, array, ARRAY_LENGTH_OFFSET);
    LirBlock *empty = lir_if(body->builder, emit(body, LIR_NE, length, lir_int(0)), LIR_LIKELY);
    shrink_if_sparse(body, array, length);
    LirTerm last = emit(body, LIR_SUB, length, stride(body, array));
    lir_store(body->builder, member(body, array, ARRAY_LENGTH_OFFSET), last);
    merge_add(body, &merge,
              flat_type(body, array.type) ? read_flat_element(body, array, last)
                                          : owned(body, load_element(body, array, last)),
              empty);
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
    if (!flat_type(body, array.type))
        return call_builtin(body, builtin, operands);
    LirTerm slot = checked_slot(body, array, operands[1].payload, 1);
    make_call(body, call_to_array_open(body, array.payload, slot, stride(body, array)));
    write_flat_element(body, array, slot, operands[2]);
    return value_null(body);
}

Lowered array_remove(Body *body, const Builtin *builtin, const Lowered *operands) {
    Lowered array = operands[0];
    (void)builtin;
    LirTerm slot = checked_slot(body, array, operands[1].payload, 0);
    Lowered element = flat_type(body, array.type) ? read_flat_element(body, array, slot)
                                                  : owned(body, load_element(body, array, slot));
    make_call(body, call_to_array_close(body, array.payload, slot, stride(body, array)));
    return element;
}

// The runtime slices a flat array by slots. The bounds are clamped first, so that none overflows.
Lowered array_slice(Body *body, const Builtin *builtin, const Lowered *operands) {
    Lowered scaled[3] = {operands[0]};
    for (size_t i = 1; i <= builtin->parameter_count; i++) {
        scaled[i] = operands[i];
        if (!flat_type(body, operands[0].type))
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
    if (flat_type(body, array.type)) {
        LirBlock *no_int = lir_if(body->builder, value_is(body, index, KIND_INT), LIR_LIKELY);
        raise_by(body, call_to_raise_index(body, position, load_length(body, array)));
        body->builder->block = no_int;
    }
    return merge_end(body, &merge, fail_to_index(body, operands));
}
