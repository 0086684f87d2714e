// Values that contradict Nyash's annotations. Null fits every one, and an int fits a float.
#include "check/checker.h"

static Fault contradiction(const Checker *checker, Place place, size_t position,
                           const Claim *claim) {
    if (!claim)
        return (Fault){0};
    TypeTable *types = checker->typed->types;
    const Type *type = type_within(types, type_at(checker, place, position), ~KIND_NULL);
    if (type_is_empty(type) || is_opaque(type) ||
        (claim->type.kind == MIR_TYPE_FLOAT && (type->kinds & KIND_INT)) ||
        !type_is_empty(type_passing(types, type, &claim->type)))
        return (Fault){0};
    return (Fault){FAULT_CLAIM, .first = position, .expected = claim->written,
                   .callee = claim->subject, .declared = claim->location};
}

// Gives NULL unless the operand is a parameter that has an annotation.
static const Claim *parameter_claim(const Checker *checker, Place place, size_t position) {
    const SsaNode *value = place.node->operands.items[position].node;
    if (!value->block || !ssa_is_function_parameter(value))
        return NULL;
    return nyash_register_claim(checker->nyash, place.clone->function->mir, value->reg);
}

bool is_contradicted_parameter(const Checker *checker, Place place, size_t position) {
    const Claim *claim = parameter_claim(checker, place, position);
    return contradiction(checker, place, position, claim).kind != FAULT_NONE;
}

// A function that stands in for another, as one with defaults does, only hands the mistake on.
static bool is_handed_on(const Checker *checker, Place call, size_t position, const Claim *claim) {
    const Claim *own = parameter_claim(checker, call, position);
    return own && is_same_place(own->location, claim->location);
}

static Fault check_arguments(const Checker *checker, Place place, const CallTarget *target) {
    const MirFunction *callee = target->clone->function->mir;
    for (size_t i = 0; i < callee->parameters.count; i++) {
        const Claim *claim =
            nyash_register_claim(checker->nyash, callee, callee->parameters.items[i].reg);
        ptrdiff_t position = operand_for(place.node, target, i);
        if (!claim || position < 0 || is_handed_on(checker, place, (size_t)position, claim))
            continue;
        Fault fault = contradiction(checker, place, (size_t)position, claim);
        if (fault.kind != FAULT_NONE)
            return fault;
    }
    return (Fault){0};
}

static Fault check_target(const Checker *checker, Place place, const CallTarget *target) {
    if (target->kind == TARGET_CLONE)
        return check_arguments(checker, place, target);
    if (target->kind != TARGET_WRITE)
        return (Fault){0};
    const MirBox *box = target->receiver->shapes.items[0]->box;
    return contradiction(checker, place, 1,
                         nyash_field_claim(checker->nyash, box, place.node->mir->name));
}

Fault find_contradiction(const Checker *checker, Place place) {
    const Nyash *nyash = checker->nyash;
    const MirFunction *function = place.clone->function->mir;
    const SsaNode *node = place.node;
    if (!nyash_has_claims(nyash))
        return (Fault){0};
    if (node->opcode == SSA_RETURN)
        return contradiction(checker, place, 0,
                             nyash_register_claim(nyash, function, MIR_NO_REGISTER));
    if (node->opcode == SSA_KEEP && node->mir->opcode == MIR_COPY)
        return contradiction(checker, place, 0,
                             nyash_register_claim(nyash, function, node->mir->result));
    Fault fault = {0};
    VECTOR_EACH (target, &fact_of(place.clone, node)->targets) {
        fault = check_target(checker, place, target);
        if (fault.kind == FAULT_NONE)
            break;
    }
    return fault;
}
