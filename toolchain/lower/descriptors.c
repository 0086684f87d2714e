#include "lower/descriptors.h"

#include "lower/debugger.h"
#include "lower/entries.h"
#include "lower/runtime_calls.h"
#include "lower/strings.h"
#include "mir/closures.h"
#include "mir/exports.h"
#include "mir/print.h"
#include "runtime/contract/program.h"

static void add_word(Lowering *lowering, LirSymbol *data, uint64_t word) {
    VECTOR_PUSH(lowering->arena, &data->data,
                (LirDatum){.type = LIR_I64, .integer = (int64_t)word});
}

// `target` may be NULL.
static void add_address(Lowering *lowering, LirSymbol *data, LirSymbol *target) {
    VECTOR_PUSH(lowering->arena, &data->data,
                (LirDatum){target ? LIR_PTR : LIR_I64, .symbol = target});
}

static void add_text(Lowering *lowering, LirSymbol *data, const char *text) {
    add_address(lowering, data, c_string(lowering, text_of(text)));
}

static void add_counted_fields(Lowering *lowering, LirSymbol *classes, const Shape *shape) {
    LirSymbol *fields = NULL;
    for (size_t i = 0; i < shape->slot_count; i++) {
        if (!field_holds_count(flat_fields(lowering), &shape->slots[i]))
            continue;
        fields = fields ? fields : add_constant(lowering, "fields");
        add_word(lowering, fields, field_layout(lowering, &shape->slots[i]).offset);
        add_word(lowering, fields, field_layout(lowering, &shape->slots[i]).tag_offset);
    }
    add_address(lowering, classes, fields);
    add_word(lowering, classes, fields ? fields->data.count / 2 : 0);
}

// Adds the address of a runtime function if the program needs it, so that it is linked only then.
static void add_hook(Lowering *lowering, LirSymbol *data, RuntimeCall (*call_to)(Body *),
                     bool is_needed) {
    Body caller = {.arena = lowering->scratch, .runtime = lir_constant(LIR_PTR, 0)};
    add_address(lowering, data, is_needed ? declare_callee(lowering, call_to(&caller)) : NULL);
}

static RuntimeCall any_call_to_record_next(Body *body) {
    LirTerm pointer = lir_constant(LIR_PTR, 0);
    return call_to_record_next(body, pointer, pointer, pointer, pointer);
}

static LirSymbol *describe_record(Lowering *lowering, const Shape *shape) {
    LirSymbol *keys = add_constant(lowering, "keys");
    VECTOR_EACH (key, &shape->keys) {
        add_word(lowering, keys, literal_word(lowering, key->name));
        add_word(lowering, keys, field_layout(lowering, key->value).offset);
        add_word(lowering, keys, field_layout(lowering, key->value).tag_offset);
        add_word(lowering, keys, storage_of(key->value->type));
    }
    const Variable *overflow = record_overflow(shape);
    LirSymbol *record = add_constant(lowering, "record");
    add_address(lowering, record, keys);
    add_word(lowering, record, shape->keys.count);
    add_word(lowering, record, layout_of(lowering, shape)->order_offset);
    add_word(lowering, record, overflow ? field_layout(lowering, overflow).offset : 0);
    add_hook(lowering, record, any_call_to_record_next, true);
    return record;
}

static void add_arities(Lowering *lowering, LirSymbol *classes, const Shape *closure) {
    size_t bound = closure->slot_count;
    MirOverloads overloads = mir_closure_overloads(lowering->arena, closure->function, bound);
    LirSymbol *arities = overloads.count > 1 ? add_constant(lowering, "arities") : NULL;
    for (size_t i = 0; arities && i < overloads.count; i++)
        add_word(lowering, arities, overloads.items[i]->parameters.count - bound);
    add_word(lowering, classes, VECTOR_LAST(&overloads)->parameters.count - bound);
    add_address(lowering, classes, arities);
}

static void add_class(Lowering *lowering, LirSymbol *classes, const Shape *shape) {
    static const ClassKind kinds[] = {[SHAPE_USER] = CLASS_KIND_USER,
                                      [SHAPE_PLUGIN] = CLASS_KIND_PLUGIN,
                                      [SHAPE_RECORD] = CLASS_KIND_RECORD,
                                      [SHAPE_CLOSURE] = CLASS_KIND_CLOSURE};
    add_text(lowering, classes, shape_class_name(shape));
    add_word(lowering, classes, kinds[shape->kind]);
    add_word(lowering, classes, layout_of(lowering, shape)->size);
    add_word(lowering, classes, lowering->static_offsets[shape->index]);
    add_word(lowering, classes, shape_traits(&lowering->plan->heap, shape)->may_be_in_cycle);
    add_counted_fields(lowering, classes, shape);
    add_address(lowering, classes, shape->entry ? entry_for_shape(lowering, shape) : NULL);
    if (shape->kind == SHAPE_CLOSURE) {
        add_arities(lowering, classes, shape);
        return;
    }
    add_address(lowering, classes,
                shape->kind == SHAPE_RECORD ? describe_record(lowering, shape) : NULL);
    add_address(lowering, classes, NULL);
}

// Adds the address of a table of `count` rows, and that count.
static void add_table(Lowering *lowering, LirSymbol *program, LirSymbol *table, size_t count) {
    if (count == 0)
        add_word(lowering, table, 0);
    add_address(lowering, program, table);
    add_word(lowering, program, count);
}

static void add_classes(Lowering *lowering, LirSymbol *program) {
    LirSymbol *classes = add_constant(lowering, "classes");
    size_t count = 0;
    VECTOR_EACH (shape, &lowering->typed->shapes) {
        if (!shape_has_own_class(*shape))
            continue;
        add_class(lowering, classes, *shape);
        count++;
    }
    add_table(lowering, program, classes, count);
}

static void add_literals(Lowering *lowering, LirSymbol *program) {
    LirSymbol *literals = add_constant(lowering, "literals");
    VECTOR_EACH (literal, &lowering->literals) {
        add_address(lowering, literals, c_string(lowering, *literal));
        add_word(lowering, literals, literal->length);
    }
    add_table(lowering, program, literals, lowering->literals.count);
}

static void add_plugins(Lowering *lowering, LirSymbol *program) {
    Arena *arena = lowering->arena;
    LirSymbol *imports = add_constant(lowering, "plugins");
    uint64_t first_class = CLASS_FIRST_OF_PROGRAM;
    uint64_t first_function = 0;
    VECTOR_EACH (each, &lowering->typed->program->plugins) {
        const MirPlugin *plugin = *each;
        const char *entry = string_format(arena, "mir14_plugin_%s", plugin->name);
        add_text(lowering, imports, plugin->name);
        add_text(lowering, imports, mir_plugin_signature(arena, plugin));
        add_address(lowering, imports,
                    lir_add_symbol(lowering->module, LIR_FUNCTION, LIR_OPTIONAL, entry));
        add_word(lowering, imports, first_class);
        add_word(lowering, imports, first_function);
        first_class += plugin->boxes.count;
        first_function += plugin->functions.count;
        VECTOR_PUSH(arena, &lowering->module->notes,
                    string_format(arena, "plugin %s", plugin->name));
    }
    add_table(lowering, program, imports, lowering->typed->program->plugins.count);
}

// No site may be numbered after this.
static void add_sites(Lowering *lowering, LirSymbol *program) {
    const Sites *sites = &lowering->sites;
    LirSymbol *ranges = sites->ranges.count > 0 ? add_constant(lowering, "sites") : NULL;
    VECTOR_EACH (range, &sites->ranges) {
        const uint32_t members[] = {range->function, range->file, range->first_line};
        for (size_t i = 0; i < COUNT_OF(members); i++)
            VECTOR_PUSH(lowering->arena, &ranges->data, (LirDatum){LIR_U32, .integer = members[i]});
    }
    add_address(lowering, program, ranges);
    add_address(lowering, program,
                ranges ? c_string(lowering, (Text){sites->names.items, sites->names.count}) : NULL);
}

// That is a built-in, so calls.def does not list it.
static RuntimeCall call_to_arguments(Body *body) {
    RuntimeCall call = {.name = "mir14_arguments", .returns = RETURNS_POINTER};
    pass(body, &call, body->runtime);
    return call;
}

static LirSymbol *list_constants(Lowering *lowering) {
    LirSymbol *class_ids = add_constant(lowering, "constants");
    VECTOR_EACH (shape, &lowering->typed->shapes)
        if ((*shape)->kind == SHAPE_USER && mir_holds_constant((*shape)->box))
            add_word(lowering, class_ids, layout_of(lowering, *shape)->class_id);
    add_word(lowering, class_ids, 0);
    return class_ids;
}

static LirSymbol *describe_program(Lowering *lowering, const char *library) {
    const TypedProgram *typed = lowering->typed;
    LirSymbol *program = add_constant(lowering, "program");
    VECTOR_PUSH(lowering->arena, &lowering->module->notes,
                string_format(lowering->arena, "runtime %d", MIR14_RUNTIME_VERSION));
    add_word(lowering, program, MIR14_RUNTIME_VERSION);
    add_classes(lowering, program);
    add_literals(lowering, program);
    add_plugins(lowering, program);
    add_word(lowering, program, lowering->instance_size);
    add_hook(lowering, program, call_to_collect_cycles, lowering->plan->heap.may_make_cycles);
    add_address(lowering, program, entry_for_start(lowering));
    add_address(lowering, program, typed->main ? entry_for_main(lowering) : NULL);
    add_hook(lowering, program, call_to_arguments,
             typed->main && typed->program->main->parameters.count > 0);
    add_hook(lowering, program, call_to_load_plugins, typed->program->plugins.count);
    add_sites(lowering, program);
    add_address(lowering, program, typed->has_workers ? list_constants(lowering) : NULL);
    add_address(lowering, program, NULL);
    // The runtime reads no further. This only keeps the linker from discarding the description.
    if (lowering->has_debug_information)
        add_address(lowering, program, describe_for_debugger(lowering, library));
    return program;
}

void describe_executable(Lowering *lowering) {
    LirSymbol *program = describe_program(lowering, NULL);
    Body *body = begin_body(lowering, lir_find_symbol(lowering->module, "main"));
    body->runtime = lir_address(lir_find_symbol(lowering->module, "mir14.instance"));
    LirTerm argc = lir_parameter(body->builder, body->builder->block, 0);
    LirTerm argv = lir_parameter(body->builder, body->builder->block, 1);
    RuntimeCall run = call_to_run(body, lir_address(program), argc, argv);
    lir_return(body->builder, make_call(body, run));
}

void describe_library(Lowering *lowering, const char *name) {
    LirSymbol *exports = add_constant(lowering, "exports");
    VECTOR_EACH (clone, &lowering->typed->exports)
        add_address(lowering, exports, entry_for_export(lowering, *clone));
    add_address(lowering, exports, NULL);
    const char *symbol = mir_library_symbol(lowering->typed->program, name);
    LirSymbol *library = lir_add_symbol(lowering->module, LIR_CONSTANT, LIR_EXPORTED, symbol);
    add_address(lowering, library, describe_program(lowering, name));
    add_address(lowering, library, exports);
}
