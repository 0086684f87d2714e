// Lambdas. What one captures becomes the first parameters of its function, which `bind` fixes.
#include "nyash/lower/builder.h"

static FunctionBuilder begin_lambda(FunctionBuilder *outer, MirFunction *function) {
    FunctionBuilder lambda = ny_begin_function(outer->program, function, outer->box);
    lambda.outer = outer;
    lambda.is_static = outer->is_static;
    lambda.handler_depth = outer->handler_depth;
    return lambda;
}

static void add_capture_parameters(const FunctionBuilder *lambda) {
    Arena *arena = lambda->session->arena;
    MirFunction *function = lambda->function;
    __typeof__(function->parameters) written = function->parameters;
    function->parameters = (__typeof__(written)){0};
    VECTOR_EACH (capture, &lambda->captures)
        VECTOR_PUSH(arena, &function->parameters, (MirParameter){.reg = (*capture)->reg});
    VECTOR_EACH (parameter, &written)
        VECTOR_PUSH(arena, &function->parameters, *parameter);
}

// What the lambda captures, as `builder` holds it. If that is a lambda too, it captures the same.
static MirOperands captured_values(FunctionBuilder *builder, const FunctionBuilder *lambda) {
    MirOperands values = {0};
    VECTOR_EACH (capture, &lambda->captures)
        VECTOR_PUSH(builder->session->arena, &values,
                    mir_register(ny_find_local(builder, (*capture)->variable)->reg));
    return values;
}

static Parameters parameters_of(Arena *arena, const Node *node) {
    Parameters parameters = {0};
    for (size_t i = 0; i + 1 < node->children.count; i++) {
        const Node *name = child(node, i);
        VECTOR_PUSH(arena, &parameters,
                    (Parameter){.name = name->name,
                                .location = name->location,
                                .initial = name->children.count > 0 ? child(name, 0) : NULL,
                                .variable = name->variable});
    }
    return parameters;
}

// Makes a function for each number of arguments, all of one name, and gives the shortest. That one
// computes every default, so the others can take just what it captures.
static FunctionBuilder lower_overloads(FunctionBuilder *outer, const FunctionBuilder *body,
                                       const Parameters *parameters) {
    Location at = body->function->location;
    FunctionBuilder shortest = {0};
    for (size_t given = 0; given <= parameters->count; given++) {
        if (given < parameters->count && !parameters->items[given].initial)
            continue;
        FunctionBuilder overload =
            begin_lambda(outer, shortest.function ? mir_add_function(outer->nyash->program, NULL,
                                                                     shortest.function->name, at)
                                                  : ny_add_helper(outer, "fn", at));
        captured_values(&overload, &shortest);
        MirOperands operands = captured_values(&overload, body);
        ny_complete_parameters(&overload, parameters, given);
        operands = ny_pass_parameters(&overload, parameters, operands);
        ny_emit_return(&overload, at,
                       ny_emit_call(&overload, at, ANYWHERE, MIR_CALL_FUNCTION,
                                    body->function->name, operands));
        ny_end_function(&overload, at);
        add_capture_parameters(&overload);
        if (!shortest.function)
            shortest = overload;
    }
    return shortest;
}

MirOperand ny_lower_lambda(FunctionBuilder *builder, const Node *node, MirRegister into) {
    FunctionBuilder lambda = begin_lambda(builder, ny_add_helper(builder, "fn", node->location));
    Parameters parameters = parameters_of(builder->session->arena, node);
    VECTOR_EACH (parameter, &parameters)
        ny_add_parameter(&lambda, parameter->name);
    bool has_defaults = parameters.count > 0 && VECTOR_LAST(&parameters).initial;
    lambda.takes_cells = has_defaults;
    ny_claim_result(&lambda, node->type, node->location);
    ny_lower_body(&lambda, &parameters, 0, VECTOR_LAST(&node->children));
    add_capture_parameters(&lambda);
    if (has_defaults)
        lambda = lower_overloads(builder, &lambda, &parameters);
    return ny_emit_call(builder, node->location, into, MIR_CALL_BIND, lambda.function->name,
                        captured_values(builder, &lambda));
}
