#include "lower/maps.h"

#include "lower/arrays.h"
#include "lower/counts.h"
#include "lower/failure.h"
#include "lower/nodes.h"

// A constant string is a short one.
static bool is_compared_as_word(Lowered key) {
    return !(key.type->kinds & KIND_FLOAT) &&
           (!(key.type->kinds & KIND_STRING) || key.payload.is_constant);
}

static LirTerm find_entry(Body *body, Lowered map, Lowered key) {
    RuntimeCall call = is_compared_as_word(key) ? call_to_map_find_word(body, map.payload, key)
                                                : call_to_map_find(body, map.payload, key);
    return make_call(body, call).items[0];
}

static LirTerm is_found(Body *body, LirTerm entry) {
    return emit(body, LIR_NE, entry, lir_constant(LIR_PTR, 0));
}

static Cell entry_value(LirTerm entry) {
    return (Cell){{entry, MAP_ENTRY_VALUE_OFFSET, LIR_I64, REGION_MAP_VALUE},
                  {entry, MAP_ENTRY_VALUE_TAG_OFFSET, LIR_U8, REGION_MAP_VALUE},
                  true};
}

static const Type *value_type(Body *body, Lowered map) {
    return slot_type(body->lowering->typed, map.type, SLOT_ELEMENT);
}

Lowered map_has(Body *body, const Builtin *builtin, const Lowered *operands) {
    (void)builtin;
    return value_of(body, KIND_BOOL, is_found(body, find_entry(body, operands[0], operands[1])));
}

Lowered map_get(Body *body, const Builtin *builtin, const Lowered *operands) {
    (void)builtin;
    const Type *type = value_type(body, operands[0]);
    if (type->kinds == 0)
        return value_null(body);
    Merge merge = {0};
    LirTerm entry = find_entry(body, operands[0], operands[1]);
    LirBlock *absent = lir_if(body->builder, is_found(body, entry), LIR_LIKELY);
    Lowered value = cell_load(body, entry_value(entry), type);
    merge_add(body, &merge, current_holding(body) == HOLDS_BORROWED ? value : retain(body, value),
              absent);
    follow_null(body);
    return merge_end(body, &merge, value_null(body));
}

Lowered map_set(Body *body, const Builtin *builtin, const Lowered *operands) {
    (void)builtin;
    const Type *type = value_type(body, operands[0]);
    Merge merge = {0};
    LirTerm entry = find_entry(body, operands[0], operands[1]);
    LirBlock *absent = lir_if(body->builder, is_found(body, entry), LIR_EITHER);
    if (body->lowering->plan->layouts.has_listed_values) {
        LirBlock *unlisted = if_in_listing(body, operands[0]);
        make_call(body, call_to_listings_save_value(body, operands[0].payload, entry));
        lir_end_if(body->builder, unlisted);
    }
    Cell cell = entry_value(entry);
    Lowered old = type->kinds & KIND_COUNTED ? cell_load(body, cell, type) : value_null(body);
    cell_store(body, cell, handed_on(body, retain(body, operands[2])));
    release(body, owned(body, old));
    merge_add(body, &merge, value_null(body), absent);
    make_call(body, call_to_map_insert(body, operands[0].payload, operands[1], operands[2]));
    if (operands[1].type->kinds & KIND_FLOAT)
        check_error(body);
    return merge_end(body, &merge, value_null(body));
}
