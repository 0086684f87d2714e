#include "lower/elements.h"

#include "lower/counts.h"
#include "lower/nodes.h"
#include "lower/unboxed.h"

const ShapeLayout *array_layout(const Body *body, Lowered array) {
    return layout_of(body->lowering, array.type->shapes.items[0]);
}

// The type that the elements of a flat array are stored as, or NULL for any other array.
static const Type *flat_type(const Body *body, const Type *arrays) {
    return flat_elements(&body->lowering->plan->placement.flat, arrays);
}

bool array_is_flat(const Body *body, Lowered array) {
    return flat_type(body, array.type) != NULL;
}

LirTerm element_stride(const Body *body, Lowered array) {
    const Type *flat = flat_type(body, array.type);
    return lir_int(flat ? (int64_t)count_field_parts(flat_fields(body->lowering), flat) : 1);
}

Storage storage_of_arrays(const Body *body, const Type *arrays) {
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

LirTerm load_slot_count(Body *body, Lowered array) {
    return load_member(body, array, ARRAY_LENGTH_OFFSET);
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
    if (storage_of_arrays(body, array.type) == STORAGE_TAGGED)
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
                 .has_tag = storage_of_arrays(body, array.type) == STORAGE_TAGGED};
    if (cell.has_tag)
        cell.tag = (LirPlace){emit(body, LIR_OFFSET, planes.tags, index), 0, LIR_U8,
                              region_of(leader->slots, PART_TAG)};
    return cell;
}

// The odd number's inverse modulo 2^64, by Newton's method. Each step doubles the correct bits.
static int64_t inverse_of(uint64_t odd) {
    uint64_t inverse = odd;
    while (odd * inverse != 1)
        inverse *= 2 - odd * inverse;
    return (int64_t)inverse;
}

// The slots are a multiple of the stride, so a shift and a multiplication divide them exactly.
LirTerm load_length(Body *body, Lowered array) {
    LirTerm length = load_slot_count(body, array);
    uint64_t size = (uint64_t)element_stride(body, array).constant;
    int shift = __builtin_ctzll(size);
    if (shift > 0)
        length = emit(body, LIR_SHR, length, lir_int(shift));
    return size >> shift == 1 ? length
                              : emit(body, LIR_MUL, length, lir_int(inverse_of(size >> shift)));
}

LirTerm first_slot(Body *body, Lowered array, LirTerm index) {
    return array_is_flat(body, array) ? emit(body, LIR_MUL, index, element_stride(body, array))
                                      : index;
}

static Lowered read_flat_element(Body *body, Lowered array, LirTerm slot) {
    return read_flat(body, element_cell(body, array, slot).payload, flat_type(body, array.type));
}

void write_flat_element(Body *body, Lowered array, LirTerm slot, Lowered element) {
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

Lowered read_element(Body *body, Lowered array, LirTerm index) {
    if (array_is_flat(body, array))
        return read_flat_element(body, array, first_slot(body, array, index));
    if (body->is_unchecked && body->plan->loops.skips_tag[body->node->index])
        return cell_load(body, element_cell(body, array, index),
                         type_within(body->types, element_type(body, array), KIND_NUMBER));
    Lowered element = load_element(body, array, index);
    return current_holding(body) == HOLDS_OWNED ? retain(body, element) : element;
}

void replace_element(Body *body, Lowered array, LirTerm index, Lowered element) {
    if (array_is_flat(body, array)) {
        write_flat_element(body, array, first_slot(body, array, index), element);
        return;
    }
    const Type *type = element_type(body, array);
    Cell cell = element_cell(body, array, index);
    Lowered old = type->kinds & KIND_COUNTED ? cell_load(body, cell, type) : value_null(body);
    cell_store(body, cell, give(body, element));
    release(body, owned(body, old));
}

void append_element(Body *body, Lowered array, Lowered element) {
    LirTerm length = load_slot_count(body, array);
    LirTerm longer = emit(body, LIR_ADD, length, element_stride(body, array));
    LirTerm capacity = load_member(body, array, ARRAY_CAPACITY_OFFSET);
    LirBlock *has_room =
        lir_if(body->builder, emit(body, LIR_BELOW, capacity, longer), LIR_UNLIKELY);
    make_call(body, call_to_array_grow(body, array.payload, element_stride(body, array)));
    lir_end_if(body->builder, has_room);
    if (array_is_flat(body, array))
        write_flat_element(body, array, length, element);
    else
        cell_store(body, element_cell(body, array, length), give(body, element));
    lir_store(body->builder, member(body, array, ARRAY_LENGTH_OFFSET), longer);
}

Lowered take_element(Body *body, Lowered array, LirTerm slot) {
    return array_is_flat(body, array) ? read_flat_element(body, array, slot)
                                      : owned(body, load_element(body, array, slot));
}

static void shrink_if_sparse(Body *body, Lowered array, LirTerm length) {
    LirPlace limit = member(body, array, ARRAY_SHRINK_LENGTH_OFFSET);
    limit.access = LIR_U32;
    LirTerm is_sparse = emit(body, LIR_LE, length, lir_load(body->builder, limit));
    LirBlock *dense = lir_if(body->builder, is_sparse, LIR_UNLIKELY);
    make_call(body, call_to_array_shrink(body, array.payload));
    lir_end_if(body->builder, dense);
}

Lowered take_last_element(Body *body, Lowered array, LirTerm slot_count) {
    shrink_if_sparse(body, array, slot_count);
    LirTerm last = emit(body, LIR_SUB, slot_count, element_stride(body, array));
    lir_store(body->builder, member(body, array, ARRAY_LENGTH_OFFSET), last);
    return take_element(body, array, last);
}
