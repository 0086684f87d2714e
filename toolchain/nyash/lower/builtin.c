// The functions, boxes and type tests that every Nyash program has.
#include "nyash/lower/builder.h"

static const struct {
    const char *nyash;
    const char *mir;
} renamed_builtins[] = {
    {"panic", "raise"},
    {"error", "print_error"},
    {"println", "print"},
    {"env.console.log", "print"},
    {"env.console.println", "print"},
    {"env.console.warn", "print_error"},
    {"env.console.error", "print_error"},
    {"nyash.console.log", "print"},
    {"nyash.console.warn", "print_error"},
    {"nyash.console.error", "print_error"},
    {"env.get", "environment"},
    {"env.now_ms", "std_now_ms"},
};

void ny_suggest_builtins(Suggestion *suggestion) {
    for (size_t i = 0; i < COUNT_OF(renamed_builtins); i++)
        suggestion_consider(suggestion, renamed_builtins[i].nyash);
    suggestion_consider(suggestion, "assert");
    suggestion_consider(suggestion, "isType");
    builtin_suggest_functions(suggestion);
}

// A string literal, or a string in a StringBox; else NULL.
static const char *written_type(const Node *node) {
    if (node->kind == NODE_NEW && string_equal(node->name, "StringBox") &&
        node->children.count == 1)
        node = child(node, 0);
    if (node->kind != NODE_LITERAL || node->literal.kind != MIR_OPERAND_STRING)
        return NULL;
    return node->literal.string.bytes;
}

// No value has a type that the program does not know.
static MirOperand test_type(FunctionBuilder *builder, Location at, MirForm form, MirOperand value,
                            const char *name, MirRegister into) {
    MirType type = ny_lower_type(ny_find_type(builder->nyash, name, at));
    if (type.kind != MIR_TYPE_ANY)
        return ny_emit_typeop(builder, at, into, form, value, type);
    if (form == MIR_TYPEOP_IS)
        return mir_bool(false);
    ny_emit_type_error(builder, at,
                       string_format(builder->session->arena, "expected %s, found ", name), value);
    return value;
}

bool ny_lower_type_method(FunctionBuilder *builder, const Node *node, MirOperand receiver,
                          MirRegister into, MirOperand *result) {
    bool is_test = string_equal(node->name, "is");
    if ((!is_test && !string_equal(node->name, "as")) || node->children.count != 2)
        return false;
    const char *name = written_type(child(node, 1));
    if (name)
        *result = test_type(builder, node->location, is_test ? MIR_TYPEOP_IS : MIR_TYPEOP_AS,
                            receiver, name, into);
    return name != NULL;
}

static MirOperand lower_type_function(FunctionBuilder *builder, const char *callee, Location at,
                                      Nodes arguments, MirRegister into) {
    ny_check_count(builder, at, callee, 2, arguments.count);
    const char *name = written_type(arguments.items[1]);
    if (!name)
        fail_at(builder->session, arguments.items[1]->location,
                "the type must be a string literal");
    MirForm form = string_equal(callee, "isType") ? MIR_TYPEOP_IS : MIR_TYPEOP_AS;
    return test_type(builder, at, form, ny_lower_value(builder, arguments.items[0]), name, into);
}

static MirOperand lower_text(FunctionBuilder *builder, Location at, const Node *node,
                             MirRegister into) {
    return ny_emit_text(builder, at, into, ny_lower_value(builder, node));
}

static const char *mir_name_of(const char *name) {
    for (size_t i = 0; i < COUNT_OF(renamed_builtins); i++)
        if (string_equal(name, renamed_builtins[i].nyash))
            return renamed_builtins[i].mir;
    return name;
}

static const Builtin *shortest_builtin(const char *name) {
    const Builtin *builtin = NULL;
    for (size_t count = 0; !builtin && count <= BUILTIN_PARAMETER_LIMIT; count++)
        builtin = builtin_find(BUILTIN_NONE, name, count);
    return builtin;
}

bool ny_lower_builtin_call(FunctionBuilder *builder, const char *name, Location at, Nodes arguments,
                           MirRegister into, MirOperand *result) {
    *result = mir_null();
    if (string_equal(name, "assert")) {
        ny_lower_assert(builder, at, arguments);
        return true;
    }
    if (string_equal(name, "str")) {
        ny_check_count(builder, at, name, 1, arguments.count);
        *result = lower_text(builder, at, arguments.items[0], into);
        return true;
    }
    if (string_equal(name, "isType") || string_equal(name, "asType")) {
        *result = lower_type_function(builder, name, at, arguments, into);
        return true;
    }
    if (string_equal(name, "suspend") && arguments.count == 0) {
        *result = ny_emit_builtin(builder, at, into, name, OPERANDS(mir_null()));
        return true;
    }
    if (ny_lower_support_test(builder, name, at, arguments, result))
        return true;
    const char *mir_name = mir_name_of(name);
    const Builtin *builtin = builtin_find(BUILTIN_NONE, mir_name, arguments.count);
    builtin = builtin ? builtin : shortest_builtin(mir_name);
    if (!builtin)
        return false;
    ny_check_count(builder, at, name, builtin->parameter_count, arguments.count);
    MirOperands operands = {0};
    ny_lower_operands(builder, &operands, arguments);
    *result = ny_reflects_on_methods(mir_name)
                  ? ny_emit_method_reflection(builder, at, into, mir_name, operands)
                  : ny_emit_builtin(builder, at, into, mir_name, operands);
    return true;
}

// fn(a, b) { return name(a, b) }
static Node *forwarding_lambda(Session *session, const Node *name, size_t count) {
    Location at = name->location;
    Node *lambda = ny_node_new(session, NODE_LAMBDA, at, NULL);
    Node *call = ny_node_new(session, NODE_CALL, at,
                             arena_copy(session->arena, name, 1, sizeof *name), NULL);
    for (size_t i = 0; i < count; i++) {
        Node *parameter = ny_node_named(session, NODE_NAME, at, "argument", NULL);
        parameter->variable = ARENA_NEW(session->arena, Variable);
        *parameter->variable = (Variable){.name = parameter->name, .location = at};
        ny_node_add(session, lambda, parameter);
        ny_node_add(session, call, parameter);
    }
    ny_node_add(session, lambda, ny_node_new(session, NODE_RETURN, at, call, NULL));
    return lambda;
}

bool ny_lower_builtin_value(FunctionBuilder *builder, const Node *name, MirRegister into,
                            MirOperand *result) {
    const Builtin *builtin = shortest_builtin(mir_name_of(name->name));
    if (!builtin && !string_equal(name->name, "str") && !string_equal(name->name, "assert"))
        return false;
    size_t count = builtin ? builtin->parameter_count : 1;
    *result = ny_lower_lambda(builder, forwarding_lambda(builder->session, name, count), into);
    return true;
}

// Gives the argument if it is of the type, and otherwise `fallback`. An int serves as a float.
static MirOperand lower_wrapper(FunctionBuilder *builder, const Node *node, MirType type,
                                MirOperand fallback, MirRegister into) {
    Location at = node->location;
    if (node->children.count == 0)
        return fallback;
    ny_check_count(builder, at, node->name, 1, node->children.count);
    MirOperand value = ny_lower_value(builder, child(node, 0));
    if (value.kind == fallback.kind)
        return value;
    into = ny_scratch_register(builder, into);
    MirBlock *fits = ny_new_block(builder, "fits");
    MirBlock *other = ny_new_block(builder, "other");
    MirBlock *end = ny_new_block(builder, "end");
    ny_emit_copy(builder, at, into, fallback);
    ny_emit_branch(builder, at, ny_emit_typeop(builder, at, ANYWHERE, MIR_TYPEOP_IS, value, type),
                   fits, type.kind == MIR_TYPE_FLOAT ? other : end);
    ny_begin_block(builder, other);
    ny_emit_branch(builder, at,
                   ny_emit_typeop(builder, at, ANYWHERE, MIR_TYPEOP_IS, value,
                                  (MirType){.kind = MIR_TYPE_INT}),
                   fits, end);
    ny_begin_block(builder, fits);
    ny_emit(builder, at, into,
            (MirInstruction){MIR_CAST, .type = type, .operands = OPERANDS(value)});
    ny_enter_block(builder, end, at);
    return mir_register(into);
}

// `new Array(count, value)`, where both may be left out.
static MirOperand lower_array(FunctionBuilder *builder, const Node *node, MirRegister into) {
    Location at = node->location;
    if (node->children.count > 2)
        fail_at(builder->session, at, "'%s' takes at most a length and a value, not %zu arguments",
                node->name, node->children.count);
    MirOperands given = {0};
    ny_lower_operands(builder, &given, node->children);
    MirOperand array = ny_emit_call(builder, at, ny_scratch_register(builder, into), MIR_CALL_NEW,
                                    "ArrayBox", (MirOperands){0});
    if (given.count > 0)
        ny_emit_call(
            builder, at, NOWHERE, MIR_BOXCALL_METHOD, "resize",
            OPERANDS(array, given.items[0], given.count > 1 ? given.items[1] : mir_null()));
    return array;
}

bool ny_lower_builtin_new(FunctionBuilder *builder, const Node *node, MirRegister into,
                          MirOperand *result) {
    MirType type = ny_lower_type(ny_find_type(builder->nyash, node->name, node->location));
    switch (type.kind) {
    case MIR_TYPE_ARRAY:
        *result = lower_array(builder, node, into);
        return true;
    case MIR_TYPE_MAP:
        ny_check_count(builder, node->location, node->name, 0, node->children.count);
        *result = ny_emit_call(builder, node->location, into, MIR_CALL_NEW, mir_type_name(type),
                               (MirOperands){0});
        return true;
    case MIR_TYPE_NULL:
        ny_check_count(builder, node->location, node->name, 0, node->children.count);
        *result = mir_null();
        return true;
    case MIR_TYPE_BOOL:
        *result = lower_wrapper(builder, node, type, mir_bool(false), into);
        return true;
    case MIR_TYPE_INT:
        *result = lower_wrapper(builder, node, type, mir_int(0), into);
        return true;
    case MIR_TYPE_FLOAT:
        *result = lower_wrapper(builder, node, type, mir_float(0), into);
        return true;
    case MIR_TYPE_STRING:
        *result = lower_wrapper(builder, node, type, mir_string(text_of("")), into);
        return true;
    default:
        return false;
    }
}
