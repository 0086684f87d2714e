// Reads rules and steps: their patterns, clauses and templates.
#include "tmd/description/reader.h"

#include <string.h>

enum {
    PATTERN_DEPTH_LIMIT = 8,
    COST_LIMIT = 1000
};

const OperationInfo tmd_operations[TMD_OPERATION_COUNT] = {
#define OPERATION(name, ...) {__VA_ARGS__},
#include "tmd/description/operations.def"
#undef OPERATION
};

static const struct {
    const char *spelling;
    const char *kinds;
    const char *names[2];
} steps[STEP_COUNT] = {
#define STEP(name, spelling, kinds, ...) {spelling, kinds, {__VA_ARGS__}},
#include "tmd/description/steps.def"
#undef STEP
};

static int add_binding(MachineReader *reader, Rule *rule, const char *name, Location location) {
    if (rule->bindings.count == BINDING_LIMIT)
        fail_at(reader->session, location, "a pattern may have at most %d leaves", BINDING_LIMIT);
    bool taken = name && (string_equal(name, "result") || string_equal(name, "label"));
    VECTOR_EACH (other, &rule->bindings)
        taken |= name && other->name && string_equal(name, other->name);
    if (taken)
        fail_at(reader->session, location, "the name '%s' is taken in this rule", name);
    VECTOR_PUSH(reader->arena, &rule->bindings,
                {.name = name, .kind = BINDING_NUMBER, .least = INT64_MIN, .most = INT64_MAX});
    return (int)rule->bindings.count - 1;
}

// Patterns

// What a pattern gives: 'i', 'f', '\0' for nothing, or '?' for an operand, which may be either.
static char pattern_type(const Rule *rule, const Pattern *pattern) {
    if (pattern->operation != TMD_VALUE)
        return tmd_operations[pattern->operation].result[0];
    unsigned nonterminal = rule->bindings.items[pattern->binding].nonterminal;
    return nonterminal < BANK_COUNT ? "if"[nonterminal] : '?';
}

static void check_type(MachineReader *reader, Location location, char found, char wanted) {
    if (found == wanted || (found && wanted && (found == '?' || wanted == '?')))
        return;
    if (!wanted)
        fail_at(reader->session, location, "this gives a value, so the rule needs a left side");
    if (!found)
        fail_at(reader->session, location, "this gives no value");
    fail_at(reader->session, location, "this gives an %s where an %s is needed",
            found == 'i' ? "i64" : "f64", wanted == 'i' ? "i64" : "f64");
}

static TmdOperation read_operation(MachineReader *reader, const char *what) {
    return 1 + READ_CHOICE(reader, what, tmd_operations + 1, TMD_OPERATION_COUNT - 1);
}

// leaf: name `:` (class | operand | operation without operands)
static void read_leaf(MachineReader *reader, Rule *rule, Pattern *pattern) {
    const TmdToken *name = reader_word(reader, "a name");
    reader_expect(reader, ":");
    pattern->binding = add_binding(reader, rule, name->text, name->location);
    Binding *binding = &VECTOR_LAST(&rule->bindings);
    for (TmdOperation leaf = TMD_CONST_I64; leaf <= TMD_SYMBOL_GLOBAL; leaf++) {
        if (reader_accept(reader, tmd_operations[leaf].spelling)) {
            pattern->operation = leaf;
            binding->kind = leaf >= TMD_SYMBOL_LOCAL ? BINDING_SYMBOL : BINDING_NUMBER;
            return;
        }
    }
    binding->kind = BINDING_NONTERMINAL;
    binding->nonterminal = READ_MEMBER(reader, "class or operand", reader->machine->nonterminals);
}

// pattern: number | leaf | operation `(` pattern (`,` pattern)* `)`
static const Pattern *read_pattern(MachineReader *reader, Rule *rule, char type, unsigned depth) {
    const TmdToken *first = reader->next;
    if (first->kind != TMD_TOKEN_WORD)
        tmd_fail_expected(reader->session, first, "a pattern");
    if (depth == PATTERN_DEPTH_LIMIT)
        fail_at(reader->session, first->location, "patterns nest more than %d deep",
                PATTERN_DEPTH_LIMIT);
    Pattern *pattern = ARENA_NEW(reader->arena, Pattern);
    int64_t number = 0;
    if (tmd_token_number(first, &number)) {
        pattern->operation = TMD_CONST_I64;
        pattern->binding = add_binding(reader, rule, NULL, (reader->next++)->location);
        VECTOR_LAST(&rule->bindings).least = number;
        VECTOR_LAST(&rule->bindings).most = number;
    } else if (tmd_token_is(first + 1, ":")) {
        read_leaf(reader, rule, pattern);
    } else {
        pattern->binding = NO_BINDING;
        pattern->operation = read_operation(reader, "operation");
        const char *operands = tmd_operations[pattern->operation].operands;
        if (!operands[0])
            fail_at(reader->session, first->location, "a leaf needs a name, as in 'k: %s'",
                    first->text);
        for (size_t i = 0; operands[i]; i++) {
            reader_expect(reader, i == 0 ? "(" : ",");
            pattern->children[i] = read_pattern(reader, rule, operands[i], depth + 1);
        }
        reader_expect(reader, ")");
    }
    check_type(reader, first->location, pattern_type(rule, pattern), type);
    return pattern;
}

typedef VECTOR(const Pattern *) Patterns;

static bool same_shape(const Rule *rule, const Pattern *left, const Pattern *right) {
    return left->operation == TMD_VALUE && right->operation == TMD_VALUE &&
           rule->bindings.items[left->binding].nonterminal ==
               rule->bindings.items[right->binding].nonterminal;
}

// The pattern with the operands of its commuting operations in every order.
static Patterns reorderings(Arena *arena, const Rule *rule, const Pattern *pattern) {
    Patterns all = {0};
    VECTOR_PUSH(arena, &all, pattern);
    for (size_t child = 0; child < ARITY_LIMIT && pattern->children[child]; child++) {
        Patterns below = reorderings(arena, rule, pattern->children[child]);
        for (size_t count = all.count, i = 0; i < count; i++) {
            for (size_t j = 1; j < below.count; j++) {
                Pattern *variant = arena_copy(arena, all.items[i], 1, sizeof(Pattern));
                variant->children[child] = below.items[j];
                VECTOR_PUSH(arena, &all, variant);
            }
        }
    }
    if (!tmd_operations[pattern->operation].commutes ||
        same_shape(rule, pattern->children[0], pattern->children[1]))
        return all;
    for (size_t count = all.count, i = 0; i < count; i++) {
        Pattern *swapped = arena_copy(arena, all.items[i], 1, sizeof(Pattern));
        swapped->children[0] = all.items[i]->children[1];
        swapped->children[1] = all.items[i]->children[0];
        VECTOR_PUSH(arena, &all, swapped);
    }
    return all;
}

// Clauses

// condition: `if` name `in` number `..` number
static void read_condition(MachineReader *reader, Rule *rule) {
    const TmdToken *name = reader->next;
    Binding *binding = &rule->bindings.items[READ_MEMBER(reader, "name", rule->bindings)];
    if (binding->kind != BINDING_NUMBER)
        fail_at(reader->session, name->location, "'%s' is not a number", name->text);
    reader_expect(reader, "in");
    binding->least = reader_number(reader, binding->least, binding->most);
    reader_expect(reader, "..");
    binding->most = reader_number(reader, binding->least, binding->most);
}

static void read_tie(MachineReader *reader, Rule *rule) {
    const TmdToken *name = reader->next;
    rule->tied = (int)READ_MEMBER(reader, "name", rule->bindings);
    const Binding *binding = &rule->bindings.items[rule->tied];
    if (rule->nonterminal >= BANK_COUNT || binding->kind != BINDING_NONTERMINAL ||
        binding->nonterminal != rule->nonterminal)
        fail_at(reader->session, name->location,
                "'%s' and the result must be registers of one class to be tied", name->text);
}

static void read_clauses(MachineReader *reader, Rule *rule) {
    enum {
        IF,
        TIED,
        CLOBBERS,
        COST,
        LATENCY,
        USES
    };
    static const char *const clauses[] = {"if", "tied", "clobbers", "cost", "latency", "uses"};
    const Machine *machine = reader->machine;
    while (reader->next->kind == TMD_TOKEN_WORD) {
        switch (READ_CHOICE(reader, "clause", clauses, COUNT_OF(clauses))) {
        case IF:
            read_condition(reader, rule);
            break;
        case TIED:
            read_tie(reader, rule);
            break;
        case CLOBBERS:
            do
                rule->clobbers |= register_bit(READ_MEMBER(reader, "register", machine->registers));
            while (reader_accept(reader, ","));
            break;
        case COST:
            rule->cost = (uint32_t)reader_number(reader, 0, COST_LIMIT);
            break;
        case LATENCY:
            rule->latency = (uint32_t)reader_number(reader, 0, COST_LIMIT);
            break;
        default:
            do
                rule->units |= 1U << READ_MEMBER(reader, "unit", machine->units);
            while (reader_accept(reader, ","));
        }
    }
}

// Templates

typedef struct TemplateReader {
    MachineReader *reader;
    Rule *rule;
    bool has_label;
    Template pieces;
    bool named_label;
    bool named_result;
    bool wrote_result; // On an earlier line.
} TemplateReader;

static unsigned find_view(const TemplateReader *in, Strings views, const char *view,
                          const char *name) {
    if (!view)
        return 0;
    for (unsigned i = 0; i < views.count; i++)
        if (string_equal(views.items[i], view))
            return i;
    fail_at(in->reader->session, in->reader->next->location, "'%s' has no view '%s'", name, view);
}

// The piece for `{name}` or `{name.view}`.
static Piece resolve_placeholder(TemplateReader *in, char *name) {
    const Nonterminal *nonterminals = in->reader->machine->nonterminals.items;
    Rule *rule = in->rule;
    char *view = strchr(name, '.');
    if (view)
        *view++ = '\0';
    if (in->has_label && string_equal(name, "label")) {
        in->named_label = true;
        return (Piece){PIECE_LABEL, .view = find_view(in, (Strings){0}, view, name)};
    }
    if (rule->nonterminal < BANK_COUNT && string_equal(name, "result")) {
        in->named_result = true;
        Strings views = nonterminals[rule->nonterminal].views;
        return (Piece){PIECE_RESULT, .view = find_view(in, views, view, name)};
    }
    for (unsigned i = 0; i < rule->bindings.count; i++) {
        const Binding *binding = &rule->bindings.items[i];
        if (!binding->name || !string_equal(binding->name, name))
            continue;
        Strings views = {(const char *[]){"", [VIEW_POOL] = "pool"}, 2, 2};
        if (binding->kind == BINDING_NONTERMINAL) {
            views = nonterminals[binding->nonterminal].views;
            rule->writes_early |= in->wrote_result;
        }
        return (Piece){PIECE_BINDING, .binding = i, .view = find_view(in, views, view, name)};
    }
    fail_at(in->reader->session, in->reader->next->location, "nothing here is named '%s'", name);
}

// Adds the next string to the pieces, between `before` and `after`.
static void read_text(TemplateReader *in, const char *before, const char *after) {
    MachineReader *reader = in->reader;
    const char *next = string_format(reader->arena, "%s%s%s", before, reader->next->text, after);
    while (*next) {
        size_t width = strcspn(next, "{");
        if (width > 0) {
            VECTOR_PUSH(reader->arena, &in->pieces, {PIECE_TEXT, .text = {next, width}});
        } else if (next[1] == '{') {
            width = 2;
            VECTOR_PUSH(reader->arena, &in->pieces, {PIECE_TEXT, .text = {next, 1}});
        } else {
            width = strcspn(next, "}") + 1;
            if (next[width - 1] != '}')
                fail_at(reader->session, reader->next->location, "a '{' here has no '}'");
            char *name = string_copy(reader->arena, next + 1, width - 2);
            VECTOR_PUSH(reader->arena, &in->pieces, resolve_placeholder(in, name));
        }
        next += width;
    }
    in->wrote_result = in->named_result;
    reader->next++;
}

// Reads a template of whole lines, of which there may be none.
static void read_lines(MachineReader *reader, Rule *rule, bool has_label) {
    TemplateReader in = {reader, rule, has_label, {0}, false, false, false};
    while (reader->next->kind == TMD_TOKEN_STRING)
        read_text(&in, "\t", "\n");
    if (has_label && !in.named_label)
        fail_at(reader->session, rule->location, "this never goes to its {label}");
    if (rule->nonterminal < BANK_COUNT && rule->tied == NO_BINDING && !in.named_result)
        fail_at(reader->session, rule->location, "this rule never writes its {result}");
    VECTOR_PUSH(reader->arena, &rule->templates, in.pieces);
}

static void read_operand_views(MachineReader *reader, Rule *rule) {
    const Nonterminal *operand = &reader->machine->nonterminals.items[rule->nonterminal];
    while (reader->next->kind == TMD_TOKEN_STRING) {
        TemplateReader in = {.reader = reader, .rule = rule};
        read_text(&in, "", "");
        VECTOR_PUSH(reader->arena, &rule->templates, in.pieces);
    }
    if (rule->templates.count != operand->views.count)
        fail_at(reader->session, rule->location, "'%s' has %zu views, but this rule spells %zu",
                operand->name, operand->views.count, rule->templates.count);
}

static Rule *new_rule(MachineReader *reader) {
    Rule *rule = ARENA_NEW(reader->arena, Rule);
    rule->location = reader->next[-1].location;
    rule->nonterminal = NONTERMINAL_STATEMENT;
    rule->tied = NO_BINDING;
    return rule;
}

// `rule` ((class | operand) `=`)? pattern clause* string* (`else` string+)?
void read_machine_rule(MachineReader *reader) {
    Machine *machine = reader->machine;
    Rule *rule = new_rule(reader);
    char type = '\0';
    if (reader->next->kind == TMD_TOKEN_WORD && tmd_token_is(reader->next + 1, "=")) {
        rule->nonterminal = READ_MEMBER(reader, "class or operand", machine->nonterminals);
        reader_expect(reader, "=");
        type = rule->nonterminal < BANK_COUNT ? "if"[rule->nonterminal] : '?';
    }
    bool is_operand = rule->nonterminal > NONTERMINAL_STATEMENT;
    rule->cost = !is_operand;
    rule->latency = !is_operand;
    rule->pattern = read_pattern(reader, rule, type, 0);
    read_clauses(reader, rule);

    bool is_branch = rule->pattern->operation == TMD_BRANCH;
    if (is_operand)
        read_operand_views(reader, rule);
    else
        read_lines(reader, rule, is_branch);
    if (is_branch) {
        reader_expect(reader, "else");
        read_lines(reader, rule, true);
    }

    Patterns patterns = reorderings(reader->arena, rule, rule->pattern);
    VECTOR_EACH (pattern, &patterns) {
        Rule *variant = arena_copy(reader->arena, rule, 1, sizeof(Rule));
        variant->pattern = *pattern;
        VECTOR_PUSH(reader->arena, &machine->rules[rule->pattern->operation], variant);
    }
}

static bool always_applies(const Rule *step) {
    VECTOR_EACH (binding, &step->bindings)
        if (binding->least != INT64_MIN || binding->most != INT64_MAX)
            return false;
    return true;
}

// `step` name condition* string*
void read_machine_step(MachineReader *reader) {
    Rule *rule = new_rule(reader);
    Step step = READ_CHOICE(reader, "step", steps, STEP_COUNT);
    for (size_t i = 0; steps[step].kinds[i]; i++) {
        char kind = steps[step].kinds[i];
        add_binding(reader, rule, steps[step].names[i], rule->location);
        Binding *binding = &VECTOR_LAST(&rule->bindings);
        if (kind != 'n')
            binding->kind = kind == 's' ? BINDING_SYMBOL : BINDING_NONTERMINAL;
        binding->nonterminal = kind == 'f' ? BANK_F64 : BANK_I64;
    }
    while (reader_accept(reader, "if"))
        read_condition(reader, rule);
    read_lines(reader, rule, step == STEP_JUMP || step == STEP_FAR_JUMP);

    Rules *variants = &reader->machine->steps[step];
    if (variants->count > 0 && always_applies(VECTOR_LAST(variants)))
        fail_at(reader->session, rule->location, "an earlier '%s' always applies",
                steps[step].spelling);
    VECTOR_PUSH(reader->arena, variants, rule);
}

void check_machine_steps(const MachineReader *reader) {
    const Machine *machine = reader->machine;
    for (Step step = 0; step < STEP_COUNT; step++) {
        const Rules *variants = &machine->steps[step];
        if (variants->count == 0 && step == STEP_FAR_JUMP && machine->frame.reach == 0)
            continue;
        if (variants->count == 0)
            fail_at(reader->session, machine->location, "step '%s' is missing",
                    steps[step].spelling);
        if (!always_applies(VECTOR_LAST(variants)))
            fail_at(reader->session, VECTOR_LAST(variants)->location,
                    "the last '%s' must have no condition", steps[step].spelling);
    }
}
