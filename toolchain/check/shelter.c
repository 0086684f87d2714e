// Whether an operation is meant to fail: it is written under a handler that takes a TypeError, or
// in a lambda that is. A handler takes the error unless some way through it raises that again, as
// a `cleanup` does, and a `catch` for another kind.
#include "check/checker.h"

// A walk through a handler, with the registers that hold what is known of the error.
typedef struct Walk {
    MirRegister error;
    MirRegister kind;
    MirRegister value;
    MirRegister test; // The latest condition that those decide.
    bool test_holds;
} Walk;

static bool is_register(const MirOperand *operand, MirRegister reg) {
    return operand->kind == MIR_OPERAND_REGISTER && operand->reg == reg;
}

static void follow(Walk *walk, const MirInstruction *instruction) {
    const MirOperand *operands = instruction->operands.items;
    if (instruction->form == MIR_BOXCALL_METHOD && is_register(operands, walk->error)) {
        if (string_equal(instruction->name, "kind"))
            walk->kind = instruction->result;
        else if (string_equal(instruction->name, "value"))
            walk->value = instruction->result;
    } else if (instruction->opcode == MIR_COMPARE && is_register(operands, walk->kind) &&
               operands[1].kind == MIR_OPERAND_STRING) {
        walk->test = instruction->result;
        walk->test_holds = text_equal(operands[1].string, text_of("TypeError")) ==
                           (instruction->operation == OPERATOR_EQ);
    } else if (instruction->form == MIR_TYPEOP_IS && is_register(operands, walk->value)) {
        walk->test = instruction->result;
        walk->test_holds = false;
    }
}

static bool raises_again(const Walk *walk, const MirInstruction *call) {
    return call->builtin && call->builtin->result == BUILTIN_NEVER && call->operands.count == 1 &&
           is_register(call->operands.items, walk->error);
}

static bool takes_error(Checker *checker, const MirBlock *handler);

static bool lets_error_out(Checker *checker, const MirBlock *handler) {
    Walk walk = {handler->parameters.items[0], MIR_NO_REGISTER, MIR_NO_REGISTER,
                 .test = MIR_NO_REGISTER};
    Table seen = {0};
    VECTOR(const MirBlock *) pending = {0};
    VECTOR_PUSH(checker->arena, &pending, handler);
    while (pending.count > 0) {
        const MirBlock *block = VECTOR_POP(&pending);
        if (table_get(&seen, TABLE_KEY(block->index)))
            continue;
        table_set(checker->arena, &seen, TABLE_KEY(block->index), block);
        VECTOR_EACH (instruction, &block->instructions) {
            if (raises_again(&walk, instruction))
                return !takes_error(checker, block->handler);
            follow(&walk, instruction);
        }
        const MirInstruction *exit = mir_terminator(block);
        bool is_decided =
            exit->opcode == MIR_BRANCH && is_register(exit->operands.items, walk.test);
        for (size_t i = 0; i < mir_edge_count(exit); i++)
            if (!is_decided || walk.test_holds == (i == 0))
                VECTOR_PUSH(checker->arena, &pending, exit->edges[i].target);
    }
    return false;
}

// The answer is noted first, for a handler that protects itself.
static bool takes_error(Checker *checker, const MirBlock *handler) {
    if (!handler)
        return false;
    bool *takes = table_get(&checker->handlers, TABLE_KEY(handler));
    if (!takes) {
        takes = ARENA_NEW(checker->arena, bool);
        table_set(checker->arena, &checker->handlers, TABLE_KEY(handler), takes);
        *takes = !lets_error_out(checker, handler);
    }
    return *takes;
}

// Where a lambda is written.
typedef struct Maker {
    const MirFunction *function;
    const MirInstruction *instruction;
} Maker;

static void find_makers(Checker *checker, const MirFunction *function) {
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            if (instruction->function && instruction->function->index > function->index &&
                is_lambda(instruction->function))
                table_set(
                    checker->arena, &checker->makers, TABLE_KEY(instruction->function),
                    arena_copy(checker->arena, &(Maker){function, instruction}, 1, sizeof(Maker)));
}

// `Assert.raises(kind, fn() { ... })` is the library's way to write a `catch`.
static bool is_expected_to_raise(const Checker *checker, const Maker *maker) {
    VECTOR_EACH (block, &maker->function->blocks)
        VECTOR_EACH (call, &(*block)->instructions)
            if (call->function && call->function->method_name && call->operands.count > 1 &&
                string_equal(call->function->method_name, "raises") &&
                is_library_code(checker, call->function) &&
                is_register(&VECTOR_LAST(&call->operands), maker->instruction->result))
                return true;
    return false;
}

bool is_sheltered(Checker *checker, const MirFunction *function,
                  const MirInstruction *instruction) {
    VECTOR_EACH (each, &function->blocks) {
        const MirBlock *block = *each;
        size_t offset = (uintptr_t)instruction - (uintptr_t)block->instructions.items;
        if (offset < block->instructions.count * sizeof *instruction &&
            takes_error(checker, block->handler))
            return true;
    }
    if (!is_lambda(function))
        return false;
    if (checker->makers.count == 0)
        VECTOR_EACH (maker, &checker->program->functions)
            find_makers(checker, *maker);
    const Maker *maker = table_get(&checker->makers, TABLE_KEY(function));
    return maker && (is_expected_to_raise(checker, maker) ||
                     is_sheltered(checker, maker->function, maker->instruction));
}
