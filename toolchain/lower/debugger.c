#include "lower/debugger.h"

#include <inttypes.h>

typedef struct Items {
    Lowering *lowering;
    VECTOR(char) bytes;
} Items;

static void add_bytes(Items *items, Text text) {
    for (size_t i = 0; i < text.length; i++)
        VECTOR_PUSH(items->lowering->arena, &items->bytes, text.bytes[i]);
}

static void add_text(Items *items, Text text) {
    add_bytes(items, text_of(string_format(items->lowering->scratch, "%zu:", text.length)));
    add_bytes(items, text);
}

static void add_name(Items *items, const char *name) {
    add_text(items, text_of(name));
}

static void add_number(Items *items, uint64_t number) {
    add_name(items, string_format(items->lowering->scratch, "%" PRIu64, number));
}

// Only its type says that an array is flat. So each place names the records of the arrays and the
// hash tables that it may hold, by their shape's index plus one, or with 0.
static void add_held_containers(Items *items, const Type *type) {
    uint32_t numbers[2] = {0};
    VECTOR_EACH (shape, &type->shapes)
        if ((*shape)->kind == SHAPE_ARRAY || (*shape)->kind == SHAPE_MAP)
            numbers[(*shape)->kind == SHAPE_MAP] = (*shape)->index + 1;
    add_number(items, numbers[0]);
    add_number(items, numbers[1]);
}

// WORDS CLASS: only a flat place has words. Its class is 0 if each value starts with its own.
static void add_flat(Items *items, const Type *flat) {
    const Shape *shape = flat ? type_only_shape(flat) : NULL;
    add_number(items, flat ? count_field_parts(flat_fields(items->lowering), flat) : 0);
    add_number(items, shape ? layout_of(items->lowering, shape)->class_id : 0);
}

// container NUMBER ARRAYS MAPS WORDS CLASS
static void add_container(Items *items, const Shape *shape) {
    const Flat *flat = &items->lowering->plan->placement.flat;
    add_name(items, "container");
    add_number(items, shape->index + 1);
    add_held_containers(items, shape->slots[SLOT_ELEMENT].type);
    add_flat(items, shape->kind == SHAPE_ARRAY ? flat_elements(flat, shape->type) : NULL);
}

// field NAME OFFSET TAG_OFFSET STORAGE ARRAYS MAPS WORDS CLASS: of the class before it.
static void add_field(Items *items, Text name, const Variable *field) {
    add_name(items, "field");
    add_text(items, name);
    add_number(items, field_layout(items->lowering, field).offset);
    add_number(items, field_layout(items->lowering, field).tag_offset);
    add_number(items, storage_of(field->type));
    add_held_containers(items, field->type);
    add_flat(items, flat_words(flat_fields(items->lowering), field) > 0 ? field->type : NULL);
}

static const char *name_of_slot(const Shape *shape, size_t position) {
    const MirFunction *function = shape->function;
    if (!function)
        return shape->box->fields.items[position];
    if (function->kind != MIR_FUNCTION_DEFINED)
        return "bound";
    const MirRegisterInfo *bound =
        &function->registers.items[function->parameters.items[position].reg];
    return bound->variable ? bound->variable : bound->name;
}

// class ID KIND NAME STATIC_OFFSET ORDER_OFFSET OVERFLOW_OFFSET
static void add_class(Items *items, const Shape *shape) {
    static const char *const kinds[] = {[SHAPE_USER] = "box",
                                        [SHAPE_PLUGIN] = "plugin",
                                        [SHAPE_RECORD] = "record",
                                        [SHAPE_CLOSURE] = "closure"};
    const Lowering *lowering = items->lowering;
    bool is_record = shape->kind == SHAPE_RECORD;
    const Variable *overflow = is_record ? record_overflow(shape) : NULL;
    add_name(items, "class");
    add_number(items, layout_of(lowering, shape)->class_id);
    add_name(items, shape_is_tuple(shape) ? "tuple" : kinds[shape->kind]);
    add_name(items, shape_class_name(shape));
    add_number(items, lowering->static_offsets[shape->index]);
    add_number(items, layout_of(lowering, shape)->order_offset);
    add_number(items, overflow ? field_layout(lowering, overflow).offset : 0);
    if (is_record)
        VECTOR_EACH (key, &shape->keys)
            add_field(items, key->name, key->value);
    else if (shape_has_fields(shape))
        for (size_t i = 0; i < shape->slot_count; i++)
            add_field(items, text_of(name_of_slot(shape, i)), &shape->slots[i]);
}

// function NAME, and then for each line where it has a handler: handled LINE
static void add_function(Items *items, const MirFunction *function) {
    add_name(items, "function");
    add_name(items, function->name);
    uint32_t latest = 0;
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (instruction, &(*block)->instructions) {
            uint32_t line = mir_origin(instruction).line;
            if (!(*block)->handler || !mir_can_fail(instruction) || line == latest)
                continue;
            add_name(items, "handled");
            add_number(items, line);
            latest = line;
        }
    }
}

// range FUNCTION FILE FIRST_LINE
static void add_site_range(Items *items, const SiteRange *range) {
    const char *names = items->lowering->sites.names.items;
    add_name(items, "range");
    add_name(items, names + range->function);
    add_name(items, names + range->file);
    add_number(items, range->first_line);
}

static Text write_items(Lowering *lowering) {
    Items items = {.lowering = lowering};
    VECTOR_EACH (shape, &lowering->typed->shapes)
        if (shape_has_own_class(*shape))
            add_class(&items, *shape);
        else if ((*shape)->kind == SHAPE_ARRAY || (*shape)->kind == SHAPE_MAP)
            add_container(&items, *shape);
    VECTOR_EACH (function, &lowering->typed->program->functions)
        add_function(&items, *function);
    VECTOR_EACH (range, &lowering->sites.ranges)
        add_site_range(&items, range);
    return (Text){items.bytes.items, items.bytes.count};
}

LirSymbol *describe_for_debugger(Lowering *lowering, const char *library) {
    Arena *arena = lowering->arena;
    const char *name =
        library ? string_format(arena, "mir14_layouts_%s", library) : "mir14_layouts";
    LirSymbol *layouts = lir_add_symbol(lowering->module, LIR_CONSTANT, LIR_EXPORTED, name);
    LirSymbol *instance = lir_find_symbol(lowering->module, "mir14.instance");
    Text text = write_items(lowering);
    VECTOR_PUSH(arena, &layouts->data,
                (LirDatum){instance ? LIR_PTR : LIR_I64, .symbol = instance});
    VECTOR_PUSH(arena, &layouts->data, (LirDatum){LIR_I64, .integer = (int64_t)text.length});
    VECTOR_PUSH(arena, &layouts->data, (LirDatum){LIR_U8, .bytes = text});
    return layouts;
}
