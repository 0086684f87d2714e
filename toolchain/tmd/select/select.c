#include "tmd/select/select.h"

#include "tmd/select/convention.h"
#include "tmd/select/reduce.h"
#include "tmd/shape.h"

// Bounds recursion, and the registers that one tree needs.
enum {
    TREE_HEIGHT_LIMIT = 12
};

typedef struct ValueUse {
    const LirInstruction *definition; // NULL for a parameter.
    LirValue original; // What it is a mere retyping of, or itself. Only originals are counted.
    uint32_t count;
    uint32_t block;       // Of its last use.
    const Tree *deferred; // Its tree, while that waits for its one use.
} ValueUse;

typedef struct Selector {
    Reducer reducer;
    CodeFunction *function;
    Arena *arena;
    const LirSymbol *source;
    const bool *is_c_function;
    Shape shape;
    ValueUse *values;
    CodeBlock *blocks; // By LIR's index.
    uint32_t current;
    Indices deferred;
    Indices deferred_loads;
} Selector;

static LirType type_of(const Selector *selector, LirValue value) {
    return selector->source->values.items[value].type;
}

// Surveying

// Bools and pointers are i64 here, so that some conversions are nothing.
static bool only_retypes(const Selector *selector, const LirInstruction *instruction) {
    return (instruction->opcode == LIR_BITS || instruction->opcode == LIR_CONVERT) &&
           bank_of(type_of(selector, instruction->result)) ==
               bank_of(type_of(selector, instruction->operands.items[0]));
}

static void count_uses(Selector *selector, const LirValues *values, uint32_t block) {
    VECTOR_EACH (value, values) {
        ValueUse *use = &selector->values[selector->values[*value].original];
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

static void survey(Selector *selector) {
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

// Trees

static bool is_leaf(const LirInstruction *instruction) {
    return instruction && instruction->opcode <= LIR_STACK;
}

static const Tree *leaf_of(Selector *selector, const LirInstruction *leaf, int64_t displacement) {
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

static ValueUse *use_of(const Selector *selector, LirValue value) {
    return &selector->values[selector->values[value].original];
}

static const Tree *take(Selector *selector, LirValue value) {
    ValueUse *use = use_of(selector, value);
    if (is_leaf(use->definition))
        return leaf_of(selector, use->definition, 0);
    const Tree *tree = use->deferred;
    use->deferred = NULL;
    return tree ? tree : value_tree(&selector->reducer, use->original);
}

static void define(Selector *selector, LirValue value, const Tree *tree) {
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

// Computes those of the values that are still deferred.
static void flush(Selector *selector, Indices *values) {
    VECTOR_EACH (value, values)
        if (selector->values[*value].deferred)
            reduce_into(&selector->reducer, take(selector, *value), *value);
    values->count = 0;
}

static const Tree *take_address(Selector *selector, const LirInstruction *access) {
    Reducer *reducer = &selector->reducer;
    const LirInstruction *base = use_of(selector, access->operands.items[0])->definition;
    if (base && base->opcode == LIR_SLOT && (uint64_t)access->integer < LIR_SIZE_LIMIT)
        return leaf_of(selector, base, access->integer);
    const Tree *address = take(selector, access->operands.items[0]);
    if (access->integer == 0)
        return address;
    return operation_tree(reducer, TMD_ADD_I64, address,
                          leaf_tree(reducer, TMD_CONST_I64, access->integer));
}

static void select_load(Selector *selector, const LirInstruction *load) {
    TmdOperation operation = load->access >= LIR_I8 ? TMD_LOAD_I8 + (load->access - LIR_I8)
                                                    : TMD_LOAD_I64 + bank_of(load->access);
    Tree node = {operation, .children = {take_address(selector, load)}, .region = load->region,
                 .location = load->location};
    define(selector, load->result, tree_new(&selector->reducer.forest, node));
}

static void select_store(Selector *selector, const LirInstruction *store) {
    static const TmdOperation operations[] = {
        [LIR_I64] = TMD_STORE_I64, [LIR_F64] = TMD_STORE_F64, [LIR_PTR] = TMD_STORE_I64,
        [LIR_I8] = TMD_STORE_I8,   [LIR_I16] = TMD_STORE_I16, [LIR_I32] = TMD_STORE_I32,
        [LIR_U8] = TMD_STORE_I8,   [LIR_U16] = TMD_STORE_I16, [LIR_U32] = TMD_STORE_I32,
        [LIR_F32] = TMD_STORE_F32,
    };
    Tree node = {operations[store->access], .region = store->region, .location = store->location};
    node.children[0] = take_address(selector, store);
    node.children[1] = take(selector, store->operands.items[1]);
    flush(selector, &selector->deferred_loads);
    reduce_statement(&selector->reducer, tree_new(&selector->reducer.forest, node));
}

// Whether its register is free to be overwritten, as a tied operand's will be.
static bool is_expendable(const Selector *selector, const Tree *tree) {
    if (tree->operation != TMD_VALUE)
        return tree->height > 0;
    return selector->values[tree->number].count == 1;
}

static void select_operation(Selector *selector, const LirInstruction *instruction) {
    // By the bank of the last operand.
    static const TmdOperation operations[][BANK_COUNT] = {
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
    Tree node = {.location = instruction->location};
    for (size_t i = 0; i < instruction->operands.count; i++)
        node.children[i] = take(selector, instruction->operands.items[i]);
    const Tree *first = node.children[0];
    const Tree *last = node.children[instruction->operands.count - 1];
    node.operation = operations[instruction->opcode][last->bank];
    if (tmd_operations[node.operation].commutes && !is_expendable(selector, first) &&
        is_expendable(selector, last)) {
        node.children[0] = last;
        node.children[1] = first;
    }
    const Tree *tree = NULL;
    bool divides = node.operation == TMD_DIV_I64 || node.operation == TMD_REM_I64;
    if (divides && last->operation == TMD_CONST_I64 && selector->function->optimizes)
        tree = divide_by_constant(&selector->reducer, node.operation, first, last->number);
    define(selector, instruction->result, tree ? tree : tree_new(&selector->reducer.forest, node));
}

// Calls

static const Tree *in_bank(Reducer *reducer, const Tree *tree, Bank bank) {
    if (tree->bank == bank)
        return tree;
    return operation_tree(reducer, bank == BANK_F64 ? TMD_BITS_F64 : TMD_BITS_I64, tree, NULL);
}

// The moves that put arguments or results where the convention wants them.
static Moves pass(Selector *selector, Passages passages, const LirTypes *types,
                  const LirValue *values) {
    Reducer *reducer = &selector->reducer;
    Moves moves = {0};
    for (size_t i = 0; i < types->count; i++) {
        LirType type = types->items[i];
        Passage passage = next_passage(&passages, type);
        const Tree *tree = take(selector, values[i]);
        if (type >= LIR_I8)
            tree = operation_tree(reducer, TMD_PASS_I8 + (type - LIR_I8), tree, NULL);
        Place from = reduce_to_place(reducer, in_bank(reducer, tree, passage.bank));
        VECTOR_PUSH(selector->arena, &moves, {passage.place, from, passage.bank});
    }
    return moves;
}

// Appends `code`, with moves that fetch arguments or results, and then widens those.
static void receive(Selector *selector, Code code, Passages passages, const LirTypes *types,
                    const LirValue *values, bool from_c) {
    Reducer *reducer = &selector->reducer;
    Moves *moves = passages.are_results ? &code.result_moves : &code.moves;
    const Tree **widened = ARENA_ARRAY(selector->arena, const Tree *, types->count);
    for (size_t i = 0; i < types->count; i++) {
        LirType type = from_c && types->items[i] == LIR_BOOL ? LIR_U8 : types->items[i];
        Passage passage = next_passage(&passages, type);
        uint32_t raw = values[i];
        if (selector->values[raw].count == 0)
            continue;
        if (type >= LIR_I8 || passage.bank != bank_of(type)) {
            raw = reducer_new_value(reducer, passage.bank);
            widened[i] = in_bank(reducer, value_tree(reducer, raw), bank_of(type));
        }
        if (type == LIR_F32 && passages.are_results)
            widened[i] = operation_tree(reducer, TMD_RESULT_F32, widened[i], NULL);
        else if (type >= LIR_I8)
            widened[i] =
                operation_tree(reducer, TMD_RECEIVE_I8 + (type - LIR_I8), widened[i], NULL);
        VECTOR_PUSH(selector->arena, moves, {{PLACE_VALUE, raw}, passage.place, passage.bank});
    }
    append_moves(reducer, code);
    for (size_t i = 0; i < types->count; i++)
        if (widened[i])
            reduce_into(reducer, widened[i], values[i]);
}

static void select_call(Selector *selector, const LirInstruction *call) {
    const Machine *machine = selector->function->machine;
    const LirSignature *signature = lir_call_signature(call);
    Code code = {.kind = CODE_CALL, .callee = call->symbol};
    code.moves = pass(selector, (Passages){.machine = machine}, &signature->parameters,
                      call->symbol ? call->operands.items : call->operands.items + 1);
    if (!call->symbol) {
        Place to = {PLACE_REGISTER, machine->convention.indirect.items[0]};
        Place from = reduce_to_place(&selector->reducer, take(selector, call->operands.items[0]));
        VECTOR_PUSH(selector->arena, &code.moves, {to, from, BANK_I64});
    }
    flush(selector, &selector->deferred);

    LirValue results[LIR_RESULT_LIMIT] = {0};
    for (uint32_t i = 0; i < call->result_count; i++)
        results[i] = call->result + i;
    receive(selector, code, (Passages){.machine = machine, .are_results = true},
            &signature->results, results,
            !call->symbol || selector->is_c_function[call->symbol->index]);
}

// Control

static void begin_block(Selector *selector, CodeBlock *block) {
    block->index = (uint32_t)selector->function->blocks.count;
    VECTOR_PUSH(selector->arena, &selector->function->blocks, block);
    selector->reducer.block = block;
}

static void link_blocks(Selector *selector, CodeBlock *from, size_t edge, CodeBlock *to) {
    from->successors[edge] = to;
    VECTOR_PUSH(selector->arena, &to->predecessors, from);
}

static void select_jump(Selector *selector, const LirEdge *edge) {
    Code code = {.kind = CODE_MOVES};
    for (size_t i = 0; i < edge->arguments.count; i++) {
        LirValue parameter = edge->target->parameters.items[i];
        if (selector->values[parameter].count == 0)
            continue;
        const Tree *tree = take(selector, edge->arguments.items[i]);
        Place from = reduce_to_place(&selector->reducer, tree);
        VECTOR_PUSH(selector->arena, &code.moves, {{PLACE_VALUE, parameter}, from, tree->bank});
    }
    append_moves(&selector->reducer, code);
    link_blocks(selector, selector->reducer.block, 0, &selector->blocks[edge->target->index]);
}

// An edge that carries values gets a block for its moves.
static void select_branch(Selector *selector, const LirInstruction *branch) {
    Reducer *reducer = &selector->reducer;
    CodeBlock *block = reducer->block;
    const Tree *condition = take(selector, branch->operands.items[0]);
    flush(selector, &selector->deferred);
    reduce_statement(reducer, operation_tree(reducer, TMD_BRANCH, condition, NULL));
    block->exit = EXIT_BRANCH;
    for (size_t i = 0; i < 2; i++) {
        const LirEdge *edge = &branch->edges.items[i];
        CodeBlock *target = &selector->blocks[edge->target->index];
        if (edge->arguments.count == 0) {
            link_blocks(selector, block, i, target);
            continue;
        }
        CodeBlock *middle = ARENA_NEW(selector->arena, CodeBlock);
        middle->depth = block->depth < target->depth ? block->depth : target->depth;
        middle->coldness = block->coldness + shape_is_unlikely(&selector->shape, branch, i);
        link_blocks(selector, block, i, middle);
        begin_block(selector, middle);
        select_jump(selector, edge);
    }
}

static void select_return(Selector *selector, const LirInstruction *instruction) {
    Passages passages = {selector->function->machine, .are_results = true, .in_callee = true};
    Moves moves =
        pass(selector, passages, &selector->source->signature.results, instruction->operands.items);
    append_moves(&selector->reducer, (Code){.kind = CODE_MOVES, .moves = moves});
    selector->reducer.block->exit = EXIT_RETURN;
    selector->reducer.block->location = instruction->location;
}

static void select_instruction(Selector *selector, const LirInstruction *instruction) {
    selector->reducer.location = instruction->location;
    switch (instruction->opcode) {
    case LIR_LOAD:
        select_load(selector, instruction);
        break;
    case LIR_STORE:
        select_store(selector, instruction);
        break;
    case LIR_CALL:
        select_call(selector, instruction);
        break;
    case LIR_JUMP:
        select_jump(selector, &instruction->edges.items[0]);
        break;
    case LIR_BRANCH:
        select_branch(selector, instruction);
        break;
    case LIR_RETURN:
        select_return(selector, instruction);
        break;
    case LIR_UNREACHABLE:
        selector->reducer.block->exit = EXIT_TRAP;
        break;
    case LIR_SWITCH:
        fail_internally("a switch reached instruction selection");
    default:
        if (!is_leaf(instruction) && !only_retypes(selector, instruction))
            select_operation(selector, instruction);
    }
}

static void select_block(Selector *selector, const LirBlock *block) {
    const LirSymbol *source = selector->source;
    selector->current = block->index;
    selector->deferred.count = 0;
    selector->deferred_loads.count = 0;
    begin_block(selector, &selector->blocks[block->index]);
    if (block->index == 0)
        receive(selector, (Code){.kind = CODE_MOVES},
                (Passages){selector->function->machine, .in_callee = true},
                &source->signature.parameters, block->parameters.items,
                selector->is_c_function[source->index]);
    VECTOR_EACH (instruction, &block->instructions)
        select_instruction(selector, instruction);
}

void select_instructions(CodeFunction *function, const bool *is_c_function) {
    Arena *arena = function->arena;
    const LirSymbol *source = function->symbol;
    Selector selector = {
        .reducer = {function, {arena, function->machine, {0}}, NULL, source->location},
        .function = function,
        .arena = arena,
        .source = source,
        .is_c_function = is_c_function,
        .shape = shape_of(arena, source),
        .values = ARENA_ARRAY(arena, ValueUse, source->values.count),
        .blocks = ARENA_ARRAY(arena, CodeBlock, source->blocks.count),
    };
    survey(&selector);
    Indices layout = shape_layout(&selector.shape);
    VECTOR_EACH (index, &layout) {
        const BlockShape *shape = &selector.shape.blocks[*index];
        selector.blocks[*index].depth = shape->depth;
        selector.blocks[*index].coldness = shape->coldness;
        selector.blocks[*index].heads_loop = shape->loop == *index;
    }
    VECTOR_EACH (index, &layout)
        select_block(&selector, source->blocks.items[*index]);
}
