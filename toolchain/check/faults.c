// Whether an operation fails for every value that it meets in one clone.
#include "check/checker.h"
#include "mir/c_calls.h"
#include "mir/externs.h"
#include "mir/placeholder.h"

static Kinds kinds_at(const Checker *checker, Place place, size_t position) {
    const Type *type = type_at(checker, place, position);
    return type_is_unknown(type) ? KIND_ANY : type->kinds;
}

static bool may_pass(const Checker *checker, const Type *type, const MirType *test) {
    return type_is_unknown(type) || !type_is_empty(type_passing(checker->typed->types, type, test));
}

// Operators.

static bool can_combine(Operator operation, Kinds left, Kinds right) {
    if ((left & KIND_NUMBER) && (right & KIND_NUMBER))
        return true;
    if (operation == OPERATOR_ADD)
        return ((left | right) & KIND_STRING) != 0;
    return !operator_orders(operation) || (left & right & KIND_STRING);
}

static Fault check_operator(const Checker *checker, Place place) {
    const SsaNode *node = place.node;
    bool is_condition = node->opcode == SSA_BRANCH || node->mir->operation == OPERATOR_NOT;
    for (size_t i = 0; i < node->operands.count; i++)
        if (!(kinds_at(checker, place, i) & ssa_accepted_kinds(node, i)))
            return (Fault){is_condition ? FAULT_CONDITION : FAULT_OPERANDS, .first = i};
    if (node->operands.count == 2 && !can_combine(node->mir->operation, kinds_at(checker, place, 0),
                                                  kinds_at(checker, place, 1)))
        return (Fault){FAULT_OPERANDS, .blames_next = true};
    return (Fault){0};
}

static Fault check_cast(const Checker *checker, Place place) {
    bool is_possible = place.node->mir->type.kind == MIR_TYPE_STRING ||
                       (kinds_at(checker, place, 0) & KIND_TRUTHFUL);
    return (Fault){.kind = is_possible ? FAULT_NONE : FAULT_OPERANDS};
}

static Fault check_type(const Checker *checker, Place place) {
    const MirType *type = &place.node->mir->type;
    if (may_pass(checker, type_at(checker, place, 0), type))
        return (Fault){0};
    return (Fault){FAULT_TYPE, .expected = mir_type_name(*type)};
}

// Arguments.

ptrdiff_t operand_for(const SsaNode *call, const CallTarget *target, size_t parameter) {
    if (!target_opens_closure(call, target))
        return (ptrdiff_t)parameter;
    size_t bound = target->clone->function->mir->parameters.count - (call->operands.count - 1);
    return parameter < bound ? -1 : (ptrdiff_t)(parameter - bound + 1);
}

static MirTypeKind type_of_parameter(BuiltinKind parameter) {
    static const MirTypeKind kinds[BUILTIN_ANY] = {
        [BUILTIN_BOOL] = MIR_TYPE_BOOL,   [BUILTIN_INT] = MIR_TYPE_INT,
        [BUILTIN_FLOAT] = MIR_TYPE_FLOAT, [BUILTIN_STRING] = MIR_TYPE_STRING,
        [BUILTIN_ARRAY] = MIR_TYPE_ARRAY, [BUILTIN_MAP] = MIR_TYPE_MAP,
        [BUILTIN_WEAK] = MIR_TYPE_WEAK,   [BUILTIN_ERROR] = MIR_TYPE_ERROR,
        [BUILTIN_FIBER] = MIR_TYPE_FIBER, [BUILTIN_FUNC] = MIR_TYPE_FUNC,
    };
    return parameter < BUILTIN_ANY ? kinds[parameter] : MIR_TYPE_ANY;
}

// Built-ins and plugins take an int for a float.
static bool suits_c(const Checker *checker, const Type *type, const MirType *parameter) {
    Kinds also = (parameter->kind == MIR_TYPE_FLOAT ? KIND_INT : 0) |
                 (parameter->is_optional ? KIND_NULL : 0);
    return (type->kinds & also) || may_pass(checker, type, parameter);
}

static Fault wrong_argument(const char *callee, size_t position, size_t first,
                            const char *expected) {
    return (Fault){FAULT_ARGUMENT, .first = position, .expected = expected, .callee = callee,
                   .argument = position - first + 1};
}

static Fault check_builtin(const Checker *checker, Place place, const Builtin *builtin) {
    size_t first = place.node->opcode != SSA_CALL;
    if (place.node->opcode == SSA_FIELD_GET || place.node->opcode == SSA_FIELD_SET)
        return (Fault){0};
    for (size_t i = 0; i < builtin->parameter_count; i++) {
        MirType parameter = {.kind = type_of_parameter(builtin->parameters[i])};
        if (parameter.kind != MIR_TYPE_ANY &&
            !suits_c(checker, type_at(checker, place, first + i), &parameter))
            return wrong_argument(builtin->name, first + i, first, mir_type_name(parameter));
    }
    return (Fault){0};
}

static Fault check_plugin(const Checker *checker, Place place, const MirFunction *function) {
    size_t first = function->owner && !mir_is_plugin_birth(function);
    for (size_t i = first; i < place.node->operands.count; i++) {
        const MirType *parameter = &function->parameters.items[i].type;
        if (!suits_c(checker, type_at(checker, place, i), parameter))
            return wrong_argument(function->name, i, first, mir_type_name(*parameter));
    }
    return (Fault){0};
}

static Kinds kinds_for_extern(const MirType *parameter) {
    if (parameter->kind == MIR_TYPE_ANY)
        return KIND_ANY;
    Kinds kinds = parameter->kind == MIR_TYPE_FUNC ? 0 : ssa_type_kinds(parameter);
    if (mir_is_c_pointer(parameter))
        kinds |= KIND_NULL | KIND_BOX | (parameter->kind == MIR_TYPE_CSTRING ? 0 : KIND_INT);
    return kinds & KIND_FLOAT ? KIND_NUMBER : kinds;
}

static Fault check_extern(const Checker *checker, Place place, const MirFunction *function) {
    for (size_t i = 0; i < mir_c_argument_count(place.node->mir); i++) {
        const MirType *parameter = mir_c_argument_type(function, i);
        if (!(kinds_at(checker, place, i) & kinds_for_extern(parameter)))
            return wrong_argument(function->name, i, 0, mir_c_expected(parameter));
    }
    return (Fault){0};
}

// The callee checks its annotations itself, but the caller is to blame.
static Fault check_annotations(const Checker *checker, Place place, const CallTarget *target) {
    const MirFunction *callee = target->clone->function->mir;
    for (size_t i = 0; i < callee->parameters.count; i++) {
        const MirType *parameter = &callee->parameters.items[i].type;
        ptrdiff_t position = operand_for(place.node, target, i);
        if (parameter->kind == MIR_TYPE_ANY || position < 0 ||
            may_pass(checker, type_at(checker, place, (size_t)position), parameter))
            continue;
        size_t first = place.node->opcode != SSA_CALL;
        Fault fault =
            wrong_argument(callee->name, (size_t)position, first, mir_type_name(*parameter));
        fault.declared = callee->location;
        return fault;
    }
    return (Fault){0};
}

// Calls and accesses.

static Fault check_target(const Checker *checker, Place place, const CallTarget *target) {
    switch (target->kind) {
    case TARGET_CLONE:
        return check_annotations(checker, place, target);
    case TARGET_BUILTIN:
        return check_builtin(checker, place, target->builtin);
    case TARGET_PLUGIN:
        return check_plugin(checker, place, target->function);
    case TARGET_EXTERN:
        return check_extern(checker, place, target->function);
    case TARGET_SEND:
        VECTOR_EACH (shape, &target->receiver->shapes)
            if ((*shape)->kind != SHAPE_PLUGIN ||
                mir_find_method((*shape)->box, "method_missing", 2))
                return (Fault){0};
        return (Fault){.kind =
                           string_equal(place.node->mir->name, "fini") ? FAULT_NONE : FAULT_MEMBER};
    default:
        return (Fault){0};
    }
}

static Fault check_without_target(const SsaNode *node) {
    if (node->opcode == SSA_INDEX_GET || node->opcode == SSA_INDEX_SET)
        return (Fault){FAULT_TYPE, .expected = "ArrayBox"};
    if (node->opcode == SSA_CALL_CLOSURE)
        return (Fault){.kind = mir_is_placeholder(node->mir) ? FAULT_NONE : FAULT_CALLEE};
    return (Fault){.kind = FAULT_MEMBER};
}

// Whether it does not matter what an unknown receiver is. It might be a map, which has any field;
// but hardly where the known receivers are all declared boxes.
static bool is_missing_anyway(const Checker *checker, Place place) {
    const SsaNode *node = place.node;
    if (node->opcode == SSA_METHOD)
        return checker->is_whole &&
               !is_method_known(checker, node->mir->name, node->operands.count - 1);
    return (node->opcode == SSA_FIELD_GET || node->opcode == SSA_FIELD_SET) &&
           VECTOR_LAST(&type_at(checker, place, 0)->shapes)->kind == SHAPE_USER &&
           fact_of(place.clone, node)->targets.count == 0 &&
           !table_get(&checker->fields, text_of(node->mir->name));
}

static Fault check_targets(const Checker *checker, Place place) {
    const SsaNode *node = place.node;
    const Fact *fact = fact_of(place.clone, node);
    if (node->opcode != SSA_CALL && is_opaque(type_at(checker, place, 0)))
        return (Fault){.kind = is_missing_anyway(checker, place) ? FAULT_MEMBER : FAULT_NONE};
    if (fact->targets.count == 0)
        return check_without_target(node);
    Fault fault = {0};
    VECTOR_EACH (target, &fact->targets) {
        fault = check_target(checker, place, target);
        if (fault.kind == FAULT_NONE)
            break;
    }
    return fault;
}

static bool raises_type_error(const SsaNode *call) {
    const MirOperand *kind = call->mir->operands.items;
    return call->mir->builtin && builtin_is(call->mir->builtin, "mir14_raise_kind") &&
           kind->kind == MIR_OPERAND_STRING && text_equal(kind->string, text_of("TypeError"));
}

// Where a test of its own has failed, Nyash raises a TypeError that ends in the value's
// type_name(). The test and the raise are at one place, as an author's would not be.
static Fault check_refusal(const Checker *checker, Place place) {
    const SsaNode *name = place.node;
    const SsaNode *message = name->users.count == 1 ? name->users.items[0] : NULL;
    if (!message || message->opcode != SSA_BINOP || message->users.count != 1)
        return (Fault){0};
    const SsaNode *raise = message->users.items[0];
    const MirOperand *start = message->operands.items[0].node->literal;
    if (!start || !raises_type_error(raise) || name->block->predecessors.count != 1 ||
        !is_same_place(ssa_terminator(name->block->predecessors.items[0])->mir->location,
                       raise->mir->location) ||
        is_opaque(type_at(checker, place, 0)))
        return (Fault){0};
    return (Fault){FAULT_REFUSAL, .expected = start->string.bytes};
}

static bool has_computed_keys(const Shape *map) {
    return !type_is_within(map->slots[SLOT_COMPUTED].type, KIND_NULL);
}

// A map gives null for a key that it lacks, so a misspelt one shows only later, if at all.
static bool reads_absent_key(const Checker *checker, Place place) {
    const Type *value = fact_of(place.clone, place.node)->type;
    if (value->kinds != KIND_NULL && !type_is_unknown(value)) // `map.key += 1` stores the unknown.
        return false;
    VECTOR_EACH (shape, &type_at(checker, place, 0)->shapes)
        if ((*shape)->kind != SHAPE_MAP || (type_is_unknown(value) && has_computed_keys(*shape)))
            return false;
    return !table_get(&checker->stored, text_of(place.node->mir->name));
}

static Fault check_node(const Checker *checker, Place place) {
    const SsaNode *node = place.node;
    switch (node->opcode) {
    case SSA_UNARY: // One that only tests the condition of a branch leaves the fault to that.
        return node->mir->opcode == MIR_BRANCH ? (Fault){0} : check_operator(checker, place);
    case SSA_BINOP:
    case SSA_BRANCH:
    case SSA_COMPARE:
        return check_operator(checker, place);
    case SSA_CAST:
        return check_cast(checker, place);
    case SSA_AS:
        return check_type(checker, place);
    case SSA_CALL:
        if (node->mir->builtin && builtin_is(node->mir->builtin, "mir14_type_name"))
            return check_refusal(checker, place);
        if (raises_type_error(node) && is_library_code(checker, place.clone->function->mir))
            return (Fault){.kind = FAULT_RAISE};
        return check_targets(checker, place);
    case SSA_CALL_CLOSURE:
    case SSA_FIELD_GET:
    case SSA_FIELD_SET:
    case SSA_INDEX_GET:
    case SSA_INDEX_SET:
    case SSA_METHOD:
        return check_targets(checker, place);
    default:
        return (Fault){0};
    }
}

Fault find_fault(Checker *checker, Place place) {
    Fault fault = check_node(checker, place);
    if (fault.kind == FAULT_NONE && place.node->opcode == SSA_FIELD_GET &&
        reads_absent_key(checker, place))
        fault.kind = FAULT_KEY;
    if (fault.kind == FAULT_NONE)
        fault = find_contradiction(checker, place);
    if (fault.kind == FAULT_NONE && place.node->operands.count == 2)
        fault = find_mixture(checker, place);
    if (fault.kind == FAULT_NONE)
        fault = find_vain_identity(checker, place);
    fault.place = place;
    if (fault.kind > FAULT_DOUBTFUL && !is_certain(checker, &fault))
        fault.kind = FAULT_DOUBTFUL;
    return fault;
}
