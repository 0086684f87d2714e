// The words of a warning.
#include "check/checker.h"

enum {
    MOST_NAMED_TYPES = 4
};

static void add_once(Arena *arena, MirNames *names, const char *name) {
    VECTOR_EACH (known, names)
        if (string_equal(*known, name))
            return;
    VECTOR_PUSH(arena, names, name);
}

static const char *join_choices(Arena *arena, MirNames names) {
    const char *text = names.items[0];
    for (size_t i = 1; i < names.count; i++)
        text = string_format(arena, "%s%s%s", text, i + 1 < names.count ? ", " : " or ",
                             names.items[i]);
    return text;
}

const char *describe_type(Arena *arena, const Type *type) {
    static const struct {
        Kinds kinds;
        const char *name;
    } scalars[] = {
        {KIND_BOOL, "bool"}, {KIND_INT, "int"}, {KIND_FLOAT, "float"}, {KIND_STRING, "string"}};
    if (is_opaque(type))
        return "any value";
    MirNames names = {0};
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (type->kinds & scalars[i].kinds)
            VECTOR_PUSH(arena, &names, scalars[i].name);
    for (size_t i = 0; i < type->shapes.count && names.count <= MOST_NAMED_TYPES; i++) {
        const Shape *shape = type->shapes.items[i];
        add_once(arena, &names,
                 shape->kind == SHAPE_CLOSURE ? "func" : type_name(arena, shape->type));
    }
    if (names.count > MOST_NAMED_TYPES)
        VECTOR_LAST(&names) = "another box";
    return names.count > 0 ? join_choices(arena, names) : "null";
}

// A fault, with all the clones in which it is one.
typedef struct Report {
    Checker *checker;
    Arena *arena;
    const Fault *fault;
    const SsaNode *node;
    Clones clones;
    WarningKind kind;
    Suggestion suggestion;
} Report;

static const Type *type_in_all(const Report *report, size_t position) {
    TypeTable *types = report->checker->typed->types;
    const Type *type = type_of_kinds(types, 0);
    VECTOR_EACH (clone, &report->clones) {
        const SsaNode *node = (*clone)->function->nodes.items[report->node->index];
        type = type_union(types, type, type_at(report->checker, (Place){*clone, node}, position));
    }
    return type;
}

static const char *operand_text(const Report *report, size_t position) {
    return describe_type(report->arena, type_in_all(report, position));
}

static void add_count(Report *report, MirNames *counts, size_t count) {
    add_once(report->arena, counts, string_format(report->arena, "%zu", count));
}

static const char *wrong_count(Report *report, const char *callee, MirNames counts) {
    const char *expected = join_choices(report->arena, counts);
    report->kind = WARNING_ARGUMENT_COUNT;
    return string_format(report->arena, "%s takes %s argument%s, not %zu", callee, expected,
                         string_equal(expected, "1") ? "" : "s", report->node->operands.count - 1);
}

// Nyash writes get() and set() with brackets.
static bool is_written_as_index(const SsaNode *node) {
    return text_equal(text_of_token(node->mir->location), text_of("["));
}

static const char *missing_member(Report *report) {
    const char *name = report->node->mir->name;
    bool is_field = report->node->opcode != SSA_METHOD;
    const Type *type = type_in_all(report, 0);
    const char *receiver = describe_type(report->arena, type);
    MemberList members = members_of_type(report->checker, type);
    const Member *namesake = NULL;
    MirNames counts = {0};
    VECTOR_EACH (member, &members) {
        if (!string_equal(member->name, name))
            continue;
        namesake = namesake ? namesake : member;
        if (!member->is_field && member->argument_count != report->node->operands.count - 1)
            add_count(report, &counts, member->argument_count);
    }
    if (!is_field && counts.count > 0)
        return wrong_count(report, string_format(report->arena, "'%s'", name), counts);
    report->kind = WARNING_MISSING_MEMBER;
    if (!is_field && is_written_as_index(report->node))
        return string_format(report->arena, "%s cannot be indexed, as it has no method '%s'",
                             receiver, name);
    const char *what = !is_field ? "method" : report->fault->kind == FAULT_KEY ? "key" : "field";
    const char *text =
        is_opaque(type) ? string_format(report->arena, "no value has a %s '%s'", what, name)
                        : string_format(report->arena, "%s has no %s '%s'", receiver, what, name);
    if (namesake && is_field && !namesake->is_field)
        return string_format(report->arena, "%s; did you mean '%s()'?", text, name);
    report->suggestion = suggest_member(members, name, is_field);
    if (!report->suggestion.best && report->node->opcode != SSA_FIELD_SET)
        report->suggestion = suggest_member(members, name, !is_field);
    return text;
}

static const char *wrong_callee(Report *report) {
    MirNames counts = {0};
    VECTOR_EACH (each, &type_in_all(report, 0)->shapes) {
        const Shape *shape = *each;
        if (shape->kind != SHAPE_CLOSURE)
            continue;
        const MirFunction *first = shape->function->first_overload;
        for (const MirFunction *overload = first ? first : shape->function; overload;
             overload = overload->next_overload)
            if (overload->parameters.count >= shape->slot_count)
                add_count(report, &counts, overload->parameters.count - shape->slot_count);
    }
    if (counts.count > 0)
        return wrong_count(report, "this function", counts);
    return string_format(report->arena, "cannot call %s", operand_text(report, 0));
}

static const char *wrong_operands(const Report *report) {
    static const char *const symbols[] = {
#define OPERATOR(name, spelling, symbol) symbol,
#include "runtime/contract/operators.def"
#undef OPERATOR
    };
    const MirInstruction *instruction = report->node->mir;
    // Across clones, the types of two operands might seem to fit each other.
    const char *first =
        describe_type(report->arena, type_at(report->checker, report->fault->place, 0));
    if (report->node->opcode == SSA_CAST)
        return string_format(report->arena, "cannot cast %s to %s", first,
                             mir_type_name(instruction->type));
    const char *symbol = symbols[instruction->operation];
    if (report->node->operands.count == 1)
        return string_format(report->arena, "cannot apply '%s' to %s", symbol, first);
    return string_format(
        report->arena, "cannot apply '%s' to %s and %s", symbol, first,
        describe_type(report->arena, type_at(report->checker, report->fault->place, 1)));
}

static const char *odd_mixture(Report *report) {
    Operator operation = report->node->mir->operation;
    report->kind = WARNING_MIXED_OPERANDS;
    if (operation == OPERATOR_ADD)
        return "'+' joins a number and a string as text, and does not add them";
    return string_format(report->arena, "%s never equals %s, so this is always %s",
                         operand_text(report, 0), operand_text(report, 1),
                         operation == OPERATOR_EQ ? "false" : "true");
}

// Also chooses the report's kind and suggestion.
static const char *message_of(Report *report) {
    const Fault *fault = report->fault;
    Arena *arena = report->arena;
    report->kind = fault->declared.source ? WARNING_CONTRADICTED_ANNOTATION : WARNING_WRONG_TYPE;
    switch (fault->kind) {
    case FAULT_MEMBER:
    case FAULT_KEY:
        return missing_member(report);
    case FAULT_CALLEE:
        return wrong_callee(report);
    case FAULT_OPERANDS:
        return wrong_operands(report);
    case FAULT_CONDITION:
        return string_format(arena, "cannot use %s as a condition", operand_text(report, 0));
    case FAULT_TYPE:
        return string_format(arena, "expected %s, found %s", fault->expected,
                             operand_text(report, 0));
    case FAULT_ARGUMENT:
        return string_format(arena, "argument %zu of '%s' must be %s, not %s", fault->argument,
                             fault->callee, fault->expected, operand_text(report, fault->first));
    case FAULT_REFUSAL:
        return string_format(arena, "%s%s", fault->expected, operand_text(report, 0));
    case FAULT_CLAIM:
        return string_format(arena, "%s is declared %s, but is given %s", fault->callee,
                             fault->expected, operand_text(report, fault->first));
    case FAULT_MIXTURE:
        return odd_mixture(report);
    case FAULT_IDENTITY:
        report->kind = WARNING_IDENTITY_COMPARISON;
        return identity_message(report->node->mir->operation);
    default:
        return "it raises a TypeError for these arguments";
    }
}

static void note_origins(const Report *report, Diagnostic *warning) {
    const Fault *fault = report->fault;
    if (fault->kind == FAULT_RAISE)
        return;
    for (size_t i = fault->first; i <= fault->first + fault->blames_next; i++)
        note_origin(report->checker, warning, fault->place, i,
                    type_at(report->checker, fault->place, i));
}

void report_fault(Checker *checker, const Fault *fault, Clones clones) {
    Session *session = checker->session;
    const Fault *root = fault;
    while (root->cause)
        root = root->cause;
    Clone *root_clone = (Clone *)root->place.clone;
    Report report = {checker, session->arena, root, root->place.node,
                     .clones = root == fault ? clones : (Clones){&root_clone, 1, 1}};
    const char *message = message_of(&report);
    Location at = location_of(fault->place.node->mir);
    if (root != fault) {
        Diagnostic *warning =
            warn_at(session, WARNING_FAILING_CALL, at, "this call fails: %s", message);
        diagnostic_note(session, warning, location_of(root->place.node->mir), "it fails here");
        return;
    }
    Diagnostic *warning = warn_at(session, report.kind, at, "%s", message);
    diagnostic_suggest(session, warning, &report.suggestion);
    note_origins(&report, warning);
    if (fault->declared.source)
        diagnostic_note(session, warning, fault->declared, "it is declared here");
}
