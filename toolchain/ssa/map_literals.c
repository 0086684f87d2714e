#include "ssa/map_literals.h"

Text ssa_constant_key(const SsaNode *node) {
    if (node->opcode == SSA_FIELD_GET || node->opcode == SSA_FIELD_SET)
        return text_of(node->mir->name);
    if (node->opcode != SSA_METHOD || node->operands.count < 2)
        return (Text){0};
    const MirOperand *key = node->operands.items[1].node->literal;
    if (!key || key->kind != MIR_OPERAND_STRING)
        return (Text){0};
    return key->string.length > 0 ? key->string : text_of("");
}

static bool stores_constant_key(const SsaNode *node, const SsaNode *map) {
    if (!ssa_constant_key(node).bytes || node->operands.items[0].node != map ||
        VECTOR_LAST(&node->operands).node == map)
        return false;
    if (node->opcode != SSA_METHOD)
        return node->opcode == SSA_FIELD_SET;
    const Builtin *method = builtin_find(BUILTIN_MAP, node->mir->name, node->operands.count - 1);
    return method && string_equal(method->symbol, "mir14_map_set");
}

// These neither read the map nor share it.
static bool is_inert(const SsaNode *user) {
    return user->opcode == SSA_KEEP || user->opcode == SSA_DESCRIBE;
}

// A range of positions in the dominator tree's preorder.
typedef struct Span {
    uint32_t lowest;
    uint32_t highest;
} Span;

// For each user of the map, the span of the blocks of that user and all later ones.
static Span *find_later_spans(Arena *arena, const SsaFunction *function, const SsaNodes *users) {
    Span *spans = ARENA_ARRAY(arena, Span, users->count);
    Span later = {UINT32_MAX, 0};
    for (size_t i = users->count; i-- > 0;) {
        uint32_t position = function->dominance.first[users->items[i]->block->index];
        if (!is_inert(users->items[i])) {
            later.lowest = position < later.lowest ? position : later.lowest;
            later.highest = position > later.highest ? position : later.highest;
        }
        spans[i] = later;
    }
    return spans;
}

static bool dominates_all(const SsaFunction *function, const SsaBlock *block, Span span) {
    return function->dominance.first[block->index] <= span.lowest &&
           span.highest < function->dominance.end[block->index];
}

// Whether a loop starts after `from`, and no later than `to`. A store in such a loop could run
// twice on one map, and its second run would not initialise.
static bool may_enter_loop(const SsaFunction *function, const SsaBlock *from, const SsaBlock *to) {
    for (uint32_t index = from->index + 1; index <= to->index; index++)
        VECTOR_EACH (predecessor, &function->blocks.items[index]->predecessors)
            if ((*predecessor)->index >= index)
                return true;
    return false;
}

static void follow_map(Arena *arena, const SsaFunction *function, const SsaNode *map) {
    const Span *spans = find_later_spans(arena, function, &map->users);
    const SsaBlock *previous = map->block;
    Table keys = {0};
    for (size_t i = 0; i < map->users.count; i++) {
        SsaNode *user = map->users.items[i];
        if (is_inert(user))
            continue;
        if (!stores_constant_key(user, map) || table_get(&keys, ssa_constant_key(user)) ||
            !dominates_all(function, user->block, spans[i]) ||
            may_enter_loop(function, previous, user->block))
            return;
        table_set(arena, &keys, ssa_constant_key(user), user);
        user->initialises = true;
        previous = user->block;
    }
}

void ssa_find_map_literals(Arena *arena, SsaFunction *function) {
    VECTOR_EACH (node, &function->nodes)
        if ((*node)->opcode == SSA_ALLOC && (*node)->mir->type.kind == MIR_TYPE_MAP)
            follow_map(arena, function, *node);
}
