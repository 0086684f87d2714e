#include "tmd/shape.h"

static Graph reachable_graph(Arena *arena, const LirSymbol *function) {
    Graph graph = graph_new(arena, function->blocks.count);
    Indices pending = {0};
    VECTOR_PUSH(arena, &pending, 0);
    while (pending.count > 0) {
        uint32_t block = VECTOR_POP(&pending);
        VECTOR_EACH (edge, &terminator_of(function->blocks.items[block])->edges) {
            if (graph.predecessors[edge->target->index].count == 0)
                VECTOR_PUSH(arena, &pending, edge->target->index);
            graph_add_edge(&graph, block, edge->target->index);
        }
    }
    return graph;
}

// The header of the outermost loop found so far around `block`, or else the block.
static uint32_t outermost(uint32_t *enclosing, uint32_t block) {
    while (enclosing[block] != block) {
        enclosing[block] = enclosing[enclosing[block]];
        block = enclosing[block];
    }
    return block;
}

static void find_loop(Shape *shape, uint32_t header, uint32_t *enclosing, Indices *pending) {
    Arena *arena = shape->graph.arena;
    VECTOR_EACH (from, &shape->graph.predecessors[header]) {
        if (!shape_leads_back(shape, *from, header))
            continue;
        shape->blocks[header].is_reentered = true;
        if (dominates(&shape->dominance, header, *from)) {
            shape->blocks[header].loop = header;
            VECTOR_PUSH(arena, pending, *from);
        } else {
            shape->blocks[header].is_side_entry = true;
        }
    }
    while (pending->count > 0) {
        uint32_t member = outermost(enclosing, VECTOR_POP(pending));
        if (member == header)
            continue;
        enclosing[member] = header;
        if (shape->blocks[member].loop == member)
            shape->blocks[member].outer = header;
        else
            shape->blocks[member].loop = header;
        VECTOR_EACH (from, &shape->graph.predecessors[member])
            VECTOR_PUSH(arena, pending, *from);
    }
}

static void find_loops(Shape *shape) {
    const Indices *order = &shape->dominance.order;
    uint32_t *enclosing = ARENA_ARRAY(shape->graph.arena, uint32_t, shape->graph.node_count);
    VECTOR_EACH (block, order) {
        enclosing[*block] = *block;
        shape->blocks[*block].loop = GRAPH_NO_NODE;
        shape->blocks[*block].outer = GRAPH_NO_NODE;
    }
    Indices pending = {0};
    for (size_t i = order->count; i-- > 0;)
        find_loop(shape, order->items[i], enclosing, &pending);
    VECTOR_EACH (index, order) {
        BlockShape *block = &shape->blocks[*index];
        uint32_t around = block->loop == *index ? block->outer : block->loop;
        block->depth = around == GRAPH_NO_NODE ? 0 : shape->blocks[around].depth;
        block->depth += block->loop == *index;
    }
}

static bool is_doomed(const LirBlock *block) {
    VECTOR_EACH (instruction, &block->instructions)
        if (instruction->opcode == LIR_CALL && instruction->symbol &&
            (instruction->symbol->attributes & (LIR_COLD | LIR_NO_RETURN)))
            return true;
    return terminator_of(block)->opcode == LIR_UNREACHABLE;
}

bool shape_is_unlikely(const Shape *shape, const LirInstruction *terminator, size_t edge) {
    if (terminator->opcode != LIR_BRANCH)
        return false;
    if (terminator->likelihood != LIR_EITHER)
        return (terminator->likelihood == LIR_UNLIKELY) == (edge == 0);
    return shape->is_doomed[terminator->edges.items[edge].target->index] &&
           !shape->is_doomed[terminator->edges.items[1 - edge].target->index];
}

static void find_coldness(Shape *shape) {
    LirBlock **blocks = shape->function->blocks.items;
    VECTOR_EACH (block, &shape->dominance.order) {
        shape->is_doomed[*block] = is_doomed(blocks[*block]);
        shape->blocks[*block].coldness = *block == 0 ? 0 : UINT32_MAX;
    }
    VECTOR_EACH (block, &shape->dominance.order) {
        const LirInstruction *terminator = terminator_of(blocks[*block]);
        for (size_t i = 0; i < terminator->edges.count; i++) {
            BlockShape *target = &shape->blocks[terminator->edges.items[i].target->index];
            uint32_t coldness =
                shape->blocks[*block].coldness + shape_is_unlikely(shape, terminator, i);
            if (coldness < target->coldness)
                target->coldness = coldness;
        }
    }
}

Shape shape_of(Arena *arena, const LirSymbol *function) {
    Shape shape = {.function = function, .graph = reachable_graph(arena, function)};
    shape.dominance = graph_dominance(&shape.graph);
    shape.blocks = ARENA_ARRAY(arena, BlockShape, function->blocks.count);
    shape.is_doomed = ARENA_ARRAY(arena, bool, function->blocks.count);
    find_loops(&shape);
    find_coldness(&shape);
    return shape;
}

bool shape_is_cold(const Shape *shape, uint32_t block) {
    uint32_t loop = shape->blocks[block].loop;
    return shape->blocks[block].coldness > shape->blocks[loop == GRAPH_NO_NODE ? 0 : loop].coldness;
}

// A topological sort that always takes the deepest block that is ready, and of those the newest.
Indices shape_layout(const Shape *shape) {
    enum {
        DEPTHS = 8
    };
    Arena *arena = shape->graph.arena;
    uint32_t *awaited = ARENA_ARRAY(arena, uint32_t, shape->graph.node_count);
    VECTOR_EACH (block, &shape->dominance.order)
        VECTOR_EACH (from, &shape->graph.predecessors[*block])
            awaited[*block] += !shape_leads_back(shape, *from, *block);

    Indices ready[DEPTHS] = {0};
    Indices layout = {0};
    VECTOR_PUSH(arena, &ready[0], 0);
    while (layout.count < shape->dominance.order.count) {
        Indices *deepest = &ready[DEPTHS - 1];
        while (deepest->count == 0)
            deepest--;
        uint32_t block = VECTOR_POP(deepest);
        VECTOR_PUSH(arena, &layout, block);
        const Indices *successors = &shape->graph.successors[block];
        for (size_t i = successors->count; i-- > 0;) {
            uint32_t next = successors->items[i];
            uint32_t depth = shape->blocks[next].depth;
            if (!shape_leads_back(shape, block, next) && --awaited[next] == 0)
                VECTOR_PUSH(arena, &ready[depth < DEPTHS ? depth : DEPTHS - 1], next);
        }
    }
    return layout;
}
