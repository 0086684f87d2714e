// A lambda of several statements that ends in a call. Only types tell whether that call has a
// value, and whether the lambda's callers wanted it. The syntax alone shows the other dropped
// values.
#include "check/checker.h"

enum {
    DEEPEST_USE = 8
};

static bool is_wanted(Checker *checker, Place value, size_t depth);

static bool is_result_wanted(Checker *checker, const Clone *clone, size_t depth) {
    Places callers = callers_of(checker, clone);
    VECTOR_EACH (caller, &callers)
        if (is_wanted(checker, *caller, depth + 1))
            return true;
    return false;
}

// Code that runs closures of any kind keeps their results in fields, or tests them, just in case.
static bool is_wanted(Checker *checker, Place value, size_t depth) {
    VECTOR_EACH (each, &value.node->users) {
        const SsaNode *user = *each;
        if (user->opcode == SSA_RETURN) {
            if (depth < DEEPEST_USE && is_result_wanted(checker, value.clone, depth))
                return true;
        } else if (user->opcode == SSA_COMPARE || user->opcode == SSA_IS) {
            return false;
        } else if (user->opcode != SSA_KEEP && user->opcode != SSA_JUMP &&
                   user->opcode != SSA_FIELD_SET && fact_of(value.clone, user)->is_reached) {
            return true;
        }
    }
    return false;
}

// The call at which the function runs off its end, if it never returns otherwise; else NULL.
static const SsaNode *last_call(const SsaFunction *function) {
    const SsaNode *exit = NULL;
    VECTOR_EACH (block, &function->blocks) {
        if (ssa_terminator(*block)->opcode != SSA_RETURN)
            continue;
        if (exit)
            return NULL;
        exit = ssa_terminator(*block);
    }
    if (!exit || exit->mir->operands.count > 0)
        return NULL;
    const SsaNode *last = exit;
    while (last != exit->block->nodes.items[0] && (last == exit || last->opcode == SSA_KEEP))
        last = function->nodes.items[last->index - 1];
    return last != exit && is_same_place(last->mir->location, exit->mir->location) ? last : NULL;
}

void warn_of_dropped_results(Checker *checker) {
    VECTOR_EACH (each, &checker->typed->clones) {
        const Clone *clone = *each;
        const MirFunction *function = clone->function->mir;
        const SsaNode *call = is_lambda(function) ? last_call(clone->function) : NULL;
        const Fact *fact = call ? fact_of(clone, call) : NULL;
        if (!fact || fact->targets.count == 0 || fact->targets.items[0].kind != TARGET_CLONE ||
            type_is_within(fact->type, KIND_NULL) || is_opaque(fact->type) ||
            is_library_code(checker, function) || !is_result_wanted(checker, clone, 0))
            continue;
        warn_at(checker->session, WARNING_UNUSED_VALUE, location_of(call->mir),
                "this value is dropped, and the lambda gives null; write 'return' before it");
    }
}
