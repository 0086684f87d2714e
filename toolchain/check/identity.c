// `==` between the results of two calls that each make a new value of an enum. The syntax alone
// shows the values that are made in place.
#include "check/checker.h"

enum {
    MOST_VALUES = 64 // On the ways back from one comparison.
};

typedef struct Trace {
    const Checker *checker;
    int budget;
} Trace;

static bool is_fresh(Trace *trace, const Clone *clone, const SsaNode *value);

static bool returns_fresh(Trace *trace, const Clone *callee) {
    VECTOR_EACH (block, &callee->function->blocks) {
        const SsaNode *exit = ssa_terminator(*block);
        if (exit->opcode == SSA_RETURN && fact_of(callee, exit)->is_reached &&
            !is_fresh(trace, callee, exit->operands.items[0].node))
            return false;
    }
    return true;
}

static bool is_fresh_result(Trace *trace, const Clone *clone, const SsaNode *call) {
    if (call->literal || type_is_unknown(fact_of(clone, call)->type))
        return false;
    const Fact *fact = fact_of(clone, call);
    VECTOR_EACH (target, &fact->targets)
        if (target->kind != TARGET_CLONE || !returns_fresh(trace, target->clone))
            return false;
    return fact->targets.count > 0;
}

// Whether it is an enum's value that was made during this call of the clone.
static bool is_fresh(Trace *trace, const Clone *clone, const SsaNode *value) {
    if (value->literal || --trace->budget < 0 || ssa_is_function_parameter(value))
        return false;
    if (value->opcode == SSA_ALLOC)
        return table_get(&trace->checker->declarations.variants, TABLE_KEY(value->mir->type.box));
    if (value->opcode != SSA_PARAMETER)
        return is_fresh_result(trace, clone, value);
    VECTOR_EACH (predecessor, &value->block->predecessors)
        if (!is_fresh(trace, clone, ssa_argument(value, *predecessor)->node))
            return false;
    return true;
}

Fault find_vain_identity(const Checker *checker, Place place) {
    const SsaNode *node = place.node;
    if (node->opcode != SSA_COMPARE || operator_orders(node->mir->operation))
        return (Fault){0};
    const SsaNode *left = node->operands.items[0].node;
    const SsaNode *right = node->operands.items[1].node;
    Trace trace = {checker, MOST_VALUES};
    bool is_vain = left != right && is_fresh_result(&trace, place.clone, left) &&
                   is_fresh_result(&trace, place.clone, right) &&
                   !has_warning(checker, "identity-comparison", node->mir->location);
    return (Fault){.kind = is_vain ? FAULT_IDENTITY : FAULT_NONE, .blames_next = true};
}
