// Blocks are put in a row in which a statement's blocks are together, and the row is cut where no
// edge of a loop passes, or else where the fewest do.
#include "lir/pieces.h"

#include "lir/build.h"

#include <stdlib.h>

// In instructions. A call counts for more, since its callee may be inlined.
enum {
    LONGEST_BLOCK = 200,
    MOST_CASES = 128, // Of one switch.
    USUAL_PIECE = 1500,
    LARGEST_PIECE = 12000,
    CALL_SIZE = 8,
};

static size_t block_size(const LirBlock *block) {
    size_t size = 0;
    VECTOR_EACH (instruction, &block->instructions) {
        const LirSymbol *callee = instruction->opcode == LIR_CALL ? instruction->symbol : NULL;
        bool may_inline = callee && lir_is_defined(callee) && !(callee->attributes & LIR_NO_INLINE);
        size += (may_inline ? CALL_SIZE : 1) + instruction->edges.count;
    }
    return size;
}

bool pieces_are_needed(const LirSymbol *function) {
    size_t size = 0;
    VECTOR_EACH (block, &function->blocks)
        size += block_size(*block);
    return size > LARGEST_PIECE;
}

static void split_block(LirModule *module, LirSymbol *function, LirBlock *block) {
    LirBlock old = *block;
    block->instructions = (LirBlock){0}.instructions;
    VECTOR_EACH (instruction, &old.instructions) {
        if (block->instructions.count == LONGEST_BLOCK) {
            LirInstruction jump = {LIR_JUMP, .location = instruction->location};
            LirBlock *rest = lir_add_block(module, function);
            VECTOR_PUSH(module->arena, &jump.edges, (LirEdge){.target = rest});
            VECTOR_PUSH(module->arena, &block->instructions, jump);
            block = rest;
        }
        VECTOR_PUSH(module->arena, &block->instructions, *instruction);
    }
}

static int compare_cases(const void *left, const void *right) {
    int64_t first = ((const LirEdge *)left)->match;
    int64_t second = ((const LirEdge *)right)->match;
    return (first > second) - (first < second);
}

// Halves the sorted cases by a comparison, until few enough are left for a switch.
static void write_search(LirBuilder *builder, LirTerm selector, LirBlock *otherwise,
                         const LirEdge *cases, size_t count) {
    if (count > MOST_CASES) {
        size_t half = count / 2;
        LirTerm is_low = lir_binary(builder, LIR_LT, selector, lir_int(cases[half].match));
        LirBlock *high = lir_if(builder, is_low, LIR_EITHER);
        write_search(builder, selector, otherwise, cases, half);
        builder->block = high;
        write_search(builder, selector, otherwise, cases + half, count - half);
        return;
    }
    LirEdge edges[1 + MOST_CASES] = {{.target = otherwise}};
    memcpy(edges + 1, cases, count * sizeof *cases);
    lir_switch(builder, selector, edges, count + 1);
}

static void split_switch(LirModule *module, LirSymbol *function, LirBlock *block) {
    LirInstruction choice = VECTOR_POP(&block->instructions);
    LirEdge *cases = choice.edges.items + 1;
    size_t count = choice.edges.count - 1;
    qsort(cases, count, sizeof *cases, compare_cases);
    LirBlock *otherwise = lir_add_block(module, function);
    LirInstruction jump = {LIR_JUMP, .location = choice.location};
    VECTOR_PUSH(module->arena, &jump.edges, choice.edges.items[0]);
    VECTOR_PUSH(module->arena, &otherwise->instructions, jump);
    LirBuilder builder = {module, function, block, choice.location};
    write_search(&builder, (LirTerm){LIR_I64, .value = choice.operands.items[0]}, otherwise, cases,
                 count);
}

static int compare_subtrees(const void *left, const void *right, void *context) {
    const Dominance *dominance = context;
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    uint32_t first_size = dominance->end[first] - dominance->first[first];
    uint32_t second_size = dominance->end[second] - dominance->first[second];
    if (first_size != second_size)
        return first_size < second_size ? 1 : -1;
    return dominance->rank[first] < dominance->rank[second] ? 1 : -1;
}

// A preorder of the dominator tree with small subtrees first, so that a failure path or an arm of
// an `if` is beside its test, and before the rest of the function.
static Indices arrange_blocks(const Graph *graph) {
    Dominance dominance = graph_dominance(graph);
    Indices row = {0};
    Indices pending = {0};
    VECTOR_PUSH(graph->arena, &pending, 0);
    while (pending.count > 0) {
        VECTOR_PUSH(graph->arena, &row, VECTOR_POP(&pending));
        Indices *children = &dominance.children[VECTOR_LAST(&row)];
        if (children->count > 1)
            qsort_r(children->items, children->count, sizeof *children->items, compare_subtrees,
                    &dominance);
        VECTOR_EACH (child, children)
            VECTOR_PUSH(graph->arena, &pending, *child);
    }
    return row;
}

// For each position in the row, the number of edges within loops that a cut before it would sever.
static int64_t *count_severed_edges(const Graph *graph, const Indices *row) {
    const uint32_t *loop_of = graph_components(graph).of;
    size_t *positions = ARENA_ARRAY(graph->arena, size_t, graph->node_count);
    int64_t *severed = ARENA_ARRAY(graph->arena, int64_t, row->count + 1);
    for (size_t i = 0; i < row->count; i++)
        positions[row->items[i]] = i;
    for (size_t from = 0; from < row->count; from++) {
        VECTOR_EACH (target, &graph->successors[row->items[from]]) {
            size_t to = positions[*target];
            if (loop_of[*target] != loop_of[row->items[from]])
                continue;
            severed[(from < to ? from : to) + 1]++;
            severed[(from < to ? to : from) + 1]--;
        }
    }
    for (size_t i = 1; i <= row->count; i++)
        severed[i] += severed[i - 1];
    return severed;
}

static size_t find_cut(const LirSymbol *function, const Indices *row, const int64_t *severed,
                       size_t start) {
    size_t best = start;
    size_t size = 0;
    for (size_t cut = start + 1; cut <= row->count && size <= LARGEST_PIECE; cut++) {
        size += block_size(function->blocks.items[row->items[cut - 1]]);
        if (severed[cut] == 0 && size >= USUAL_PIECE)
            return cut;
        if (severed[cut] == 0 ||
            (size >= USUAL_PIECE && (best == start || severed[cut] < severed[best])))
            best = cut;
    }
    return best;
}

Pieces pieces_choose(Arena *scratch, LirModule *module, LirSymbol *function) {
    for (size_t i = function->blocks.count; i-- > 0;) {
        LirBlock *block = function->blocks.items[i];
        if (VECTOR_LAST(&block->instructions).edges.count > 1 + MOST_CASES)
            split_switch(module, function, block);
        if (block->instructions.count > LONGEST_BLOCK)
            split_block(module, function, block);
    }
    Graph graph = lir_control_flow(scratch, function);
    Indices row = arrange_blocks(&graph);
    const int64_t *severed = count_severed_edges(&graph, &row);
    Pieces pieces = {.of = ARENA_ARRAY(scratch, uint32_t, function->blocks.count)};
    for (size_t i = 0; i < function->blocks.count; i++)
        pieces.of[i] = NO_PIECE;
    pieces.repeats = ARENA_ARRAY(scratch, bool, row.count);
    for (size_t position = 0; position < row.count; pieces.count++) {
        size_t cut = find_cut(function, &row, severed, position);
        pieces.repeats[pieces.count] = severed[position] > 0 || severed[cut] > 0;
        for (; position < cut; position++)
            pieces.of[row.items[position]] = pieces.count;
    }
    return pieces;
}
