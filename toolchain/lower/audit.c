#include "lower/audit.h"

typedef enum Action {
    GAIN,
    GIVE_UP,
    NEED,
} Action;

struct AuditStep {
    Action action;
    Claim claim;
    uint32_t line;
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
                (AuditStep){action, claim, body->builder->location.line});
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

void audit_use(Body *body, const SsaNode *node) {
    const SsaNode *owner =
        plan_owns(body->plan, node) ? node : body->plan->ownership[node->index].lender;
    if (owner)
        note(body, NEED, claim_of(owner));
}

// A depth-first walk of the blocks, which undoes a block's steps when it comes back out. Paths that
// meet must hold the same claims. To stay linear it compares a hash of each set, not the set.
typedef struct Walk {
    const Body *body;
    bool *is_held; // By claim.
    uint64_t hash; // Of the held claims; zero if there are none.
    bool *is_visited;
    uint64_t *hash_on_entry;
} Walk;

typedef struct Visit {
    const LirBlock *block;
    size_t next_edge;
} Visit;

static _Noreturn void reject(const Walk *walk, uint32_t line, const char *fault) {
    fail_internally("ownership: in '%s', on line %u, %s", walk->body->builder->function->name, line,
                    fault);
}

static AuditSteps steps_of(const Walk *walk, const LirBlock *block) {
    const Audit *audit = &walk->body->audit;
    return block->index < audit->blocks.count ? audit->blocks.items[block->index] : (AuditSteps){0};
}

static void toggle(Walk *walk, const AuditStep *step) {
    if (step->action == NEED)
        return;
    uint64_t mixed = step->claim * 0x9e3779b97f4a7c15U;
    walk->hash ^= (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93U;
    walk->is_held[step->claim] = !walk->is_held[step->claim];
}

static void check_step(const Walk *walk, const AuditStep *step) {
    static const char *const faults[] = {
        [GAIN] = "a value is made again before it has been released",
        [GIVE_UP] = "a count that is not held is released or handed on",
        [NEED] = "a value is used after its owner has been released"};
    if (walk->is_held[step->claim] == (step->action == GAIN))
        reject(walk, step->line, faults[step->action]);
}

// Gives false if the block has been entered before.
static bool enter(Walk *walk, const LirBlock *block, uint32_t line) {
    if (walk->is_visited[block->index]) {
        if (walk->hash_on_entry[block->index] != walk->hash)
            reject(walk, line, "paths that hold different values meet");
        return false;
    }
    walk->is_visited[block->index] = true;
    walk->hash_on_entry[block->index] = walk->hash;
    AuditSteps steps = steps_of(walk, block);
    VECTOR_EACH (step, &steps) {
        check_step(walk, step);
        toggle(walk, step);
    }
    const LirInstruction *terminator = &VECTOR_LAST(&block->instructions);
    if (terminator->opcode == LIR_RETURN && walk->hash != 0)
        reject(walk, terminator->location.line, "a value is never released");
    return true;
}

static void leave(Walk *walk, const LirBlock *block) {
    AuditSteps steps = steps_of(walk, block);
    VECTOR_EACH (step, &steps)
        toggle(walk, step);
}

void audit_function(const Body *body) {
    const LirSymbol *function = body->builder->function;
    Walk walk = {.body = body,
                 .is_held = ARENA_ARRAY(body->arena, bool, last_claim(body) + 1),
                 .is_visited = ARENA_ARRAY(body->arena, bool, function->blocks.count),
                 .hash_on_entry = ARENA_ARRAY(body->arena, uint64_t, function->blocks.count)};
    VECTOR(Visit) path = {0};
    enter(&walk, function->blocks.items[0], 0);
    VECTOR_PUSH(body->arena, &path, (Visit){function->blocks.items[0], 0});
    while (path.count > 0) {
        Visit *visit = &VECTOR_LAST(&path);
        const LirInstruction *terminator = &VECTOR_LAST(&visit->block->instructions);
        if (visit->next_edge == terminator->edges.count) {
            leave(&walk, VECTOR_POP(&path).block);
            continue;
        }
        const LirBlock *next = terminator->edges.items[visit->next_edge++].target;
        if (enter(&walk, next, terminator->location.line))
            VECTOR_PUSH(body->arena, &path, (Visit){next, 0});
    }
}
