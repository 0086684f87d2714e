// A register may be read unassigned exactly if it is live into the entry. Only then is the path
// sought, breadth first through the blocks that leave it alone.
#include "mir/assignment.h"

#include "mir/liveness.h"
#include "support/bitset.h"
#include "support/suggestion.h"

enum {
    SHOWN_AT_EACH_END = 8
};

typedef struct PathSearch {
    Session *session;
    Arena *arena;
    const MirFunction *function;
    MirRegister reg;
    const MirBlock **came_from; // By block index. The entry came from itself.
    VECTOR(const MirBlock *) queue;
} PathSearch;

static const char *describe_path(const PathSearch *search, const MirBlock *last) {
    VECTOR(const MirBlock *) backward = {0};
    VECTOR_PUSH(search->arena, &backward, last);
    while (VECTOR_LAST(&backward)->index != 0)
        VECTOR_PUSH(search->arena, &backward, search->came_from[VECTOR_LAST(&backward)->index]);
    const char *path = VECTOR_LAST(&backward)->label;
    for (size_t step = 1; step < backward.count; step++) {
        size_t remaining = backward.count - step;
        const MirBlock *block = backward.items[remaining - 1];
        bool is_error = backward.items[remaining]->handler == block;
        if (step < SHOWN_AT_EACH_END || remaining <= SHOWN_AT_EACH_END)
            path = string_format(search->arena, "%s -> %s%s", path, is_error ? "catch " : "",
                                 block->label);
        else if (step == SHOWN_AT_EACH_END)
            path = string_format(search->arena, "%s -> ...", path);
    }
    return path;
}

// For a register that nothing assigns, offers one that something does.
static const char *suggest_register(const PathSearch *search) {
    const MirFunction *function = search->function;
    Bitset assigned = bitset_new(search->arena, function->registers.count);
    VECTOR_EACH (parameter, &function->parameters)
        bitset_add(assigned, parameter->reg);
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (parameter, &(*block)->parameters)
            bitset_add(assigned, *parameter);
        VECTOR_EACH (instruction, &(*block)->instructions)
            if (instruction->result != MIR_NO_REGISTER)
                bitset_add(assigned, instruction->result);
    }
    if (bitset_has(assigned, search->reg))
        return "";
    Suggestion suggestion = {.wanted = function->registers.items[search->reg].name};
    BITSET_EACH (reg, assigned)
        suggestion_consider(&suggestion, function->registers.items[reg].name);
    if (suggestion.best)
        suggestion.best = string_format(search->arena, "%%%s", suggestion.best);
    return suggestion_text(search->arena, &suggestion);
}

static bool is_sought(const PathSearch *search, const MirOperand *operand) {
    return operand->kind == MIR_OPERAND_REGISTER && operand->reg == search->reg;
}

static _Noreturn void reject(const PathSearch *search, Location line, const MirOperand *operand,
                             const char *path) {
    fail_at(search->session, mir_at_column(line, operand->column),
            "register %%%s is unassigned on the path %s%s",
            search->function->registers.items[search->reg].name, path, suggest_register(search));
}

static void check_reads(const PathSearch *search, const MirBlock *block, Location line,
                        const MirOperands *operands) {
    VECTOR_EACH (operand, operands)
        if (is_sought(search, operand))
            reject(search, line, operand, describe_path(search, block));
}

static void enqueue(PathSearch *search, const MirBlock *from, const MirBlock *to) {
    if (search->came_from[to->index])
        return;
    search->came_from[to->index] = from;
    VECTOR_PUSH(search->arena, &search->queue, to);
}

static void follow_edge(PathSearch *search, const MirBlock *from, const MirBlock *to) {
    for (const MirInstruction *phi = to->instructions.items; phi->opcode == MIR_PHI; phi++)
        for (size_t i = 0; i < phi->operands.count; i++)
            if (phi->predecessors[i] == from && is_sought(search, &phi->operands.items[i]))
                reject(search, phi->location, &phi->operands.items[i],
                       string_format(search->arena, "%s -> %s", describe_path(search, from),
                                     to->label));
    enqueue(search, from, to);
}

static void visit(PathSearch *search, const MirBlock *block) {
    VECTOR_EACH (parameter, &block->parameters)
        if (*parameter == search->reg)
            return;
    const MirInstruction *instruction = block->instructions.items;
    for (; instruction->opcode == MIR_PHI; instruction++)
        if (instruction->result == search->reg)
            return;
    if (block->handler)
        enqueue(search, block, block->handler);
    for (; instruction <= mir_terminator(block); instruction++) {
        check_reads(search, block, instruction->location, &instruction->operands);
        if (instruction->result == search->reg)
            return;
        for (size_t i = 0; i < mir_edge_count(instruction); i++) {
            check_reads(search, block, instruction->location, &instruction->edges[i].arguments);
            follow_edge(search, block, instruction->edges[i].target);
        }
    }
}

void mir_verify_assignment(Session *session, Arena *scratch, const MirFunction *function) {
    IndexSet unassigned = liveness_find(scratch, function, HANDLER_FROM_ENTRY).of[0].live_in;
    if (index_set_count(unassigned) == 0)
        return;
    PathSearch search = {
        .session = session,
        .arena = scratch,
        .function = function,
        .reg = (MirRegister)index_set_next(unassigned, 0),
        .came_from = ARENA_ARRAY(scratch, const MirBlock *, function->blocks.count),
    };
    enqueue(&search, function->blocks.items[0], function->blocks.items[0]);
    for (size_t i = 0; i < search.queue.count; i++)
        visit(&search, search.queue.items[i]);
    fail_internally("no path leads to the unassigned read in '%s'", function->name);
}
