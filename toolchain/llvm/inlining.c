// LLVM inlines any function that has a single caller, almost whatever its size. In a whole program
// that merges most code into a few huge functions, and optimises it again at each level. Where the
// call is too rare to matter beside the work that it starts, this keeps the two apart.
#include "llvm/unit.h"

// In instructions of LIR.
enum {
    LARGE_WITH_LOOP = 100,
    LARGE_WITHOUT_LOOP = 400,
    // Of all the small functions with loops that one caller would take in, outside its own loops.
    LARGE_INTAKE = 2000,
};

struct Weight {
    const bool *in_loop; // By block.
    size_t size;
    bool has_loop;
    size_t intake;
};

static Weight weigh(Arena *arena, const LirSymbol *function) {
    Arena scratch = {0};
    Graph graph = lir_control_flow(&scratch, function);
    const bool *in_loop =
        arena_copy(arena, graph_components(&graph).in_cycle, graph.node_count, sizeof(bool));
    arena_free(&scratch);
    Weight weight = {.in_loop = in_loop};
    VECTOR_EACH (block, &function->blocks) {
        weight.size += (*block)->instructions.count;
        weight.has_loop |= in_loop[(*block)->index];
    }
    return weight;
}

static bool is_large(const Weight *weight) {
    return weight->size > (weight->has_loop ? LARGE_WITH_LOOP : LARGE_WITHOUT_LOOP);
}

static void add_up_intake(Weight *weights, const LirSymbol *function) {
    Weight *caller = &weights[function->index];
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (call, &(*block)->instructions) {
            if (call->opcode != LIR_CALL || !call->symbol || caller->in_loop[(*block)->index])
                continue;
            const Weight *callee = &weights[call->symbol->index];
            if (callee->has_loop && !is_large(callee))
                caller->intake += callee->size;
        }
    }
}

void unit_weigh_functions(Unit *unit) {
    Arena *arena = unit->session->arena;
    unit->weights = ARENA_ARRAY(arena, Weight, unit->lir->symbols.count);
    if (unit->options->level == 0)
        return;
    VECTOR_EACH (symbol, &unit->lir->symbols) {
        if ((*symbol)->blocks.count > 0)
            unit->weights[(*symbol)->index] = weigh(arena, *symbol);
    }
    VECTOR_EACH (symbol, &unit->lir->symbols)
        add_up_intake(unit->weights, *symbol);
}

bool translation_keeps_call(const Translation *translation, const LirBlock *block,
                            const LirSymbol *callee) {
    const Weight *outer = &translation->unit->weights[translation->lir->index];
    const Weight *inner = &translation->unit->weights[callee->index];
    bool is_too_much = is_large(inner) || (inner->has_loop && outer->intake > LARGE_INTAKE);
    return is_too_much && !(callee->attributes & LIR_INLINE) && !outer->in_loop[block->index];
}
