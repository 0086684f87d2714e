// Replaces registers by the nodes that compute their values, with block parameters where values
// meet. Copies vanish on the way, which leaves some parameters unused or with a single value. Those
// are removed afterwards.
#include "ssa/passes.h"
#include "support/ssa_builder.h"

typedef struct Join {
    SsaNode *parameter;
    SsaNode *replacement;
    Indices dependents; // The joins that take this one as an argument.
    bool is_used;
} Join;

typedef struct Renamer {
    Arena *arena;
    Arena *scratch;
    SsaFunction *function;
    SsaBuilder *ssa;
    SsaNodes values;    // By the numbers that `ssa` knows them by.
    VECTOR(Join) joins; // Until nodes are numbered, a join parameter's index is its place here.
} Renamer;

static void note_mentions(Renamer *renamer, const SsaNodes *nodes) {
    VECTOR_EACH (node, nodes) {
        uint32_t block = (*node)->block->index;
        VECTOR_EACH (use, &(*node)->operands)
            if (!use->node)
                ssa_builder_note_read(renamer->ssa, block, use->reg);
        if ((*node)->opcode == SSA_COPY || (*node)->opcode == SSA_PARAMETER)
            ssa_builder_note_write(renamer->ssa, block, (*node)->reg);
    }
}

static void add_join(Renamer *renamer, SsaBlock *block, MirRegister reg) {
    SsaNode *parameter = ARENA_NEW(renamer->arena, SsaNode);
    *parameter = (SsaNode){.opcode = SSA_PARAMETER,
                           .index = (uint32_t)renamer->joins.count,
                           .position = (uint32_t)block->parameters.count,
                           .reg = reg,
                           .block = block};
    VECTOR_PUSH(renamer->arena, &block->parameters, parameter);
    VECTOR_PUSH(renamer->scratch, &renamer->joins, (Join){.parameter = parameter});
}

static void place_joins(Renamer *renamer) {
    VECTOR_EACH (block, &renamer->function->blocks) {
        note_mentions(renamer, &(*block)->parameters);
        note_mentions(renamer, &(*block)->nodes);
    }
    const Indices *joined = ssa_builder_place_joins(renamer->ssa);
    VECTOR_EACH (block, &renamer->function->blocks)
        VECTOR_EACH (reg, &joined[(*block)->index])
            add_join(renamer, *block, *reg);
}

static void set_value(Renamer *renamer, MirRegister reg, SsaNode *value) {
    ssa_builder_assign(renamer->ssa, reg, (uint32_t)renamer->values.count);
    VECTOR_PUSH(renamer->scratch, &renamer->values, value);
    if (value->reg == MIR_NO_REGISTER)
        value->reg = reg;
}

// The verifier has proved that a register is assigned wherever it is live.
static SsaNode *value_in(const Renamer *renamer, MirRegister reg) {
    return renamer->values.items[ssa_builder_value(renamer->ssa, reg)];
}

static void pass_arguments(Renamer *renamer, SsaNode *jump) {
    VECTOR_EACH (parameter, &jump->block->successors.items[0]->parameters)
        VECTOR_PUSH(renamer->arena, &jump->operands,
                    (SsaUse){.node = value_in(renamer, (*parameter)->reg)});
}

static void rename_block(Renamer *renamer, SsaBlock *block) {
    ssa_builder_enter(renamer->ssa, block->index);
    VECTOR_EACH (parameter, &block->parameters)
        set_value(renamer, (*parameter)->reg, *parameter);
    size_t kept = 0;
    VECTOR_EACH (node, &block->nodes) {
        VECTOR_EACH (use, &(*node)->operands)
            if (!use->node)
                use->node = value_in(renamer, use->reg);
        if ((*node)->opcode == SSA_COPY)
            set_value(renamer, (*node)->reg, (*node)->operands.items[0].node);
        else
            block->nodes.items[kept++] = *node;
    }
    block->nodes.count = kept;
    if (ssa_terminator(block)->opcode == SSA_JUMP)
        pass_arguments(renamer, ssa_terminator(block));
}

static Join *join_of(const Renamer *renamer, const SsaNode *node) {
    bool is_join = node->opcode == SSA_PARAMETER && !ssa_is_function_parameter(node);
    return is_join ? &renamer->joins.items[node->index] : NULL;
}

static void mark_used(Renamer *renamer, const SsaNode *node, Indices *pending) {
    Join *join = join_of(renamer, node);
    if (!join || join->is_used)
        return;
    join->is_used = true;
    VECTOR_PUSH(renamer->scratch, pending, node->index);
}

static void find_used_joins(Renamer *renamer) {
    Indices pending = {0};
    VECTOR_EACH (block, &renamer->function->blocks)
        VECTOR_EACH (node, &(*block)->nodes)
            if ((*node)->opcode != SSA_JUMP)
                VECTOR_EACH (use, &(*node)->operands)
                    mark_used(renamer, use->node, &pending);
    while (pending.count > 0) {
        const SsaNode *parameter = renamer->joins.items[VECTOR_POP(&pending)].parameter;
        VECTOR_EACH (predecessor, &parameter->block->predecessors) {
            const SsaNode *argument = ssa_argument(parameter, *predecessor)->node;
            Join *source = join_of(renamer, argument);
            if (source)
                VECTOR_PUSH(renamer->scratch, &source->dependents, parameter->index);
            mark_used(renamer, argument, &pending);
        }
    }
}

static SsaNode *resolve(const Renamer *renamer, SsaNode *node) {
    SsaNode *end = node;
    for (Join *join = join_of(renamer, end); join && join->replacement;
         join = join_of(renamer, end))
        end = join->replacement;
    while (node != end) {
        Join *join = join_of(renamer, node);
        node = join->replacement;
        join->replacement = end;
    }
    return end;
}

static SsaNode *only_argument(const Renamer *renamer, const SsaNode *parameter) {
    SsaNode *only = NULL;
    VECTOR_EACH (predecessor, &parameter->block->predecessors) {
        SsaNode *argument = resolve(renamer, ssa_argument(parameter, *predecessor)->node);
        if (argument == parameter)
            continue;
        if (only && only != argument)
            return NULL;
        only = argument;
    }
    return only;
}

static void replace_trivial_joins(Renamer *renamer) {
    Indices pending = {0};
    VECTOR_EACH (join, &renamer->joins)
        VECTOR_PUSH(renamer->scratch, &pending, join->parameter->index);
    for (size_t next = 0; next < pending.count; next++) {
        Join *join = &renamer->joins.items[pending.items[next]];
        if (!join->is_used || join->replacement)
            continue;
        join->replacement = only_argument(renamer, join->parameter);
        if (join->replacement)
            VECTOR_EACH (dependent, &join->dependents)
                VECTOR_PUSH(renamer->scratch, &pending, *dependent);
    }
}

static void remove_needless_joins(Renamer *renamer, SsaBlock *block) {
    uint32_t kept = 0;
    VECTOR_EACH (parameter, &block->parameters) {
        const Join *join = join_of(renamer, *parameter);
        if (join && (!join->is_used || join->replacement))
            continue;
        VECTOR_EACH (predecessor, &block->predecessors)
            ssa_terminator(*predecessor)->operands.items[kept] =
                *ssa_argument(*parameter, *predecessor);
        (*parameter)->position = kept;
        block->parameters.items[kept++] = *parameter;
    }
    block->parameters.count = kept;
    VECTOR_EACH (predecessor, &block->predecessors)
        if (ssa_terminator(*predecessor)->opcode == SSA_JUMP)
            ssa_terminator(*predecessor)->operands.count = kept;
}

void ssa_rename(Arena *arena, Arena *scratch, SsaFunction *function) {
    Graph graph = function->graph;
    graph.arena = scratch;
    Renamer renamer = {
        arena, scratch, function,
        .ssa = ssa_builder_new(&graph, &function->dominance, function->mir->registers.count)};
    place_joins(&renamer);
    VECTOR_EACH (index, &function->dominance.preorder)
        rename_block(&renamer, function->blocks.items[*index]);
    find_used_joins(&renamer);
    replace_trivial_joins(&renamer);
    VECTOR_EACH (block, &function->blocks)
        remove_needless_joins(&renamer, *block);
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (node, &(*block)->nodes)
            VECTOR_EACH (use, &(*node)->operands)
                use->node = resolve(&renamer, use->node);
}
