// Built-ins. The columns of builtins.def say how to check and call any of them; a few that matter
// in loops are written in line instead.
#include "lower/arrays.h"
#include "lower/checked.h"
#include "lower/externs.h"
#include "lower/failure.h"
#include "lower/maps.h"
#include "lower/nodes.h"
#include "lower/raise.h"
#include "lower/records.h"
#include "lower/strings.h"
#include "lower/suspension.h"
#include "mir/builtin_types.h"

static size_t receiver_count(const Builtin *builtin) {
    return builtin->receiver != BUILTIN_NONE;
}

static BuiltinKind operand_kind(const Builtin *builtin, size_t position) {
    size_t first = receiver_count(builtin);
    return position < first ? builtin->receiver : builtin->parameters[position - first];
}

static Returns returns_of(BuiltinKind result) {
    switch (result) {
    case BUILTIN_VOID:
    case BUILTIN_NEVER:
        return RETURNS_NOTHING;
    case BUILTIN_BOOL:
    case BUILTIN_INT:
        return RETURNS_WORD;
    case BUILTIN_FLOAT:
        return RETURNS_FLOAT;
    case BUILTIN_OPTIONAL_INT:
    case BUILTIN_OPTIONAL_FLOAT:
    case BUILTIN_OPTIONAL_STRING:
    case BUILTIN_FOREIGN:
    case BUILTIN_ELEMENT:
    case BUILTIN_SENT:
    case BUILTIN_YIELDED:
    case BUILTIN_OUTCOME:
        return RETURNS_VALUE;
    default:
        return RETURNS_POINTER;
    }
}

static RuntimeCall builtin_call(Body *body, const Builtin *builtin, const Lowered *operands) {
    RuntimeCall call = {.name = builtin->symbol, .returns = returns_of(builtin->result)};
    pass(body, &call, body->runtime);
    // These may write a cache or errno, which compiled code never reads and nothing relies on.
    if (builtin->effect == EFFECT_PURE &&
        (call.returns == RETURNS_WORD || call.returns == RETURNS_FLOAT))
        call.attributes = LIR_READS_ONLY;
    for (size_t i = 0; i < receiver_count(builtin) + builtin->parameter_count; i++) {
        BuiltinKind kind = operand_kind(builtin, i);
        if (!builtin_expected(kind))
            pass_value(body, &call, operands[i]);
        else
            pass(body, &call,
                 kind == BUILTIN_BOOL ? value_word(body, operands[i]) : operands[i].payload);
    }
    return call;
}

static bool makes_array(const Builtin *builtin) {
    return builtin->result == BUILTIN_ELEMENTS || builtin->result == BUILTIN_KEYS ||
           builtin->result == BUILTIN_STRINGS || builtin->result == BUILTIN_INTS;
}

static const Type *result_type(Body *body, const Builtin *builtin, const Lowered *operands) {
    Kinds kinds = builtin_kinds(builtin->result);
    if (kinds != 0 || builtin->result == BUILTIN_NEVER)
        return type_of_kinds(body->types, kinds);
    if (builtin->result == BUILTIN_FOREIGN)
        return body->lowering->typed->foreign.type;
    if (builtin->result == BUILTIN_WEAK || builtin->result == BUILTIN_FIBER)
        return current_fact(body)->type;
    // Null keeps the type from being empty where the call can only fail.
    if (builtin->result >= BUILTIN_SENT && builtin->result <= BUILTIN_OUTCOME)
        return type_union(body->types, current_fact(body)->type, value_null(body).type);
    if (makes_array(builtin))
        return current_fact(body)->made->type;
    return type_union(body->types, slot_type(body->lowering->typed, operands[0].type, SLOT_ELEMENT),
                      value_null(body).type);
}

Lowered fail_in_builtin(Body *body, const Builtin *builtin, const Lowered *operands) {
    RuntimeCall call = builtin_call(body, builtin, operands);
    return raise_by(body, call);
}

Lowered call_builtin(Body *body, const Builtin *builtin, const Lowered *operands) {
    if (!is_reachable(body))
        return value_never(body);
    bool can_fail = builtin->effect >= EFFECT_FAILS;
    if (builtin->result == BUILTIN_NEVER && can_fail)
        return fail_in_builtin(body, builtin, operands);
    RuntimeCall call = builtin_call(body, builtin, operands);
    const Type *type = result_type(body, builtin, operands);
    Listing listing = list_held_values(body, builtin_may_suspend(body, builtin));
    Lowered result = call_for(body, call, type);
    unlist_held_values(body, listing);
    if (can_fail)
        result = check_result(body, result);
    if (makes_array(builtin) && builtin->receiver == BUILTIN_MAP)
        adopt_listing(body, result);
    else if (makes_array(builtin))
        adopt_array(body, result);
    return result;
}

static Lowered itself(Body *body, const Builtin *builtin, const Lowered *operands) {
    if (builtin->result == BUILTIN_FLOAT)
        return value_of(body, KIND_FLOAT, value_to_float(body, operands[0]));
    return operands[0];
}

static Lowered square_root(Body *body, const Builtin *builtin, const Lowered *operands) {
    LirTerm number = itself(body, builtin, operands).payload;
    return value_of(body, KIND_FLOAT, lir_unary(body->builder, LIR_SQRT, LIR_F64, number));
}

static Lowered absolute(Body *body, const Builtin *builtin, const Lowered *operands) {
    LirTerm word = value_word(body, operands[0]);
    if (builtin->result == BUILTIN_FLOAT)
        return value_from_words(body, operands[0].type, word,
                                emit(body, LIR_AND, word, lir_int(INT64_MAX)));
    LirTerm is_negative = emit(body, LIR_LT, word, lir_int(0));
    LirTerm negated = emit(body, LIR_SUB, lir_int(0), word);
    return value_of(body, KIND_INT, lir_select(body->builder, is_negative, negated, word));
}

// For toInteger and floor.
static Lowered whole_part(Body *body, const Builtin *builtin, const Lowered *operands) {
    LirBuilder *builder = body->builder;
    Merge merge = {0};
    LirBlock *out_of_range = NULL;
    Lowered whole = truncate_float(body, operands[0].payload, &out_of_range);
    if (builtin_is(builtin, "mir14_float_floor")) {
        LirTerm is_above = emit(body, LIR_LT, operands[0].payload, value_to_float(body, whole));
        LirTerm excess = lir_unary(builder, LIR_CONVERT, LIR_I64, is_above);
        whole.payload = emit(body, LIR_SUB, whole.payload, excess);
    }
    merge_add(body, &merge, whole, out_of_range);
    return merge_end(body, &merge, fail_in_builtin(body, builtin, operands));
}

static const struct {
    const char *symbol;
    Lowered (*lower)(Body *body, const Builtin *builtin, const Lowered *operands);
} in_line[] = {
    {"mir14_array_get", array_get},
    {"mir14_array_set", array_set},
    {"mir14_array_push", array_push},
    {"mir14_array_pop", array_pop},
    {"mir14_array_insert", array_insert},
    {"mir14_array_remove", array_remove},
    {"mir14_array_slice", array_slice},
    {"mir14_array_rest", array_slice},
    {"mir14_array_length", array_length},
    {"mir14_array_is_empty", array_is_empty},
    {"mir14_map_has", map_has},
    {"mir14_map_get", map_get},
    {"mir14_map_set", map_set},
    {"mir14_string_length", string_length},
    {"mir14_string_is_empty", string_is_empty},
    {"mir14_string_get", string_get},
    {"mir14_string_contains", string_search},
    {"mir14_string_index_of", string_search},
    {"mir14_string_byte_at", string_byte_at},
    {"mir14_string_char_at", string_slice},
    {"mir14_string_substring", string_slice},
    {"mir14_to_string", value_to_string},
    {"mir14_raise_value", raise_value},
    {"mir14_checked_add", checked_add},
    {"mir14_checked_sub", checked_sub},
    {"mir14_checked_mul", checked_mul},
    {"mir14_int_itself", itself},
    {"mir14_int_to_float", itself},
    {"mir14_float_itself", itself},
    {"mir14_int_sqrt", square_root},
    {"mir14_float_sqrt", square_root},
    {"mir14_int_abs", absolute},
    {"mir14_float_abs", absolute},
    {"mir14_float_to_int", whole_part},
    {"mir14_float_floor", whole_part},
    {"mir14_c_read", access_raw_memory},
    {"mir14_c_write", access_raw_memory},
    {"mir14_c_read_float", access_raw_memory},
    {"mir14_c_write_float", access_raw_memory},
};

static Lowered check_parameter(Body *body, const Builtin *builtin, size_t position,
                               Lowered argument) {
    BuiltinKind kind = builtin->parameters[position];
    const char *expected = builtin_expected(kind);
    Kinds kinds = kind == BUILTIN_FLOAT ? KIND_NUMBER : builtin_kinds(kind);
    if (!expected)
        return argument;
    if (kinds == 0) {
        const Type *fitting =
            type_passing(body->types, argument.type, &(MirType){.kind = builtin_type(kind)});
        return check_argument_type(body, builtin->name, position + 1, expected, fitting, argument);
    }
    argument = check_argument(body, builtin->name, position + 1, expected, kinds, argument);
    if (kind == BUILTIN_FLOAT)
        return value_of(body, KIND_FLOAT, value_to_float(body, argument));
    return argument;
}

Lowered lower_builtin(Body *body, const Builtin *builtin, const Operands *operands) {
    Lowered checked[1 + BUILTIN_PARAMETER_LIMIT];
    size_t first = receiver_count(builtin);
    for (size_t i = 0; i < operands->count; i++)
        checked[i] = i < first ? operands->items[i]
                               : check_parameter(body, builtin, i - first, operands->items[i]);
    if (!is_reachable(body))
        return value_never(body);
    if (builtin->receiver == BUILTIN_MAP && checked[0].type->shapes.items[0]->kind == SHAPE_RECORD)
        return lower_record_method(body, builtin, checked);
    if (builtin_is(builtin, "mir14_call_stack"))
        return read_call_stack(body);
    for (size_t i = 0; i < COUNT_OF(in_line) && is_optimised(body); i++)
        if (builtin_is(builtin, in_line[i].symbol))
            return in_line[i].lower(body, builtin, checked);
    return call_builtin(body, builtin, checked);
}
