#include "lower/body.h"

LirSymbol *declare_function(Lowering *lowering, const char *name) {
    LirSymbol *function = lir_add_symbol(lowering->module, LIR_FUNCTION, LIR_INTERNAL, name);
    if (!lowering->instance)
        VECTOR_PUSH(lowering->arena, &function->signature.parameters, LIR_PTR);
    return function;
}

Body *begin_body(Lowering *lowering, LirSymbol *function) {
    LirBuilder *builder = ARENA_NEW(lowering->arena, LirBuilder);
    *builder = lir_begin(lowering->module, function);
    Body *body = ARENA_NEW(lowering->arena, Body);
    *body = (Body){.lowering = lowering,
                   .arena = lowering->scratch,
                   .types = lowering->typed->types,
                   .builder = builder,
                   .runtime = lowering->instance ? lir_address(lowering->instance)
                                                 : lir_parameter(builder, builder->block, 0)};
    return body;
}

LirTerms begin_arguments(const Body *body) {
    LirTerms arguments = {0};
    if (!body->lowering->instance)
        VECTOR_PUSH(body->arena, &arguments, body->runtime);
    return arguments;
}

LirTerms own_parameters(const Body *body) {
    const LirBlock *entry = body->builder->function->blocks.items[0];
    LirTerms parameters = {0};
    for (size_t i = body->lowering->instance ? 0 : 1; i < entry->parameters.count; i++)
        VECTOR_PUSH(body->arena, &parameters, lir_parameter(body->builder, entry, i));
    return parameters;
}

LirSymbol *import_function(Lowering *lowering, const char *name, const LirSignature *signature) {
    LirSymbol *function = lir_find_symbol(lowering->module, name);
    if (!function) {
        function = lir_add_symbol(lowering->module, LIR_FUNCTION, LIR_IMPORTED, name);
        function->signature = *signature;
    }
    return function;
}

LirSymbol *add_constant(Lowering *lowering, const char *purpose) {
    const char *name =
        string_format(lowering->arena, "mir14.%s.%zu", purpose, lowering->module->symbols.count);
    return lir_add_symbol(lowering->module, LIR_CONSTANT, LIR_INTERNAL, name);
}

LirSymbol *c_string(Lowering *lowering, Text text) {
    LirSymbol *constant = table_get(&lowering->c_strings, text);
    if (constant)
        return constant;
    constant = add_constant(lowering, "text");
    Text bytes = {string_copy(lowering->arena, text.bytes, text.length), text.length + 1};
    VECTOR_PUSH(lowering->arena, &constant->data, (LirDatum){.type = LIR_U8, .bytes = bytes});
    table_set(lowering->arena, &lowering->c_strings, text, constant);
    return constant;
}
