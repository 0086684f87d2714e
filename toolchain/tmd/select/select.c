#include "tmd/select/select.h"

#include "tmd/select/selector.h"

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
        const Tree *tree = selector_take(selector, edge->arguments.items[i]);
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
    const Tree *condition = selector_take(selector, branch->operands.items[0]);
    selector_flush(selector, &selector->deferred);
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
    selector->current = block->index;
    selector->deferred.count = 0;
    selector->deferred_loads.count = 0;
    begin_block(selector, &selector->blocks[block->index]);
    if (block->index == 0)
        select_parameters(selector, block);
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
    selector_survey(&selector);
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
