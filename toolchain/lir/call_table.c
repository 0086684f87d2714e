#include "lir/call_table.h"

static bool takes_table(const LirSymbol *function) {
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            if (instruction->symbol && instruction->symbol->is_call_table)
                return true;
    return false;
}

bool *lir_find_traced_functions(Arena *arena, const LirModule *module) {
    bool *is_traced = ARENA_ARRAY(arena, bool, module->symbols.count);
    Arena scratch = {0};
    Graph calls = lir_call_graph(&scratch, module);
    Indices pending = {0};
    VECTOR_EACH (symbol, &module->symbols)
        if (takes_table(*symbol))
            VECTOR_PUSH(&scratch, &pending, (*symbol)->index);
    while (pending.count > 0) {
        uint32_t function = VECTOR_POP(&pending);
        if (is_traced[function])
            continue;
        is_traced[function] = true;
        VECTOR_EACH (caller, &calls.predecessors[function])
            VECTOR_PUSH(&scratch, &pending, *caller);
    }
    arena_free(&scratch);
    return is_traced;
}

const char *lir_call_record_end(Arena *arena, const LirSite *site) {
    const char *numbers = "";
    for (; site; site = site->outer)
        numbers = string_format(arena, "%s%u,", numbers, site->number);
    return string_format(
        arena, "1402:\n" CALL_TABLE_ENTER ".long 1401b-.\n.long 1402b-.,%s0\n" CALL_TABLE_LEAVE,
        numbers);
}

const LirSite *lir_join_sites(Arena *arena, const LirSite *inner, const LirSite *outer) {
    if (!inner || !outer)
        return inner ? inner : outer;
    LirSite *copy = ARENA_NEW(arena, LirSite);
    *copy = (LirSite){inner->number, lir_join_sites(arena, inner->outer, outer)};
    return copy;
}
