#include "tmd/optimize/optimize.h"
#include "tmd/optimize/passes.h"

#include <stdlib.h>

enum {
    CHAIN_LIMIT = 3 // So few cases are tested in turn.
};

static int compare_matches(const void *left, const void *right) {
    return ((const LirEdge *)left)->match < ((const LirEdge *)right)->match ? -1 : 1;
}

static void append_test(Editor *editor, LirBlock *block, const LirInstruction *choice,
                        LirOpcode opcode, int64_t match, LirEdge if_true, LirEdge if_false) {
    Arena *arena = editor->module->arena;
    LirValue bound = append_constant(editor, block, LIR_I64, match);
    LirInstruction branch = {LIR_BRANCH, .location = choice->location};
    VECTOR_PUSH(arena, &branch.operands,
                append_operation(editor, block,
                                 (LirInstruction){opcode, .location = choice->location}, LIR_BOOL,
                                 choice->operands.items[0], bound));
    VECTOR_PUSH(arena, &branch.edges, if_true);
    VECTOR_PUSH(arena, &branch.edges, if_false);
    VECTOR_PUSH(arena, &block->instructions, branch);
}

static void append_search(Editor *editor, LirBlock *block, const LirInstruction *choice,
                          const LirEdge *cases, size_t count, LirBlock *otherwise) {
    if (count == 0) {
        append_jump(editor, block, (LirEdge){.target = otherwise}, choice->location);
        return;
    }
    LirBlock *rest = count == 1 ? otherwise : lir_add_block(editor->module, editor->function);
    size_t done = 1;
    if (count <= CHAIN_LIMIT) {
        append_test(editor, block, choice, LIR_EQ, cases->match, *cases, (LirEdge){.target = rest});
    } else {
        LirBlock *lower = lir_add_block(editor->module, editor->function);
        done = count / 2;
        append_test(editor, block, choice, LIR_LT, cases[done].match, (LirEdge){.target = lower},
                    (LirEdge){.target = rest});
        append_search(editor, lower, choice, cases, done, otherwise);
    }
    if (count > 1)
        append_search(editor, rest, choice, cases + done, count - done, otherwise);
}

void expand_switches(LirModule *module, LirSymbol *function) {
    Editor editor = {module, function, NULL};
    for (size_t count = function->blocks.count, i = 0; i < count; i++) {
        LirBlock *block = function->blocks.items[i];
        if (terminator_of(block)->opcode != LIR_SWITCH)
            continue;
        LirInstruction choice = VECTOR_POP(&block->instructions);
        LirBlock *otherwise = lir_add_block(module, function);
        append_jump(&editor, otherwise, choice.edges.items[0], choice.location);
        qsort(choice.edges.items + 1, choice.edges.count - 1, sizeof(LirEdge), compare_matches);
        append_search(&editor, block, &choice, choice.edges.items + 1, choice.edges.count - 1,
                      otherwise);
    }
}
