#include "ssa/literals.h"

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

static bool calls_builtin(const SsaNode *node, BuiltinKind receiver, const char *symbol) {
    const Builtin *method = node->opcode == SSA_METHOD
                                ? builtin_find(receiver, node->mir->name, node->operands.count - 1)
                                : NULL;
    return method && string_equal(method->symbol, symbol);
}

int64_t ssa_constant_index(const SsaNode *node) {
    if (calls_builtin(node, BUILTIN_ARRAY, "mir14_array_push"))
        return node->initialises ? (int64_t)node->position : -1;
    if (node->opcode != SSA_INDEX_GET && node->opcode != SSA_INDEX_SET &&
        !calls_builtin(node, BUILTIN_ARRAY, "mir14_array_get") &&
        !calls_builtin(node, BUILTIN_ARRAY, "mir14_array_set"))
        return -1;
    const MirOperand *index = node->operands.items[1].node->literal;
    return index && index->kind == MIR_OPERAND_INT ? index->integer : -1;
}

bool ssa_asks_length(const SsaNode *node) {
    return calls_builtin(node, BUILTIN_ARRAY, "mir14_array_length");
}

// `keys` has those that a map has been given so far, and gains the node's.
static bool adds_entry(Arena *arena, const SsaNode *node, const SsaNode *alloc, Table *keys) {
    if (node->operands.items[0].node != alloc || VECTOR_LAST(&node->operands).node == alloc)
        return false;
    if (alloc->mir->type.kind == MIR_TYPE_ARRAY)
        return calls_builtin(node, BUILTIN_ARRAY, "mir14_array_push");
    Text key = ssa_constant_key(node);
    if (!key.bytes || table_get(keys, key))
        return false;
    table_set(arena, keys, key, node);
    return node->opcode == SSA_FIELD_SET || calls_builtin(node, BUILTIN_MAP, "mir14_map_set");
}

// These neither read the container nor share it.
static bool is_inert(const SsaNode *user) {
    return user->opcode == SSA_KEEP || user->opcode == SSA_DESCRIBE;
}

// A range of positions in the dominator tree's preorder.
typedef struct Span {
    uint32_t lowest;
    uint32_t highest;
} Span;

// For each user of the container, the span of the blocks of that user and all later ones.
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
// twice on one container, and its second run would not initialise.
static bool may_enter_loop(const SsaFunction *function, const SsaBlock *from, const SsaBlock *to) {
    for (uint32_t index = from->index + 1; index <= to->index; index++)
        VECTOR_EACH (predecessor, &function->blocks.items[index]->predecessors)
            if ((*predecessor)->index >= index)
                return true;
    return false;
}

static void follow_container(Arena *arena, const SsaFunction *function, SsaNode *alloc) {
    const Span *spans = find_later_spans(arena, function, &alloc->users);
    const SsaBlock *previous = alloc->block;
    Table keys = {0};
    for (size_t i = 0; i < alloc->users.count; i++) {
        SsaNode *user = alloc->users.items[i];
        if (is_inert(user))
            continue;
        if (!adds_entry(arena, user, alloc, &keys) ||
            !dominates_all(function, user->block, spans[i]) ||
            may_enter_loop(function, previous, user->block))
            return;
        user->initialises = true;
        user->position = alloc->position++;
        previous = user->block;
    }
}

void ssa_find_literals(Arena *arena, SsaFunction *function) {
    VECTOR_EACH (node, &function->nodes)
        if (ssa_makes_container(*node))
            follow_container(arena, function, *node);
}
