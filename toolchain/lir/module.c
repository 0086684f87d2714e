#include "lir/module.h"

LirModule *lir_module_new(Arena *arena) {
    LirModule *module = ARENA_NEW(arena, LirModule);
    module->arena = arena;
    return module;
}

LirSymbol *lir_find_symbol(const LirModule *module, const char *name) {
    return table_get(&module->symbols_by_name, text_of(name));
}

LirSymbol *lir_add_symbol(LirModule *module, LirSymbolKind kind, LirLinkage linkage,
                          const char *name) {
    if (lir_find_symbol(module, name))
        fail_internally("two LIR symbols are named '%s'", name);
    LirSymbol *symbol = ARENA_NEW(module->arena, LirSymbol);
    symbol->kind = kind;
    symbol->linkage = linkage;
    symbol->name = name;
    symbol->index = (uint32_t)module->symbols.count;
    VECTOR_PUSH(module->arena, &module->symbols, symbol);
    table_set(module->arena, &module->symbols_by_name, text_of(name), symbol);
    return symbol;
}

LirBlock *lir_add_block(LirModule *module, LirSymbol *function) {
    LirBlock *block = ARENA_NEW(module->arena, LirBlock);
    block->index = (uint32_t)function->blocks.count;
    VECTOR_PUSH(module->arena, &function->blocks, block);
    return block;
}

LirValue lir_add_value(LirModule *module, LirSymbol *function, LirType type) {
    VECTOR_PUSH(module->arena, &function->values, (LirValueInfo){.type = type});
    return (LirValue)(function->values.count - 1);
}

static bool types_equal(const LirTypes *left, const LirTypes *right) {
    bool equal = left->count == right->count;
    for (size_t i = 0; equal && i < left->count; i++)
        equal = left->items[i] == right->items[i];
    return equal;
}

bool lir_signature_equal(const LirSignature *left, const LirSignature *right) {
    return types_equal(&left->parameters, &right->parameters) &&
           types_equal(&left->results, &right->results) && left->fixed_count == right->fixed_count;
}

static void mark_addresses(const LirSymbol *symbol, bool *taken) {
    VECTOR_EACH (datum, &symbol->data) {
        if (datum->symbol)
            taken[datum->symbol->index] = true;
    }
    VECTOR_EACH (block, &symbol->blocks) {
        VECTOR_EACH (instruction, &(*block)->instructions) {
            if (instruction->opcode == LIR_ADDRESS && instruction->symbol)
                taken[instruction->symbol->index] = true;
        }
    }
}

bool *lir_find_c_functions(Arena *arena, const LirModule *module) {
    bool *is_c = ARENA_ARRAY(arena, bool, module->symbols.count);
    VECTOR_EACH (symbol, &module->symbols)
        mark_addresses(*symbol, is_c);
    for (size_t i = 0; i < module->symbols.count; i++) {
        const LirSymbol *symbol = module->symbols.items[i];
        is_c[i] = symbol->kind == LIR_FUNCTION && (is_c[i] || symbol->linkage != LIR_INTERNAL);
    }
    return is_c;
}

Graph lir_call_graph(Arena *arena, const LirModule *module) {
    Graph calls = graph_new(arena, module->symbols.count);
    VECTOR_EACH (symbol, &module->symbols)
        VECTOR_EACH (block, &(*symbol)->blocks)
            VECTOR_EACH (call, &(*block)->instructions)
                if (call->opcode == LIR_CALL && call->symbol)
                    graph_add_edge(&calls, (*symbol)->index, call->symbol->index);
    return calls;
}

Graph lir_control_flow(Arena *arena, const LirSymbol *function) {
    Graph graph = graph_new(arena, function->blocks.count);
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (edge, &VECTOR_LAST(&(*block)->instructions).edges)
            graph_add_edge(&graph, (*block)->index, edge->target->index);
    }
    return graph;
}

Dominance lir_dominance(Arena *arena, const LirSymbol *function) {
    Graph graph = lir_control_flow(arena, function);
    return graph_dominance(&graph);
}
