// Follows a value back through joins, calls and stores, to tell where it came from.
#include "check/checker.h"

enum {
    MOST_STEPS = 32,
    MOST_CALLER_NOTES = 2
};

typedef struct Trail {
    Checker *checker;
    Diagnostic *warning;
    const Type *type;
    const char *what;
    Location last; // Of the warning, or of the latest note.
    size_t caller_notes;
    const Clone *clone;
    const SsaNode *value;
} Trail;

// A note on the line that has just been shown would tell nothing.
static void add_note(Trail *trail, Location at, const char *verb) {
    if (at.source == trail->last.source && at.line == trail->last.line)
        return;
    diagnostic_note(trail->checker->session, trail->warning, at, "the %s %s", trail->what, verb);
    trail->last = at;
}

static bool overlaps(const Trail *trail, const Type *type) {
    return !type_is_empty(type_intersection(trail->checker->typed->types, trail->type, type));
}

static bool step_to(Trail *trail, const Clone *clone, const SsaUse *use) {
    if (!overlaps(trail, use_type(trail->checker->typed, clone, use)))
        return false;
    trail->clone = clone;
    trail->value = use->node;
    return true;
}

static bool step_to_caller(Trail *trail, const SsaNode *parameter) {
    CallTarget target = {TARGET_CLONE, .clone = (Clone *)trail->clone};
    Places callers = callers_of(trail->checker, trail->clone);
    VECTOR_EACH (caller, &callers) {
        ptrdiff_t position = operand_for(caller->node, &target, parameter->position);
        if (position < 0 || caller->clone == trail->clone ||
            !step_to(trail, caller->clone, &caller->node->operands.items[position]))
            continue;
        if (!is_library_code(trail->checker, caller->clone->function->mir) &&
            trail->caller_notes++ < MOST_CALLER_NOTES)
            add_note(trail, location_of(caller->node->mir), "is passed here");
        return true;
    }
    return false;
}

static bool step_before_join(Trail *trail, const SsaNode *join) {
    VECTOR_EACH (predecessor, &join->block->predecessors)
        if (fact_of(trail->clone, ssa_terminator(*predecessor))->is_reached &&
            step_to(trail, trail->clone, ssa_argument(join, *predecessor)))
            return true;
    return false;
}

static bool step_into(Trail *trail, const Clone *callee) {
    VECTOR_EACH (block, &callee->function->blocks) {
        const SsaNode *exit = ssa_terminator(*block);
        if (exit->opcode == SSA_RETURN && fact_of(callee, exit)->is_reached &&
            step_to(trail, callee, exit->operands.items))
            return true;
    }
    return false;
}

static const MirInstruction *first_writer(const Trail *trail, const Variable *variable) {
    for (size_t kind = KIND_COUNT; kind-- > 0;)
        if ((trail->type->kinds & 1U << kind) && variable->first_writers[kind])
            return variable->first_writers[kind];
    return NULL;
}

// The store that the value was read back from, or NULL.
static const MirInstruction *find_store(const Trail *trail, const CallTarget *target) {
    if (target->kind == TARGET_READ)
        return first_writer(trail, target->field);
    if (target->kind != TARGET_BUILTIN || target->builtin->result != BUILTIN_ELEMENT)
        return NULL;
    return first_writer(trail, &target->receiver->shapes.items[0]->slots[SLOT_ELEMENT]);
}

static bool step_through(Trail *trail, const SsaNode *node) {
    VECTOR_EACH (target, &fact_of(trail->clone, node)->targets) {
        if (target->kind == TARGET_CLONE &&
            !is_library_code(trail->checker, target->clone->function->mir) &&
            step_into(trail, target->clone))
            return true;
        const MirInstruction *store = find_store(trail, target);
        if (store) {
            add_note(trail, location_of(store),
                     store->form == MIR_CALL_ALLOC ? "is in a new box's field" : "is stored here");
            return false;
        }
    }
    add_note(trail, location_of(node->mir), "comes from here");
    return false;
}

static bool step(Trail *trail) {
    const SsaNode *value = trail->value;
    const MirFunction *function = trail->clone->function->mir;
    if (value->literal) {
        add_note(trail, location_of(value->mir), "comes from here");
        return false;
    }
    if (value->opcode != SSA_PARAMETER)
        return step_through(trail, value);
    if (!ssa_is_function_parameter(value))
        return step_before_join(trail, value);
    if (step_to_caller(trail, value))
        return true;
    if (!is_library_code(trail->checker, function))
        add_note(trail, function->location, "comes into this function");
    return false;
}

void note_origin(Checker *checker, Diagnostic *warning, Place place, size_t position,
                 const Type *type) {
    if (is_opaque(type))
        return;
    if (type->kinds != KIND_NULL)
        type = type_within(checker->typed->types, type, ~KIND_NULL);
    Trail trail = {checker,
                   warning,
                   type,
                   describe_type(checker->arena, type),
                   warning->range.start,
                   .clone = place.clone,
                   .value = place.node->operands.items[position].node};
    for (size_t steps = 0; steps < MOST_STEPS && step(&trail);)
        steps++;
}
