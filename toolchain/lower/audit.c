#include "lower/audit.h"

typedef enum Action {
    GAIN,
    GIVE_UP,
    NEED,
    GIVE_UP_ALL,
} Action;

struct AuditStep {
    Action action;
    Claim claim;
    uint32_t line;
    IndexSet nodes; // Instead of the claim, to give up all of them.
};

// The claims of nodes come first, by index. Zero is no claim.
static Claim claim_of(const SsaNode *node) {
    return node->index + 1;
}

static size_t last_claim(const Body *body) {
    return (body->clone ? body->clone->function->nodes.count : 0) + body->audit.temporary_count;
}

static void note(Body *body, Action action, Claim claim) {
    const LirBlock *block = body->builder->block;
    if (!block)
        return;
    while (body->audit.blocks.count <= block->index)
        VECTOR_PUSH(body->arena, &body->audit.blocks, (AuditSteps){0});
    VECTOR_PUSH(body->arena, &body->audit.blocks.items[block->index],
                (AuditStep){action, claim, .line = body->builder->location.line});
}

Lowered owned(Body *body, Lowered value) {
    value.claim = 0;
    if (value.type->kinds & KIND_COUNTED) {
        body->audit.temporary_count++;
        value.claim = (Claim)last_claim(body);
        note(body, GAIN, value.claim);
    }
    return value;
}

Lowered handed_on(Body *body, Lowered value) {
    // A constant is null or a short string, and neither is counted.
    if (value.claim || ((value.type->kinds & KIND_COUNTED) && !value.payload.is_constant))
        note(body, GIVE_UP, value.claim);
    value.claim = 0;
    return value;
}

void audit_hold(Body *body, const SsaNode *node) {
    note(body, GAIN, claim_of(node));
}

void audit_let_go(Body *body, const SsaNode *node) {
    note(body, GIVE_UP, claim_of(node));
}

void audit_let_go_of_all(Body *body, IndexSet nodes) {
    note(body, GIVE_UP_ALL, 0);
    if (is_reachable(body))
        VECTOR_LAST(&body->audit.blocks.items[body->builder->block->index]).nodes = nodes;
}

void audit_use(Body *body, const SsaNode *node) {
    const SsaNode *owner =
        plan_owns(body->plan, node) ? node : body->plan->ownership[node->index].lender;
    if (owner)
        note(body, NEED, claim_of(owner));
}

// Follows the control flow with the set of held claims. Paths that meet must hold the same ones.
// The set stores claim - 1, which for a node's claim is the node's index.
typedef struct Walk {
    const Body *body;
    bool *is_visited; // These two are by block.
    IndexSet *held_on_entry;
    VECTOR(const LirBlock *) pending;
} Walk;

static _Noreturn void reject(const Walk *walk, uint32_t line, const char *fault) {
    fail_internally("ownership: in '%s', on line %u, %s", walk->body->builder->function->name, line,
                    fault);
}

static AuditSteps steps_of(const Walk *walk, const LirBlock *block) {
    const Audit *audit = &walk->body->audit;
    return block->index < audit->blocks.count ? audit->blocks.items[block->index] : (AuditSteps){0};
}

static IndexSet take_step(const Walk *walk, IndexSet held, const AuditStep *step) {
    static const char *const faults[] = {
        [GAIN] = "a value is made again before it has been released",
        [GIVE_UP] = "a count that is not held is released or handed on",
        [NEED] = "a value is used after its owner has been released"};
    Arena *arena = walk->body->arena;
    if (step->action == GIVE_UP_ALL) {
        IndexSet rest = index_set_difference(arena, held, step->nodes);
        if (index_set_count(rest) + index_set_count(step->nodes) != index_set_count(held))
            reject(walk, step->line, faults[GIVE_UP]);
        return rest;
    }
    if (index_set_has(held, step->claim - 1) == (step->action == GAIN))
        reject(walk, step->line, faults[step->action]);
    if (step->action == GAIN)
        return index_set_with(arena, held, step->claim - 1);
    return step->action == GIVE_UP ? index_set_without(arena, held, step->claim - 1) : held;
}

static void enter(Walk *walk, const LirBlock *block, IndexSet held, uint32_t line) {
    IndexSet *known = &walk->held_on_entry[block->index];
    if (!walk->is_visited[block->index]) {
        walk->is_visited[block->index] = true;
        *known = held;
        VECTOR_PUSH(walk->body->arena, &walk->pending, block);
    }
    if (index_set_count(held) != index_set_count(*known) ||
        index_set_count(index_set_difference(walk->body->arena, held, *known)) > 0)
        reject(walk, line, "paths that hold different values meet");
}

void audit_function(const Body *body) {
    const LirSymbol *function = body->builder->function;
    Walk walk = {body, ARENA_ARRAY(body->arena, bool, function->blocks.count),
                 .held_on_entry = ARENA_ARRAY(body->arena, IndexSet, function->blocks.count)};
    enter(&walk, function->blocks.items[0], (IndexSet){0}, 0);
    while (walk.pending.count > 0) {
        const LirBlock *block = VECTOR_POP(&walk.pending);
        IndexSet held = walk.held_on_entry[block->index];
        AuditSteps steps = steps_of(&walk, block);
        VECTOR_EACH (step, &steps)
            held = take_step(&walk, held, step);
        const LirInstruction *terminator = &VECTOR_LAST(&block->instructions);
        if (terminator->opcode == LIR_RETURN && index_set_count(held) > 0)
            reject(&walk, terminator->location.line, "a value is never released");
        VECTOR_EACH (edge, &terminator->edges)
            enter(&walk, edge->target, held, terminator->location.line);
    }
}
