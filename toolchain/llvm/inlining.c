// LLVM inlines any function that has a single caller, almost whatever its size. In a whole program
// that merges most code into a few huge functions, and optimises it again at each level. Where the
// call is too rare to matter beside the work that it starts, this keeps the two apart.
#include "llvm/unit.h"

// In instructions of LIR.
enum {
    LARGE_WITH_LOOP = 100,
    LARGE_WITHOUT_LOOP = 400,
};

struct Weight {
    const bool *in_loop; // By block.
    bool is_large;
};

static Weight weigh(Arena *arena, const LirSymbol *function) {
    Arena scratch = {0};
    Graph graph = lir_control_flow(&scratch, function);
    const bool *in_loop =
        arena_copy(arena, graph_components(&graph).in_cycle, graph.node_count, sizeof(bool));
    arena_free(&scratch);
    size_t size = 0;
    bool has_loop = false;
    VECTOR_EACH (block, &function->blocks) {
        size += (*block)->instructions.count;
        has_loop |= in_loop[(*block)->index];
    }
    return (Weight){in_loop, size > (has_loop ? LARGE_WITH_LOOP : LARGE_WITHOUT_LOOP)};
}

void unit_weigh_functions(Unit *unit) {
    Arena *arena = unit->session->arena;
    unit->weights = ARENA_ARRAY(arena, Weight, unit->lir->symbols.count);
    VECTOR_EACH (symbol, &unit->lir->symbols) {
        if ((*symbol)->blocks.count > 0 && unit->options->level > 0)
            unit->weights[(*symbol)->index] = weigh(arena, *symbol);
    }
}

bool body_keeps_call(const Body *body, const LirBlock *block, const LirSymbol *callee) {
    const Weight *weights = body->unit->weights;
    return weights[callee->index].is_large && !(callee->attributes & LIR_INLINE) &&
           !weights[body->lir->index].in_loop[block->index];
}
