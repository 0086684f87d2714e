#include "lir/build.h"

#include <string.h>

LirTerm lir_constant(LirType type, int64_t bits) {
    return (LirTerm){.type = type, .is_constant = true, .constant = bits};
}

LirTerm lir_int(int64_t value) {
    return lir_constant(LIR_I64, value);
}

LirTerm lir_bool(bool value) {
    return lir_constant(LIR_BOOL, value);
}

LirTerm lir_float(double value) {
    int64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return lir_constant(LIR_F64, bits);
}

LirTerm lir_address(LirSymbol *symbol) {
    return (LirTerm){.type = LIR_PTR, .symbol = symbol};
}

LirBuilder lir_begin(LirModule *module, LirSymbol *function) {
    LirBuilder builder = {module, function, lir_add_block(module, function), function->location};
    VECTOR_EACH (type, &function->signature.parameters)
        lir_add_parameter(&builder, builder.block, lir_value_type(*type));
    return builder;
}

LirBlock *lir_new_block(LirBuilder *builder) {
    return lir_add_block(builder->module, builder->function);
}

void lir_add_parameter(LirBuilder *builder, LirBlock *block, LirType type) {
    VECTOR_PUSH(builder->module->arena, &block->parameters,
                lir_add_value(builder->module, builder->function, type));
}

static LirTerm term_of(const LirBuilder *builder, LirValue value) {
    return (LirTerm){.type = builder->function->values.items[value].type, .value = value};
}

LirTerm lir_parameter(const LirBuilder *builder, const LirBlock *block, size_t position) {
    return term_of(builder, block->parameters.items[position]);
}

size_t lir_add_slot(LirBuilder *builder, LirSlot slot) {
    VECTOR_PUSH(builder->module->arena, &builder->function->slots, slot);
    return builder->function->slots.count - 1;
}

static void append(LirBuilder *builder, LirInstruction instruction) {
    instruction.location = builder->location;
    VECTOR_PUSH(builder->module->arena, &builder->block->instructions, instruction);
}

static LirTerm append_value(LirBuilder *builder, LirType type, LirInstruction instruction) {
    if (!builder->block)
        return lir_constant(type, 0);
    instruction.result = lir_add_value(builder->module, builder->function, type);
    instruction.result_count = 1;
    append(builder, instruction);
    return term_of(builder, instruction.result);
}

LirValue lir_value_of(LirBuilder *builder, LirTerm term) {
    if (term.symbol)
        term = append_value(builder, LIR_PTR, (LirInstruction){LIR_ADDRESS, .symbol = term.symbol});
    if (term.is_constant)
        term =
            append_value(builder, term.type, (LirInstruction){LIR_CONST, .integer = term.constant});
    return term.value;
}

static LirValues values_of(LirBuilder *builder, const LirTerm *terms, size_t count) {
    LirValues values = {ARENA_ARRAY(builder->module->arena, LirValue, count), count, count};
    for (size_t i = 0; i < count; i++)
        values.items[i] = lir_value_of(builder, terms[i]);
    return values;
}

static LirTerm compute(LirBuilder *builder, LirOpcode opcode, LirType type, const LirTerm *operands,
                       size_t count) {
    LirValues values = values_of(builder, operands, count);
    return append_value(builder, type, (LirInstruction){opcode, .operands = values});
}

LirTerm lir_slot(LirBuilder *builder, size_t number) {
    return append_value(builder, LIR_PTR, (LirInstruction){LIR_SLOT, .integer = (int64_t)number});
}

LirTerm lir_stack(LirBuilder *builder) {
    return compute(builder, LIR_STACK, LIR_PTR, NULL, 0);
}

LirTerm lir_unary(LirBuilder *builder, LirOpcode opcode, LirType result, LirTerm operand) {
    if (opcode == LIR_BITS && operand.type == result)
        return operand;
    if (operand.is_constant && (opcode == LIR_BITS || operand.type == LIR_BOOL))
        return lir_constant(result, operand.constant);
    if (operand.is_constant && opcode == LIR_CONVERT && result == LIR_F64)
        return lir_float((double)operand.constant);
    return compute(builder, opcode, result, &operand, 1);
}

// Says whether the opcode is one that is folded.
static bool fold(LirOpcode opcode, int64_t left, int64_t right, int64_t *result) {
    uint64_t a = (uint64_t)left;
    uint64_t b = (uint64_t)right;
    const int64_t results[] = {[LIR_ADD] = (int64_t)(a + b),
                               [LIR_SUB] = (int64_t)(a - b),
                               [LIR_MUL] = (int64_t)(a * b),
                               [LIR_AND] = left & right,
                               [LIR_OR] = left | right,
                               [LIR_XOR] = left ^ right,
                               [LIR_SHL] = (int64_t)(a << (b & 63)),
                               [LIR_SHR] = (int64_t)(a >> (b & 63)),
                               [LIR_SAR] = left >> (b & 63),
                               [LIR_EQ] = left == right,
                               [LIR_NE] = left != right,
                               [LIR_LT] = (left < right),
                               [LIR_LE] = left <= right,
                               [LIR_BELOW] = a < b};
    if (opcode == LIR_DIV || opcode == LIR_REM || opcode >= COUNT_OF(results))
        return false;
    *result = results[opcode];
    return true;
}

LirTerm lir_binary(LirBuilder *builder, LirOpcode opcode, LirTerm left, LirTerm right) {
    LirType type = opcode >= LIR_EQ && opcode <= LIR_BELOW ? LIR_BOOL : left.type;
    int64_t folded = 0;
    if (left.is_constant && right.is_constant && left.type != LIR_F64 &&
        fold(opcode, left.constant, right.constant, &folded))
        return lir_constant(type, folded);
    if (type == LIR_BOOL && (opcode == LIR_AND || opcode == LIR_OR)) {
        bool neutral = opcode == LIR_AND;
        if (left.is_constant)
            return left.constant == neutral ? right : left;
        if (right.is_constant)
            return right.constant == neutral ? left : right;
    }
    return compute(builder, opcode, type, (LirTerm[]){left, right}, 2);
}

LirTerm lir_not(LirBuilder *builder, LirTerm condition) {
    return lir_binary(builder, LIR_XOR, condition, lir_bool(true));
}

LirTerm lir_select(LirBuilder *builder, LirTerm condition, LirTerm if_true, LirTerm if_false) {
    if (condition.is_constant)
        return condition.constant ? if_true : if_false;
    return compute(builder, LIR_SELECT, if_true.type, (LirTerm[]){condition, if_true, if_false}, 3);
}

static LirInstruction access_to(LirOpcode opcode, LirPlace place, LirValues operands) {
    return (LirInstruction){opcode, .access = place.access, .region = place.region,
                            .integer = place.offset, .operands = operands};
}

LirTerm lir_load(LirBuilder *builder, LirPlace place) {
    LirInstruction load = access_to(LIR_LOAD, place, values_of(builder, &place.base, 1));
    return append_value(builder, lir_value_type(place.access), load);
}

void lir_store(LirBuilder *builder, LirPlace place, LirTerm value) {
    if (!builder->block)
        return;
    LirValues operands = values_of(builder, (LirTerm[]){place.base, value}, 2);
    append(builder, access_to(LIR_STORE, place, operands));
}

LirTerms lir_call(LirBuilder *builder, LirTerm callee, const LirSignature *signature,
                  LirTerms arguments) {
    Arena *arena = builder->module->arena;
    LirInstruction call = {LIR_CALL, .result = (LirValue)builder->function->values.count,
                           .result_count = (uint32_t)signature->results.count,
                           .symbol = callee.symbol, .signature = signature};
    LirTerms results = {0};
    VECTOR_EACH (result, &signature->results) {
        LirType type = lir_value_type(*result);
        VECTOR_PUSH(arena, &results,
                    builder->block
                        ? term_of(builder, lir_add_value(builder->module, builder->function, type))
                        : lir_constant(type, 0));
    }
    if (!builder->block)
        return results;
    if (!callee.symbol)
        VECTOR_PUSH(arena, &call.operands, lir_value_of(builder, callee));
    VECTOR_EACH (argument, &arguments)
        VECTOR_PUSH(arena, &call.operands, lir_value_of(builder, *argument));
    append(builder, call);
    return results;
}

static void terminate(LirBuilder *builder, LirInstruction terminator, const LirEdge *edges,
                      size_t count) {
    if (!builder->block)
        return;
    terminator.edges.items = arena_copy(builder->module->arena, edges, count, sizeof *edges);
    terminator.edges.count = count;
    terminator.edges.capacity = count;
    append(builder, terminator);
    builder->block = NULL;
}

void lir_jump(LirBuilder *builder, LirBlock *target, LirTerms arguments) {
    LirEdge edge = {target, values_of(builder, arguments.items, arguments.count), 0};
    terminate(builder, (LirInstruction){.opcode = LIR_JUMP}, &edge, 1);
}

void lir_return(LirBuilder *builder, LirTerms results) {
    LirValues operands = values_of(builder, results.items, results.count);
    terminate(builder, (LirInstruction){LIR_RETURN, .operands = operands}, NULL, 0);
}

void lir_unreachable(LirBuilder *builder) {
    terminate(builder, (LirInstruction){.opcode = LIR_UNREACHABLE}, NULL, 0);
}

void lir_switch(LirBuilder *builder, LirTerm selector, const LirEdge *edges, size_t count) {
    LirValues operands = values_of(builder, &selector, 1);
    terminate(builder, (LirInstruction){LIR_SWITCH, .operands = operands}, edges, count);
}

LirBlock *lir_if(LirBuilder *builder, LirTerm condition, LirLikelihood likelihood) {
    LirBlock *current = builder->block;
    if (!current || (condition.is_constant && condition.constant))
        return NULL;
    if (condition.is_constant) {
        builder->block = NULL;
        return current;
    }
    LirEdge edges[2] = {0};
    edges[0].target = lir_new_block(builder);
    edges[1].target = lir_new_block(builder);
    LirValues operands = values_of(builder, &condition, 1);
    terminate(builder, (LirInstruction){LIR_BRANCH, .likelihood = likelihood, .operands = operands},
              edges, 2);
    builder->block = edges[0].target;
    return edges[1].target;
}

void lir_end_if(LirBuilder *builder, LirBlock *otherwise) {
    if (!otherwise)
        return;
    lir_jump(builder, otherwise, (LirTerms){0});
    builder->block = otherwise;
}
