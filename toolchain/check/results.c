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

static bool drops_value(const Clone *clone, const SsaNode *call) {
    const Fact *fact = fact_of(clone, call);
    MirRegister result = call->mir->result;
    bool is_kept =
        result != MIR_NO_REGISTER && clone->function->mir->registers.items[result].variable;
    if (fact->targets.count == 0 || is_kept || type_is_within(fact->type, KIND_NULL) ||
        is_opaque(fact->type))
        return false;
    const CallTarget *target = fact->targets.items;
    return target->kind == TARGET_CLONE ||
           (target->kind == TARGET_BUILTIN && call->opcode == SSA_METHOD);
}

// Adds the calls that come last on the ways to the end of the block. Gives whether every way that a
// run may take has one, and drops its value.
static bool find_last_calls(Checker *checker, const Clone *clone, const SsaBlock *block,
                            SsaNodes *calls) {
    for (size_t i = block->nodes.count - 1; i-- > 0;) {
        SsaNode *node = block->nodes.items[i];
        if (node->opcode == SSA_KEEP)
            continue;
        VECTOR_PUSH(checker->arena, calls, node);
        return drops_value(clone, node);
    }
    VECTOR_EACH (predecessor, &block->predecessors) {
        const SsaNode *exit = ssa_terminator(*predecessor);
        if (fact_of(clone, exit)->is_reached &&
            (exit->opcode != SSA_JUMP || (*predecessor)->index >= block->index ||
             !find_last_calls(checker, clone, *predecessor, calls)))
            return false;
    }
    return true;
}

static bool runs_off_end(const SsaNode *exit) {
    return exit->opcode == SSA_RETURN && exit->mir->operands.count == 0 &&
           !text_equal(text_of_token(exit->mir->location), text_of("return"));
}

static void check_lambda(Checker *checker, const Clone *clone) {
    VECTOR_EACH (block, &clone->function->blocks) {
        SsaNodes calls = {0};
        if (!runs_off_end(ssa_terminator(*block)) ||
            !find_last_calls(checker, clone, *block, &calls) ||
            !is_result_wanted(checker, clone, 0))
            continue;
        VECTOR_EACH (call, &calls)
            if (!has_warning(checker, "unused-value", location_of((*call)->mir)))
                warn_at(
                    checker->session, WARNING_UNUSED_VALUE, location_of((*call)->mir),
                    "this value is dropped, and the lambda gives null; write 'return' before it");
    }
}

void warn_of_dropped_results(Checker *checker) {
    VECTOR_EACH (clone, &checker->typed->clones) {
        const MirFunction *function = (*clone)->function->mir;
        if (is_lambda(function) && !is_library_code(checker, function))
            check_lambda(checker, *clone);
    }
}
