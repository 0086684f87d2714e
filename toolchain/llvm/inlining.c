#include "llvm/inlining.h"

// Sizes are in instructions of LIR, constants included.
enum {
    // Beside the work of a callee so large, a call outside the caller's loops is too rare to
    // matter.
    LARGE_WITH_LOOP = 100,
    LARGE_WITHOUT_LOOP = 400,

    // A hot call is inlined if the callee's likely paths, and all of it, are within these.
    SMALL_LIKELY_PATHS = 100,
    SMALL_WITH_FAILURES = 400,

    // LLVM seldom inlines a larger function that has several callers.
    USUAL_LIMIT = 120,

    // Past these limits only tiny callees are inlined. They bound a function's size, and the number
    // of times that one piece of code is optimised again in a caller.
    TINY = 40,
    MOST_INTAKE = 2000,
    MOST_INTAKE_IN_LOOPS = 10000,
    MOST_GROWN = 4000,
    MOST_LEVELS = 8,
};

typedef struct Weight {
    const bool *in_loop; // These two are by block.
    const bool *is_likely;
    bool has_loop;
    bool is_recursive;
    bool is_hot; // A loop or a recursion may be running it.
    size_t use_count;
    size_t own_size;
    size_t
        intake[2]; // The size of the callees that it would inline: outside its loops, and in them.

    // With the callees that it is expected to inline.
    size_t size;
    size_t likely_size;
    size_t levels;
} Weight;

struct Inlining {
    Weight *weights; // These two are by symbol.
    const bool *is_quick;
};

static Weight *weight_of(const Inlining *inlining, const LirSymbol *function) {
    return &inlining->weights[function->index];
}

// The function with a body that the instruction calls, or NULL.
static const LirSymbol *defined_callee(const LirInstruction *instruction) {
    const LirSymbol *callee = instruction->opcode == LIR_CALL ? instruction->symbol : NULL;
    return callee && lir_is_defined(callee) ? callee : NULL;
}

static bool is_failure(const LirBlock *block) {
    VECTOR_EACH (instruction, &block->instructions)
        if (instruction->opcode == LIR_UNREACHABLE ||
            (instruction->opcode == LIR_CALL && instruction->symbol &&
             (instruction->symbol->attributes & LIR_COLD)))
            return true;
    return false;
}

// The blocks from which every path leads to a failure. `order` has successors first.
static bool *find_doomed_blocks(Arena *scratch, const LirSymbol *function, const Indices *order) {
    bool *is_doomed = ARENA_ARRAY(scratch, bool, function->blocks.count);
    VECTOR_EACH (index, order) {
        const LirBlock *block = function->blocks.items[*index];
        const LirInstruction *terminator = &VECTOR_LAST(&block->instructions);
        bool all_fail = terminator->edges.count > 0;
        VECTOR_EACH (edge, &terminator->edges)
            all_fail &= is_doomed[edge->target->index];
        is_doomed[*index] = all_fail || is_failure(block);
    }
    return is_doomed;
}

static bool *find_likely_blocks(Arena *arena, Arena *scratch, const LirSymbol *function,
                                const bool *is_doomed) {
    bool *is_likely = ARENA_ARRAY(arena, bool, function->blocks.count);
    Indices pending = {0};
    VECTOR_PUSH(scratch, &pending, 0);
    while (pending.count > 0) {
        const LirBlock *block = function->blocks.items[VECTOR_POP(&pending)];
        const LirInstruction *terminator = &VECTOR_LAST(&block->instructions);
        for (size_t i = 0; i < terminator->edges.count && !is_likely[block->index]; i++) {
            uint32_t target = terminator->edges.items[i].target->index;
            bool is_rare = terminator->likelihood == (i == 0 ? LIR_UNLIKELY : LIR_LIKELY) ||
                           (is_doomed[target] && !is_doomed[0]);
            if (!is_rare)
                VECTOR_PUSH(scratch, &pending, target);
        }
        is_likely[block->index] = true;
    }
    return is_likely;
}

static void weigh(Arena *arena, Weight *weight, const LirSymbol *function) {
    Arena scratch = {0};
    Graph graph = lir_control_flow(&scratch, function);
    Components components = graph_components(&graph);
    weight->in_loop = arena_copy(arena, components.in_cycle, graph.node_count, sizeof(bool));
    weight->is_likely = find_likely_blocks(
        arena, &scratch, function, find_doomed_blocks(&scratch, function, &components.order));
    arena_free(&scratch);
    VECTOR_EACH (block, &function->blocks) {
        weight->own_size += (*block)->instructions.count;
        weight->likely_size += weight->is_likely[(*block)->index] * (*block)->instructions.count;
        weight->has_loop |= weight->in_loop[(*block)->index];
    }
    weight->size = weight->own_size;
}

static bool is_hot_block(const Weight *weight, const LirBlock *block) {
    return weight->is_likely[block->index] && (weight->is_hot || weight->in_loop[block->index]);
}

static bool is_too_much(const Weight *caller, bool in_loop, const Weight *callee) {
    if (!in_loop && callee->own_size > (callee->has_loop ? LARGE_WITH_LOOP : LARGE_WITHOUT_LOOP))
        return true;
    if (callee->size <= TINY && !callee->has_loop)
        return false;
    return caller->intake[in_loop] > (in_loop ? MOST_INTAKE_IN_LOOPS : MOST_INTAKE) ||
           callee->size > MOST_GROWN || callee->levels >= MOST_LEVELS;
}

CallChoice inlining_choose(const Inlining *inlining, const LirSymbol *caller, const LirBlock *block,
                           const LirSymbol *callee) {
    const Weight *outer = weight_of(inlining, caller);
    const Weight *inner = weight_of(inlining, callee);
    if (inlining->is_quick[caller->index] || inlining->is_quick[callee->index])
        return CALL_KEPT;
    if (!lir_is_defined(callee) || (callee->attributes & (LIR_INLINE | LIR_NO_INLINE)))
        return CALL_LEFT_TO_LLVM;
    if (is_too_much(outer, outer->in_loop[block->index], inner))
        return CALL_KEPT;
    bool is_small = inner->likely_size <= SMALL_LIKELY_PATHS && inner->size <= SMALL_WITH_FAILURES;
    bool is_simple = !inner->has_loop && !inner->is_recursive;
    return is_small && is_simple && is_hot_block(outer, block) ? CALL_INLINED : CALL_LEFT_TO_LLVM;
}

bool inlining_has_one_caller(const Inlining *inlining, const LirSymbol *function) {
    return function->linkage == LIR_INTERNAL && weight_of(inlining, function)->use_count == 1;
}

bool inlining_expects(const Inlining *inlining, const LirSymbol *caller, const LirBlock *block,
                      const LirSymbol *callee) {
    CallChoice choice = inlining_choose(inlining, caller, block, callee);
    if (choice == CALL_KEPT || !lir_is_defined(callee) || (callee->attributes & LIR_NO_INLINE))
        return false;
    return choice == CALL_INLINED || (callee->attributes & LIR_INLINE) ||
           weight_of(inlining, callee)->size <= USUAL_LIMIT ||
           inlining_has_one_caller(inlining, callee);
}

// Adds to `sum` the callees that the function is now expected to inline.
static void add_up_callees(const Inlining *inlining, const LirSymbol *function, Weight *sum) {
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (instruction, &(*block)->instructions) {
            const LirSymbol *callee = defined_callee(instruction);
            if (!callee || !inlining_expects(inlining, function, *block, callee))
                continue;
            const Weight *inner = weight_of(inlining, callee);
            sum->intake[sum->in_loop[(*block)->index]] += inner->size;
            sum->size += inner->size;
            sum->likely_size += sum->is_likely[(*block)->index] * inner->likely_size;
            sum->has_loop |= inner->has_loop;
            sum->levels = inner->levels < sum->levels ? sum->levels : inner->levels + 1;
        }
    }
}

// The first sum finds what the function would take in, and the second what it may.
static void grow(const Inlining *inlining, const LirSymbol *function) {
    Weight *weight = weight_of(inlining, function);
    Weight wanted = *weight;
    Weight allowed = *weight;
    add_up_callees(inlining, function, &wanted);
    memcpy(weight->intake, wanted.intake, sizeof wanted.intake);
    add_up_callees(inlining, function, &allowed);
    memcpy(allowed.intake, wanted.intake, sizeof wanted.intake);
    *weight = allowed;
}

static void heat_callees(const Inlining *inlining, const LirSymbol *function) {
    Weight *weight = weight_of(inlining, function);
    weight->is_hot |= weight->is_recursive;
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            if (defined_callee(instruction) && is_hot_block(weight, *block))
                weight_of(inlining, instruction->symbol)->is_hot = true;
}

Inlining *inlining_plan(Arena *arena, const LirModule *module, const bool *is_quick) {
    Inlining *inlining = ARENA_NEW(arena, Inlining);
    inlining->is_quick = is_quick;
    inlining->weights = ARENA_ARRAY(arena, Weight, module->symbols.count);
    Graph calls = lir_call_graph(arena, module);
    Components components = graph_components(&calls);
    const bool *is_c = lir_find_c_functions(arena, module);
    for (size_t i = 0; i < module->symbols.count; i++) {
        Weight *weight = &inlining->weights[i];
        weight->is_recursive = components.in_cycle[i];
        weight->use_count = is_c[i] ? SIZE_MAX : calls.predecessors[i].count;
        if (module->symbols.items[i]->blocks.count > 0)
            weigh(arena, weight, module->symbols.items[i]);
    }
    for (size_t i = components.order.count; i-- > 0;)
        heat_callees(inlining, module->symbols.items[components.order.items[i]]);
    VECTOR_EACH (index, &components.order)
        grow(inlining, module->symbols.items[*index]);
    return inlining;
}
