#include "lower/speculation.h"

#include "lower/nodes.h"

// A way from the first copy into the second.
typedef struct Exit {
    const SsaNode *node;
    LirBlock *block;
    IndexSet held;
} Exit;

typedef VECTOR(Exit) Exits;

static void test_operands(Body *body, const SsaNode *node, Exits *exits) {
    body->node = node;
    for (size_t i = 0; i < node->operands.count && is_reachable(body); i++) {
        const SsaUse *use = &node->operands.items[i];
        if (!expects_float(node, i, use_type(body->lowering->typed, body->clone, use)))
            continue;
        Lowered number = read_use(body, use);
        if (!expects_float(node, i, number.type))
            continue;
        LirBlock *other = lir_if(body->builder, value_is(body, number, KIND_FLOAT), LIR_LIKELY);
        VECTOR_PUSH(body->arena, exits, (Exit){node, other, body->held});
        table_set(body->arena, &body->known_floats, TABLE_KEY(use->node), node);
    }
}

// Merges the current path with one that held `held`. They hold the same if both are reachable.
static void join_path(Body *body, LirBlock *block, IndexSet held) {
    if (!block)
        return;
    lir_end_if(body->builder, block);
    body->held = held;
}

void lower_float_block(Body *body, const SsaBlock *block) {
    size_t count = block->nodes.count - 1;
    Exits exits = {0};
    body->known_floats = (Table){0};
    body->is_speculating = true;
    for (size_t i = 0; i < count && is_reachable(body); i++) {
        test_operands(body, block->nodes.items[i], &exits);
        lower_node(body, block->nodes.items[i]);
    }
    body->is_speculating = false;

    Exit first_copy = {NULL, NULL, body->held};
    if (is_reachable(body)) {
        first_copy.block = lir_new_block(body->builder);
        lir_jump(body->builder, first_copy.block, (LirTerms){0});
    }
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        for (; next < exits.count && exits.items[next].node == block->nodes.items[i]; next++)
            join_path(body, exits.items[next].block, exits.items[next].held);
        if (is_reachable(body))
            lower_node(body, block->nodes.items[i]);
    }
    join_path(body, first_copy.block, first_copy.held);
}
