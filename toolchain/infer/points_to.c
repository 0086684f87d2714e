#include "infer/points_to.h"

Graph points_to_graph(const TypedProgram *typed) {
    Graph graph = graph_new(typed->arena, typed->shapes.count + typed->types->all.count);
    VECTOR_EACH (shape, &typed->shapes) {
        for (size_t i = 0; i < (*shape)->slot_count && shape_holds_slots(*shape); i++)
            graph_add_edge(&graph, (*shape)->index, points_to_node(typed, (*shape)->slots[i].type));
        if (shape_belongs_to_plugin(*shape))
            graph_add_edge(&graph, (*shape)->index, points_to_node(typed, typed->foreign.type));
    }
    VECTOR_EACH (type, &typed->types->all) {
        if (graph.predecessors[points_to_node(typed, *type)].count > 0)
            VECTOR_EACH (shape, &(*type)->shapes)
                graph_add_edge(&graph, points_to_node(typed, *type), (*shape)->index);
    }
    return graph;
}

void points_to_mark_holders(const Graph *graph, bool *is_marked) {
    Indices pending = {0};
    for (uint32_t node = 0; node < graph->node_count; node++)
        if (is_marked[node])
            VECTOR_PUSH(graph->arena, &pending, node);
    while (pending.count > 0) {
        const Indices *holders = &graph->predecessors[VECTOR_POP(&pending)];
        VECTOR_EACH (holder, holders) {
            if (!is_marked[*holder])
                VECTOR_PUSH(graph->arena, &pending, *holder);
            is_marked[*holder] = true;
        }
    }
}
