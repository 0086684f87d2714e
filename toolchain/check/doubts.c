// Inference follows types and not values, so it reaches code that no run does:
// `stack.pop().close()` after a test that the stack is not empty, in a program that never fills it.
// These rules keep the faults that such code explains from becoming warnings, and also those that
// only follow from a mistake that has its own.
#include "check/checker.h"

enum {
    LONGEST_TRACE = 64 // In values looked at.
};

// A search back from a use. It gives up when the budget is spent, as it is in a loop.
typedef struct Trace {
    Checker *checker;
    int budget;
    bool follows_callers;
} Trace;

typedef bool (*Property)(Trace *trace, const Clone *clone, const SsaNode *value);

// Even the ways in that inference found dead count.
static bool holds_on_every_way(Trace *trace, const Clone *clone, const SsaNode *join,
                               Property holds) {
    VECTOR_EACH (predecessor, &join->block->predecessors)
        if (!holds(trace, clone, ssa_argument(join, *predecessor)->node))
            return false;
    return true;
}

// Null.

static bool is_surely_null(Trace *trace, const Clone *clone, const SsaNode *value);

static bool is_always_passed_null(Trace *trace, const Clone *clone, const SsaNode *parameter) {
    Places callers = trace->follows_callers ? callers_of(trace->checker, clone) : (Places){0};
    VECTOR_EACH (caller, &callers) {
        ptrdiff_t position =
            operand_for(caller->node, &(CallTarget){TARGET_CLONE, .clone = (Clone *)clone},
                        parameter->position);
        if (position < 0 ||
            !is_surely_null(trace, caller->clone, caller->node->operands.items[position].node))
            return false;
    }
    return callers.count > 0;
}

static bool returns_only_null(Trace *trace, const Clone *callee) {
    VECTOR_EACH (node, &callee->function->nodes)
        if ((*node)->mir && has_warning(trace->checker, "unused-value", (*node)->mir->location))
            return false;
    VECTOR_EACH (block, &callee->function->blocks) {
        const SsaNode *exit = ssa_terminator(*block);
        if (exit->opcode == SSA_RETURN &&
            !is_surely_null(trace, callee, exit->operands.items[0].node))
            return false;
    }
    return true;
}

// Whether a warning says that an assignment to another field was meant for this one.
static bool is_stored_misspelt(const Checker *checker, const char *field) {
    VECTOR_EACH (warning, &checker->session->warnings)
        if (string_equal((*warning)->warning_name, "unused-field") && (*warning)->fixes.count > 0 &&
            string_equal((*warning)->fixes.items->replacement, field))
            return true;
    return false;
}

static bool gives_only_null(Trace *trace, const SsaNode *node, const CallTarget *target) {
    const Checker *checker = trace->checker;
    switch (target->kind) {
    case TARGET_CLONE:
        return returns_only_null(trace, target->clone);
    case TARGET_BUILTIN:
        return target->builtin->result == BUILTIN_VOID;
    case TARGET_PLUGIN:
        return target->function->result.kind == MIR_TYPE_NULL;
    case TARGET_READ:
        return checker->is_whole && !checker->sets_any_field &&
               !table_get(&checker->stored, text_of(node->mir->name)) &&
               !is_stored_misspelt(checker, node->mir->name);
    default:
        return false;
    }
}

// Whether it is null as the program is written, and not for want of a value in this program.
static bool is_surely_null(Trace *trace, const Clone *clone, const SsaNode *value) {
    if (value->literal)
        return value->literal->kind == MIR_OPERAND_NULL &&
               !has_warning(trace->checker, "empty-block", value->mir->location);
    if (--trace->budget < 0)
        return false;
    if (ssa_is_function_parameter(value))
        return is_always_passed_null(trace, clone, value);
    if (value->opcode == SSA_PARAMETER)
        return holds_on_every_way(trace, clone, value, is_surely_null);
    const Fact *fact = fact_of(clone, value);
    VECTOR_EACH (target, &fact->targets)
        if (!gives_only_null(trace, value, target))
            return false;
    return fact->targets.count > 0;
}

// A caller may pass null for a parameter that it knows will not be used.
static bool is_unavoidable(const SsaFunction *function, const SsaNode *node) {
    VECTOR_EACH (block, &function->blocks)
        if (ssa_terminator(*block)->opcode == SSA_RETURN &&
            !ssa_dominates(function, node->block, *block))
            return false;
    return true;
}

// Values that owe nothing to the rest of the program.

static bool is_local(Trace *trace, const Clone *clone, const SsaNode *value) {
    if (value->literal)
        return true;
    if (--trace->budget < 0 || ssa_is_function_parameter(value))
        return false;
    switch (value->opcode) {
    case SSA_PARAMETER:
        return holds_on_every_way(trace, clone, value, is_local);
    case SSA_ALLOC:
    case SSA_BIND:
    case SSA_CAST:
    case SSA_CATCH:
    case SSA_COMPARE:
    case SSA_IS:
        return true;
    case SSA_BINOP:
    case SSA_UNARY:
        VECTOR_EACH (use, &value->operands)
            if (value->mir->operation == OPERATOR_ADD && !is_local(trace, clone, use->node))
                return false;
        return true;
    default: {
        const CallTarget *target = only_target(clone, value);
        return target && target->kind == TARGET_BUILTIN && builtin_kinds(target->builtin->result);
    }
    }
}

// Tests that inference does not follow.

static bool is_compared(const SsaNode *value) {
    VECTOR_EACH (user, &value->users)
        if ((*user)->opcode == SSA_COMPARE)
            return true;
    return false;
}

static bool is_tested_by_name(const SsaNode *value) {
    VECTOR_EACH (user, &value->users)
        if ((*user)->mir->builtin && builtin_is((*user)->mir->builtin, "mir14_type_name") &&
            is_compared(*user))
            return true;
    return false;
}

// Such a test may be the reason why no run gets here. A literal does not list its users.
static bool is_tested(Place use, const SsaNode *value) {
    const SsaNodes *users = value->literal ? &use.clone->function->nodes : &value->users;
    VECTOR_EACH (each, users) {
        const SsaNode *test = *each;
        bool is_test = test->opcode == SSA_IS ||
                       (test->opcode == SSA_COMPARE && !operator_orders(test->mir->operation));
        for (size_t i = 0; is_test && test != use.node && i < test->operands.count; i++)
            if (test->operands.items[i].node == value)
                return true;
    }
    return false;
}

static bool tests_for_null(const SsaNode *node) {
    if (node->opcode == SSA_COMPARE)
        VECTOR_EACH (use, &node->operands)
            if (use->node->literal && use->node->literal->kind == MIR_OPERAND_NULL)
                return true;
    return node->opcode == SSA_IS && node->mir->type.kind == MIR_TYPE_NULL;
}

// `options.limit ?? 10` expects that the key may be absent.
static bool is_optional_key(Place read) {
    VECTOR_EACH (node, &read.clone->function->nodes)
        if ((*node)->opcode == SSA_FIELD_GET &&
            string_equal((*node)->mir->name, read.node->mir->name))
            VECTOR_EACH (user, &(*node)->users)
                if (tests_for_null(*user))
                    return true;
    return false;
}

static bool may_be_expected_missing(const Checker *checker, const char *member) {
    return table_get(&checker->probed, text_of(member)) || is_lost_name(checker->nyash, member);
}

// Whether the name is close to that of a member, and so more likely a slip than another's member.
static bool looks_misspelt(const Checker *checker, const Fault *fault) {
    const SsaNode *node = fault->place.node;
    const char *name = node->mir->name;
    bool is_field = node->opcode != SSA_METHOD;
    if (is_field ? table_get(&checker->stored, text_of(name)) && node->opcode == SSA_FIELD_GET
                 : is_method_known(checker, name, node->operands.count - 1))
        return false;
    MemberList members = members_of_type(checker, type_at(checker, fault->place, 0));
    VECTOR_EACH (member, &members)
        if (string_equal(member->name, name))
            return true;
    return suggest_member(members, name, is_field).best != NULL;
}

static bool is_operand_certain(Checker *checker, const Fault *fault, size_t position) {
    const Clone *clone = fault->place.clone;
    const SsaUse *use = &fault->place.node->operands.items[position];
    const Type *type = type_at(checker, fault->place, position);
    Trace trace = {checker, .budget = LONGEST_TRACE};
    if (is_tested_by_name(use->node) || is_contradicted_parameter(checker, fault->place, position))
        return false;
    if (checker->is_cautious && is_tested(fault->place, use->node))
        return false;
    // A field or a call may have been tested in an earlier read: `if me.hook != null { me.hook()
    // }`.
    if (checker->is_cautious && !is_local(&trace, clone, use->node))
        return false;
    if (type->kinds != KIND_NULL)
        return true;
    trace.budget = LONGEST_TRACE;
    trace.follows_callers = is_unavoidable(clone->function, fault->place.node);
    return checker->session->errors.count == 0 && is_surely_null(&trace, clone, use->node);
}

bool is_certain(Checker *checker, const Fault *fault) {
    const char *name = fault->place.node->mir->name;
    bool is_member = fault->kind == FAULT_MEMBER || fault->kind == FAULT_KEY;
    if (fault->kind == FAULT_RAISE || fault->kind == FAULT_IDENTITY)
        return true;
    if (is_member && may_be_expected_missing(checker, name))
        return false;
    if (fault->kind == FAULT_KEY)
        return checker->is_whole && !is_optional_key(fault->place) &&
               looks_misspelt(checker, fault);
    if (is_member && checker->is_cautious && looks_misspelt(checker, fault))
        return true;
    return is_operand_certain(checker, fault, fault->first) &&
           (!fault->blames_next || is_operand_certain(checker, fault, fault->first + 1));
}
