#include "lir/repeats.h"

static void mark_callees(bool *is_repeated, const LirSymbol *function) {
    Arena scratch = {0};
    Graph graph = lir_control_flow(&scratch, function);
    const bool *in_loop = graph_components(&graph).in_cycle;
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (call, &(*block)->instructions)
            if (call->opcode == LIR_CALL && call->symbol)
                is_repeated[call->symbol->index] |=
                    is_repeated[function->index] || in_loop[(*block)->index];
    arena_free(&scratch);
}

bool *lir_find_repeated(Arena *arena, const LirModule *module) {
    bool *is_repeated = lir_find_c_functions(arena, module);
    Graph calls = lir_call_graph(arena, module);
    Components components = graph_components(&calls);
    for (size_t i = components.order.count; i-- > 0;) {
        const LirSymbol *function = module->symbols.items[components.order.items[i]];
        is_repeated[function->index] |= components.in_cycle[function->index];
        is_repeated[function->index] &= !(function->attributes & LIR_ONCE);
        if (function->blocks.count > 0)
            mark_callees(is_repeated, function);
    }
    return is_repeated;
}
