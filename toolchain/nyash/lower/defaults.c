// Default arguments. A shortened function computes the missing arguments, and calls the full one.
#include "nyash/lower/builder.h"

MirOperands ny_complete_arguments(FunctionBuilder *builder, const Parameters *parameters,
                                  size_t given, MirOperands operands) {
    for (size_t i = 0; i < parameters->count; i++) {
        const Parameter *parameter = &parameters->items[i];
        MirRegister reg = i < given ? ny_add_parameter(builder, parameter->name)
                                    : ny_variable_register(builder, parameter->name);
        if (i >= given)
            ny_lower_into(builder, parameter->initial, reg);
        ny_declare_local(builder, parameter->variable, reg);
    }
    VECTOR_EACH (parameter, parameters) {
        const Local *local = ny_find_local(builder, parameter->variable);
        MirOperand value = ny_read_local(builder, parameter->location, local, ANYWHERE);
        VECTOR_PUSH(builder->session->arena, &operands, value);
    }
    return operands;
}

static bool may_be_overridden(const Function *function) {
    return function->box && function->box->has_children && !function->is_static &&
           !string_equal(function->name, "birth");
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
    MirOperands operands = {0};
    if (function->box) {
        ny_declare_receiver(&builder);
        VECTOR_PUSH(builder.session->arena, &operands, ny_lower_me(&builder, at));
    }
    operands =
        ny_complete_arguments(&builder, &full->parameters, function->parameters.count, operands);
    MirOperand result =
        dispatches
            ? ny_emit_call(&builder, at, ANYWHERE, MIR_BOXCALL_METHOD, full->name, operands)
            : ny_emit_call(&builder, at, ANYWHERE, MIR_CALL_FUNCTION, target->mir->name, operands);
    ny_emit_return(&builder, at, result);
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
