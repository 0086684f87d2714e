#include "support/graph.h"

#include <stdlib.h>

static int compare_indices(const void *left, const void *right) {
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

void indices_sort(Indices *indices) {
    if (indices->count > 1)
        qsort(indices->items, indices->count, sizeof *indices->items, compare_indices);
}

Graph graph_new(Arena *arena, size_t node_count) {
    return (Graph){arena, node_count, ARENA_ARRAY(arena, Indices, node_count),
                   ARENA_ARRAY(arena, Indices, node_count)};
}

void graph_add_edge(Graph *graph, uint32_t from, uint32_t to) {
    VECTOR_PUSH(graph->arena, &graph->successors[from], to);
    VECTOR_PUSH(graph->arena, &graph->predecessors[to], from);
}

static uint32_t *new_numbers(const Graph *graph, uint32_t initial) {
    uint32_t *numbers = ARENA_ARRAY(graph->arena, uint32_t, graph->node_count);
    for (size_t i = 0; i < graph->node_count; i++)
        numbers[i] = initial;
    return numbers;
}

// A depth-first search that can be continued from further roots.
typedef struct Search {
    Arena *arena;
    const Indices *edges;
    uint32_t *remaining; // Edges still to follow, or GRAPH_NO_NODE for a node not yet met.
    Indices path;
    Indices postorder;
} Search;

static Search search_new(const Graph *graph, const Indices *edges) {
    return (Search){graph->arena, edges, new_numbers(graph, GRAPH_NO_NODE), {0}, {0}};
}

static void search_meet(Search *search, uint32_t node) {
    if (search->remaining[node] != GRAPH_NO_NODE)
        return;
    search->remaining[node] = (uint32_t)search->edges[node].count;
    VECTOR_PUSH(search->arena, &search->path, node);
}

// Follows the last edge first, so that reverse postorder has a node's first successor first.
static void search_from(Search *search, uint32_t root) {
    search_meet(search, root);
    while (search->path.count > 0) {
        uint32_t node = VECTOR_LAST(&search->path);
        if (search->remaining[node] > 0)
            search_meet(search, search->edges[node].items[--search->remaining[node]]);
        else
            VECTOR_PUSH(search->arena, &search->postorder, VECTOR_POP(&search->path));
    }
}

// The forest of the Semi-NCA algorithm. Nodes are named by their preorder numbers.
typedef struct Forest {
    Arena *arena;
    Indices nodes;
    uint32_t *number;
    uint32_t *parent;
    uint32_t *ancestor;
    uint32_t *least; // The least semidominator between a node and its `ancestor`.
    Indices path;
} Forest;

static void number_in_preorder(const Graph *graph, Forest *forest) {
    Indices pending = {0};
    VECTOR_PUSH(graph->arena, &pending, 0);
    VECTOR_PUSH(graph->arena, &pending, 0);
    while (pending.count > 0) {
        uint32_t node = VECTOR_POP(&pending);
        uint32_t parent = VECTOR_POP(&pending);
        if (forest->number[node] != GRAPH_NO_NODE)
            continue;
        uint32_t number = (uint32_t)forest->nodes.count;
        forest->number[node] = number;
        forest->parent[number] = parent;
        forest->ancestor[number] = parent;
        VECTOR_PUSH(graph->arena, &forest->nodes, node);
        VECTOR_EACH (successor, &graph->successors[node]) {
            VECTOR_PUSH(graph->arena, &pending, number);
            VECTOR_PUSH(graph->arena, &pending, *successor);
        }
    }
}

// Among `node` and its ancestors that are numbered above `limit`. Compresses the path.
static uint32_t least_semidominator(Forest *forest, uint32_t node, uint32_t limit) {
    for (uint32_t step = node; forest->ancestor[step] > limit; step = forest->ancestor[step])
        VECTOR_PUSH(forest->arena, &forest->path, step);
    while (forest->path.count > 0) {
        uint32_t step = VECTOR_POP(&forest->path);
        uint32_t above = forest->ancestor[step];
        if (forest->least[above] < forest->least[step])
            forest->least[step] = forest->least[above];
        forest->ancestor[step] = forest->ancestor[above];
    }
    return forest->least[node];
}

static uint32_t *find_semidominators(const Graph *graph, Forest *forest) {
    uint32_t *semidominators = new_numbers(graph, 0);
    for (uint32_t node = (uint32_t)forest->nodes.count - 1; node > 0; node--) {
        uint32_t least = forest->parent[node];
        VECTOR_EACH (predecessor, &graph->predecessors[forest->nodes.items[node]]) {
            uint32_t candidate = forest->number[*predecessor];
            if (candidate != GRAPH_NO_NODE && candidate > node)
                candidate = least_semidominator(forest, candidate, node);
            if (candidate < least)
                least = candidate;
        }
        semidominators[node] = least;
        forest->least[node] = least;
    }
    return semidominators;
}

static uint32_t *find_immediate_dominators(const Graph *graph) {
    Forest forest = {.arena = graph->arena,
                     .number = new_numbers(graph, GRAPH_NO_NODE),
                     .parent = new_numbers(graph, 0),
                     .ancestor = new_numbers(graph, 0),
                     .least = new_numbers(graph, 0)};
    number_in_preorder(graph, &forest);
    const uint32_t *semidominators = find_semidominators(graph, &forest);
    uint32_t *dominators = new_numbers(graph, GRAPH_NO_NODE);
    for (uint32_t node = 0; node < forest.nodes.count; node++) {
        while (forest.parent[node] > semidominators[node])
            forest.parent[node] = forest.parent[forest.parent[node]];
        dominators[forest.nodes.items[node]] = forest.nodes.items[forest.parent[node]];
    }
    return dominators;
}

static void number_subtrees(Dominance *dominance) {
    for (size_t i = dominance->order.count - 1; i > 0; i--) {
        uint32_t node = dominance->order.items[i];
        dominance->end[dominance->parent[node]] += dominance->end[node];
    }
    // `end` holds each subtree's size until its `first` is known.
    VECTOR_EACH (node, &dominance->order) {
        uint32_t next = dominance->first[*node] + 1;
        VECTOR_EACH (child, &dominance->children[*node]) {
            dominance->first[*child] = next;
            next += dominance->end[*child];
        }
        dominance->end[*node] = next;
    }
}

Dominance graph_dominance(const Graph *graph) {
    Dominance dominance = {.rank = new_numbers(graph, GRAPH_NO_NODE),
                           .parent = find_immediate_dominators(graph),
                           .children = ARENA_ARRAY(graph->arena, Indices, graph->node_count),
                           .first = new_numbers(graph, 0),
                           .end = new_numbers(graph, 1)};
    Search search = search_new(graph, graph->successors);
    search_from(&search, 0);
    while (search.postorder.count > 0) {
        uint32_t node = VECTOR_POP(&search.postorder);
        dominance.rank[node] = (uint32_t)dominance.order.count;
        VECTOR_PUSH(graph->arena, &dominance.order, node);
        if (node != 0)
            VECTOR_PUSH(graph->arena, &dominance.children[dominance.parent[node]], node);
    }
    number_subtrees(&dominance);
    size_t count = dominance.order.count;
    dominance.preorder = (Indices){ARENA_ARRAY(graph->arena, uint32_t, count), count, count};
    VECTOR_EACH (node, &dominance.order)
        dominance.preorder.items[dominance.first[*node]] = *node;
    return dominance;
}

// Kosaraju's algorithm, with the searches swapped so that successors come first.
Components graph_components(const Graph *graph) {
    Components components = {.of = new_numbers(graph, 0),
                             .in_cycle = ARENA_ARRAY(graph->arena, bool, graph->node_count)};
    Search backward = search_new(graph, graph->predecessors);
    for (uint32_t node = 0; node < graph->node_count; node++)
        search_from(&backward, node);
    Search forward = search_new(graph, graph->successors);
    while (backward.postorder.count > 0) {
        uint32_t first = (uint32_t)forward.postorder.count;
        search_from(&forward, VECTOR_POP(&backward.postorder));
        for (size_t i = first; i < forward.postorder.count; i++)
            components.of[forward.postorder.items[i]] = first;
    }
    components.order = forward.postorder;
    for (uint32_t node = 0; node < graph->node_count; node++)
        VECTOR_EACH (successor, &graph->successors[node])
            components.in_cycle[node] |= components.of[*successor] == components.of[node];
    return components;
}
