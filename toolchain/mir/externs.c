#include "mir/externs.h"

#include "mir/lexer.h"
#include "runtime/contract/layout.h"
#include "support/suggestion.h"

#include <string.h>

static const MirTypeKind c_kinds[] = {
    MIR_TYPE_I32, MIR_TYPE_I64,  MIR_TYPE_I8,      MIR_TYPE_I16,   MIR_TYPE_U32,
    MIR_TYPE_U64, MIR_TYPE_U8,   MIR_TYPE_U16,     MIR_TYPE_F32,   MIR_TYPE_F64,
    MIR_TYPE_PTR, MIR_TYPE_BOOL, MIR_TYPE_CSTRING, MIR_TYPE_BYTES, MIR_TYPE_FUNC,
};

static const char *name_of(MirTypeKind kind) {
    return mir_type_name((MirType){.kind = kind});
}

MirTypeKind mir_c_type_named(Text word) {
    for (size_t i = 0; i < COUNT_OF(c_kinds); i++)
        if (text_equal(word, text_of(name_of(c_kinds[i]))))
            return c_kinds[i];
    return MIR_TYPE_ANY;
}

void mir_fail_c_type(Session *session, Location location, const char *found) {
    Suggestion suggestion = {.wanted = found};
    for (size_t i = 0; i < COUNT_OF(c_kinds); i++)
        suggestion_consider(&suggestion, name_of(c_kinds[i]));
    fail_at(session, location,
            "expected a C type (i8..i64, u8..u64, f32, f64, bool, ptr, cstring, bytes or func), "
            "found '%s'%s",
            found, suggestion_text(session->arena, &suggestion));
}

static bool is_scalar(const MirType *type) {
    return type->kind == MIR_TYPE_BOOL || (type->kind >= MIR_TYPE_I8 && type->kind <= MIR_TYPE_PTR);
}

static bool can_come_from_c(const MirType *type) {
    return is_scalar(type) || type->kind == MIR_TYPE_CSTRING;
}

static _Noreturn void reject_type(Session *session, Location line, const char *subject,
                                  const MirType *type) {
    bool is_pointer = type->kind != MIR_TYPE_ANY && mir_is_c_pointer(type);
    fail_at(session, mir_at_column(line, type->column), "%s the type '%s'%s", subject,
            mir_type_name(*type), is_pointer ? "; write 'ptr'" : "");
}

static void check_callback(Session *session, Location line, const MirType *type) {
    const MirFunction *callback = type->signature;
    Location location = mir_at_column(line, type->column);
    if (!callback)
        fail_at(session, location, "the type 'func' of an extern needs its parameters");
    if (callback->is_variadic)
        fail_at(session, location, "a callback cannot be variadic");
    if (callback->parameters.count > CALLBACK_PARAMETER_LIMIT)
        fail_at(session, location, "a callback has at most %d parameters",
                CALLBACK_PARAMETER_LIMIT);
    VECTOR_EACH (parameter, &callback->parameters)
        if (!can_come_from_c(&parameter->type))
            reject_type(session, line, "a callback cannot take", &parameter->type);
    // Nothing would own the bytes of a string once the callback had returned.
    if (callback->result.kind != MIR_TYPE_NULL && !is_scalar(&callback->result))
        reject_type(session, line, "a callback cannot return", &callback->result);
}

void mir_check_extern(Session *session, const MirFunction *function) {
    Location line = function->location;
    const char *symbol = mir_symbol_of(function);
    if (!mir_is_word(text_of(symbol)))
        fail_at(session, line, "'%s' cannot be the name of a C function", symbol);
    // Compiled code would reach the runtime's own function, with the wrong arguments.
    if (strncmp(symbol, "mir14_", strlen("mir14_")) == 0)
        fail_at(session, line, "the C names that start with 'mir14_' are the runtime's");
    if (function->is_variadic && function->parameters.count == 0)
        fail_at(session, line, "a variadic extern needs a parameter before '...'");
    VECTOR_EACH (parameter, &function->parameters)
        if (parameter->type.kind == MIR_TYPE_FUNC)
            check_callback(session, line, &parameter->type);
    if (function->result.kind != MIR_TYPE_NULL && !can_come_from_c(&function->result))
        reject_type(session, line, "an extern cannot return", &function->result);
}

static bool is_same_signature(const MirFunction *left, const MirFunction *right) {
    if (!left || !right)
        return left == right;
    if (left->result.kind != right->result.kind || left->is_variadic != right->is_variadic ||
        left->parameters.count != right->parameters.count)
        return false;
    for (size_t i = 0; i < left->parameters.count; i++) {
        const MirType *first = &left->parameters.items[i].type;
        const MirType *second = &right->parameters.items[i].type;
        if (first->kind != second->kind || !is_same_signature(first->signature, second->signature))
            return false;
    }
    return true;
}

bool mir_repeats(const MirFunction *earlier, const MirFunction *later) {
    if (earlier->is_private != later->is_private)
        return false;
    if (earlier->is_constant && later->is_constant)
        return mir_same_literal(mir_constant_value(earlier), mir_constant_value(later));
    return earlier->kind == MIR_FUNCTION_EXTERN && later->kind == MIR_FUNCTION_EXTERN &&
           string_equal(mir_symbol_of(earlier), mir_symbol_of(later)) &&
           is_same_signature(earlier, later);
}

const MirType *mir_c_argument_type(const MirFunction *function, size_t position) {
    static const MirType extra = {.kind = MIR_TYPE_ANY};
    return position < function->parameters.count ? &function->parameters.items[position].type
                                                 : &extra;
}

bool mir_is_c_pointer(const MirType *type) {
    return type->kind == MIR_TYPE_PTR || !is_scalar(type);
}

const char *mir_c_expected(const MirType *type) {
    switch (type->kind) {
    case MIR_TYPE_ANY:
        return "a number, a string or a buffer";
    case MIR_TYPE_BOOL:
        return "bool";
    case MIR_TYPE_F32:
    case MIR_TYPE_F64:
        return "float";
    case MIR_TYPE_BYTES:
    case MIR_TYPE_CSTRING:
        return "string";
    case MIR_TYPE_FUNC:
        return "func";
    default:
        return "int";
    }
}

const char *mir_c_signature_text(Arena *arena, const MirFunction *function) {
    const char *list = "";
    VECTOR_EACH (parameter, &function->parameters)
        list = string_format(arena, "%s%s%s", list, *list ? ", " : "",
                             mir_c_type_text(arena, &parameter->type));
    bool has_result = function->result.kind != MIR_TYPE_NULL;
    return string_format(arena, "(%s%s)%s%s", list, function->is_variadic ? ", ..." : "",
                         has_result ? ": " : "", has_result ? name_of(function->result.kind) : "");
}

const char *mir_c_type_text(Arena *arena, const MirType *type) {
    if (!type->signature)
        return name_of(type->kind);
    return string_format(arena, "func%s", mir_c_signature_text(arena, type->signature));
}
