#include "llvm/parts.h"

#include "lir/repeats.h"

// In instructions of LIR. A part is large enough to repay its start, and small enough for its IR to
// stay in the cache.
enum {
    PART_SIZE = 20000,
    LEAST_QUICK_SIZE = 5000, // In all. Less than this is optimised soon enough.
    FUNCTION_SIZE = 10       // What a function costs beside its instructions.
};

typedef struct Divider {
    Arena *arena;
    const LirModule *module;
    const Inlining *inlining;
    const bool *is_quick;
    Division division;
    uint32_t *leaders; // By symbol: one that it must be with. A group's leader is its own.
    uint32_t *homes;   // By symbol: its part.
    uint32_t *lent_to; // By symbol: the last part that borrowed it, plus one.
} Divider;

static bool is_inlined(const Divider *divider, const LirSymbol *caller, const LirBlock *block,
                       const LirInstruction *call) {
    return divider->inlining && call->opcode == LIR_CALL && call->symbol &&
           inlining_expects(divider->inlining, caller, block, call->symbol);
}

static uint32_t leader_of(Divider *divider, uint32_t symbol) {
    uint32_t *leaders = divider->leaders;
    while (leaders[symbol] != symbol) {
        leaders[symbol] = leaders[leaders[symbol]];
        symbol = leaders[symbol];
    }
    return symbol;
}

// Data has no code to generate, so it goes with the first function that uses it.
static void gather_followers(Divider *divider, const LirSymbol *function) {
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (instruction, &(*block)->instructions) {
            const LirSymbol *used = instruction->symbol;
            if (!used || !lir_is_defined(used) || divider->leaders[used->index] != used->index)
                continue;
            if (used->kind != LIR_FUNCTION || (is_inlined(divider, function, *block, instruction) &&
                                               inlining_has_one_caller(divider->inlining, used)))
                divider->leaders[used->index] = leader_of(divider, function->index);
        }
    }
}

static size_t size_of(const LirSymbol *symbol) {
    size_t size = symbol->blocks.count > 0 ? FUNCTION_SIZE : 0;
    VECTOR_EACH (block, &symbol->blocks)
        size += (*block)->instructions.count;
    return size;
}

static bool has_loop(const LirSymbol *function) {
    Arena scratch = {0};
    Graph graph = lir_control_flow(&scratch, function);
    const bool *in_cycle = graph_components(&graph).in_cycle;
    bool found = false;
    for (size_t i = 0; i < graph.node_count; i++)
        found |= in_cycle[i];
    arena_free(&scratch);
    return found;
}

// What an optimised function might inline is optimised too. A birth that stayed a call would keep
// its box out of registers in the caller's loops.
bool *find_quick_functions(Arena *arena, const LirModule *module) {
    bool *is_quick = ARENA_ARRAY(arena, bool, module->symbols.count);
    const bool *is_repeated = lir_find_repeated(arena, module);
    Graph calls = lir_call_graph(arena, module);
    Indices order = graph_components(&calls).order;
    size_t total = 0;
    for (size_t i = order.count; i-- > 0;) {
        const LirSymbol *function = module->symbols.items[order.items[i]];
        if (function->blocks.count == 0 || is_repeated[function->index] || has_loop(function))
            continue;
        bool may_be_inlined = false;
        VECTOR_EACH (caller, &calls.predecessors[function->index])
            may_be_inlined |= !is_quick[*caller] && !(function->attributes & LIR_NO_INLINE);
        is_quick[function->index] = !may_be_inlined;
        total += may_be_inlined ? 0 : size_of(function);
    }
    if (total < LEAST_QUICK_SIZE)
        memset(is_quick, 0, module->symbols.count);
    return is_quick;
}

// Adds parts of equal size for the groups that are quick, or for those that are not. They are
// filled in the module's order, in which a callee is near its caller.
static void fill_parts(Divider *divider, const size_t *sizes, bool is_quick) {
    size_t count = divider->module->symbols.count;
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += divider->is_quick[i] == is_quick ? sizes[i] : 0;
    size_t share = total < PART_SIZE ? total : total / (total / PART_SIZE) + 1;
    size_t filled = share;
    for (size_t i = 0; i < count; i++) {
        if (sizes[i] == 0 || divider->is_quick[i] != is_quick)
            continue;
        if (filled >= share) {
            VECTOR_PUSH(divider->arena, &divider->division.parts, (Part){.is_quick = is_quick});
            filled = 0;
        }
        divider->homes[i] = (uint32_t)divider->division.parts.count - 1;
        filled += sizes[i];
    }
}

static void choose_homes(Divider *divider) {
    const LirModule *module = divider->module;
    size_t *sizes = ARENA_ARRAY(divider->arena, size_t, module->symbols.count);
    VECTOR_EACH (symbol, &module->symbols)
        sizes[leader_of(divider, (*symbol)->index)] += size_of(*symbol);
    fill_parts(divider, sizes, false);
    fill_parts(divider, sizes, true);
    if (divider->division.parts.count == 0)
        VECTOR_PUSH(divider->arena, &divider->division.parts, (Part){0});
    for (uint32_t i = 0; i < module->symbols.count; i++)
        divider->homes[i] = divider->homes[leader_of(divider, i)];
}

static void note_use(Divider *divider, uint32_t part, const LirSymbol *used) {
    if (used && divider->homes[used->index] != part)
        divider->division.is_shared[used->index] = true;
}

static void note_uses(Divider *divider, uint32_t part, const LirSymbol *user) {
    VECTOR_EACH (datum, &user->data)
        note_use(divider, part, datum->symbol);
    VECTOR_EACH (block, &user->blocks) {
        VECTOR_EACH (instruction, &(*block)->instructions) {
            const LirSymbol *used = instruction->symbol;
            note_use(divider, part, used);
            if (!is_inlined(divider, user, *block, instruction) ||
                divider->homes[used->index] == part || divider->lent_to[used->index] == part + 1)
                continue;
            divider->lent_to[used->index] = part + 1;
            VECTOR_PUSH(divider->arena, &divider->division.parts.items[part].lent, used);
        }
    }
}

Division divide_module(Arena *arena, const LirModule *module, const Inlining *inlining,
                       const bool *is_quick) {
    size_t count = module->symbols.count;
    Divider divider = {arena,
                       module,
                       inlining,
                       is_quick,
                       .division.is_shared = ARENA_ARRAY(arena, bool, count),
                       .leaders = ARENA_ARRAY(arena, uint32_t, count),
                       .homes = ARENA_ARRAY(arena, uint32_t, count),
                       .lent_to = ARENA_ARRAY(arena, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++)
        divider.leaders[i] = i;
    VECTOR_EACH (symbol, &module->symbols)
        gather_followers(&divider, *symbol);
    choose_homes(&divider);
    Part *parts = divider.division.parts.items;
    VECTOR_EACH (symbol, &module->symbols)
        VECTOR_PUSH(arena, &parts[divider.homes[(*symbol)->index]].own, *symbol);
    for (uint32_t part = 0; part < divider.division.parts.count; part++) {
        VECTOR_EACH (symbol, &parts[part].own)
            note_uses(&divider, part, *symbol);
        for (size_t i = 0; i < parts[part].lent.count; i++)
            note_uses(&divider, part, parts[part].lent.items[i]);
    }
    return divider.division;
}

Division keep_module_whole(Arena *arena, const LirModule *module) {
    Division division = {.is_shared = ARENA_ARRAY(arena, bool, module->symbols.count)};
    Part whole = {0};
    VECTOR_EACH (symbol, &module->symbols)
        VECTOR_PUSH(arena, &whole.own, *symbol);
    VECTOR_PUSH(arena, &division.parts, whole);
    return division;
}
