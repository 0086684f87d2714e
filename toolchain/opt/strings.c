#include "opt/strings.h"

static bool is_string_add(const TypedProgram *typed, const Clone *clone, const SsaNode *node) {
    return node->opcode == SSA_BINOP && node->mir->operation == OPERATOR_ADD &&
           fact_of(clone, node)->type->kinds == KIND_STRING &&
           type_is_within(operand_type(typed, clone, node, 0), KIND_STRING | KIND_NULL);
}

static size_t count_uses(const Heap *heap, const Clone *clone, const SsaNode *value) {
    size_t count = 0;
    VECTOR_EACH (user, &value->users)
        count += is_real_use(heap, clone, *user);
    return count;
}

// The first add of the chain `head + a + b` that this one ends, if only the chain sees its parts.
static const SsaNode *first_link(const TypedProgram *typed, const Heap *heap, const Clone *clone,
                                 const SsaNode *add) {
    const SsaNode *left = add->operands.items[0].node;
    while (left->block && count_uses(heap, clone, left) == 1 && is_string_add(typed, clone, left)) {
        add = left;
        left = add->operands.items[0].node;
    }
    return add;
}

static void defer_heads(const TypedProgram *typed, const Heap *heap, const Clone *clone,
                        Deferral *deferrals) {
    VECTOR_EACH (store, &clone->function->nodes) {
        if ((*store)->opcode != SSA_FIELD_SET || !fact_of(clone, *store)->is_reached)
            continue;
        const SsaNode *last = (*store)->operands.items[1].node;
        if (!last->block || !is_string_add(typed, clone, last) ||
            next_real_use(heap, clone, last) != *store)
            continue;
        const SsaNode *first = first_link(typed, heap, clone, last);
        const SsaNode *head = first->operands.items[0].node;
        if (first == last || head->opcode != SSA_FIELD_GET ||
            !string_equal(head->mir->name, (*store)->mir->name))
            continue;
        deferrals[first->index].defers_head = true;
        deferrals[last->index].deferred_head = head;
        deferrals[head->index].is_head = true;
    }
}

Deferral **find_deferrals(const TypedProgram *typed, const Heap *heap, bool is_enabled) {
    Deferral **all = ARENA_ARRAY(typed->arena, Deferral *, typed->clones.count);
    VECTOR_EACH (clone, &typed->clones) {
        all[(*clone)->index] = ARENA_ARRAY(typed->arena, Deferral, (*clone)->function->nodes.count);
        if (is_enabled)
            defer_heads(typed, heap, *clone, all[(*clone)->index]);
    }
    return all;
}
