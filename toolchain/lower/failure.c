#include "lower/failure.h"

#include "lower/counts.h"
#include "lower/ledger.h"
#include "lower/nodes.h"
#include "lower/variables.h"

static const SsaBlock *landing_of(const Body *body) {
    return body->node ? ssa_landing(body->node) : NULL;
}

static bool can_be_caught(const Body *body) {
    return body->returns_failure || landing_of(body);
}

static uint32_t current_site(Body *body) {
    if (!body->clone)
        return 0;
    return mir_site(body->lowering->arena, &body->lowering->sites, body->clone->function->mir,
                    body->builder->location);
}

// Returns zeros, and true if the function has a status.
static LirBlock *failure_exit(Body *body) {
    if (body->failure_exit)
        return body->failure_exit;
    LirTerms results = {0};
    VECTOR_EACH (type, &body->builder->function->signature.results)
        VECTOR_PUSH(body->arena, &results, lir_constant(*type, 0));
    if (body->clone)
        VECTOR_LAST(&results) = lir_bool(true);
    body->failure_exit = lir_new_block(body->builder);
    body->builder->block = body->failure_exit;
    close_variables(body);
    lir_return(body->builder, results);
    return body->failure_exit;
}

// A block that releases one value and goes on to `next`. Failures that hold the same older values
// share the blocks for them.
static LirBlock *cleanup(Body *body, const SsaNode *value, LirBlock *next) {
    LirTerm payload = body->values[value->index].payload;
    bool is_in_slot = is_read_from_slot(body, value);
    uint32_t key[] = {next->index, value->index, is_in_slot ? UINT32_MAX : payload.value};
    LirBlock *block = table_get(&body->cleanups, TABLE_KEY(key));
    if (block)
        return block;
    block = lir_new_block(body->builder);
    table_set(body->arena, &body->cleanups, TABLE_KEY(key), block);
    body->builder->block = block;
    release_node(body, value, true);
    lir_jump(body->builder, next, (LirTerms){0});
    return block;
}

// Goes to the handler or returns a status. What is `gone` is not released.
static void propagate(Body *body, Values gone) {
    const SsaBlock *landing = landing_of(body);
    IndexSet unneeded = held_but_not_needed(body, landing, gone);
    unneeded = release_by_ledger(body, unneeded, needed_in(body, landing));
    LirBlock *from = body->builder->block;
    LirBlock *next = landing ? start_of(body, landing) : failure_exit(body);
    INDEX_SET_EACH (index, unneeded) {
        const SsaNode *value = node_at(body, index);
        body->builder->block = from;
        if (body->values[index].payload.is_constant && !is_read_from_slot(body, value))
            audit_let_go(body, value);
        else
            next = cleanup(body, value, next);
    }
    body->builder->block = from;
    lir_jump(body->builder, next, (LirTerms){0});
}

// Whether a clone that ends the program on an error is ever called by another.
static bool has_fatal_calls(const Plan *plan) {
    VECTOR_EACH (clone, &plan->calls.order) {
        const CallTraits *traits = call_traits(&plan->calls, *clone);
        if (!traits->returns_failure && traits->callers.count > 0)
            return true;
    }
    return false;
}

// Each library names its own, since one host may link several.
static LirTerm call_table(Lowering *lowering) {
    const char *name = lowering->library
                           ? string_format(lowering->arena, "mir14.calls.%s", lowering->library)
                           : "mir14.calls";
    LirSymbol *table = lir_find_symbol(lowering->module, name);
    if (!table)
        table = lir_add_symbol(lowering->module, LIR_CONSTANT, LIR_INTERNAL, name);
    table->is_call_table = true;
    return lir_address(table);
}

static void end_program(Body *body) {
    if (has_fatal_calls(body->lowering->plan))
        make_call(body, call_to_error_trace_callers(body, call_table(body->lowering)));
    make_call(body, call_to_exit_uncaught(body));
}

// A raiser makes a failing call and records where it failed. It takes the call's arguments after
// the Runtime, and then the site.
static void define_raiser(Lowering *lowering, LirSymbol *raiser, const RuntimeCall *model) {
    LirTypes *types = &raiser->signature.parameters;
    for (size_t i = 1; i < model->arguments.count; i++)
        VECTOR_PUSH(lowering->arena, types, model->arguments.items[i].type);
    VECTOR_PUSH(lowering->arena, types, LIR_I64);
    Body *body = begin_body(lowering, raiser);
    LirTerms parameters = own_parameters(body);
    LirTerm site = VECTOR_POP(&parameters);
    RuntimeCall call = {.name = model->name, .returns = model->returns};
    pass(body, &call, body->runtime);
    VECTOR_EACH (parameter, &parameters)
        pass(body, &call, *parameter);
    if (call.name)
        make_call(body, call);
    make_call(body, call_to_error_trace(body, site));
    if (raiser->attributes & LIR_NO_RETURN)
        end_program(body);
    lir_return(body->builder, (LirTerms){0});
}

// There is one raiser for each runtime function, which keeps each failing path short.
static LirSymbol *find_raiser(Body *body, const RuntimeCall *call) {
    Lowering *lowering = body->lowering;
    bool is_fatal = !can_be_caught(body);
    const char *name = string_format(lowering->arena, "mir14.%s.%s", is_fatal ? "die" : "fail",
                                     call->name ? call->name : "pending");
    LirSymbol *raiser = lir_find_symbol(lowering->module, name);
    if (!raiser) {
        raiser = declare_function(lowering, name);
        raiser->attributes = LIR_COLD | LIR_NO_INLINE | (is_fatal ? LIR_NO_RETURN : 0);
        define_raiser(lowering, raiser, call);
    }
    return raiser;
}

static void call_raiser(Body *body, RuntimeCall call, uint32_t site) {
    LirSymbol *raiser = find_raiser(body, &call);
    LirTerms arguments = begin_arguments(body);
    for (size_t i = 1; i < call.arguments.count; i++)
        VECTOR_PUSH(body->arena, &arguments, call.arguments.items[i]);
    VECTOR_PUSH(body->arena, &arguments, lir_int(site));
    lir_call(body->builder, lir_address(raiser), &raiser->signature, arguments);
    if (!can_be_caught(body))
        lir_unreachable(body->builder);
}

Lowered raise_by(Body *body, RuntimeCall call) {
    if (is_reachable(body))
        call_raiser(body, call, current_site(body));
    if (is_reachable(body))
        propagate(body, (Values){0});
    return value_never(body);
}

// A call stack does not show a tail call, even one that was compiled as an ordinary call.
static uint32_t site_of_call(Body *body) {
    return body->clone && !body->node->mir->is_tail ? current_site(body) : 0;
}

void check_status(Body *body, LirTerm has_failed) {
    LirBlock *succeeded = lir_if(body->builder, has_failed, LIR_UNLIKELY);
    uint32_t site = site_of_call(body);
    if (is_reachable(body) && (site != 0 || !can_be_caught(body)))
        call_raiser(body, (RuntimeCall){0}, site);
    if (is_reachable(body))
        propagate(body, body->taken);
    body->builder->block = succeeded;
}

void record_call(Body *body) {
    LirSite site = {.number = site_of_call(body)};
    if (is_reachable(body) && site.number != 0)
        VECTOR_LAST(&body->builder->block->instructions).site =
            arena_copy(body->lowering->arena, &site, 1, sizeof site);
}

// The table has only calls of the module's own functions, so one of those reads it.
static LirSymbol *find_stack_reader(Lowering *lowering) {
    static const char name[] = "mir14.call_stack";
    LirSymbol *reader = lir_find_symbol(lowering->module, name);
    if (reader)
        return reader;
    reader = declare_function(lowering, name);
    reader->attributes = LIR_COLD | LIR_NO_INLINE;
    VECTOR_PUSH(lowering->arena, &reader->signature.results, LIR_PTR);
    Body *body = begin_body(lowering, reader);
    lir_return(body->builder,
               make_call(body, call_to_compiled_call_stack(body, call_table(lowering))));
    return reader;
}

Lowered read_call_stack(Body *body) {
    LirSymbol *reader = find_stack_reader(body->lowering);
    LirTerms results =
        lir_call(body->builder, lir_address(reader), &reader->signature, begin_arguments(body));
    record_call(body);
    return owned(body, take_parts(&results, type_of_kinds(body->types, KIND_STRING)));
}

LirBlock *unless(Body *body, LirTerm condition) {
    LirBlock *fails = lir_if(body->builder, condition, LIR_LIKELY);
    LirBlock *holds = body->builder->block;
    body->builder->block = fails;
    return holds;
}

void check_error(Body *body) {
    LirPlace place = {body->runtime, RUNTIME_ERROR_OFFSET, LIR_I64, LIR_ANY_REGION};
    LirBlock *fine = unless(body, emit(body, LIR_EQ, lir_load(body->builder, place), lir_int(0)));
    raise_by(body, (RuntimeCall){0});
    body->builder->block = fine;
}

Lowered check_argument_type(Body *body, const char *callee, size_t position, const char *expected,
                            const Type *fitting, Lowered argument) {
    LirBlock *fits = unless(body, value_has_type(body, argument, fitting));
    RuntimeCall call =
        call_to_raise_argument(body, callee, lir_int((int64_t)position), expected, argument);
    raise_by(body, call);
    body->builder->block = fits;
    return value_as(body, argument, fitting);
}

Lowered check_argument(Body *body, const char *callee, size_t position, const char *expected,
                       Kinds kinds, Lowered argument) {
    const Type *fitting = type_within(body->types, argument.type, kinds);
    argument = check_argument_type(body, callee, position, expected, fitting, argument);
    return value_within(body, argument, kinds);
}

Lowered check_result(Body *body, Lowered result) {
    // A call that fails gives null, so only the path that succeeds has a count to answer for.
    result = handed_on(body, result);
    check_error(body);
    return owned(body, result);
}

Lowered call_checked(Body *body, RuntimeCall call, const Type *type) {
    return check_result(body, call_for(body, call, type));
}
