#include "json/writer.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const operator_symbols[] = {
#define OPERATOR(name, spelling, symbol) symbol,
#include "runtime/contract/operators.def"
#undef OPERATOR
};

static const char *const hakorune_types[] = {
    [MIR_TYPE_NULL] = "Void",   [MIR_TYPE_BOOL] = "Bool",     [MIR_TYPE_INT] = "Integer",
    [MIR_TYPE_FLOAT] = "Float", [MIR_TYPE_STRING] = "String",
};

// cJSON's own digits are only close enough, and it writes NaN and the infinities as null.
static void put_float(Writer *writer, cJSON *parent, const char *key, double value) {
    if (!isfinite(value)) {
        const char *infinity = value > 0 ? "inf" : "-inf";
        put_name(writer, parent, key, isnan(value) ? "nan" : infinity);
        return;
    }
    const char *digits = string_format(writer->arena, "%.*g", DBL_DIG, value);
    if (strtod(digits, NULL) != value)
        digits = string_format(writer->arena, "%.*g", DBL_DECIMAL_DIG, value);
    if (!strpbrk(digits, ".e"))
        digits = string_format(writer->arena, "%s.0", digits);
    put(writer, parent, key, cJSON_CreateRaw(digits));
}

static void put_operand(Writer *writer, cJSON *parent, const char *key, MirOperand operand) {
    static const char *const types[] = {
        [MIR_OPERAND_NULL] = "void", [MIR_OPERAND_BOOL] = "i1",       [MIR_OPERAND_INT] = "i64",
        [MIR_OPERAND_FLOAT] = "f64", [MIR_OPERAND_STATIC] = "static",
    };
    if (operand.kind == MIR_OPERAND_REGISTER) {
        put_integer(writer, parent, key, operand.reg);
        return;
    }
    cJSON *literal = put_object(writer, parent, key);
    if (operand.kind == MIR_OPERAND_STRING) {
        put_type(writer, literal, "type", (MirType){.kind = MIR_TYPE_NAMED, .name = "StringBox"});
        put_text(writer, literal, "value", operand.string);
        return;
    }
    put_name(writer, literal, "type", types[operand.kind]);
    if (operand.kind == MIR_OPERAND_STATIC)
        put_name(writer, literal, "value", operand.name);
    else if (operand.kind == MIR_OPERAND_FLOAT)
        put_float(writer, literal, "value", operand.real);
    else if (operand.kind == MIR_OPERAND_INT)
        put_integer(writer, literal, "value", operand.integer);
    else
        put_integer(writer, literal, "value", operand.kind == MIR_OPERAND_BOOL && operand.boolean);
}

static void put_operands(Writer *writer, cJSON *parent, const char *key, MirOperands operands,
                         size_t first) {
    cJSON *array = put_array(writer, parent, key);
    for (size_t i = first; i < operands.count; i++)
        put_operand(writer, array, NULL, operands.items[i]);
}

static cJSON *start(Writer *writer, const char *op, MirRegister result) {
    cJSON *object = put_object(writer, writer->instructions, NULL);
    put_name(writer, object, "op", op);
    if (result != MIR_NO_REGISTER)
        put_integer(writer, object, "dst", result);
    return object;
}

// Starts an instruction whose operands go under these keys, in order.
static cJSON *put_plain(Writer *writer, const MirInstruction *instruction, const char *op,
                        const char *first, const char *second, const char *third) {
    const char *keys[] = {first, second, third};
    cJSON *object = start(writer, op, instruction->result);
    for (size_t i = 0; i < instruction->operands.count && i < COUNT_OF(keys); i++)
        put_operand(writer, object, keys[i], instruction->operands.items[i]);
    return object;
}

// Hakorune reads only registers, so each literal gets a `const` of its own.
static MirOperands load_literals(Writer *writer, MirOperands operands) {
    MirOperands loaded = {0};
    VECTOR_EACH (operand, &operands) {
        MirOperand reg = *operand;
        if (operand->kind != MIR_OPERAND_REGISTER) {
            reg = (MirOperand){.kind = MIR_OPERAND_REGISTER, .reg = writer->next_register++};
            put_operand(writer, start(writer, "const", reg.reg), "value", *operand);
        }
        VECTOR_PUSH(writer->arena, &loaded, reg);
    }
    return loaded;
}

static cJSON *put_phi(Writer *writer, const MirInstruction *phi) {
    cJSON *object = start(writer, "phi", phi->result);
    cJSON *inputs = put_array(writer, object, "incoming");
    for (size_t i = 0; i < phi->operands.count; i++) {
        cJSON *pair = put_array(writer, inputs, NULL);
        put_operand(writer, pair, NULL, phi->operands.items[i]);
        put_integer(writer, pair, NULL, phi->predecessors[i]->index);
    }
    return object;
}

static cJSON *put_operation(Writer *writer, const MirInstruction *instruction) {
    bool is_unary = instruction->opcode == MIR_UNARY;
    const char *op = is_unary ? "unop" : mir_opcode_name(instruction->opcode);
    cJSON *object = put_plain(writer, instruction, op, is_unary ? "src" : "lhs", "rhs", NULL);
    put_name(writer, object, "operation",
             is_unary ? mir_operator_name(instruction->operation)
                      : operator_symbols[instruction->operation]);
    return object;
}

static cJSON *put_typed(Writer *writer, const MirInstruction *instruction) {
    bool is_typeop = instruction->opcode == MIR_TYPEOP;
    cJSON *object =
        put_plain(writer, instruction, is_typeop ? "typeop" : "convert", "src", NULL, NULL);
    if (is_typeop)
        put_name(writer, object, "operation",
                 instruction->form == MIR_TYPEOP_IS ? "check" : "cast");
    put_flag(writer, object, "checked", instruction->form == MIR_TYPEOP_AS);
    if (instruction->type.kind < COUNT_OF(hakorune_types))
        put_name(writer, object, "target_type", hakorune_types[instruction->type.kind]);
    else
        put_type(writer, object, "target_type", instruction->type);
    return object;
}

// Gives how many operands it took.
static size_t put_callee(Writer *writer, cJSON *callee, const MirInstruction *call) {
    switch (call->form) {
    case MIR_BOXCALL_METHOD:
        put_name(writer, callee, "type", "Method");
        put_name(writer, callee, "name", call->name);
        put_operand(writer, callee, "receiver", call->operands.items[0]);
        put_name(writer, callee, "box_name", "RuntimeDataBox");
        put_name(writer, callee, "certainty", "Union");
        return 1;
    case MIR_CALL_CLOSURE:
        put_name(writer, callee, "type", "Value");
        put_operand(writer, callee, "value", call->operands.items[0]);
        return 1;
    case MIR_CALL_NEW:
        put_name(writer, callee, "type", "Constructor");
        put_name(writer, callee, "box_type", call->name);
        put_flag(writer, callee, "birth", true);
        return 0;
    default:
        put_name(writer, callee, "type", call->form == MIR_CALL_BIND ? "Closure" : "Global");
        put_function_name(writer, callee, call->name, call->function);
        return 0;
    }
}

static cJSON *put_call(Writer *writer, const MirInstruction *call) {
    if (call->form == MIR_BOXCALL_GET || call->form == MIR_BOXCALL_SET) {
        const char *op = call->form == MIR_BOXCALL_GET ? "field_get" : "field_set";
        cJSON *object = put_plain(writer, call, op, "box", "value", NULL);
        put_name(writer, object, "field", call->name);
        return object;
    }
    if (call->form == MIR_CALL_ALLOC) {
        cJSON *object = start(writer, "newbox", call->result);
        put_name(writer, object, "type", call->name);
        put_array(writer, object, "args");
        return object;
    }
    cJSON *object = start(writer, "mir_call", call->result);
    cJSON *details = put_object(writer, object, "mir_call");
    size_t taken = put_callee(writer, put_object(writer, details, "callee"), call);
    put_operands(writer, details, "args", call->operands, taken);
    return object;
}

static cJSON *put_edges(Writer *writer, const MirInstruction *instruction) {
    static const char *const keys[][2] = {
        {"target", "args"}, {"then", "then_args"}, {"else", "else_args"}};
    cJSON *object =
        put_plain(writer, instruction, mir_opcode_name(instruction->opcode), "cond", NULL, NULL);
    for (size_t i = 0; i < mir_edge_count(instruction); i++) {
        const char *const *key = keys[i + (instruction->opcode == MIR_BRANCH)];
        put_integer(writer, object, key[0], instruction->edges[i].target->index);
        if (instruction->edges[i].arguments.count > 0)
            put_operands(writer, object, key[1], instruction->edges[i].arguments, 0);
    }
    return object;
}

static cJSON *put_instruction(Writer *writer, MirInstruction instruction) {
    if (instruction.opcode == MIR_COPY &&
        instruction.operands.items[0].kind != MIR_OPERAND_REGISTER)
        instruction.opcode = MIR_CONST;
    if (instruction.opcode != MIR_CONST && instruction.opcode != MIR_PHI)
        instruction.operands = load_literals(writer, instruction.operands);
    switch (instruction.opcode) {
    case MIR_CONST:
    case MIR_RET:
        return put_plain(writer, &instruction, mir_opcode_name(instruction.opcode), "value", NULL,
                         NULL);
    case MIR_COPY:
        return put_plain(writer, &instruction, "copy", "src", NULL, NULL);
    case MIR_PHI:
        return put_phi(writer, &instruction);
    case MIR_UNARY:
    case MIR_BINOP:
    case MIR_COMPARE:
        return put_operation(writer, &instruction);
    case MIR_TYPEOP:
    case MIR_CAST:
        return put_typed(writer, &instruction);
    case MIR_ARRAYGET:
        return put_plain(writer, &instruction, "array_get", "array", "index", NULL);
    case MIR_ARRAYSET:
        return put_plain(writer, &instruction, "array_set", "array", "index", "value");
    case MIR_CALL:
    case MIR_BOXCALL:
        return put_call(writer, &instruction);
    default:
        return put_edges(writer, &instruction);
    }
}

static void put_block(Writer *writer, cJSON *blocks, const MirBlock *block) {
    cJSON *object = put_object(writer, blocks, NULL);
    put_integer(writer, object, "id", block->index);
    cJSON *parameters = block->parameters.count > 0 ? put_array(writer, object, "params") : NULL;
    VECTOR_EACH (parameter, &block->parameters)
        put_integer(writer, parameters, NULL, *parameter);
    if (block->handler)
        put_integer(writer, object, "catch", block->handler->index);
    writer->instructions = put_array(writer, object, "instructions");
    VECTOR_EACH (instruction, &block->instructions) {
        cJSON *written = put_instruction(writer, *instruction);
        put_flag(writer, written, "tail", instruction->is_tail);
        if (instruction->hint)
            put_name(writer, written, "hint", instruction->hint);
        put_loc(writer, written, mir_origin(instruction));
    }
}

void put_blocks(Writer *writer, cJSON *parent, const MirFunction *function) {
    writer->next_register = (MirRegister)function->registers.count;
    cJSON *blocks = put_array(writer, parent, "blocks");
    VECTOR_EACH (block, &function->blocks)
        put_block(writer, blocks, *block);
}
