// Default arguments. A shortened function computes the missing arguments, and calls the full one.
// Where a default and the body share a parameter, both functions call a third that takes its cell.
#include "nyash/lower/builder.h"

void ny_complete_parameters(FunctionBuilder *builder, const Parameters *parameters, size_t given) {
    for (size_t i = 0; i < parameters->count; i++) {
        const Parameter *parameter = &parameters->items[i];
        MirRegister reg = i < given ? ny_add_parameter(builder, parameter->name)
                                    : ny_variable_register(builder, parameter->name);
        if (i >= given)
            ny_lower_into(builder, parameter->initial, reg);
        ny_declare_local(builder, parameter->variable, reg);
    }
}

MirOperands ny_pass_parameters(FunctionBuilder *builder, const Parameters *parameters,
                               MirOperands operands) {
    VECTOR_EACH (parameter, parameters)
        VECTOR_PUSH(builder->session->arena, &operands,
                    mir_register(ny_find_local(builder, parameter->variable)->reg));
    return operands;
}

static MirOperands receiver_if_any(FunctionBuilder *builder, Location at) {
    MirOperands operands = {0};
    if (builder->box)
        VECTOR_PUSH(builder->session->arena, &operands, ny_lower_me(builder, at));
    return operands;
}

static MirOperands argument_values(FunctionBuilder *builder, const Function *full) {
    MirOperands operands = receiver_if_any(builder, full->location);
    VECTOR_EACH (parameter, &full->parameters) {
        const Local *local = ny_find_local(builder, parameter->variable);
        MirOperand value = ny_read_local(builder, parameter->location, local, ANYWHERE);
        VECTOR_PUSH(builder->session->arena, &operands, value);
    }
    return operands;
}

static void find_lambda(const Node *node, void *found) {
    *(bool *)found |= node->kind == NODE_LAMBDA;
}

bool ny_shares_with_defaults(const Function *function) {
    bool has_shared = false;
    bool has_lambda = false;
    VECTOR_EACH (parameter, &function->parameters) {
        if (has_shared && parameter->initial)
            ny_node_walk(parameter->initial, find_lambda, &has_lambda);
        has_shared |= parameter->variable->is_shared;
    }
    return has_lambda;
}

static const MirFunction *shared_body(FunctionBuilder *caller, const Function *full) {
    ProgramBuilder *program = caller->program;
    MirFunction *body = table_get(&program->bodies, TABLE_KEY(full));
    if (body)
        return body;
    body = ny_add_helper(caller, "body", full->location);
    table_set(caller->session->arena, &program->bodies, TABLE_KEY(full), body);
    FunctionBuilder builder = ny_begin_function(program, body, full->box);
    builder.is_static = full->is_static;
    builder.takes_cells = true;
    if (full->box)
        ny_declare_receiver(&builder);
    VECTOR_EACH (parameter, &full->parameters)
        ny_add_parameter(&builder, parameter->name);
    ny_lower_body(&builder, &full->parameters, full->box != NULL, full->body);
    return body;
}

static void return_call(FunctionBuilder *builder, Location at, MirForm form, const char *name,
                        MirOperands operands) {
    ny_emit_return(builder, at, ny_emit_call(builder, at, ANYWHERE, form, name, operands));
}

static void return_shared_body(FunctionBuilder *builder, const Function *full) {
    Location at = full->location;
    return_call(builder, at, MIR_CALL_FUNCTION, shared_body(builder, full)->name,
                ny_pass_parameters(builder, &full->parameters, receiver_if_any(builder, at)));
}

void ny_lower_sharing_function(FunctionBuilder *builder, const Function *function) {
    size_t first = function->box != NULL;
    for (size_t i = 0; i < function->parameters.count; i++)
        ny_declare_local(builder, function->parameters.items[i].variable,
                         builder->function->parameters.items[first + i].reg);
    return_shared_body(builder, function);
    ny_end_function(builder, function->location);
}

static bool may_be_overridden(const Function *function) {
    return function->box && function->box->has_children && !function->is_static &&
           !string_equal(function->name, "birth");
}

// The descendants of the method's box in which a call reaches another method. Theirs are new
// parameters, which no default of this one sees.
static Boxes overriders(const FunctionBuilder *builder, const Function *method) {
    Boxes boxes = {0};
    VECTOR_EACH (box, &builder->nyash->all_boxes)
        VECTOR_EACH (ancestor, &(*box)->lineage)
            if (*ancestor == method->box && (*box)->mir &&
                ny_choose_method(*box, method->name, method->parameters.count) != method)
                VECTOR_PUSH(builder->session->arena, &boxes, *box);
    return boxes;
}

static void share_unless_overridden(FunctionBuilder *builder, const Function *full, Boxes others) {
    Location at = full->location;
    if (others.count > 0) {
        MirBlock *own = ny_new_block(builder, "own");
        ny_emit_require_one_of(builder, at, ny_lower_me(builder, at), others, own);
        return_call(builder, at, MIR_BOXCALL_METHOD, full->name, argument_values(builder, full));
        ny_begin_block(builder, own);
    }
    return_shared_body(builder, full);
}

static void lower_forwarding(ProgramBuilder *program, Function *function, bool dispatches) {
    const Function *full = function->full;
    Location at = function->location;
    // A later method may have replaced the one that has the defaults.
    const Function *target =
        full->box ? ny_choose_method(full->box, full->name, full->parameters.count) : full;
    ny_bind_function(program->nyash, function);
    FunctionBuilder builder = ny_begin_function(program, function->mir, function->box);
    builder.is_static = function->is_static;
    if (function->box)
        ny_declare_receiver(&builder);
    ny_complete_parameters(&builder, &full->parameters, function->parameters.count);
    if (target == full && ny_shares_with_defaults(full))
        share_unless_overridden(&builder, full,
                                dispatches ? overriders(&builder, full) : (Boxes){0});
    else if (dispatches)
        return_call(&builder, at, MIR_BOXCALL_METHOD, full->name, argument_values(&builder, full));
    else
        return_call(&builder, at, MIR_CALL_FUNCTION, target->mir->name,
                    argument_values(&builder, full));
    ny_end_function(&builder, at);
}

void ny_lower_shortened(ProgramBuilder *program, Function *function) {
    lower_forwarding(program, function, may_be_overridden(function));
}

const Function *ny_exact_method(FunctionBuilder *builder, const Function *method) {
    if (!method->full || !may_be_overridden(method))
        return method;
    Table *known = &builder->program->exact_methods;
    Function *exact = table_get(known, TABLE_KEY(method));
    if (exact)
        return exact;
    exact = arena_copy(builder->session->arena, method, 1, sizeof *method);
    exact->mir = ny_add_helper(builder, "defaults", method->location);
    table_set(builder->session->arena, known, TABLE_KEY(method), exact);
    lower_forwarding(builder->program, exact, false);
    return exact;
}
