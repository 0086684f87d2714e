#include "tmd/select/divide.h"
#include "tmd/select/selector.h"

static const Tree *take_address(Selector *selector, const LirInstruction *access) {
    Reducer *reducer = &selector->reducer;
    const LirInstruction *base = use_of(selector, access->operands.items[0])->definition;
    if (base && base->opcode == LIR_SLOT && (uint64_t)access->integer < LIR_SIZE_LIMIT)
        return selector_leaf(selector, base, access->integer);
    const Tree *address = selector_take(selector, access->operands.items[0]);
    if (access->integer == 0)
        return address;
    return operation_tree(reducer, TMD_ADD_I64, address,
                          leaf_tree(reducer, TMD_CONST_I64, access->integer));
}

void select_load(Selector *selector, const LirInstruction *load) {
    TmdOperation operation = load->access >= LIR_I8 ? TMD_LOAD_I8 + (load->access - LIR_I8)
                                                    : TMD_LOAD_I64 + bank_of(load->access);
    Tree node = {operation, .children = {take_address(selector, load)}, .region = load->region,
                 .location = load->location};
    selector_define(selector, load->result, tree_new(&selector->reducer.forest, node));
}

void select_store(Selector *selector, const LirInstruction *store) {
    static const TmdOperation operations[] = {
        [LIR_I64] = TMD_STORE_I64, [LIR_F64] = TMD_STORE_F64, [LIR_PTR] = TMD_STORE_I64,
        [LIR_I8] = TMD_STORE_I8,   [LIR_I16] = TMD_STORE_I16, [LIR_I32] = TMD_STORE_I32,
        [LIR_U8] = TMD_STORE_I8,   [LIR_U16] = TMD_STORE_I16, [LIR_U32] = TMD_STORE_I32,
        [LIR_F32] = TMD_STORE_F32,
    };
    Tree node = {operations[store->access], .region = store->region, .location = store->location};
    node.children[0] = take_address(selector, store);
    node.children[1] = selector_take(selector, store->operands.items[1]);
    selector_flush(selector, &selector->deferred_loads);
    reduce_statement(&selector->reducer, tree_new(&selector->reducer.forest, node));
}

// By LIR's opcode, and then by the bank of the last operand.
static const TmdOperation tree_operations[][BANK_COUNT] = {
    [LIR_ADD] = {TMD_ADD_I64, TMD_ADD_F64},
    [LIR_SUB] = {TMD_SUB_I64, TMD_SUB_F64},
    [LIR_MUL] = {TMD_MUL_I64, TMD_MUL_F64},
    [LIR_DIV] = {TMD_DIV_I64, TMD_DIV_F64},
    [LIR_REM] = {TMD_REM_I64},
    [LIR_AND] = {TMD_AND_I64},
    [LIR_OR] = {TMD_OR_I64},
    [LIR_XOR] = {TMD_XOR_I64},
    [LIR_SHL] = {TMD_SHL_I64},
    [LIR_SHR] = {TMD_SHR_I64},
    [LIR_SAR] = {TMD_SAR_I64},
    [LIR_NEG] = {[BANK_F64] = TMD_NEG_F64},
    [LIR_SQRT] = {[BANK_F64] = TMD_SQRT_F64},
    [LIR_EQ] = {TMD_EQ_I64, TMD_EQ_F64},
    [LIR_NE] = {TMD_NE_I64, TMD_NE_F64},
    [LIR_LT] = {TMD_LT_I64, TMD_LT_F64},
    [LIR_LE] = {TMD_LE_I64, TMD_LE_F64},
    [LIR_BELOW] = {TMD_BELOW_I64},
    [LIR_SELECT] = {TMD_SELECT_I64, TMD_SELECT_F64},
    [LIR_CONVERT] = {TMD_CONVERT_F64, TMD_CONVERT_I64},
    [LIR_BITS] = {TMD_BITS_F64, TMD_BITS_I64},
    [LIR_OFFSET] = {TMD_ADD_I64},
};

// Whether its register is free to be overwritten, as a tied operand's will be.
static bool is_expendable(const Selector *selector, const Tree *tree) {
    if (tree->operation != TMD_VALUE)
        return tree->height > 0;
    return selector->values[tree->number].count == 1;
}

void select_operation(Selector *selector, const LirInstruction *instruction) {
    Tree node = {.location = instruction->location};
    for (size_t i = 0; i < instruction->operands.count; i++)
        node.children[i] = selector_take(selector, instruction->operands.items[i]);
    const Tree *first = node.children[0];
    const Tree *last = node.children[instruction->operands.count - 1];
    node.operation = tree_operations[instruction->opcode][last->bank];
    if (tmd_operations[node.operation].commutes && !is_expendable(selector, first) &&
        is_expendable(selector, last)) {
        node.children[0] = last;
        node.children[1] = first;
    }
    const Tree *tree = NULL;
    bool divides = node.operation == TMD_DIV_I64 || node.operation == TMD_REM_I64;
    if (divides && last->operation == TMD_CONST_I64 && selector->function->optimizes)
        tree = divide_by_constant(&selector->reducer, node.operation, first, last->number);
    selector_define(selector, instruction->result,
                    tree ? tree : tree_new(&selector->reducer.forest, node));
}
