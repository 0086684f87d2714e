// Each variable is placed on its own. Its candidate joins are the iterated dominance frontier of
// its writes, and those that a read needs are then found backwards from the reads. No liveness is
// computed, so the blocks that a variable only passes through cost nothing.
#include "support/ssa_builder.h"

#include "support/frontiers.h"

typedef struct Mentions {
    Indices writers;
    Indices readers; // The blocks that read the variable before they write it.
} Mentions;

// What a block is to the variable being placed. Each member holds the last attempt for which it was
// true, so nothing needs clearing.
typedef struct BlockRoles {
    uint32_t writes;
    uint32_t may_join;
    uint32_t joins;
} BlockRoles;

// From a place in the preorder on, the nearest dominator that writes or may join; or GRAPH_NO_NODE.
typedef struct Reach {
    uint32_t from;
    uint32_t block;
} Reach;

// A value to put back when renaming leaves the blocks that an assignment dominates.
typedef struct Shadowed {
    uint32_t block;
    uint32_t variable;
    uint32_t value;
} Shadowed;

struct SsaBuilder {
    Arena *arena;
    const Graph *graph;
    const Dominance *dominance;
    size_t variable_count;
    Mentions *mentions;

    Frontiers *frontiers;
    BlockRoles *roles;
    uint32_t attempt;
    Indices definers; // The places in the preorder of the blocks that write or may join.
    VECTOR(Reach) reaches;
    Indices joins;
    Indices pending;

    uint32_t block;
    uint32_t *values;
    VECTOR(Shadowed) shadowed;
};

SsaBuilder *ssa_builder_new(const Graph *graph, const Dominance *dominance, size_t variable_count) {
    Arena *arena = graph->arena;
    SsaBuilder *builder = ARENA_NEW(arena, SsaBuilder);
    *builder = (SsaBuilder){.arena = arena,
                            .graph = graph,
                            .dominance = dominance,
                            .variable_count = variable_count,
                            .mentions = ARENA_ARRAY(arena, Mentions, variable_count),
                            .frontiers = frontiers_new(graph, dominance),
                            .roles = ARENA_ARRAY(arena, BlockRoles, graph->node_count),
                            .values = ARENA_ARRAY(arena, uint32_t, variable_count)};
    for (size_t i = 0; i < variable_count; i++)
        builder->values[i] = SSA_UNASSIGNED;
    return builder;
}

static bool ends_with(const Indices *blocks, uint32_t block) {
    return blocks->count > 0 && VECTOR_LAST(blocks) == block;
}

void ssa_builder_note_read(SsaBuilder *builder, uint32_t block, uint32_t variable) {
    Mentions *mentions = &builder->mentions[variable];
    if (!ends_with(&mentions->writers, block) && !ends_with(&mentions->readers, block))
        VECTOR_PUSH(builder->arena, &mentions->readers, block);
}

void ssa_builder_note_write(SsaBuilder *builder, uint32_t block, uint32_t variable) {
    Mentions *mentions = &builder->mentions[variable];
    if (!ends_with(&mentions->writers, block))
        VECTOR_PUSH(builder->arena, &mentions->writers, block);
}

// Placing joins

static uint32_t common_dominator(const Dominance *dominance, uint32_t above,
                                 const Indices *blocks) {
    VECTOR_EACH (block, blocks)
        while (!dominates(dominance, above, *block))
            above = dominance->parent[above];
    return above;
}

// Only the blocks strictly below `scope` are candidates.
static void find_candidates(SsaBuilder *builder, const Mentions *mentions, uint32_t scope) {
    const Dominance *dominance = builder->dominance;
    Indices *definers = &builder->definers;
    definers->count = 0;
    VECTOR_EACH (writer, &mentions->writers) {
        builder->roles[*writer].writes = builder->attempt;
        VECTOR_PUSH(builder->arena, definers, dominance->first[*writer]);
    }
    for (size_t next = 0; next < definers->count; next++) {
        uint32_t definer = dominance->preorder.items[definers->items[next]];
        if (definer != scope)
            frontiers_take(builder->frontiers, definer, &builder->pending);
        while (builder->pending.count > 0) {
            uint32_t block = VECTOR_POP(&builder->pending);
            BlockRoles *roles = &builder->roles[block];
            if (block == scope || !dominates(dominance, scope, block))
                continue;
            if (roles->may_join != builder->attempt && roles->writes != builder->attempt)
                VECTOR_PUSH(builder->arena, definers, dominance->first[block]);
            roles->may_join = builder->attempt;
        }
    }
    frontiers_reset(builder->frontiers);
}

// Closes the open definers whose subtrees end by `place`.
static void close_definers(SsaBuilder *builder, Indices *open, uint32_t place) {
    while (open->count > 0 && builder->dominance->end[VECTOR_LAST(open)] <= place) {
        uint32_t end = builder->dominance->end[VECTOR_POP(open)];
        uint32_t outer = open->count > 0 ? VECTOR_LAST(open) : GRAPH_NO_NODE;
        VECTOR_PUSH(builder->arena, &builder->reaches, (Reach){end, outer});
    }
}

static void find_reaches(SsaBuilder *builder) {
    Indices *open = &builder->pending;
    indices_sort(&builder->definers);
    builder->reaches.count = 0;
    VECTOR_PUSH(builder->arena, &builder->reaches, (Reach){0, GRAPH_NO_NODE});
    VECTOR_EACH (place, &builder->definers) {
        close_definers(builder, open, *place);
        VECTOR_PUSH(builder->arena, open, builder->dominance->preorder.items[*place]);
        VECTOR_PUSH(builder->arena, &builder->reaches, (Reach){*place, VECTOR_LAST(open)});
    }
    close_definers(builder, open, UINT32_MAX);
}

static uint32_t nearest_definer(const SsaBuilder *builder, uint32_t block) {
    size_t low = 0;
    size_t high = builder->reaches.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (builder->reaches.items[middle].from <= builder->dominance->first[block])
            low = middle;
        else
            high = middle;
    }
    return builder->reaches.items[low].block;
}

static void need_join(SsaBuilder *builder, uint32_t block) {
    if (builder->roles[block].joins != builder->attempt)
        VECTOR_PUSH(builder->arena, &builder->joins, block);
    builder->roles[block].joins = builder->attempt;
}

// The value at the end of the block is needed. Says whether anything defines it.
static bool need_value_after(SsaBuilder *builder, uint32_t block) {
    uint32_t definer = nearest_definer(builder, block);
    if (definer != GRAPH_NO_NODE && builder->roles[definer].writes != builder->attempt)
        need_join(builder, definer);
    return definer != GRAPH_NO_NODE;
}

// Lists the needed joins below `scope`. Says whether every value comes from within it.
static bool find_joins(SsaBuilder *builder, const Mentions *mentions, uint32_t scope) {
    const Dominance *dominance = builder->dominance;
    builder->attempt++;
    builder->joins.count = 0;
    find_candidates(builder, mentions, scope);
    find_reaches(builder);
    bool is_closed = true;
    VECTOR_EACH (reader, &mentions->readers) {
        if (builder->roles[*reader].may_join == builder->attempt)
            need_join(builder, *reader);
        else if (*reader != 0)
            is_closed &= need_value_after(builder, dominance->parent[*reader]);
    }
    for (size_t next = 0; next < builder->joins.count; next++)
        VECTOR_EACH (predecessor, &builder->graph->predecessors[builder->joins.items[next]])
            if (dominance->rank[*predecessor] != GRAPH_NO_NODE)
                is_closed &= need_value_after(builder, *predecessor);
    return is_closed;
}

// Most variables are written before they are read, so they are dead outside the subtree that holds
// their mentions. Trying that subtree first keeps a temporary's cost small in deeply nested code.
const Indices *ssa_builder_place_joins(SsaBuilder *builder) {
    Indices *joined = ARENA_ARRAY(builder->arena, Indices, builder->graph->node_count);
    for (uint32_t variable = 0; variable < builder->variable_count; variable++) {
        const Mentions *mentions = &builder->mentions[variable];
        if (mentions->writers.count == 0 || mentions->readers.count == 0)
            continue;
        uint32_t scope = mentions->writers.items[0];
        scope = common_dominator(builder->dominance, scope, &mentions->writers);
        scope = common_dominator(builder->dominance, scope, &mentions->readers);
        if (!find_joins(builder, mentions, scope))
            find_joins(builder, mentions, 0);
        VECTOR_EACH (block, &builder->joins)
            VECTOR_PUSH(builder->arena, &joined[*block], variable);
    }
    return joined;
}

// Renaming

void ssa_builder_enter(SsaBuilder *builder, uint32_t block) {
    while (builder->shadowed.count > 0 &&
           !dominates(builder->dominance, VECTOR_LAST(&builder->shadowed).block, block)) {
        Shadowed shadowed = VECTOR_POP(&builder->shadowed);
        builder->values[shadowed.variable] = shadowed.value;
    }
    builder->block = block;
}

void ssa_builder_assign(SsaBuilder *builder, uint32_t variable, uint32_t value) {
    VECTOR_PUSH(builder->arena, &builder->shadowed,
                (Shadowed){builder->block, variable, builder->values[variable]});
    builder->values[variable] = value;
}

uint32_t ssa_builder_value(const SsaBuilder *builder, uint32_t variable) {
    return builder->values[variable];
}
