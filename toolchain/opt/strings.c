// Lets strings grow in place where they would otherwise be shared at the moment of the `add`.
#include "opt/passes.h"

static bool is_string_add(World *world, const Clone *clone, const SsaNode *node) {
    return node->opcode == SSA_BINOP && node->mir->operation == OPERATOR_ADD &&
           fact_of(clone, node)->type->kinds == KIND_STRING &&
           type_is_within(opt_operand_type(world, clone, node, 0), KIND_STRING | KIND_NULL);
}

static size_t count_uses(const Clone *clone, const SsaNode *value) {
    size_t count = 0;
    VECTOR_EACH (user, &value->users)
        count += opt_is_real_use(clone, *user);
    return count;
}

// The first add of the chain `head + a + b` that this one ends, if only the chain sees its parts.
static const SsaNode *first_link(World *world, const Clone *clone, const SsaNode *add) {
    const SsaNode *left = add->operands.items[0].node;
    while (left->block && count_uses(clone, left) == 1 && is_string_add(world, clone, left)) {
        add = left;
        left = add->operands.items[0].node;
    }
    return add;
}

// `me.text = me.text + a + b` is done as `me.text + (a + b)`, so that the long string is extended
// once, at the store, when the field can let go of it.
void opt_defer_heads(World *world, Clone *clone) {
    VECTOR_EACH (store, &clone->function->nodes) {
        if ((*store)->opcode != SSA_FIELD_SET || !fact_of(clone, *store)->is_reached)
            continue;
        const SsaNode *last = (*store)->operands.items[1].node;
        if (!last->block || !is_string_add(world, clone, last) ||
            opt_next_node(clone, last) != *store)
            continue;
        const SsaNode *first = first_link(world, clone, last);
        const SsaNode *head = first->operands.items[0].node;
        if (first == last || head->opcode != SSA_FIELD_GET ||
            !string_equal(head->mir->name, (*store)->mir->name))
            continue;
        fact_of(clone, first)->defers_head = true;
        fact_of(clone, last)->deferred_head = head;
        fact_of(clone, head)->holding = HOLDS_OWNED;
    }
}
