// Cytron's construction: join parameters go on iterated dominance frontiers, and a walk down the
// dominator tree finds each register's value. Needless parameters are removed afterwards.
#include "ssa/passes.h"

typedef struct Register {
    Indices assigning_blocks;
    bool is_mentioned;
    uint32_t scope; // The nearest block that dominates every mention.
    SsaNode *value;
} Register;

typedef struct Shadowed {
    const SsaBlock *block;
    MirRegister reg;
    SsaNode *value;
} Shadowed;

typedef struct Join {
    SsaNode *parameter;
    SsaNode *replacement;
    Indices dependents; // The joins that take this one as an argument.
    bool is_used;
} Join;

typedef struct Renamer {
    Arena *arena;
    SsaFunction *function;
    Register *registers;
    VECTOR(Shadowed) shadowed;
    VECTOR(Join) joins; // Until nodes are numbered, a join parameter's index is its place here.
} Renamer;

static Register *mention(Renamer *renamer, MirRegister number, const SsaBlock *block) {
    const Dominance *dominance = &renamer->function->dominance;
    Register *reg = &renamer->registers[number];
    if (!reg->is_mentioned)
        reg->scope = block->index;
    reg->is_mentioned = true;
    while (!dominates(dominance, reg->scope, block->index))
        reg->scope = dominance->parent[reg->scope];
    return reg;
}

static void find_mentions(Renamer *renamer, const SsaNodes *nodes) {
    VECTOR_EACH (node, nodes) {
        const SsaBlock *block = (*node)->block;
        VECTOR_EACH (use, &(*node)->operands)
            if (!use->node)
                mention(renamer, use->reg, block);
        if ((*node)->opcode == SSA_COPY || (*node)->opcode == SSA_PARAMETER) {
            Register *reg = mention(renamer, (*node)->reg, block);
            VECTOR_PUSH(renamer->arena, &reg->assigning_blocks, block->index);
        }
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
    VECTOR_PUSH(renamer->arena, &renamer->joins, (Join){.parameter = parameter});
}

// A register is assigned before it is read, so it is dead on entry to its scope and outside it.
static bool needs_join(const Renamer *renamer, const SsaBlock *block, MirRegister number) {
    uint32_t scope = renamer->registers[number].scope;
    if (block->parameters.count > 0 && VECTOR_LAST(&block->parameters)->reg == number)
        return false;
    return block->index != scope && dominates(&renamer->function->dominance, scope, block->index);
}

static void place_joins(Renamer *renamer, MirRegister number, const Indices *frontiers) {
    Indices *pending = &renamer->registers[number].assigning_blocks;
    if (pending->count < 2)
        return;
    while (pending->count > 0) {
        const Indices *frontier = &frontiers[VECTOR_POP(pending)];
        VECTOR_EACH (index, frontier) {
            SsaBlock *block = renamer->function->blocks.items[*index];
            if (!needs_join(renamer, block, number))
                continue;
            add_join(renamer, block, number);
            VECTOR_PUSH(renamer->arena, pending, *index);
        }
    }
}

static void set_value(Renamer *renamer, const SsaBlock *block, MirRegister reg, SsaNode *value) {
    VECTOR_PUSH(renamer->arena, &renamer->shadowed,
                (Shadowed){block, reg, renamer->registers[reg].value});
    renamer->registers[reg].value = value;
    if (value->reg == MIR_NO_REGISTER)
        value->reg = reg;
}

static void leave_other_blocks(Renamer *renamer, const SsaBlock *block) {
    while (renamer->shadowed.count > 0 &&
           !ssa_dominates(renamer->function, VECTOR_LAST(&renamer->shadowed).block, block)) {
        Shadowed shadowed = VECTOR_POP(&renamer->shadowed);
        renamer->registers[shadowed.reg].value = shadowed.value;
    }
}

// An argument is NULL where the register has no value. Then the parameter is never used.
static void pass_arguments(Renamer *renamer, SsaNode *jump) {
    VECTOR_EACH (parameter, &jump->block->successors.items[0]->parameters)
        VECTOR_PUSH(renamer->arena, &jump->operands,
                    (SsaUse){.node = renamer->registers[(*parameter)->reg].value});
}

static void rename_block(Renamer *renamer, SsaBlock *block) {
    leave_other_blocks(renamer, block);
    VECTOR_EACH (parameter, &block->parameters)
        set_value(renamer, block, (*parameter)->reg, *parameter);
    size_t kept = 0;
    VECTOR_EACH (node, &block->nodes) {
        VECTOR_EACH (use, &(*node)->operands)
            if (!use->node)
                use->node = renamer->registers[use->reg].value;
        if ((*node)->opcode == SSA_COPY)
            set_value(renamer, block, (*node)->reg, (*node)->operands.items[0].node);
        else
            block->nodes.items[kept++] = *node;
    }
    block->nodes.count = kept;
    if (ssa_terminator(block)->opcode == SSA_JUMP)
        pass_arguments(renamer, ssa_terminator(block));
}

static Join *join_of(const Renamer *renamer, const SsaNode *node) {
    bool is_join = node && node->opcode == SSA_PARAMETER && !ssa_is_function_parameter(node);
    return is_join ? &renamer->joins.items[node->index] : NULL;
}

static void mark_used(Renamer *renamer, const SsaNode *node, Indices *pending) {
    Join *join = join_of(renamer, node);
    if (!join || join->is_used)
        return;
    join->is_used = true;
    VECTOR_PUSH(renamer->arena, pending, node->index);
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
                VECTOR_PUSH(renamer->arena, &source->dependents, parameter->index);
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
        VECTOR_PUSH(renamer->arena, &pending, join->parameter->index);
    for (size_t next = 0; next < pending.count; next++) {
        Join *join = &renamer->joins.items[pending.items[next]];
        if (!join->is_used || join->replacement)
            continue;
        join->replacement = only_argument(renamer, join->parameter);
        if (join->replacement)
            VECTOR_EACH (dependent, &join->dependents)
                VECTOR_PUSH(renamer->arena, &pending, *dependent);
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

void ssa_rename(Arena *arena, SsaFunction *function, const Indices *frontiers) {
    size_t register_count = function->mir->registers.count;
    Renamer renamer = {arena, function, ARENA_ARRAY(arena, Register, register_count), {0}, {0}};
    VECTOR_EACH (block, &function->blocks) {
        find_mentions(&renamer, &(*block)->parameters);
        find_mentions(&renamer, &(*block)->nodes);
    }
    for (MirRegister reg = 0; reg < register_count; reg++)
        place_joins(&renamer, reg, frontiers);
    for (size_t i = 0; i < function->blocks.count; i++)
        rename_block(&renamer, function->preorder[i]);
    find_used_joins(&renamer);
    replace_trivial_joins(&renamer);
    VECTOR_EACH (block, &function->blocks)
        remove_needless_joins(&renamer, *block);
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (node, &(*block)->nodes)
            VECTOR_EACH (use, &(*node)->operands)
                use->node = resolve(&renamer, use->node);
}
