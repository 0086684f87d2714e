// Lengauer and Tarjan's algorithm, in its simple form with path compression.
#include "lir/flow.h"

typedef struct Node Node;
typedef VECTOR(Node *) Nodes;

struct Node {
    uint32_t number; // In depth-first order from 1, or 0 if unreachable.
    size_t edges_followed;
    Nodes predecessors;
    Node *parent;
    Node *semidominator;
    Node *dominator;
    Node *ancestor; // In the forest of nodes already handled.
    Node *best;     // Has the earliest semidominator on the way up to `ancestor`.
    Node *waiting;  // The first node whose semidominator this is.
    Node *next_waiting;
};

static void search(Arena *arena, const LirSymbol *function, Node *nodes, LirFlow *flow) {
    nodes[0].number = 1;
    VECTOR_PUSH(arena, &flow->order, function->blocks.items[0]);
    for (Node *node = nodes; node;) {
        const LirBlock *block = function->blocks.items[node - nodes];
        const LirInstruction *last = &VECTOR_LAST(&block->instructions);
        if (node->edges_followed == last->edges.count) {
            node = node->parent;
            continue;
        }
        LirBlock *target = last->edges.items[node->edges_followed++].target;
        Node *successor = &nodes[target->index];
        VECTOR_PUSH(arena, &successor->predecessors, node);
        if (successor->number == 0) {
            VECTOR_PUSH(arena, &flow->order, target);
            successor->number = (uint32_t)flow->order.count;
            successor->parent = node;
            node = successor;
        }
    }
}

static Node *best_above(Arena *arena, Node *node, Nodes *path) {
    for (Node *step = node; step->ancestor && step->ancestor->ancestor; step = step->ancestor)
        VECTOR_PUSH(arena, path, step);
    while (path->count > 0) {
        Node *step = VECTOR_POP(path);
        if (step->ancestor->best->semidominator->number < step->best->semidominator->number)
            step->best = step->ancestor->best;
        step->ancestor = step->ancestor->ancestor;
    }
    return node->best;
}

static void find_semidominator(Arena *arena, Node *node, Nodes *path) {
    VECTOR_EACH (predecessor, &node->predecessors) {
        Node *candidate = best_above(arena, *predecessor, path)->semidominator;
        if (candidate->number < node->semidominator->number)
            node->semidominator = candidate;
    }
    node->next_waiting = node->semidominator->waiting;
    node->semidominator->waiting = node;
    node->ancestor = node->parent;
}

static void find_dominators(Arena *arena, Node *nodes, const LirFlow *flow) {
    VECTOR_EACH (block, &flow->order) {
        Node *node = &nodes[(*block)->index];
        node->semidominator = node;
        node->best = node;
    }
    Nodes path = {0};
    for (size_t i = flow->order.count; i-- > 1;) {
        Node *node = &nodes[flow->order.items[i]->index];
        find_semidominator(arena, node, &path);
        for (Node *waiter = node->parent->waiting; waiter; waiter = waiter->next_waiting) {
            Node *best = best_above(arena, waiter, &path);
            waiter->dominator = best->semidominator == waiter->semidominator ? node->parent : best;
        }
        node->parent->waiting = NULL;
    }
    for (size_t i = 1; i < flow->order.count; i++) {
        Node *node = &nodes[flow->order.items[i]->index];
        if (node->dominator != node->semidominator)
            node->dominator = node->dominator->dominator;
    }
}

static void number_subtrees(Arena *arena, const Node *nodes, size_t count, LirFlow *flow) {
    flow->first = ARENA_ARRAY(arena, uint32_t, count);
    flow->size = ARENA_ARRAY(arena, uint32_t, count);
    for (size_t i = flow->order.count; i-- > 1;) {
        uint32_t block = flow->order.items[i]->index;
        flow->size[block]++;
        flow->size[nodes[block].dominator - nodes] += flow->size[block];
    }
    flow->size[0]++;
    uint32_t *given_out = ARENA_ARRAY(arena, uint32_t, count);
    for (size_t i = 1; i < flow->order.count; i++) {
        uint32_t block = flow->order.items[i]->index;
        ptrdiff_t above = nodes[block].dominator - nodes;
        flow->first[block] = flow->first[above] + 1 + given_out[above];
        given_out[above] += flow->size[block];
    }
}

LirFlow lir_flow(Arena *arena, const LirSymbol *function) {
    LirFlow flow = {0};
    Node *nodes = ARENA_ARRAY(arena, Node, function->blocks.count);
    search(arena, function, nodes, &flow);
    find_dominators(arena, nodes, &flow);
    number_subtrees(arena, nodes, function->blocks.count, &flow);
    return flow;
}
