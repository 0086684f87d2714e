// Closures that an extern may call. In an executable, each such argument gets a C function of its
// own, a *thunk*, which calls the closure's clone directly. It does what handle_call() does in
// runtime/externs/callbacks.c, whose trampolines serve the other cases.
#include "lower/audit.h"
#include "lower/counts.h"
#include "lower/externs.h"
#include "lower/failure.h"
#include "lower/nodes.h"
#include "mir/externs.h"

// A stack pointer may be this far below the frame that it stands for, as SPARC's is.
enum {
    LARGEST_STACK_BIAS = 2047
};

static LirPlace word_at(LirTerm base, int64_t offset) {
    return (LirPlace){base, offset, LIR_I64, LIR_ANY_REGION};
}

static LirPlace pointer_at(LirTerm base, int64_t offset) {
    return (LirPlace){base, offset, LIR_PTR, LIR_ANY_REGION};
}

static LirTerm stack_address(Body *body) {
    return lir_unary(body->builder, LIR_BITS, LIR_I64, lir_stack(body->builder));
}

CCallFrame begin_c_call(Body *body) {
    LirBuilder *builder = body->builder;
    LirPlace current = pointer_at(body->runtime, RUNTIME_C_CALL_OFFSET);
    CCallFrame frame = {new_slot(body, C_CALL_SIZE), lir_load(builder, current)};
    LirTerm stack = emit(body, LIR_ADD, stack_address(body), lir_int(LARGEST_STACK_BIAS));
    lir_store(builder, word_at(frame.call, C_CALL_STACK_OFFSET), stack);
    lir_store(builder, word_at(frame.call, C_CALL_FAILURE_OFFSET), lir_int(0));
    lir_store(builder, current, frame.call);
    return frame;
}

void end_c_call(Body *body, CCallFrame frame) {
    lir_store(body->builder, pointer_at(body->runtime, RUNTIME_C_CALL_OFFSET), frame.outer);
    LirTerm failure = lir_load(body->builder, word_at(frame.call, C_CALL_FAILURE_OFFSET));
    LirBlock *fine = unless(body, emit(body, LIR_EQ, failure, lir_int(0)));
    raise_by(body, call_to_resume_failure(body, failure));
    body->builder->block = fine;
}

typedef struct Thunk {
    Body *body;
    LirTerm closure;
    LirTerm call;         // The CCall that it runs beneath.
    LirTerm caller_stack; // What that held, while it is cleared.
} Thunk;

static void refuse_unless(Body *body, LirTerm condition, bool is_released) {
    LirBlock *holds = unless(body, condition);
    make_call(body, call_to_refuse_callback(body, lir_int(is_released)));
    body->builder->block = holds;
}

static void return_zero(Body *body) {
    LirTerms results = {0};
    VECTOR_EACH (type, &body->builder->function->signature.results)
        VECTOR_PUSH(body->arena, &results, lir_constant(lir_value_type(*type), 0));
    lir_return(body->builder, results);
}

static Thunk enter_thunk(Body *body, LirSymbol *cell) {
    LirBuilder *builder = body->builder;
    LirTerm null = lir_constant(LIR_PTR, 0);
    Thunk thunk = {body, .closure = lir_load(builder, pointer_at(lir_address(cell), 0))};
    refuse_unless(body, emit(body, LIR_NE, thunk.closure, null), true);
    thunk.call = lir_load(builder, pointer_at(body->runtime, RUNTIME_C_CALL_OFFSET));
    refuse_unless(body, emit(body, LIR_NE, thunk.call, null), false);
    thunk.caller_stack = lir_load(builder, word_at(thunk.call, C_CALL_STACK_OFFSET));
    LirTerm here = stack_address(body);
    LirTerm limit = lir_load(builder, word_at(body->runtime, RUNTIME_STACK_LIMIT_OFFSET));
    refuse_unless(body, emit(body, LIR_BELOW, here, thunk.caller_stack), false);
    refuse_unless(body, emit(body, LIR_BELOW, limit, here), false);

    LirTerm failure = lir_load(builder, word_at(thunk.call, C_CALL_FAILURE_OFFSET));
    LirBlock *may_run = unless(body, emit(body, LIR_EQ, failure, lir_int(0)));
    return_zero(body);
    builder->block = may_run;
    lir_store(builder, word_at(thunk.call, C_CALL_STACK_OFFSET), lir_int(0));
    return thunk;
}

static void leave_thunk(const Thunk *thunk) {
    lir_store(thunk->body->builder, word_at(thunk->call, C_CALL_STACK_OFFSET), thunk->caller_stack);
}

// The error waits in the CCall until the extern has returned.
static void write_failure_exit(const Thunk *thunk) {
    Body *body = thunk->body;
    LirPlace pending = word_at(body->runtime, RUNTIME_ERROR_OFFSET);
    body->builder->block = body->failure_exit;
    lir_store(body->builder, word_at(thunk->call, C_CALL_FAILURE_OFFSET),
              lir_load(body->builder, pending));
    lir_store(body->builder, pending, lir_int(0));
    leave_thunk(thunk);
    return_zero(body);
}

static LirTerms convert_result(Body *body, const MirType *type, Lowered result) {
    LirTerms results = {0};
    if (type->kind == MIR_TYPE_NULL) {
        release(body, result);
        return results;
    }
    result = handed_on(body, result);
    LirBlock *fits = unless(body, value_is(body, result, accepted_kinds(type)));
    raise_by(body, call_to_reject_callback_result(body, mir_c_expected(type), result));
    body->builder->block = fits;
    VECTOR_PUSH(body->arena, &results,
                scalar_to_c(body, type, value_within(body, result, accepted_kinds(type))));
    return results;
}

static LirSymbol *write_thunk(const Body *caller, const MirFunction *callback, const Shape *shape,
                              LirSymbol *cell) {
    Lowering *lowering = caller->lowering;
    LirSymbol *function = declare_function(
        lowering, string_format(lowering->arena, "%s#thunk%u", shape->function->name, cell->index));
    function->signature = *c_signature(lowering->arena, callback);
    Body *body = begin_body(lowering, function);
    body->builder->location = caller->builder->location;
    body->returns_failure = true;
    body->failure_exit = lir_new_block(body->builder);
    LirTerms parameters = own_parameters(body);
    Thunk thunk = enter_thunk(body, cell);
    Operands arguments = bound_arguments(body, thunk.closure, shape);
    for (size_t i = 0; i < parameters.count; i++)
        VECTOR_PUSH(body->arena, &arguments,
                    scalar_from_c(body, &callback->parameters.items[i].type, parameters.items[i]));
    // In line, the checks by which the adapter tells inference its arguments' kinds fold away.
    lowering->functions[shape->entry->index]->attributes |= LIR_INLINE;
    Lowered result = call_clone(body, shape->entry, &arguments, false);
    LirTerms results = convert_result(body, &callback->result, result);
    leave_thunk(&thunk);
    lir_return(body->builder, results);
    write_failure_exit(&thunk);
    audit_function(body);
    return function;
}

// A thunk finds its Runtime and its closure at fixed addresses, which tasks would share, and it
// makes no strings.
static bool can_have_thunk(const Body *body, const MirFunction *callback, const Shape *shape) {
    VECTOR_EACH (parameter, &callback->parameters)
        if (parameter->type.kind == MIR_TYPE_CSTRING)
            return false;
    return body->lowering->instance && shape && !body->lowering->typed->has_tasks;
}

Loan lend_closure(Body *body, const MirType *type, Lowered proxy) {
    Lowering *lowering = body->lowering;
    LirBuilder *builder = body->builder;
    const Shape *shape = type_only_shape(type_within(body->types, proxy.type, KIND_BOX));
    LirTerm closure =
        lir_select(builder, value_is(body, proxy, KIND_BOX), value_word(body, proxy), lir_int(0));
    if (!can_have_thunk(body, type->signature, shape)) {
        const char *text = mir_c_type_text(body->arena, type);
        return (Loan){.address =
                          make_call(body, call_to_lend_callback(body, closure, text)).items[0]};
    }
    const char *name =
        string_format(lowering->arena, "mir14.closure.%zu", lowering->module->symbols.count);
    Loan loan = {.cell = lir_add_symbol(lowering->module, LIR_VARIABLE, LIR_INTERNAL, name)};
    loan.cell->size = 8;
    LirSymbol *thunk = write_thunk(body, type->signature, shape, loan.cell);
    loan.address = lir_unary(builder, LIR_BITS, LIR_I64, lir_address(thunk));
    loan.outer = lir_load(builder, word_at(lir_address(loan.cell), 0));
    lir_store(builder, word_at(lir_address(loan.cell), 0), closure);
    return loan;
}

void recall_closure(Body *body, Loan loan) {
    if (loan.cell)
        lir_store(body->builder, word_at(lir_address(loan.cell), 0), loan.outer);
    else
        make_call(body, call_to_recall_callback(body, loan.address));
}
