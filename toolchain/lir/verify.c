#include "lir/verify.h"

#include "lir/spelling.h"

#include <inttypes.h>

typedef struct Definition {
    const LirBlock *block;
    size_t position; // 0 for a parameter, then from 1 for instructions.
} Definition;

typedef struct Verifier {
    Session *session;
    Arena scratch; // Emptied after each symbol.
    const bool *is_c_function;
    const LirSymbol *symbol;
    const LirBlock *block;
    const LirInstruction *instruction;
    Definition *definitions;
    Dominance dominance;
} Verifier;

typedef unsigned TypeSet;
enum {
    BOOLS = 1 << LIR_BOOL,
    INTEGERS = 1 << LIR_I64,
    FLOATS = 1 << LIR_F64,
    POINTERS = 1 << LIR_PTR,
    VALUES = BOOLS | INTEGERS | FLOATS | POINTERS,
};

__attribute__((format(printf, 2, 3))) static _Noreturn void reject(Verifier *verifier,
                                                                   const char *format, ...) {
    Arena *arena = verifier->session->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *message = string_format_list(arena, format, arguments);
    va_end(arguments);
    Location location = verifier->symbol->location;
    const char *place = string_format(arena, "@%s", verifier->symbol->name);
    if (verifier->block)
        place = string_format(arena, "%s, block %u", place, verifier->block->index);
    if (verifier->instruction) {
        location = verifier->instruction->location;
        place = string_format(arena, "%s, '%s'", place,
                              lir_opcode_names[verifier->instruction->opcode]);
    }
    arena_free(&verifier->scratch);
    fail_at(verifier->session, location, "invalid LIR in %s: %s", place, message);
}

static void expect_count(Verifier *verifier, const char *what, size_t found, size_t expected) {
    if (found != expected)
        reject(verifier, "the number of %s must be %zu, not %zu", what, expected, found);
}

static LirType type_of(Verifier *verifier, LirValue value) {
    if (value >= verifier->symbol->values.count)
        reject(verifier, "there is no value %u", value);
    return verifier->symbol->values.items[value].type;
}

static void expect_type(Verifier *verifier, const char *what, size_t index, LirValue value,
                        LirType expected) {
    LirType found = type_of(verifier, value);
    if (found != expected)
        reject(verifier, "%s %zu must be %s, not %s", what, index + 1, lir_type_names[expected],
               lir_type_names[found]);
}

static void expect_values(Verifier *verifier, const char *what, const LirValues *values,
                          size_t first, const LirTypes *types) {
    expect_count(verifier, string_format(&verifier->scratch, "%ss", what), values->count - first,
                 types->count);
    for (size_t i = 0; i < types->count; i++)
        expect_type(verifier, what, i, values->items[first + i], lir_value_type(types->items[i]));
}

static void expect_shape(Verifier *verifier, size_t operands, size_t results) {
    expect_count(verifier, "operands", verifier->instruction->operands.count, operands);
    expect_count(verifier, "results", verifier->instruction->result_count, results);
}

static void expect_operand(Verifier *verifier, size_t index, LirType type) {
    expect_type(verifier, "operand", index, verifier->instruction->operands.items[index], type);
}

static void expect_result(Verifier *verifier, LirType type) {
    expect_type(verifier, "result", 0, verifier->instruction->result, type);
}

// Checks an operation whose operands all have one of the `allowed` types, and gives that type.
static LirType check_operands(Verifier *verifier, size_t count, TypeSet allowed) {
    expect_shape(verifier, count, 1);
    LirType type = type_of(verifier, verifier->instruction->operands.items[0]);
    if (!(allowed & (1U << type)))
        reject(verifier, "it does not take %s", lir_type_names[type]);
    expect_operand(verifier, count - 1, type);
    return type;
}

static void check_conversion(Verifier *verifier) {
    LirType from = check_operands(verifier, 1, VALUES);
    LirType to = type_of(verifier, verifier->instruction->result);
    TypeSet both = (1U << from) | (1U << to);
    bool is_allowed = both == (INTEGERS | FLOATS);
    if (verifier->instruction->opcode == LIR_BITS)
        is_allowed |= both == (INTEGERS | POINTERS);
    else
        is_allowed |= from == LIR_BOOL && to == LIR_I64;
    if (!is_allowed)
        reject(verifier, "it cannot make %s from %s", lir_type_names[to], lir_type_names[from]);
}

static void check_signature(Verifier *verifier, const LirSignature *signature, bool is_c) {
    const LirTypes *results = &signature->results;
    bool is_pair =
        results->count == 2 && results->items[0] == LIR_I64 && results->items[1] == LIR_I64;
    if (is_c && results->count > 1 && !is_pair)
        reject(verifier, "a C function has at most one result, or two of i64");
    for (size_t i = 0; i < signature->parameters.count; i++) {
        LirType type = signature->parameters.items[i];
        if (lir_is_extra(signature, i) && (type == LIR_BOOL || type != lir_value_type(type)))
            reject(verifier, "an argument after '...' cannot be %s", lir_type_names[type]);
    }
    if (results->count > LIR_RESULT_LIMIT)
        reject(verifier, "a function has at most %d results", LIR_RESULT_LIMIT);
    VECTOR_EACH (type, results) {
        if (results->count > 1 && *type != lir_value_type(*type))
            reject(verifier, "one of several results cannot be %s", lir_type_names[*type]);
    }
}

static void check_callee(Verifier *verifier, const LirInstruction *call) {
    if (call->symbol && call->symbol->kind != LIR_FUNCTION)
        reject(verifier, "@%s is not a function", call->symbol->name);
    if (call->symbol && lir_signature_equal(lir_call_signature(call), &call->symbol->signature))
        return;
    if (call->symbol && lir_is_defined(call->symbol))
        reject(verifier, "the signature is not that of @%s", call->symbol->name);
    if (!call->symbol && (!call->signature || call->operands.count == 0))
        reject(verifier, "an indirect call needs an address and a signature");
    if (!call->symbol && call->signature->fixed_count > 0)
        reject(verifier, "an indirect call cannot be variadic");
    if (!call->symbol)
        expect_operand(verifier, 0, LIR_PTR);
    check_signature(verifier, call->signature, true);
}

static void check_call(Verifier *verifier, const LirInstruction *call) {
    check_callee(verifier, call);
    const LirSignature *signature = lir_call_signature(call);
    expect_values(verifier, "argument", &call->operands, call->symbol ? 0 : 1,
                  &signature->parameters);
    expect_count(verifier, "results", call->result_count, signature->results.count);
    for (uint32_t i = 0; i < call->result_count; i++)
        expect_type(verifier, "result", i, call->result + i,
                    lir_value_type(signature->results.items[i]));
}

static void check_access(Verifier *verifier, const LirInstruction *access) {
    bool loads = access->opcode == LIR_LOAD;
    expect_shape(verifier, loads ? 1 : 2, loads ? 1 : 0);
    if (access->access == LIR_BOOL)
        reject(verifier, "a bool is never in memory");
    expect_operand(verifier, 0, LIR_PTR);
    if (loads)
        expect_result(verifier, lir_value_type(access->access));
    else
        expect_operand(verifier, 1, lir_value_type(access->access));
}

static void check_switch(Verifier *verifier, const LirInstruction *choice) {
    expect_shape(verifier, 1, 0);
    expect_operand(verifier, 0, LIR_I64);
    Table matches = {0};
    for (size_t i = 1; i < choice->edges.count; i++) {
        const LirEdge *edge = &choice->edges.items[i];
        if (table_get(&matches, TABLE_KEY(edge->match)))
            reject(verifier, "two edges match %" PRId64, edge->match);
        table_set(&verifier->scratch, &matches, TABLE_KEY(edge->match), edge);
    }
}

static void check_leaf(Verifier *verifier, const LirInstruction *leaf) {
    expect_shape(verifier, 0, 1);
    if (leaf->opcode != LIR_CONST)
        expect_result(verifier, LIR_PTR);
    if (type_of(verifier, leaf->result) == LIR_BOOL && (uint64_t)leaf->integer > 1)
        reject(verifier, "a bool is 0 or 1");
    if (leaf->opcode == LIR_SLOT && (uint64_t)leaf->integer >= verifier->symbol->slots.count)
        reject(verifier, "there is no slot %" PRId64, leaf->integer);
    if (leaf->opcode == LIR_ADDRESS && !leaf->symbol)
        reject(verifier, "it names no symbol");
}

static void check_types(Verifier *verifier, const LirInstruction *instruction) {
    switch (instruction->opcode) {
    case LIR_CONST:
    case LIR_ADDRESS:
    case LIR_SLOT:
    case LIR_STACK:
        check_leaf(verifier, instruction);
        break;
    case LIR_ADD:
    case LIR_SUB:
    case LIR_MUL:
    case LIR_DIV:
        expect_result(verifier, check_operands(verifier, 2, INTEGERS | FLOATS));
        break;
    case LIR_AND:
    case LIR_OR:
    case LIR_XOR:
        expect_result(verifier, check_operands(verifier, 2, INTEGERS | BOOLS));
        break;
    case LIR_REM:
    case LIR_SHL:
    case LIR_SHR:
    case LIR_SAR:
        expect_result(verifier, check_operands(verifier, 2, INTEGERS));
        break;
    case LIR_NEG:
    case LIR_SQRT:
        expect_result(verifier, check_operands(verifier, 1, FLOATS));
        break;
    case LIR_EQ:
    case LIR_NE:
        check_operands(verifier, 2, VALUES);
        expect_result(verifier, LIR_BOOL);
        break;
    case LIR_LT:
    case LIR_LE:
    case LIR_BELOW:
        check_operands(verifier, 2, INTEGERS | (instruction->opcode == LIR_BELOW ? 0 : FLOATS));
        expect_result(verifier, LIR_BOOL);
        break;
    case LIR_SELECT:
        expect_shape(verifier, 3, 1);
        expect_operand(verifier, 0, LIR_BOOL);
        expect_operand(verifier, 1, type_of(verifier, instruction->result));
        expect_operand(verifier, 2, type_of(verifier, instruction->result));
        break;
    case LIR_CONVERT:
    case LIR_BITS:
        check_conversion(verifier);
        break;
    case LIR_OFFSET:
        expect_shape(verifier, 2, 1);
        expect_operand(verifier, 0, LIR_PTR);
        expect_operand(verifier, 1, LIR_I64);
        expect_result(verifier, LIR_PTR);
        break;
    case LIR_LOAD:
    case LIR_STORE:
        check_access(verifier, instruction);
        break;
    case LIR_CALL:
        check_call(verifier, instruction);
        break;
    case LIR_BRANCH:
        expect_shape(verifier, 1, 0);
        expect_operand(verifier, 0, LIR_BOOL);
        break;
    case LIR_SWITCH:
        check_switch(verifier, instruction);
        break;
    case LIR_RETURN:
        expect_shape(verifier, instruction->operands.count, 0);
        expect_values(verifier, "operand", &instruction->operands, 0,
                      &verifier->symbol->signature.results);
        break;
    case LIR_JUMP:
    case LIR_UNREACHABLE:
        expect_shape(verifier, 0, 0);
        break;
    }
}

static bool is_available(const Verifier *verifier, Definition definition) {
    const LirBlock *block = verifier->block;
    if (definition.block == block)
        return block->instructions.items + definition.position <= verifier->instruction;
    return definition.block && verifier->dominance.rank[definition.block->index] != GRAPH_NO_NODE &&
           dominates(&verifier->dominance, definition.block->index, block->index);
}

static void check_uses(Verifier *verifier, const char *what, const LirValues *uses) {
    for (size_t i = 0; i < uses->count; i++) {
        if (!is_available(verifier, verifier->definitions[uses->items[i]]))
            reject(verifier, "%s %zu is not defined on every path that leads here", what, i + 1);
    }
}

static void check_instruction(Verifier *verifier, const LirInstruction *instruction) {
    verifier->instruction = instruction;
    check_types(verifier, instruction);
    check_uses(verifier, "operand", &instruction->operands);
    VECTOR_EACH (edge, &instruction->edges) {
        const LirValues *parameters = &edge->target->parameters;
        if (edge->target->index == 0)
            reject(verifier, "nothing may jump to the entry");
        expect_count(verifier, "join arguments", edge->arguments.count, parameters->count);
        for (size_t i = 0; i < parameters->count; i++)
            expect_type(verifier, "join argument", i, edge->arguments.items[i],
                        type_of(verifier, parameters->items[i]));
        check_uses(verifier, "join argument", &edge->arguments);
    }
}

static void define(Verifier *verifier, LirValue value, size_t position) {
    LirType type = type_of(verifier, value);
    if (type != lir_value_type(type))
        reject(verifier, "a value cannot be %s", lir_type_names[type]);
    if (verifier->definitions[value].block)
        reject(verifier, "value %u is defined twice", value);
    verifier->definitions[value] = (Definition){verifier->block, position};
}

static size_t wanted_edge_count(const LirInstruction *instruction) {
    if (instruction->opcode == LIR_SWITCH)
        return instruction->edges.count > 0 ? instruction->edges.count : 1;
    if (instruction->opcode == LIR_BRANCH)
        return 2;
    return instruction->opcode == LIR_JUMP ? 1 : 0;
}

static void check_edges(Verifier *verifier, const LirInstruction *instruction) {
    expect_count(verifier, "edges", instruction->edges.count, wanted_edge_count(instruction));
    VECTOR_EACH (edge, &instruction->edges) {
        if (!edge->target || edge->target->index >= verifier->symbol->blocks.count ||
            verifier->symbol->blocks.items[edge->target->index] != edge->target)
            reject(verifier, "an edge leaves the function");
    }
}

static void check_structure(Verifier *verifier, const LirBlock *block) {
    verifier->block = block;
    verifier->instruction = NULL;
    VECTOR_EACH (parameter, &block->parameters)
        define(verifier, *parameter, 0);
    if (block->instructions.count == 0)
        reject(verifier, "the block is empty");
    for (size_t i = 0; i < block->instructions.count; i++) {
        const LirInstruction *instruction = &block->instructions.items[i];
        verifier->instruction = instruction;
        if (lir_is_terminator(instruction->opcode) != (i + 1 == block->instructions.count))
            reject(verifier, "a block has one terminator, at its end");
        check_edges(verifier, instruction);
        for (uint32_t result = 0; result < instruction->result_count; result++)
            define(verifier, instruction->result + result, i + 1);
    }
}

static void check_slots(Verifier *verifier, const LirSymbol *function) {
    uint64_t total = 0;
    VECTOR_EACH (slot, &function->slots) {
        uint64_t shown = slot->display == LIR_DISPLAY_TAGGED ? 16 : 8;
        if (slot->display != LIR_DISPLAY_NONE && slot->size < shown)
            reject(verifier, "a slot shown as %s needs %" PRIu64 " bytes",
                   lir_display_names[slot->display], shown);
        if (slot->size > LIR_SIZE_LIMIT - total)
            reject(verifier, "the frame is larger than %d bytes", LIR_SIZE_LIMIT);
        total += slot->size;
    }
}

static void check_body(Verifier *verifier, const LirSymbol *function) {
    if (function->blocks.count == 0)
        reject(verifier, "the function has no blocks");
    check_slots(verifier, function);
    expect_values(verifier, "entry parameter", &function->blocks.items[0]->parameters, 0,
                  &function->signature.parameters);
    verifier->definitions = ARENA_ARRAY(&verifier->scratch, Definition, function->values.count);
    VECTOR_EACH (block, &function->blocks)
        check_structure(verifier, *block);
    verifier->dominance = lir_dominance(&verifier->scratch, function);
    VECTOR_EACH (index, &verifier->dominance.order) {
        verifier->block = function->blocks.items[*index];
        VECTOR_EACH (instruction, &verifier->block->instructions)
            check_instruction(verifier, instruction);
    }
}

static void check_symbol(Verifier *verifier, const LirSymbol *symbol) {
    if (symbol->name[0] == '\0')
        reject(verifier, "a symbol needs a name");
    VECTOR_EACH (datum, &symbol->data) {
        if (!datum->symbol && !datum->bytes.bytes && datum->type == LIR_BOOL)
            reject(verifier, "a bool is never in memory");
    }
    if (symbol->kind != LIR_FUNCTION)
        return;
    if ((symbol->attributes & LIR_INLINE) && (symbol->attributes & LIR_NO_INLINE))
        reject(verifier, "a function cannot be both inline and noinline");
    if (lir_is_defined(symbol) && symbol->signature.fixed_count > 0)
        reject(verifier, "only an import can be variadic");
    check_signature(verifier, &symbol->signature, verifier->is_c_function[symbol->index]);
    if (lir_is_defined(symbol))
        check_body(verifier, symbol);
}

void lir_verify(Session *session, const LirModule *module) {
    const bool *is_c_function = lir_find_c_functions(session->arena, module);
    VECTOR_EACH (symbol, &module->symbols) {
        Verifier verifier = {.session = session, .is_c_function = is_c_function, .symbol = *symbol};
        check_symbol(&verifier, *symbol);
        arena_free(&verifier.scratch);
    }
}
