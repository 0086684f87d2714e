// Reading and writing at an address. The runtime takes those that are null or not aligned.
#include "lower/externs.h"
#include "lower/nodes.h"

#include <stdlib.h>

static LirType access_of(int64_t width, bool is_float) {
    static const LirType signed_types[] = {
        [1] = LIR_I8, [2] = LIR_I16, [4] = LIR_I32, [8] = LIR_I64};
    static const LirType unsigned_types[] = {
        [1] = LIR_U8, [2] = LIR_U16, [4] = LIR_U32, [8] = LIR_I64};
    if (is_float)
        return width == 4 ? LIR_F32 : LIR_F64;
    return width < 0 ? signed_types[-width] : unsigned_types[width];
}

Lowered access_raw_memory(Body *body, const Builtin *builtin, const Lowered *operands) {
    LirBuilder *builder = body->builder;
    LirTerm address = operands[0].payload;
    LirTerm width = operands[1].payload;
    int64_t size = width.is_constant && width.constant >= -8 ? llabs(width.constant) : 0;
    if (size != 1 && size != 2 && size != 4 && size != 8)
        return call_builtin(body, builtin, operands);
    bool writes = builtin->parameter_count == 3;
    bool is_float = (writes ? builtin->parameters[2] : builtin->result) == BUILTIN_FLOAT;
    LirTerm is_aligned =
        emit(body, LIR_EQ, emit(body, LIR_AND, address, lir_int(size - 1)), lir_int(0));
    LirTerm is_mapped = emit(body, LIR_BELOW, lir_int(LOWEST_ADDRESS - 1), address);
    LirBlock *other = lir_if(builder, emit(body, LIR_AND, is_aligned, is_mapped), LIR_LIKELY);
    LirPlace place = {lir_unary(builder, LIR_BITS, LIR_PTR, address), 0,
                      access_of(width.constant, is_float), LIR_ANY_REGION};
    Lowered result = value_null(body);
    if (writes)
        lir_store(builder, place, operands[2].payload);
    else
        result = value_of(body, is_float ? KIND_FLOAT : KIND_INT, lir_load(builder, place));
    Merge merge = {0};
    merge_add(body, &merge, result, other);
    return merge_end(body, &merge, call_builtin(body, builtin, operands));
}
