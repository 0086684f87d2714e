#include "ssa/passes.h"

typedef struct Translator {
    Arena *arena;
    Arena *scratch;
    SsaFunction *function;
    bool describes_variables;
    SsaBlock *block;
    const MirInstruction *instruction;
} Translator;

static const MirOperand null_literal = {.kind = MIR_OPERAND_NULL};

static SsaBlock *add_block(Translator *translator, const char *label) {
    SsaBlock *block = ARENA_NEW(translator->arena, SsaBlock);
    block->index = (uint32_t)translator->function->blocks.count;
    block->label = label;
    VECTOR_PUSH(translator->arena, &translator->function->blocks, block);
    return block;
}

static SsaNode *new_node(Translator *translator, SsaOpcode opcode, SsaBlock *block) {
    SsaNode *node = ARENA_NEW(translator->arena, SsaNode);
    *node = (SsaNode){.opcode = opcode, .reg = MIR_NO_REGISTER, .block = block};
    return node;
}

static SsaNode *append(Translator *translator, SsaOpcode opcode) {
    SsaNode *node = new_node(translator, opcode, translator->block);
    node->mir = translator->instruction;
    VECTOR_PUSH(translator->arena, &translator->block->nodes, node);
    return node;
}

static SsaUse use_of(Translator *translator, const MirOperand *operand) {
    if (operand->kind == MIR_OPERAND_REGISTER)
        return (SsaUse){.reg = operand->reg};
    SsaNode *literal = new_node(translator, SSA_LITERAL, NULL);
    literal->literal = operand;
    literal->mir = translator->instruction;
    return (SsaUse){.node = literal};
}

static SsaNode *append_with_operands(Translator *translator, SsaOpcode opcode) {
    SsaNode *node = append(translator, opcode);
    VECTOR_EACH (operand, &translator->instruction->operands)
        VECTOR_PUSH(translator->arena, &node->operands, use_of(translator, operand));
    return node;
}

static void describe(Translator *translator, MirRegister reg) {
    if (!translator->describes_variables ||
        !translator->function->mir->registers.items[reg].variable)
        return;
    SsaNode *node = append(translator, SSA_DESCRIBE);
    node->reg = reg;
    VECTOR_PUSH(translator->arena, &node->operands, (SsaUse){.reg = reg});
}

static void assign(Translator *translator, MirRegister reg, SsaUse value) {
    if (reg == MIR_NO_REGISTER)
        return;
    SsaNode *copy = ARENA_NEW(translator->scratch, SsaNode);
    *copy = (SsaNode){SSA_COPY, .reg = reg, .block = translator->block};
    VECTOR_PUSH(translator->scratch, &copy->operands, value);
    VECTOR_PUSH(translator->arena, &translator->block->nodes, copy);
    describe(translator, reg);
}

static SsaBlock *add_successor(Translator *translator, SsaBlock *from) {
    SsaBlock *successor = add_block(translator, from->label);
    VECTOR_PUSH(translator->arena, &from->successors, successor);
    return successor;
}

static void jump_to(Translator *translator, const MirBlock *target) {
    append(translator, SSA_JUMP);
    VECTOR_PUSH(translator->arena, &translator->block->successors,
                translator->function->blocks.items[target->index]);
}

// Ends the block after a node that can fail, and goes on where it has succeeded.
static void check(Translator *translator, const MirBlock *handler) {
    translator->function->has_handler = true;
    append(translator, SSA_CHECK);
    SsaBlock *success = add_successor(translator, translator->block);
    translator->block = add_successor(translator, translator->block);
    SsaNode *error = append(translator, SSA_CATCH);
    assign(translator, handler->parameters.items[0], (SsaUse){.node = error});
    jump_to(translator, handler);
    translator->block = success;
}

static void translate_branch(Translator *translator) {
    append_with_operands(translator, SSA_BRANCH);
    SsaBlock *from = translator->block;
    for (size_t i = 0; i < 2; i++) {
        translator->block = add_successor(translator, from);
        jump_to(translator, translator->instruction->edges[i].target);
    }
}

// A branch cannot be followed by a check, so under a handler `not` tests the condition first.
static void check_condition(Translator *translator, const MirBlock *handler) {
    const MirInstruction *branch = translator->instruction;
    MirInstruction *negation = arena_copy(translator->arena, branch, 1, sizeof *branch);
    negation->operation = OPERATOR_NOT;
    append_with_operands(translator, SSA_UNARY)->mir = negation;
    check(translator, handler);
}

static bool is_keep(const MirInstruction *call) {
    return call->form == MIR_CALL_DROP ||
           (call->builtin && string_equal(call->builtin->symbol, "mir14_keep"));
}

static SsaOpcode opcode_of_form(const MirInstruction *instruction) {
    switch (instruction->form) {
    case MIR_TYPEOP_IS:
        return SSA_IS;
    case MIR_TYPEOP_AS:
        return SSA_AS;
    case MIR_CALL_ALLOC:
        return SSA_ALLOC;
    case MIR_CALL_ENTRY:
        return SSA_ENTRY;
    case MIR_CALL_BIND:
        return SSA_BIND;
    case MIR_CALL_CLOSURE:
        return SSA_CALL_CLOSURE;
    case MIR_BOXCALL_METHOD:
        return SSA_METHOD;
    case MIR_BOXCALL_GET:
        return SSA_FIELD_GET;
    case MIR_BOXCALL_SET:
        return SSA_FIELD_SET;
    default:
        return is_keep(instruction) ? SSA_KEEP : SSA_CALL;
    }
}

static SsaOpcode opcode_of(const MirInstruction *instruction) {
    switch (instruction->opcode) {
    case MIR_UNARY:
        return SSA_UNARY;
    case MIR_BINOP:
        return SSA_BINOP;
    case MIR_COMPARE:
        return SSA_COMPARE;
    case MIR_CAST:
        return SSA_CAST;
    case MIR_ARRAYGET:
        return SSA_INDEX_GET;
    case MIR_ARRAYSET:
        return SSA_INDEX_SET;
    default:
        return opcode_of_form(instruction);
    }
}

static void translate_operation(Translator *translator, const MirBlock *handler) {
    const MirInstruction *instruction = translator->instruction;
    SsaNode *node = append_with_operands(translator, opcode_of(instruction));
    if (handler)
        check(translator, handler);
    if (node->opcode == SSA_AS)
        assign(translator, instruction->result, node->operands.items[0]);
    else if (node->opcode == SSA_KEEP)
        assign(translator, instruction->result, use_of(translator, &null_literal));
    else
        assign(translator, instruction->result, (SsaUse){.node = node});
}

// A register that is copied to itself is used there, although no drop follows to say so.
static void translate_copy(Translator *translator) {
    const MirInstruction *copy = translator->instruction;
    const MirOperand *source = copy->operands.items;
    if (source->kind == MIR_OPERAND_REGISTER && source->reg == copy->result)
        append_with_operands(translator, SSA_KEEP);
    assign(translator, copy->result, use_of(translator, source));
}

static void translate_return(Translator *translator) {
    SsaNode *node = append_with_operands(translator, SSA_RETURN);
    if (node->operands.count == 0)
        VECTOR_PUSH(translator->arena, &node->operands, use_of(translator, &null_literal));
}

static void translate_instruction(Translator *translator, const MirBlock *handler) {
    const MirInstruction *instruction = translator->instruction;
    switch (instruction->opcode) {
    case MIR_CONST:
    case MIR_COPY:
        translate_copy(translator);
        break;
    case MIR_JUMP:
        jump_to(translator, instruction->edges[0].target);
        break;
    case MIR_BRANCH:
        if (handler)
            check_condition(translator, handler);
        translate_branch(translator);
        break;
    case MIR_RET:
        translate_return(translator);
        break;
    default:
        translate_operation(translator, mir_can_fail(instruction) ? handler : NULL);
    }
}

static void add_parameters(Translator *translator) {
    const MirFunction *mir = translator->function->mir;
    SsaBlock *entry = translator->function->blocks.items[0];
    MirInstruction *header = ARENA_NEW(translator->arena, MirInstruction);
    header->location = mir->location;
    translator->block = entry;
    translator->instruction = header;
    VECTOR_EACH (parameter, &mir->parameters) {
        SsaNode *node = new_node(translator, SSA_PARAMETER, entry);
        node->reg = parameter->reg;
        node->position = (uint32_t)entry->parameters.count;
        VECTOR_PUSH(translator->arena, &entry->parameters, node);
        describe(translator, parameter->reg);
    }
}

void ssa_translate(Arena *arena, Arena *scratch, SsaFunction *function, bool describes_variables) {
    Translator translator = {arena, scratch, function, describes_variables, NULL, NULL};
    VECTOR_EACH (block, &function->mir->blocks)
        add_block(&translator, (*block)->label);
    add_parameters(&translator);
    VECTOR_EACH (block, &function->mir->blocks) {
        translator.block = function->blocks.items[(*block)->index];
        VECTOR_EACH (instruction, &(*block)->instructions) {
            translator.instruction = instruction;
            translate_instruction(&translator, (*block)->handler);
        }
    }
}
