#include "opt/layout.h"

#include "infer/merge.h"
#include "opt/listings.h"

static void choose_storage(Layouts *layouts, const TypedProgram *typed) {
    Partition groups = group_shapes(typed);
    const Type **elements = unite_elements(typed, groups);
    VECTOR_EACH (shape, &typed->shapes) {
        if ((*shape)->kind != SHAPE_ARRAY)
            continue;
        ShapeLayout *layout = &layouts->shapes[(*shape)->index];
        layout->leader = typed->shapes.items[partition_leader(groups, (*shape)->index)];
        layout->storage = storage_of(elements[layout->leader->index]);
    }
}

// Payloads come first, then the tag bytes, then a record's size and ranks. But a declared box gets
// a word for eight tags where it first needs one. An inherited field then has the same place in
// every descendant, and one access serves them all.
static void lay_out_fields(Layouts *layouts, FlatFields flat, const Shape *shape) {
    uint32_t size = OBJECT_HEADER_SIZE;
    uint32_t next_tag = 0;
    for (size_t i = 0; i < shape->slot_count; i++) {
        Form form = representation_of(shape->slots[i].type).form;
        if (form == FORM_NOTHING)
            continue;
        FieldLayout *field = &layouts->fields[shape->slots[i].index];
        size_t words = flat_words(flat, &shape->slots[i]);
        field->offset = size;
        size += words > 0 ? 8 * words : 8;
        if (form != FORM_TAGGED || shape->kind != SHAPE_USER)
            continue;
        if (next_tag % 8 == 0) {
            next_tag = size;
            size += 8;
        }
        field->tag_offset = next_tag++;
    }
    for (size_t i = 0; i < shape->slot_count && shape->kind != SHAPE_USER; i++)
        if (representation_of(shape->slots[i].type).form == FORM_TAGGED)
            layouts->fields[shape->slots[i].index].tag_offset = size++;
    if (shape->lists_keys) {
        layouts->shapes[shape->index].order_offset = size;
        size += 1 + shape->keys.count;
    }
    layouts->shapes[shape->index].size = size < SMALLEST_CELL ? SMALLEST_CELL : (size + 7) / 8 * 8;
}

static void number_classes(Layouts *layouts, const TypedProgram *typed) {
    static const ClassId built_in[] = {
        [SHAPE_ARRAY] = CLASS_ARRAY, [SHAPE_MAP] = CLASS_MAP,     [SHAPE_WEAK] = CLASS_WEAK,
        [SHAPE_ERROR] = CLASS_ERROR, [SHAPE_FIBER] = CLASS_FIBER, [SHAPE_FOREIGN] = CLASS_FOREIGN,
        [SHAPE_MERGED] = CLASS_FREE};
    uint32_t next = CLASS_FIRST_OF_PROGRAM;
    VECTOR_EACH (shape, &typed->shapes)
        layouts->shapes[(*shape)->index].class_id =
            shape_has_own_class(*shape) ? next++ : built_in[(*shape)->kind];
    if (next > CLASS_LIMIT)
        fail_at(typed->program->session, (Location){0},
                "the program has %u kinds of box and closure; the limit is %u",
                next - CLASS_FIRST_OF_PROGRAM, CLASS_LIMIT - CLASS_FIRST_OF_PROGRAM);
}

Layouts choose_layouts(const TypedProgram *typed, FlatFields flat, bool is_debugged) {
    Layouts layouts = {.shapes = ARENA_ARRAY(typed->arena, ShapeLayout, typed->shapes.count),
                       .fields = ARENA_ARRAY(typed->arena, FieldLayout, typed->variable_count)};
    choose_storage(&layouts, typed);
    if (!is_debugged)
        choose_listings(&layouts, typed);
    number_classes(&layouts, typed);
    VECTOR_EACH (shape, &typed->shapes)
        if (shape_has_fields(*shape))
            lay_out_fields(&layouts, flat, *shape);
    return layouts;
}
