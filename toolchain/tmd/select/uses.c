#include "tmd/select/selector.h"

// Bounds recursion, and the registers that one tree needs.
enum {
    TREE_HEIGHT_LIMIT = 12
};

static void count_uses(Selector *selector, const LirValues *values, uint32_t block) {
    VECTOR_EACH (value, values) {
        ValueUse *use = use_of(selector, *value);
        use->count++;
        use->block = block;
    }
}

static void lay_out_slots(Selector *selector, int64_t outgoing) {
    CodeFunction *function = selector->function;
    const FrameRules *frame = &function->machine->frame;
    int64_t offset = frame->bias + frame->reserved;
    offset += outgoing > frame->shadow ? outgoing : frame->shadow;
    function->slot_offsets = ARENA_ARRAY(selector->arena, int64_t, selector->source->slots.count);
    for (size_t i = 0; i < selector->source->slots.count; i++) {
        int64_t size = (int64_t)selector->source->slots.items[i].size;
        function->slot_offsets[i] = offset;
        offset += (size + WORD_SIZE - 1) / WORD_SIZE * WORD_SIZE;
    }
    function->spill_offset = offset;
}

void selector_survey(Selector *selector) {
    CodeFunction *function = selector->function;
    for (LirValue value = 0; value < selector->source->values.count; value++) {
        selector->values[value].original = value;
        reducer_new_value(&selector->reducer, bank_of(type_of(selector, value)));
    }
    uint32_t outgoing = 0;
    VECTOR_EACH (block, &selector->shape.dominance.order) {
        VECTOR_EACH (instruction, &selector->source->blocks.items[*block]->instructions) {
            if (only_retypes(selector, instruction)) {
                selector->values[instruction->result].original =
                    selector->values[instruction->operands.items[0]].original;
                continue;
            }
            if (instruction->result_count == 1)
                selector->values[instruction->result].definition = instruction;
            count_uses(selector, &instruction->operands, *block);
            VECTOR_EACH (edge, &instruction->edges)
                count_uses(selector, &edge->arguments, *block);
            if (instruction->opcode != LIR_CALL)
                continue;
            uint32_t words = stack_words_of(function->machine, lir_call_signature(instruction));
            outgoing = words > outgoing ? words : outgoing;
            function->makes_calls = true;
        }
    }
    lay_out_slots(selector, (int64_t)outgoing * WORD_SIZE);
}

const Tree *selector_leaf(Selector *selector, const LirInstruction *leaf, int64_t displacement) {
    Reducer *reducer = &selector->reducer;
    switch (leaf->opcode) {
    case LIR_CONST: {
        bool is_float = type_of(selector, leaf->result) == LIR_F64;
        return leaf_tree(reducer, is_float ? TMD_CONST_F64 : TMD_CONST_I64, leaf->integer);
    }
    case LIR_SLOT:
        return leaf_tree(reducer, TMD_SLOT,
                         selector->function->slot_offsets[leaf->integer] + displacement);
    case LIR_STACK:
        return leaf_tree(reducer, TMD_SLOT, selector->function->machine->frame.bias);
    default: {
        bool is_local = leaf->symbol->linkage == LIR_INTERNAL;
        return tree_new(&reducer->forest,
                        (Tree){is_local ? TMD_SYMBOL_LOCAL : TMD_SYMBOL_GLOBAL,
                               .symbol = leaf->symbol, .location = reducer->location});
    }
    }
}

const Tree *selector_take(Selector *selector, LirValue value) {
    ValueUse *use = use_of(selector, value);
    if (is_leaf(use->definition))
        return selector_leaf(selector, use->definition, 0);
    const Tree *tree = use->deferred;
    use->deferred = NULL;
    return tree ? tree : value_tree(&selector->reducer, use->original);
}

void selector_define(Selector *selector, LirValue value, const Tree *tree) {
    ValueUse *use = &selector->values[value];
    if (use->count == 0)
        return;
    if (use->count > 1 || use->block != selector->current || tree->height >= TREE_HEIGHT_LIMIT) {
        reduce_into(&selector->reducer, tree, value);
        return;
    }
    use->deferred = tree;
    VECTOR_PUSH(selector->arena, &selector->deferred, value);
    if (tree->reads_memory)
        VECTOR_PUSH(selector->arena, &selector->deferred_loads, value);
}

void selector_flush(Selector *selector, Indices *values) {
    VECTOR_EACH (value, values)
        if (selector->values[*value].deferred)
            reduce_into(&selector->reducer, selector_take(selector, *value), *value);
    values->count = 0;
}
