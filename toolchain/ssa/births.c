#include "ssa/births.h"

#include "ssa/build.h"

// How far a new box is followed: into calls, and along the code that makes it.
enum {
    DEEPEST_CALL = 8,
    FARTHEST_NODE = 256
};

// What is known of the new box at one point.
typedef struct Progress {
    FieldMask assigned; // On every path. All of them once the box is shared.
    FieldMask touched;  // On some path. Likewise.
} Progress;

static const Progress shared = {UINT64_MAX, UINT64_MAX};

// A walk along one function, in which `value` is the new box.
typedef struct Trail {
    Births *births;
    const MirBox *box;
    const SsaNode *value;
    size_t depth;
    Progress progress;
    FieldMask seen_null; // The fields that something may read before they are assigned.
} Trail;

typedef struct MethodCopy {
    SsaFunction *function; // NULL while it is being followed, or if it cannot be.
    Progress progress;     // When it returns.
    FieldMask seen_null;
} MethodCopy;

static void step(Trail *trail, SsaNode *node);
static void follow_allocs(Births *births, SsaFunction *function, size_t depth);

// From here on, code that is not followed may see the box.
static void share(Trail *trail) {
    trail->seen_null |= ~trail->progress.assigned;
    trail->progress = shared;
}

static bool merge_progress(Progress *into, Progress other) {
    Progress old = *into;
    into->assigned &= other.assigned;
    into->touched |= other.touched;
    return into->assigned != old.assigned || into->touched != old.touched;
}

// One round of the data flow. Says whether a loop needs another.
static bool follow_blocks(Trail *trail, const SsaFunction *function, Progress *on_entry,
                          Progress *on_return) {
    bool needs_another = false;
    VECTOR_EACH (block, &function->blocks) {
        trail->progress = on_entry[(*block)->index];
        VECTOR_EACH (node, &(*block)->nodes)
            step(trail, *node);
        if (ssa_terminator(*block)->opcode == SSA_RETURN)
            merge_progress(on_return, trail->progress);
        VECTOR_EACH (successor, &(*block)->successors)
            if (merge_progress(&on_entry[(*successor)->index], trail->progress))
                needs_another |= (*successor)->index <= (*block)->index;
    }
    return needs_another;
}

static void follow_method(const Trail *caller, SsaFunction *function, MethodCopy *copy) {
    const Progress unreached = {UINT64_MAX, 0};
    Trail trail = {.births = caller->births,
                   .box = caller->box,
                   .value = function->nodes.items[0],
                   .depth = caller->depth + 1};
    Progress *on_entry = ARENA_ARRAY(trail.births->arena, Progress, function->blocks.count);
    for (size_t i = 0; i < function->blocks.count; i++)
        on_entry[i] = i == 0 ? caller->progress : unreached;
    Progress on_return = unreached;
    while (follow_blocks(&trail, function, on_entry, &on_return))
        continue;
    *copy = (MethodCopy){function, on_return, trail.seen_null};
    follow_allocs(trail.births, function, trail.depth);
}

static const MethodCopy *copy_method(const Trail *trail, const MirFunction *method) {
    Births *births = trail->births;
    struct {
        const MirFunction *method;
        const MirBox *box;
        Progress progress;
    } key = {method, trail->box, trail->progress};
    MethodCopy *copy = table_get(&births->copies, TABLE_KEY(key));
    if (copy || trail->depth == DEEPEST_CALL)
        return copy;
    copy = ARENA_NEW(births->arena, MethodCopy);
    table_set(births->arena, &births->copies, TABLE_KEY(key), copy);
    SsaFunction *function = ssa_build(births->arena, method, births->describes_variables);
    if (!function->has_handler)
        follow_method(trail, function, copy);
    return copy;
}

static bool is_complete(const Trail *trail) {
    FieldMask all = field_bit(trail->box->fields.count) - 1;
    return (trail->progress.touched & all) == all;
}

// A birth is followed, and so is whatever it calls while there is a field left to initialise.
static const MirFunction *method_to_follow(const Trail *trail, const SsaNode *call) {
    const MirFunction *method = call->mir->function;
    if (call->opcode == SSA_METHOD)
        method = mir_find_method(trail->box, call->mir->name, call->operands.count - 1);
    if (!method || method->kind != MIR_FUNCTION_DEFINED || is_complete(trail))
        return NULL;
    bool is_birth = method->method_name && string_equal(method->method_name, "birth");
    return is_birth || trail->depth > 0 ? method : NULL;
}

static void step_call(Trail *trail, SsaNode *call) {
    const MirFunction *method = method_to_follow(trail, call);
    const MethodCopy *copy = method ? copy_method(trail, method) : NULL;
    call->callee = copy ? copy->function : NULL;
    if (!call->callee) {
        share(trail);
        return;
    }
    trail->progress = copy->progress;
    trail->seen_null |= copy->seen_null;
}

static void step_field(Trail *trail, SsaNode *access) {
    ptrdiff_t field = mir_find_field(trail->box, access->mir->name);
    FieldMask bit = field < 0 ? 0 : field_bit((size_t)field);
    if (access->opcode == SSA_FIELD_GET) {
        trail->seen_null |= bit & ~trail->progress.assigned;
        return;
    }
    access->initialises = (bit & ~trail->progress.touched) != 0;
    trail->progress.assigned |= bit;
    trail->progress.touched |= bit;
}

static void step(Trail *trail, SsaNode *node) {
    for (size_t i = 1; i < node->operands.count; i++)
        if (node->operands.items[i].node == trail->value)
            share(trail);
    if (node->operands.count == 0 || node->operands.items[0].node != trail->value)
        return;
    switch (node->opcode) {
    case SSA_FIELD_GET:
    case SSA_FIELD_SET:
        step_field(trail, node);
        break;
    case SSA_CALL:
    case SSA_METHOD:
        step_call(trail, node);
        break;
    case SSA_KEEP:
    case SSA_DESCRIBE:
    case SSA_IS:
    case SSA_AS:
        break;
    default:
        share(trail);
    }
}

// A handler would see the box half made, unless its later uses all come after a success.
static bool is_hidden_from_handler(const SsaFunction *function, const SsaNode *alloc,
                                   const SsaNode *check) {
    const SsaBlock *success = check->block->successors.items[0];
    VECTOR_EACH (user, &alloc->users)
        if ((*user)->index > check->index && !ssa_dominates(function, success, (*user)->block))
            return false;
    return true;
}

// The next node of straight-line code, or NULL.
static SsaNode *next_in_line(const SsaFunction *function, const SsaNode *node) {
    if (node != ssa_terminator(node->block))
        return function->nodes.items[node->index + 1];
    if (node->opcode != SSA_CHECK && node->opcode != SSA_JUMP)
        return NULL;
    const SsaBlock *next = node->block->successors.items[0];
    return next->predecessors.count == 1 ? next->nodes.items[0] : NULL;
}

static void follow_alloc(Births *births, const SsaFunction *function, SsaNode *alloc,
                         size_t depth) {
    Trail trail = {.births = births, .box = alloc->mir->type.box, .value = alloc, .depth = depth};
    SsaNode *node = next_in_line(function, alloc);
    for (size_t steps = 0; node && steps < FARTHEST_NODE && !is_complete(&trail); steps++) {
        if (ssa_landing(node) &&
            !is_hidden_from_handler(function, alloc, ssa_terminator(node->block)))
            break;
        step(&trail, node);
        node = next_in_line(function, node);
    }
    share(&trail);
    alloc->never_null = ~trail.seen_null;
}

static void follow_allocs(Births *births, SsaFunction *function, size_t depth) {
    VECTOR_EACH (node, &function->nodes)
        if ((*node)->opcode == SSA_ALLOC && (*node)->mir->type.box)
            follow_alloc(births, function, *node, depth);
}

void ssa_follow_births(Births *births, SsaFunction *function) {
    follow_allocs(births, function, 0);
}
