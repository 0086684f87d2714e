#include "llvm/parts.h"

// In instructions of LIR. A part is large enough to repay its start, and small enough for its IR to
// stay in the cache.
enum {
    PART_SIZE = 20000,
    FUNCTION_SIZE = 10 // What a function costs beside its instructions.
};

typedef struct Divider {
    Arena *arena;
    const LirModule *module;
    const Inlining *inlining;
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

// Fills parts of equal size with groups, in the module's order, in which a callee is near its
// caller.
static size_t choose_homes(Divider *divider) {
    const LirModule *module = divider->module;
    size_t *sizes = ARENA_ARRAY(divider->arena, size_t, module->symbols.count);
    size_t total = 0;
    VECTOR_EACH (symbol, &module->symbols) {
        size_t size = size_of(*symbol);
        sizes[leader_of(divider, (*symbol)->index)] += size;
        total += size;
    }
    size_t share = total < PART_SIZE ? total : total / (total / PART_SIZE);
    uint32_t part = 0;
    size_t filled = 0;
    for (size_t i = 0; i < module->symbols.count; i++) {
        if (sizes[i] == 0)
            continue;
        if (filled >= share) {
            part++;
            filled = 0;
        }
        divider->homes[i] = part;
        filled += sizes[i];
    }
    for (uint32_t i = 0; i < module->symbols.count; i++)
        divider->homes[i] = divider->homes[leader_of(divider, i)];
    return part + 1;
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

Division divide_module(Arena *arena, const LirModule *module, const Inlining *inlining) {
    size_t count = module->symbols.count;
    Divider divider = {arena,
                       module,
                       inlining,
                       .division.is_shared = ARENA_ARRAY(arena, bool, count),
                       .leaders = ARENA_ARRAY(arena, uint32_t, count),
                       .homes = ARENA_ARRAY(arena, uint32_t, count),
                       .lent_to = ARENA_ARRAY(arena, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++)
        divider.leaders[i] = i;
    VECTOR_EACH (symbol, &module->symbols)
        gather_followers(&divider, *symbol);
    for (size_t i = choose_homes(&divider); i > 0; i--)
        VECTOR_PUSH(arena, &divider.division.parts, (Part){0});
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
