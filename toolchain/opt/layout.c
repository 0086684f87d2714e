#include "opt/layout.h"

#include "infer/merge.h"

static void choose_storage(Layouts *layouts, const TypedProgram *typed) {
    Partition groups = group_shapes(typed);
    const Type **elements = ARENA_ARRAY(typed->arena, const Type *, typed->shapes.count);
    VECTOR_EACH (shape, &typed->shapes) {
        if ((*shape)->kind != SHAPE_ARRAY)
            continue;
        uint32_t leader = partition_leader(groups, (*shape)->index);
        const Type *own = (*shape)->slots[SLOT_ELEMENT].type;
        elements[leader] = elements[leader] ? type_union(typed->types, elements[leader], own) : own;
        layouts->shapes[(*shape)->index].leader = typed->shapes.items[leader];
    }
    VECTOR_EACH (shape, &typed->shapes) {
        ShapeLayout *layout = &layouts->shapes[(*shape)->index];
        if (layout->leader)
            layout->storage = storage_of(elements[layout->leader->index]);
    }
}

// Payloads come first, then the tag bytes, then a record's size and ranks.
static void lay_out_fields(Layouts *layouts, const Shape *shape) {
    uint32_t size = OBJECT_HEADER_SIZE;
    for (size_t i = 0; i < shape->slot_count; i++) {
        if (representation_of(shape->slots[i].type).form == FORM_NOTHING)
            continue;
        layouts->fields[shape->slots[i].index].offset = size;
        size += 8;
    }
    for (size_t i = 0; i < shape->slot_count; i++)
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

Layouts choose_layouts(const TypedProgram *typed) {
    Layouts layouts = {ARENA_ARRAY(typed->arena, ShapeLayout, typed->shapes.count),
                       ARENA_ARRAY(typed->arena, FieldLayout, typed->variable_count)};
    choose_storage(&layouts, typed);
    number_classes(&layouts, typed);
    VECTOR_EACH (shape, &typed->shapes)
        if (shape_has_fields(*shape))
            lay_out_fields(&layouts, *shape);
    return layouts;
}
