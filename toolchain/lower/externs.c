// Calls of externs: their arguments are checked and converted from the left, and passed directly.
#include "lower/externs.h"

#include "lower/failure.h"
#include "mir/c_calls.h"
#include "mir/externs.h"

#include <string.h>

LirType c_type(const MirType *type) {
    switch (type->kind) {
    case MIR_TYPE_I8:
        return LIR_I8;
    case MIR_TYPE_I16:
        return LIR_I16;
    case MIR_TYPE_I32:
        return LIR_I32;
    case MIR_TYPE_BOOL:
    case MIR_TYPE_U8:
        return LIR_U8;
    case MIR_TYPE_U16:
        return LIR_U16;
    case MIR_TYPE_U32:
        return LIR_U32;
    case MIR_TYPE_F32:
        return LIR_F32;
    case MIR_TYPE_FLOAT:
    case MIR_TYPE_F64:
        return LIR_F64;
    case MIR_TYPE_CSTRING:
        return LIR_PTR;
    default:
        return LIR_I64;
    }
}

LirSignature *c_signature(Arena *arena, const MirFunction *function) {
    LirSignature *signature = ARENA_NEW(arena, LirSignature);
    VECTOR_EACH (parameter, &function->parameters)
        VECTOR_PUSH(arena, &signature->parameters, c_type(&parameter->type));
    if (function->result.kind != MIR_TYPE_NULL)
        VECTOR_PUSH(arena, &signature->results, c_type(&function->result));
    signature->fixed_count = function->is_variadic ? function->parameters.count : 0;
    return signature;
}

Kinds accepted_kinds(const MirType *type) {
    if (type->kind == MIR_TYPE_PTR)
        return KIND_INT | KIND_NULL;
    return ssa_type_kinds(type) == KIND_FLOAT ? KIND_NUMBER : ssa_type_kinds(type);
}

LirTerm scalar_to_c(Body *body, const MirType *type, Lowered value) {
    return ssa_type_kinds(type) == KIND_FLOAT ? value_to_float(body, value)
                                              : value_word(body, value);
}

Lowered scalar_from_c(Body *body, const MirType *type, LirTerm value) {
    return value_from_words(body, type_of_kinds(body->types, ssa_type_kinds(type)), lir_int(0),
                            value);
}

LirTerm new_slot(Body *body, uint64_t size) {
    return lir_slot(body->builder, lir_add_slot(body->builder, (LirSlot){.size = size}));
}

typedef struct Argument {
    const MirFunction *callee;
    size_t position;
    const MirType *type;
    Lowered value;
} Argument;

static Lowered check_kinds(Body *body, Argument argument, Kinds kinds) {
    return check_argument(body, argument.callee->name, argument.position + 1,
                          mir_c_expected(argument.type), kinds, argument.value);
}

// Those that are neither boxes nor strings, and are passed as their payloads.
static Kinds unconverted_kinds(const MirType *type) {
    if (type->kind == MIR_TYPE_ANY)
        return KIND_NULL | KIND_BOOL | KIND_NUMBER;
    return type->kind == MIR_TYPE_CSTRING ? KIND_NULL : KIND_NULL | KIND_INT;
}

// A literal's bytes are in the program already, with a NUL after them.
static LirSymbol *literal_bytes(Body *body, Argument argument) {
    MirOperand written = body->node->mir->operands.items[argument.position];
    if (written.kind != MIR_OPERAND_STRING ||
        (argument.type->kind != MIR_TYPE_BYTES &&
         memchr(written.string.bytes, '\0', written.string.length)))
        return NULL;
    return c_string(body->lowering, written.string);
}

static LirTerm string_to_c(Body *body, Argument argument) {
    LirSymbol *literal = literal_bytes(body, argument);
    if (literal)
        return lir_address(literal);
    Lowered string = value_within(body, argument.value, KIND_STRING);
    LirTerm scratch = new_slot(body, SHORT_STRING_LIMIT + 1);
    if (argument.type->kind == MIR_TYPE_BYTES)
        return make_call(body, call_to_to_c_bytes(body, string.payload, scratch)).items[0];
    LirTerm bytes = make_call(body, call_to_to_cstring(body, string, scratch)).items[0];
    check_error(body);
    return bytes;
}

// Gives a word. That of a closure is for lend_closure() to replace.
static LirTerm pointer_to_c(Body *body, Argument argument, Lowered proxy) {
    LirBuilder *builder = body->builder;
    Merge merge = {0};
    LirBlock *other = lir_if(builder, value_is(body, proxy, KIND_INT | KIND_BOX), LIR_EITHER);
    merge_add(body, &merge, value_of(body, KIND_INT, value_word(body, proxy)), other);
    bool takes_strings = argument.type->kind != MIR_TYPE_PTR && !argument.type->signature;
    if (takes_strings && (argument.value.type->kinds & KIND_STRING)) {
        other = lir_if(builder, value_is(body, argument.value, KIND_STRING), LIR_EITHER);
        LirTerm address = lir_unary(builder, LIR_BITS, LIR_I64, string_to_c(body, argument));
        merge_add(body, &merge, value_of(body, KIND_INT, address), other);
    }
    LirTerm word = value_word(body, check_kinds(body, argument, unconverted_kinds(argument.type)));
    return value_word(body, merge_end(body, &merge, value_of(body, KIND_INT, word)));
}

typedef struct ExternCall {
    const MirFunction *function;
    const Operands *operands;
    size_t count; // Of the operands that are not proxies.
    LirSignature *signature;
    LirTerms arguments;
} ExternCall;

static LirTerm convert_argument(Body *body, const ExternCall *call, size_t position) {
    const MirType *type = mir_c_argument_type(call->function, position);
    Argument argument = {call->function, position, type, call->operands->items[position]};
    if (!mir_is_c_pointer(type))
        return scalar_to_c(body, type, check_kinds(body, argument, accepted_kinds(type)));
    LirTerm word = pointer_to_c(body, argument, call->operands->items[call->count + position]);
    return c_type(type) == LIR_PTR ? lir_unary(body->builder, LIR_BITS, LIR_PTR, word) : word;
}

static void add_extra(Body *body, ExternCall *call, LirTerm extra) {
    VECTOR_PUSH(body->lowering->arena, &call->signature->parameters, extra.type);
    VECTOR_PUSH(body->arena, &call->arguments, extra);
}

// Where an argument goes depends on whether it is a float, which here is known only at run time. So
// the call fills every register that might be meant, with what the runtime has put in its place.
static void add_arranged_extras(Body *body, ExternCall *call, const Operands *extras) {
    size_t fixed_floats = 0;
    VECTOR_EACH (type, &call->signature->parameters)
        fixed_floats += lir_value_type(*type) == LIR_F64;
    size_t word_count = extras->count + EXTRA_REGISTER_LIMIT;
    LirTerm words = new_slot(body, 8 * (word_count + EXTRA_REGISTER_LIMIT));
    make_call(body, call_to_arrange_extras(body, extras, lir_int((int64_t)extras->count),
                                           lir_int((int64_t)(call->arguments.count - fixed_floats)),
                                           lir_int((int64_t)fixed_floats), words));
    for (size_t i = 0; i < word_count + EXTRA_REGISTER_LIMIT; i++) {
        LirPlace place = {words, 8 * (int64_t)i, i < word_count ? LIR_I64 : LIR_F64,
                          LIR_ANY_REGION};
        add_extra(body, call, lir_load(body->builder, place));
    }
}

static void add_extras(Body *body, ExternCall *call) {
    Operands extras = {0};
    bool are_known = true;
    for (size_t i = call->function->parameters.count; i < call->count; i++) {
        Lowered value = call->operands->items[i];
        Kinds kinds = value.type->kinds & KIND_FLOAT;
        kinds |= value.type->kinds == KIND_FLOAT ? 0 : KIND_INT;
        are_known &= kinds != KIND_NUMBER;
        LirTerm tag = lir_select(body->builder, value_is(body, value, KIND_FLOAT),
                                 lir_int(TAG_FLOAT), lir_int(TAG_INT));
        LirTerm word = convert_argument(body, call, i);
        VECTOR_PUSH(body->arena, &extras,
                    value_from_words(body, type_of_kinds(body->types, kinds), tag, word));
    }
    if (!is_reachable(body))
        return;
    if (!are_known)
        add_arranged_extras(body, call, &extras);
    else
        VECTOR_EACH (extra, &extras)
            add_extra(body, call, extra->payload);
}

static LirSymbol *import_extern(Lowering *lowering, const MirFunction *function) {
    const char *name = mir_symbol_of(function);
    LirSymbol *symbol = import_function(lowering, name, c_signature(lowering->arena, function));
    if (symbol->linkage != LIR_IMPORTED)
        fail_at(lowering->typed->program->session, function->location,
                "'%s' cannot be an extern: the compiled program defines that symbol", name);
    symbol->location = function->location;
    return symbol;
}

static LirTerms call_with_callbacks(Body *body, ExternCall *call, LirSymbol *callee) {
    VECTOR(Loan) loans = {0};
    for (size_t i = 0; i < call->function->parameters.count; i++) {
        const MirType *type = mir_c_argument_type(call->function, i);
        if (!type->signature || !(call->operands->items[call->count + i].type->kinds & KIND_BOX))
            continue;
        Lowered proxy = call->operands->items[call->count + i];
        VECTOR_PUSH(body->arena, &loans, lend_closure(body, type, proxy));
        call->arguments.items[i] =
            lir_select(body->builder, value_is(body, proxy, KIND_BOX), VECTOR_LAST(&loans).address,
                       call->arguments.items[i]);
    }
    CCallFrame frame = begin_c_call(body);
    LirTerms results =
        lir_call(body->builder, lir_address(callee), call->signature, call->arguments);
    VECTOR_EACH (loan, &loans)
        recall_closure(body, *loan);
    end_c_call(body, frame);
    return results;
}

Lowered lower_extern(Body *body, const MirFunction *function, const Operands *operands) {
    ExternCall call = {function, operands, mir_c_argument_count(body->node->mir),
                       .signature = c_signature(body->lowering->arena, function)};
    for (size_t i = 0; i < function->parameters.count; i++) {
        LirTerm argument = convert_argument(body, &call, i);
        VECTOR_PUSH(body->arena, &call.arguments, argument);
    }
    add_extras(body, &call);
    LirSymbol *callee = import_extern(body->lowering, function);
    if (!is_reachable(body))
        return value_never(body);
    LirTerms results =
        body->lowering->typed->program->has_callbacks
            ? call_with_callbacks(body, &call, callee)
            : lir_call(body->builder, lir_address(callee), call.signature, call.arguments);
    if (function->result.kind == MIR_TYPE_NULL)
        return value_null(body);
    if (function->result.kind != MIR_TYPE_CSTRING)
        return scalar_from_c(body, &function->result, results.items[0]);
    return call_for(body, call_to_from_cstring(body, results.items[0]),
                    type_of_kinds(body->types, KIND_STRING | KIND_NULL));
}
