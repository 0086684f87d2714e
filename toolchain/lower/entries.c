#include "lower/entries.h"

#include "lower/arrays.h"
#include "lower/boxes.h"
#include "lower/counts.h"
#include "lower/failure.h"
#include "lower/nodes.h"

enum {
    ENTRY_RUNTIME,
    ENTRY_SELF,
    ENTRY_ARGUMENTS,
    ENTRY_COUNT // Only a ClosureEntry has it.
};

// The clone is often inlined here, so a profile should show its name.
static LirSymbol *declare_entry(Lowering *lowering, const Clone *clone) {
    const char *name =
        string_format(lowering->arena, "%s#entry%zu", clone ? clone->function->mir->name : "births",
                      lowering->module->symbols.count);
    LirSymbol *entry = lir_add_symbol(lowering->module, LIR_FUNCTION, LIR_INTERNAL, name);
    for (size_t i = 0; i <= ENTRY_ARGUMENTS; i++)
        VECTOR_PUSH(lowering->arena, &entry->signature.parameters, LIR_PTR);
    VECTOR_PUSH(lowering->arena, &entry->signature.results, LIR_I64);
    VECTOR_PUSH(lowering->arena, &entry->signature.results, LIR_I64);
    return entry;
}

static Body *begin_entry(Lowering *lowering, LirSymbol *entry) {
    Body *body = begin_body(lowering, entry);
    body->returns_failure = true;
    return body;
}

static LirTerm entry_parameter(const Body *body, size_t position) {
    return lir_parameter(body->builder, body->builder->function->blocks.items[0], position);
}

static void return_value(Body *body, Lowered result) {
    LirTerms words = {0};
    handed_on(body, result);
    VECTOR_PUSH(body->arena, &words, value_tag(body, result));
    VECTOR_PUSH(body->arena, &words, value_word(body, result));
    lir_return(body->builder, words);
}

static LirSymbol *end_entry(Body *body, Lowered result) {
    return_value(body, result);
    audit_function(body);
    return body->builder->function;
}

// Fills up a clone's arguments with those that the runtime passes.
static void add_passed_arguments(Body *body, const Clone *clone, Operands *arguments) {
    LirTerm passed = entry_parameter(body, ENTRY_ARGUMENTS);
    for (size_t i = 0; arguments->count < clone->function->mir->parameters.count; i++) {
        const Type *type = clone->parameters[arguments->count].type;
        VECTOR_PUSH(body->arena, arguments, cell_load(body, value_cell(passed, i), type));
    }
}

static void bear(Body *body, const StaticBirth *birth, Lowered box) {
    release(body, call_clone(body, birth->clone, &(Operands){&box, 1, 1}, false));
}

static void bear_unless_skipped(Body *body, const StaticBirth *birth, Lowered box) {
    LirTerm constant = mir_holds_constant(birth->box) ? box.payload : lir_constant(LIR_PTR, 0);
    LirTerm runs = make_call(body, call_to_begin_birth(body, constant)).items[0];
    LirBlock *skipped = lir_if(body->builder, emit(body, LIR_NE, runs, lir_int(0)), LIR_LIKELY);
    bear(body, birth, box);
    lir_end_if(body->builder, skipped);
    make_call(body, call_to_end_birth(body));
}

LirSymbol *entry_for_start(Lowering *lowering) {
    const TypedProgram *typed = lowering->typed;
    Body *body = begin_entry(lowering, declare_entry(lowering, NULL));
    body->builder->function->attributes |= LIR_ONCE;
    VECTOR_EACH (birth, &typed->static_births) {
        Lowered box = static_box(body, typed->box_shapes[birth->box->index]);
        (typed->has_workers ? bear_unless_skipped : bear)(body, birth, box);
    }
    return end_entry(body, value_null(body));
}

LirSymbol *entry_for_main(Lowering *lowering) {
    Body *body = begin_entry(lowering, declare_entry(lowering, lowering->typed->main));
    body->builder->function->attributes |= LIR_ONCE;
    Operands arguments = {0};
    if (lowering->typed->program->main->parameters.count > 0) {
        Cell cell = value_cell(entry_parameter(body, ENTRY_ARGUMENTS), 0);
        VECTOR_PUSH(body->arena, &arguments,
                    cell_load(body, cell, lowering->typed->arguments->type));
        adopt_array(body, arguments.items[0]);
    }
    return end_entry(body, call_clone(body, lowering->typed->main, &arguments, false));
}

LirSymbol *entry_for_export(Lowering *lowering, const Clone *clone) {
    Body *body = begin_entry(lowering, declare_entry(lowering, clone));
    Operands arguments = {0};
    add_passed_arguments(body, clone, &arguments);
    return end_entry(body, call_clone(body, clone, &arguments, false));
}

static Lowered call_overload(Body *body, const Shape *closure, const Clone *overload) {
    Operands arguments = bound_arguments(body, entry_parameter(body, ENTRY_SELF), closure);
    add_passed_arguments(body, overload, &arguments);
    return call_clone(body, overload, &arguments, false);
}

static LirSymbol *entry_for_closure(Lowering *lowering, const Shape *closure) {
    LirSymbol *entry = declare_entry(lowering, closure->entry);
    VECTOR_PUSH(lowering->arena, &entry->signature.parameters, LIR_I64);
    Body *body = begin_entry(lowering, entry);
    VECTOR_EACH (overload, &closure->other_entries) {
        size_t arity = (*overload)->function->mir->parameters.count - closure->slot_count;
        LirBlock *other = unless(
            body, emit(body, LIR_NE, entry_parameter(body, ENTRY_COUNT), lir_int((int64_t)arity)));
        return_value(body, call_overload(body, closure, *overload));
        body->builder->block = other;
    }
    return end_entry(body, call_overload(body, closure, closure->entry));
}

LirSymbol *entry_for_shape(Lowering *lowering, const Shape *shape) {
    if (shape->kind == SHAPE_CLOSURE)
        return entry_for_closure(lowering, shape);
    Body *body = begin_entry(lowering, declare_entry(lowering, shape->entry));
    Lowered receiver = {.type = shape->type, .payload = entry_parameter(body, ENTRY_SELF)};
    return end_entry(body, call_clone(body, shape->entry, &(Operands){&receiver, 1, 1}, false));
}
