// The half of --explain that reports allocations, copies and hash look-ups in loops.
#include "opt/explainer.h"
#include "ssa/literals.h"

static Location place_of(const Explainer *explainer, const SsaNode *node) {
    return ssa_location(explainer->clone->function, node);
}

// How a user may keep a box alive, from the least certain way to the most.
typedef enum Keeping {
    KEEPS_NOT,
    KEEPS_BY_CALL,
    KEEPS_BY_JOIN,
    KEEPS_BY_RETURN,
    KEEPS_BY_STORE,
} Keeping;

static Keeping keeping_of(const Clone *clone, const SsaNode *user, const SsaNode *box) {
    if (user->opcode == SSA_RETURN)
        return KEEPS_BY_RETURN;
    if (user->opcode == SSA_JUMP)
        return KEEPS_BY_JOIN;
    if (user->opcode == SSA_BIND)
        return KEEPS_BY_STORE;
    const CallTarget *target = fact_of(clone, user)->targets.items;
    if (fact_of(clone, user)->targets.count == 0 || user->callee || target->kind == TARGET_READ)
        return KEEPS_NOT;
    bool is_stored = user->operands.count > 1 && VECTOR_LAST(&user->operands).node == box;
    if (target->kind == TARGET_WRITE)
        return is_stored ? KEEPS_BY_STORE : KEEPS_NOT;
    return is_stored && target->kind == TARGET_BUILTIN ? KEEPS_BY_STORE : KEEPS_BY_CALL;
}

static const char *why_not_copied(const Explainer *explainer, const Shape *shape) {
    const ShapeTraits *traits = shape_traits(&explainer->plan->heap, shape);
    if (traits->is_watched || shape->is_foreign)
        return ", and a weak reference or C code may see it";
    if (traits->has_identity)
        return ", and its identity is compared";
    for (size_t i = 0; i < shape->slot_count; i++)
        if (explainer->plan->heap.is_overwritten[shape->slots[i].index])
            return string_format(explainer->arena, ", and its field '%s' changes",
                                 field_name(explainer->arena, shape, &shape->slots[i]));
    return "";
}

static void explain_escape(const Explainer *explainer, const SsaNode *box, const Shape *shape) {
    static const char *const verbs[] = {[KEEPS_BY_CALL] = "passed on",
                                        [KEEPS_BY_JOIN] = "assigned",
                                        [KEEPS_BY_RETURN] = "returned",
                                        [KEEPS_BY_STORE] = "stored"};
    const SsaNode *keeper = NULL;
    Keeping surest = KEEPS_NOT;
    VECTOR_EACH (user, &box->users) {
        Keeping keeping = keeping_of(explainer->clone, *user, box);
        if (keeping > surest) {
            surest = keeping;
            keeper = *user;
        }
    }
    if (surest < KEEPS_BY_RETURN && suspension_needs_heap(explainer->plan->placement.flat.fields,
                                                          explainer->clone, shape->type))
        explain_reason(explainer, place_of(explainer, box),
                       "it may hold a string or a box, in a function that may suspend");
    else if (keeper)
        explain_reason(explainer, place_of(explainer, keeper),
                       string_format(explainer->arena, "it is %s here%s", verbs[surest],
                                     why_not_copied(explainer, shape)));
}

// A box that arrives as its fields is allocated by its receiver, unless it stays in the frame.
static bool allocates(const Explainer *explainer, const SsaNode *node) {
    const Plan *plan = explainer->plan;
    if (plan_has_in_frame(clone_plan(plan, explainer->clone), node))
        return false;
    VECTOR_EACH (target, &fact_of(explainer->clone, node)->targets)
        if (target->kind == TARGET_CLONE && plan_returns_fields(clone_plan(plan, target->clone)))
            return true;
    return node->opcode == SSA_ALLOC || node->opcode == SSA_BIND;
}

static void explain_allocation(Explainer *explainer, const SsaNode *node) {
    const Type *type =
        type_within(explainer->plan->typed->types, fact_of(explainer->clone, node)->type, KIND_BOX);
    const char *message =
        string_format(explainer->arena, "allocates %s", type_name(explainer->arena, type));
    if (explain_remark(explainer, node, message) && shape_has_fields(type->shapes.items[0]))
        explain_escape(explainer, node, type->shapes.items[0]);
}

static const char *why_hashed(const SsaNode *node, const Type *maps) {
    if (!ssa_constant_key(node).bytes)
        return "";
    if (type_is_foreign(maps))
        return ", although it is constant: a plugin, the host or apply() may see the map";
    return ", although it is constant: the map is used as a dictionary, or has very many keys";
}

static void explain_builtin(Explainer *explainer, const SsaNode *node, const CallTarget *target) {
    Arena *arena = explainer->arena;
    const Builtin *builtin = target->builtin;
    const Shape *made = fact_of(explainer->clone, node)->made;
    if (made && made->kind == SHAPE_ARRAY)
        explain_remark(explainer, node,
                       string_format(arena, "'%s' copies into a new array", builtin->name));
    if (builtin->receiver != BUILTIN_MAP || builtin->parameter_count == 0)
        return;
    if (target->receiver->shapes.items[0]->kind == SHAPE_MAP)
        explain_remark(explainer, node,
                       string_format(arena, "hashes a key%s", why_hashed(node, target->receiver)));
    else if (!ssa_constant_key(node).bytes)
        explain_remark(explainer, node, "searches a record for a computed key");
}

void explain_cost(Explainer *explainer, const SsaNode *node) {
    const Fact *fact = fact_of(explainer->clone, node);
    if (!fact->is_reached || !explainer_is_in_loop(explainer, node))
        return;
    if ((fact->type->kinds & KIND_BOX) && allocates(explainer, node))
        explain_allocation(explainer, node);
    if (node->opcode == SSA_BINOP && fact->type->kinds == KIND_STRING)
        explain_remark(explainer, node, "copies text into a string");
    VECTOR_EACH (target, &fact->targets)
        if (target->kind == TARGET_BUILTIN)
            explain_builtin(explainer, node, target);
}
