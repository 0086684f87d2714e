// The graph is built from its end: each add_ function takes the steps that follow, and gives the
// first of its own.
#include "nyash/lower/pattern.h"

// Every integer below this equals a float that no other integer equals.
#define EXACT_FLOAT_LIMIT ((int64_t)1 << 53)

typedef struct Graph {
    FunctionBuilder *builder;
    Arena *arena;
    Table places; // These two by identity().
    Table tests;
    Table registers; // By Variable.
    ArmSteps *arm;
    size_t alternative_depth;
    bool runs_getter; // In the steps that the arm has so far, which are its later ones.
} Graph;

static Step *add_pattern(Graph *graph, const Node *pattern, Place *place, Step *next,
                         Step *otherwise);

static Text bytes_of(const MirOperand *literal) {
    switch (literal->kind) {
    case MIR_OPERAND_STRING:
        return literal->string;
    case MIR_OPERAND_BOOL:
        return TABLE_KEY(literal->boolean);
    case MIR_OPERAND_INT:
        return TABLE_KEY(literal->integer);
    case MIR_OPERAND_FLOAT:
        return TABLE_KEY(literal->real);
    default:
        return text_of("");
    }
}

// A table key for a part or a test of `place`.
static Text identity(Graph *graph, const Place *place, unsigned kind, MirOperand literal) {
    uintptr_t head[] = {(uintptr_t)place, kind, literal.kind};
    Text tail = bytes_of(&literal);
    char *bytes = ARENA_ARRAY(graph->arena, char, sizeof head + tail.length);
    memcpy(bytes, head, sizeof head);
    memcpy(bytes + sizeof head, tail.bytes, tail.length);
    return (Text){bytes, sizeof head + tail.length};
}

static Place *part_of(Graph *graph, const Place *parent, PlaceKind kind, MirOperand key) {
    Text name = identity(graph, parent, kind, key);
    Place *place = table_get(&graph->places, name);
    if (!place) {
        place = ARENA_NEW(graph->arena, Place);
        *place = (Place){.kind = kind, .parent = parent, .key = key};
        table_set(graph->arena, &graph->places, name, place);
    }
    return place;
}

static Step *add_step(Graph *graph, StepKind kind, Location at, Step *next) {
    Step *step = ARENA_NEW(graph->arena, Step);
    *step = (Step){.kind = kind, .location = at, .next = next};
    VECTOR_PUSH(graph->arena, &graph->arm->steps, step);
    return step;
}

static Step *add_read(Graph *graph, Location at, Place *place, Step *next) {
    Step *step = add_step(graph, STEP_READ, at, next);
    step->place = place;
    graph->runs_getter |= place->kind == PLACE_ANY_FIELD;
    return step;
}

// Tests.

// `key` tells the test from the others of its kind on its place.
static Step *add_test(Graph *graph, Location at, Test model, MirOperand key, Step *next,
                      Step *otherwise) {
    Text name = identity(graph, model.place, model.kind, key);
    Step *step = add_step(graph, STEP_TEST, at, next);
    step->otherwise = otherwise;
    step->test = table_get(&graph->tests, name);
    if (!step->test) {
        step->test = arena_copy(graph->arena, &model, 1, sizeof model);
        table_set(graph->arena, &graph->tests, name, step->test);
    }
    return step;
}

static Test equality(Place *place, MirOperand literal) {
    Test test = {TEST_EQUALS, .place = place, .operand = literal};
    if (literal.kind == MIR_OPERAND_STRING)
        test.family = FAMILY_STRINGS;
    else if (literal.kind == MIR_OPERAND_INT && literal.integer < EXACT_FLOAT_LIMIT &&
             literal.integer > -EXACT_FLOAT_LIMIT)
        test.family = FAMILY_INTEGERS;
    return test;
}

static Step *add_type_test(Graph *graph, Location at, Place *place, NyashType type, Step *next,
                           Step *otherwise) {
    bool is_exact = type.box ? !type.box->has_children : type.kind != MIR_TYPE_BOX;
    Test test = {TEST_TYPE, is_exact ? FAMILY_EXACT_TYPES : FAMILY_NONE, place,
                 .type = ny_lower_type(type)};
    MirOperand key = type.box ? mir_string(text_of(test.type.name)) : mir_int(type.kind);
    return add_test(graph, at, test, key, next, otherwise);
}

static Step *add_variant_tests(Graph *graph, Location at, Place *place, Boxes variants, Step *next,
                               Step *otherwise) {
    if (variants.count > NYASH_INLINE_TEST_LIMIT)
        return add_test(graph, at, (Test){TEST_ONE_OF, .place = place, .boxes = variants},
                        mir_int((intptr_t)variants.items), next, otherwise);
    for (size_t i = variants.count; i-- > 0;)
        otherwise = add_type_test(graph, at, place, (NyashType){MIR_TYPE_NAMED, variants.items[i]},
                                  next, otherwise);
    return otherwise;
}

// Variables.

// All alternatives bind the same variables, so the last one stands for them.
static void add_variables(Graph *graph, const Node *pattern) {
    if (pattern->variable) {
        MirRegister reg = ny_variable_register(graph->builder, pattern->name);
        VECTOR_PUSH(graph->arena, &graph->arm->variables, (ArmVariable){pattern->variable, reg});
        table_set(graph->arena, &graph->registers, TABLE_KEY(pattern->variable),
                  arena_copy(graph->arena, &reg, 1, sizeof reg));
    } else if (pattern->kind == PATTERN_EITHER) {
        add_variables(graph, VECTOR_LAST(&pattern->children));
    } else {
        VECTOR_EACH (part, &pattern->children)
            add_variables(graph, *part);
    }
}

// A variable gets its value only once the whole pattern has matched, unless its place depends on
// the alternative that matched, or a later getter could change it.
static Step *add_binding(Graph *graph, const Node *name, const Place *place, bool reads,
                         Step *next) {
    const MirRegister *reg = table_get(&graph->registers, TABLE_KEY(name->variable));
    Step *binder = graph->arm->steps.items[0];
    if (graph->alternative_depth > 0 || graph->runs_getter)
        next = binder = add_step(graph, STEP_BIND, name->location, next);
    VECTOR_PUSH(graph->arena, &binder->bindings, (Binding){name->location, *reg, place, reads});
    return next;
}

// Patterns.

// As add_pattern(), for a place that is still to be read.
static Step *add_part(Graph *graph, const Node *pattern, Place *place, Step *next,
                      Step *otherwise) {
    if (pattern->kind == PATTERN_ANY)
        return next;
    if (pattern->variable && place->kind != PLACE_ANY_FIELD)
        return add_binding(graph, pattern, place, true, next);
    return add_read(graph, pattern->location, place,
                    add_pattern(graph, pattern, place, next, otherwise));
}

static Step *add_alternatives(Graph *graph, const Node *pattern, Place *place, Step *next,
                              Step *otherwise) {
    graph->alternative_depth++;
    for (size_t i = pattern->children.count; i-- > 0;)
        otherwise = add_pattern(graph, child(pattern, i), place, next, otherwise);
    graph->alternative_depth--;
    return otherwise;
}

static Place *field_of(Graph *graph, const Place *place, PlaceKind kind, const char *name) {
    return part_of(graph, place, kind, mir_string(text_of(name)));
}

static Step *add_variant(Graph *graph, const Node *pattern, Boxes variants, Place *place,
                         Step *next, Step *otherwise) {
    bool is_record = pattern->kind == PATTERN_RECORD;
    for (size_t i = pattern->children.count; i-- > 0;) {
        const Node *part = child(pattern, i);
        const char *name = is_record ? part->name : variants.items[0]->fields.items[i]->name;
        next = add_part(graph, is_record ? child(part, 0) : part,
                        field_of(graph, place, PLACE_FIELD, name), next, otherwise);
    }
    return add_variant_tests(graph, pattern->location, place, variants, next, otherwise);
}

static bool is_stored_field(const Nyash *nyash, const Box *box, const char *name) {
    return box && !box->mir->plugin && ny_find_field(box, name) &&
           boxes_with(&nyash->computed_fields, name).count == 0;
}

// A type's braces hold fields, and its parentheses the value itself.
static Step *add_type(Graph *graph, const Node *pattern, Place *place, Step *next,
                      Step *otherwise) {
    Nyash *nyash = graph->builder->nyash;
    NyashType type = ny_require_type(nyash, pattern);
    for (size_t i = pattern->children.count; i-- > 0;) {
        const Node *part = child(pattern, i);
        if (pattern->kind == PATTERN_TUPLE) {
            next = add_pattern(graph, part, place, next, otherwise);
            continue;
        }
        PlaceKind kind =
            is_stored_field(nyash, type.box, part->name) ? PLACE_FIELD : PLACE_ANY_FIELD;
        next = add_part(graph, child(part, 0), field_of(graph, place, kind, part->name), next,
                        otherwise);
    }
    return add_type_test(graph, pattern->location, place, type, next, otherwise);
}

static Step *add_array(Graph *graph, const Node *pattern, Place *place, Step *next,
                       Step *otherwise) {
    Location at = pattern->location;
    size_t count = pattern->children.count;
    bool has_rest = count > 0 && child(pattern, count - 1)->kind == PATTERN_REST;
    count -= has_rest;
    MirOperand wanted = mir_int((int64_t)count);
    if (has_rest)
        next = add_part(graph, child(child(pattern, count), 0),
                        part_of(graph, place, PLACE_REST, wanted), next, otherwise);
    for (size_t i = count; i-- > 0;)
        next = add_part(graph, child(pattern, i),
                        part_of(graph, place, PLACE_ELEMENT, mir_int((int64_t)i)), next, otherwise);
    Place *length = part_of(graph, place, PLACE_LENGTH, mir_null());
    Test test = has_rest ? (Test){TEST_AT_LEAST, .place = length, .operand = wanted}
                         : equality(length, wanted);
    next = add_read(graph, at, length, add_test(graph, at, test, wanted, next, otherwise));
    return add_type_test(graph, at, place, (NyashType){.kind = MIR_TYPE_ARRAY}, next, otherwise);
}

static Step *add_map(Graph *graph, const Node *pattern, Place *place, Step *next, Step *otherwise) {
    Location at = pattern->location;
    for (size_t i = pattern->children.count; i > 0; i -= 2) {
        MirOperand key = child(pattern, i - 2)->literal;
        Place *has = part_of(graph, place, PLACE_HAS_KEY, key);
        next = add_part(graph, child(pattern, i - 1), part_of(graph, place, PLACE_ENTRY, key), next,
                        otherwise);
        next = add_test(graph, at, (Test){TEST_TRUE, .place = has}, mir_null(), next, otherwise);
        next = add_read(graph, at, has, next);
    }
    return add_type_test(graph, at, place, (NyashType){.kind = MIR_TYPE_MAP}, next, otherwise);
}

// The place has been read.
static Step *add_pattern(Graph *graph, const Node *pattern, Place *place, Step *next,
                         Step *otherwise) {
    switch (pattern->kind) {
    case PATTERN_ANY:
        return next;
    case NODE_LITERAL:
        return add_test(graph, pattern->location, equality(place, pattern->literal),
                        pattern->literal, next, otherwise);
    case PATTERN_EITHER:
        return add_alternatives(graph, pattern, place, next, otherwise);
    case PATTERN_ARRAY:
        return add_array(graph, pattern, place, next, otherwise);
    case PATTERN_MAP:
        return add_map(graph, pattern, place, next, otherwise);
    default:
        break;
    }
    if (pattern->variable)
        return add_binding(graph, pattern, place, false, next);
    Boxes variants = ny_find_variants(graph->builder->nyash, pattern);
    return variants.count > 0 ? add_variant(graph, pattern, variants, place, next, otherwise)
                              : add_type(graph, pattern, place, next, otherwise);
}

static void add_arm(Graph *graph, const Node *node, Place *subject) {
    ArmSteps *arm = graph->arm;
    graph->runs_getter = false;
    add_variables(graph, child(node, 0));
    Step *end = add_step(graph, STEP_END, node->location, NULL);
    arm->start = add_pattern(graph, child(node, 0), subject, end, arm->otherwise);
    if (!graph->runs_getter)
        return;
    arm->otherwise->starts_afresh = true;
    VECTOR_EACH (step, &arm->steps)
        (*step)->starts_afresh = true;
}

MatchSteps ny_match_steps(FunctionBuilder *builder, const Node *match, MirOperand subject) {
    Graph graph = {.builder = builder, .arena = builder->session->arena};
    size_t arm_count = match->children.count - 1;
    MatchSteps steps = {.arms = ARENA_ARRAY(graph.arena, ArmSteps, arm_count),
                        .no_arm = ARENA_NEW(graph.arena, Step)};
    steps.no_arm->kind = STEP_END;
    Place *root = ARENA_NEW(graph.arena, Place);
    *root = (Place){.kind = PLACE_SUBJECT, .value = subject};
    for (size_t i = arm_count; i-- > 0;) {
        graph.arm = &steps.arms[i];
        graph.arm->otherwise = i + 1 < arm_count ? steps.arms[i + 1].start : steps.no_arm;
        add_arm(&graph, child(match, i + 1), root);
        steps.step_count += graph.arm->steps.count;
    }
    return steps;
}
