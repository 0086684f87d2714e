#include "lower/conditions.h"

#include "lower/nodes.h"

// `arrivals` has, by block, whether the program as written would have come to it.
static void add_edge(Body *body, Table *arrivals, const SsaBlock *target, LirTerm is_taken) {
    const LirTerm *other = table_get(arrivals, TABLE_KEY(target));
    LirTerm arrives = other ? emit(body, LIR_OR, *other, is_taken) : is_taken;
    table_set(body->arena, arrivals, TABLE_KEY(target),
              arena_copy(body->arena, &arrives, 1, sizeof arrives));
}

static void add_branch(Body *body, Table *arrivals, const SsaBlock *block, LirTerm arrives,
                       LirTerm holds) {
    LirTerm fails = lir_not(body->builder, holds);
    add_edge(body, arrivals, block->successors.items[0], emit(body, LIR_AND, arrives, holds));
    add_edge(body, arrivals, block->successors.items[1], emit(body, LIR_AND, arrives, fails));
}

static void lower_early(Body *body, Table *arrivals, const SsaBlock *block) {
    LirTerm arrives = *(const LirTerm *)table_get(arrivals, TABLE_KEY(block));
    const SsaNode *last = ssa_terminator(block);
    for (size_t i = 0; i + 1 < block->nodes.count; i++)
        lower_node(body, block->nodes.items[i]);
    if (last->opcode == SSA_JUMP)
        add_edge(body, arrivals, block->successors.items[0], arrives);
    else
        add_branch(body, arrivals, block, arrives, read_use(body, last->operands.items).payload);
}

LirTerm lower_merged_condition(Body *body, const MergedCondition *condition, LirTerm holds) {
    Table arrivals = {0};
    add_branch(body, &arrivals, condition->blocks.items[0], lir_bool(true), holds);
    for (size_t i = 1; i < condition->blocks.count; i++)
        lower_early(body, &arrivals, condition->blocks.items[i]);
    return *(const LirTerm *)table_get(&arrivals, TABLE_KEY(condition->exits[0]));
}
