#include "lower/boxes.h"

#include "infer/points_to.h"
#include "lower/counts.h"
#include "lower/nodes.h"

enum {
    LARGEST_FREED_IN_LINE = 64, // In bytes.
    MOST_CLEARED_IN_LINE = 32,  // Fields.
};

static Cell field_cell(const Body *body, LirTerm box, const Variable *field) {
    FieldLayout layout = field_layout(body->lowering, field);
    Cell cell = {{box, layout.offset, LIR_I64, region_of(field, PART_PAYLOAD)},
                 {box, layout.tag_offset, LIR_U8, region_of(field, PART_TAG)},
                 layout.tag_offset != 0};
    if (body->accesses_in_common) {
        cell.payload.region = LIR_ANY_REGION;
        cell.tag.region = LIR_ANY_REGION;
    }
    return cell;
}

LirPlace field_place(const Body *body, LirTerm box, const Variable *field) {
    return field_cell(body, box, field).payload;
}

Lowered load_field(Body *body, LirTerm box, const Variable *field) {
    return cell_load(body, field_cell(body, box, field), field->type);
}

static Lowered evaluate_constant(Body *body, const Clone *clone, const SsaNode *node) {
    if (node->literal)
        return read_use(body, &(SsaUse){.node = (SsaNode *)node});
    if (only_target(clone, node))
        return read_field(body, lir_constant(LIR_PTR, 0), only_target(clone, node)->field);
    Lowered first = evaluate_constant(body, clone, node->operands.items[0].node);
    if (node->opcode == SSA_UNARY)
        return lower_unary(body, node->mir->operation, first);
    return lower_binop(body, node->mir->operation, first,
                       evaluate_constant(body, clone, node->operands.items[1].node));
}

Lowered read_field(Body *body, LirTerm box, const Variable *field) {
    Constant constant = body->lowering->plan->constants[field->index];
    if (!constant.node || body->accesses_in_common || !is_reachable(body))
        return load_field(body, box, field);
    return evaluate_constant(body, constant.clone, constant.node);
}

Lowered load_field_or_null(Body *body, LirTerm box, const Variable *field) {
    const Type *type = type_union(body->types, field->type, value_null(body).type);
    return cell_load(body, field_cell(body, box, field), type);
}

void fill_field(Body *body, LirTerm box, const Variable *field, Lowered value) {
    if (field_layout(body->lowering, field).offset != 0)
        cell_store(body, field_cell(body, box, field), value_as(body, value, field->type));
}

void store_field(Body *body, LirTerm box, const Variable *field, Lowered value, bool is_first) {
    bool holds_count = !is_first && (field->type->kinds & KIND_COUNTED);
    Lowered old = holds_count ? load_field_or_null(body, box, field) : value_null(body);
    fill_field(body, box, field, give(body, value));
    release(body, owned(body, old));
}

static LirPlace free_list(const Body *body, uint64_t size) {
    return (LirPlace){body->runtime, RUNTIME_FREE_CELLS_OFFSET + (int64_t)size, LIR_PTR,
                      REGION_FREE_CELLS};
}

// Pops a cell off its free list. The link to the next cell is read as LIR_ANY_REGION, since it
// shares its address with the new box's first field.
static LirTerm allocate(Body *body, const Shape *shape) {
    LirBuilder *builder = body->builder;
    uint64_t size = layout_of(body->lowering, shape)->size;
    LirPlace list = free_list(body, size);
    LirTerm none = lir_constant(LIR_PTR, 0);
    LirTerm cell = size <= LARGEST_CELL ? lir_load(builder, list) : none;
    Merge merge = {0};
    LirBlock *empty = lir_if(builder, emit(body, LIR_NE, cell, none), LIR_LIKELY);
    LirTerm next = lir_load(builder, (LirPlace){cell, CELL_NEXT_OFFSET, LIR_PTR, LIR_ANY_REGION});
    lir_store(builder, list, next);
    merge_add(body, &merge, owned(body, (Lowered){.type = shape->type, .payload = cell}), empty);
    RuntimeCall call = call_to_allocate(body, lir_int((int64_t)size));
    return handed_on(body, merge_end(body, &merge, call_for(body, call, shape->type))).payload;
}

static bool is_freed_in_line(const Body *body, const Shape *shape) {
    bool is_hot = body->node && block_is_hot(body->plan->calls, body->node->block);
    return is_hot && !body->is_freeing && shape && shape_has_fields(shape) &&
           shape_holds_slots(shape) &&
           layout_of(body->lowering, shape)->size <= LARGEST_FREED_IN_LINE &&
           !shape_traits(&body->lowering->plan->heap, shape)->is_watched;
}

// The free lists of a runtime under AddressSanitizer stay empty, so it frees every box itself.
void destroy(Body *body, Lowered box) {
    LirBuilder *builder = body->builder;
    const Shape *shape = type_only_shape(box.type);
    if (!is_freed_in_line(body, shape)) {
        make_call(body, call_to_destroy(body, box.payload));
        return;
    }
    LirPlace list = free_list(body, layout_of(body->lowering, shape)->size);
    LirTerm has_cells = emit(body, LIR_NE, lir_load(builder, list), lir_constant(LIR_PTR, 0));
    Merge merge = {0};
    LirBlock *empty = lir_if(builder, has_cells, LIR_LIKELY);
    body->is_freeing = true;
    for (const Variable *field = shape->slots; field < shape->slots + shape->slot_count; field++)
        if (field_holds_count(flat_fields(body->lowering), field))
            release_held(body, load_field_or_null(body, box.payload, field), false);
    body->is_freeing = false;
    lir_store(builder, (LirPlace){box.payload, OBJECT_CLASS_OFFSET, LIR_U16, REGION_CLASS},
              lir_int(CLASS_FREE));
    lir_store(builder, (LirPlace){box.payload, CELL_NEXT_OFFSET, LIR_PTR, LIR_ANY_REGION},
              lir_load(builder, list));
    // This store is in no region, so that no access to the old box passes one to the cell's next
    // box.
    list.region = LIR_ANY_REGION;
    lir_store(builder, list, box.payload);
    merge_add(body, &merge, value_null(body), empty);
    make_call(body, call_to_destroy(body, box.payload));
    merge_end(body, &merge, value_null(body));
}

// Every copy of a node's code uses the same slot, so that no join needs to choose among addresses.
LirTerm frame_of(Body *body, const SsaNode *node) {
    size_t *slot = &body->node_slots[node->index];
    if (*slot == 0) {
        uint64_t size = 0;
        VECTOR_EACH (shape, &fact_of(body->clone, node)->type->shapes) {
            uint64_t own = layout_of(body->lowering, *shape)->size;
            size = own > size ? own : size;
        }
        *slot = 1 + lir_add_slot(body->builder, (LirSlot){.size = size});
    }
    return lir_slot(body->builder, *slot - 1);
}

void begin_box(Body *body, LirTerm box, LirTerm class_id) {
    LirBuilder *builder = body->builder;
    lir_store(builder, (LirPlace){box, OBJECT_COUNT_OFFSET, LIR_U32, REGION_COUNT}, lir_int(1));
    lir_store(builder, (LirPlace){box, OBJECT_CLASS_OFFSET, LIR_U16, REGION_CLASS}, class_id);
    lir_store(builder, (LirPlace){box, OBJECT_FLAGS_OFFSET, LIR_U16, REGION_CLASS}, lir_int(0));
}

Lowered new_unfilled_box(Body *body, const Shape *shape, bool is_in_frame) {
    LirTerm box = is_in_frame ? frame_of(body, body->node) : allocate(body, shape);
    begin_box(body, box, lir_int(layout_of(body->lowering, shape)->class_id));
    return owned(body, (Lowered){.type = shape->type, .payload = box});
}

static void clear_fields(Body *body, LirTerm box, const Shape *shape) {
    RuntimeCall call = {.name = "memset", .returns = RETURNS_POINTER};
    pass(body, &call, emit(body, LIR_OFFSET, box, lir_int(OBJECT_HEADER_SIZE)));
    pass(body, &call, lir_int(0));
    pass(body, &call,
         lir_int((int64_t)layout_of(body->lowering, shape)->size - OBJECT_HEADER_SIZE));
    make_call(body, call);
}

// A flat field that may be null starts with a class id, and that of null is zero too.
Lowered new_box(Body *body, const Shape *shape, bool is_in_frame, const Lowered *fields) {
    if (!is_reachable(body))
        return value_never(body);
    Lowered box = new_unfilled_box(body, shape, is_in_frame);
    if (!fields && !is_in_frame && shape->slot_count > MOST_CLEARED_IN_LINE) {
        clear_fields(body, box.payload, shape);
        return box;
    }
    for (size_t i = 0; i < shape->slot_count; i++)
        fill_field(body, box.payload, &shape->slots[i],
                   fields ? handed_on(body, fields[i]) : value_null(body));
    return box;
}

Lowered static_box(Body *body, const Shape *shape) {
    LirTerm offset = lir_int((int64_t)body->lowering->static_offsets[shape->index]);
    return (Lowered){.type = shape->type, .payload = emit(body, LIR_OFFSET, body->runtime, offset)};
}
