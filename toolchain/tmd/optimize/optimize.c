#include "tmd/optimize/optimize.h"

#include "tmd/optimize/passes.h"

enum {
    ROUND_LIMIT = 6
};

static void simplify(Editor *editor) {
    tidy_function(editor);
    number_values(editor);
    tidy_function(editor);
    arena_free(editor->scratch);
}

static void optimize_function(Editor *editor, const size_t *sizes, const uint32_t *call_counts) {
    tidy_function(editor);
    inline_calls(editor, sizes, call_counts);
    simplify(editor);
    for (int round = 0; round < ROUND_LIMIT; round++) {
        bool threaded = thread_jumps(editor);
        if (!promote_slots(editor) && !threaded)
            break;
        simplify(editor);
    }
}

// A branch to `unreachable` only states a fact, which is of no use once every copy is numbered.
static void drop_promises(const LirSymbol *function) {
    VECTOR_EACH (block, &function->blocks) {
        LirInstruction *last = terminator_of(*block);
        for (size_t edge = 0; last->opcode == LIR_BRANCH && edge < 2; edge++)
            if (last->edges.items[edge].target->instructions.items[0].opcode == LIR_UNREACHABLE)
                turn_into_jump(last, 1 - edge);
    }
}

static void finish_function(Editor *editor) {
    number_values(editor);
    drop_promises(editor->function);
    remove_unreachable_blocks(editor);
    sink_comparisons(editor);
    tidy_function(editor);
    arena_free(editor->scratch);
}

// Inlining one of these would lose the narrowing at its boundary.
static bool has_narrow_types(const LirTypes *types) {
    VECTOR_EACH (type, types)
        if (*type != lir_value_type(*type))
            return true;
    return false;
}

static bool may_inline(const LirSymbol *function) {
    return function->linkage == LIR_INTERNAL && !(function->attributes & LIR_NO_INLINE) &&
           !has_narrow_types(&function->signature.parameters) &&
           !has_narrow_types(&function->signature.results);
}

void optimize_lir(LirModule *module, Arena *scratch) {
    Arena *arena = module->arena;
    size_t *sizes = ARENA_ARRAY(arena, size_t, module->symbols.count);
    uint32_t *call_counts = ARENA_ARRAY(arena, uint32_t, module->symbols.count);
    Graph calls = lir_call_graph(arena, module);
    for (size_t i = 0; i < module->symbols.count; i++) {
        sizes[i] = SIZE_MAX;
        call_counts[i] = (uint32_t)calls.predecessors[i].count;
    }
    Components components = graph_components(&calls);
    VECTOR_EACH (index, &components.order) {
        LirSymbol *function = module->symbols.items[*index];
        if (function->blocks.count == 0)
            continue;
        optimize_function(&(Editor){module, function, scratch}, sizes, call_counts);
        if (may_inline(function))
            sizes[*index] = function_size(function);
    }
    VECTOR_EACH (symbol, &module->symbols)
        if ((*symbol)->blocks.count > 0)
            finish_function(&(Editor){module, *symbol, scratch});
}
