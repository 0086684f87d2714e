#include "tmd/optimize/optimize.h"
#include "tmd/optimize/passes.h"

void clear_variables(LirModule *module, LirSymbol *function, Arena *scratch) {
    Editor editor = {module, function, scratch};
    LirBlock stores = {0};
    for (size_t i = 0; i < function->slots.count; i++) {
        if (function->slots.items[i].display == LIR_DISPLAY_NONE)
            continue;
        LirInstruction slot = {LIR_SLOT, .integer = (int64_t)i};
        LirInstruction store = {LIR_STORE, .access = LIR_I64, .location = function->location};
        LirValue address = append_operation(&editor, &stores, slot, LIR_PTR, NO_VALUE, NO_VALUE);
        VECTOR_PUSH(module->arena, &store.operands, address);
        VECTOR_PUSH(module->arena, &store.operands, append_constant(&editor, &stores, LIR_I64, 0));
        VECTOR_PUSH(module->arena, &stores.instructions, store);
    }
    if (stores.instructions.count > 0)
        prepend_instructions(&editor, function->blocks.items[0], &stores);
}
