// Reads rules and steps, with their clauses.
#include "tmd/description/reader.h"

enum {
    COST_LIMIT = 1000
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
        read_template_lines(reader, rule, is_branch);
    if (is_branch) {
        reader_expect(reader, "else");
        read_template_lines(reader, rule, true);
    }

    Patterns patterns = pattern_reorderings(reader->arena, rule, rule->pattern);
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
        rule_add_binding(reader, rule, steps[step].names[i], rule->location);
        Binding *binding = &VECTOR_LAST(&rule->bindings);
        if (kind != 'n')
            binding->kind = kind == 's' ? BINDING_SYMBOL : BINDING_NONTERMINAL;
        binding->nonterminal = kind == 'f' ? BANK_F64 : BANK_I64;
    }
    while (reader_accept(reader, "if"))
        read_condition(reader, rule);
    read_template_lines(reader, rule, step == STEP_JUMP || step == STEP_FAR_JUMP);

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
        bool is_optional =
            step == STEP_CALL_VARIADIC || (step == STEP_FAR_JUMP && machine->frame.reach == 0);
        if (variants->count == 0 && is_optional)
            continue;
        if (variants->count == 0)
            fail_at(reader->session, machine->location, "step '%s' is missing",
                    steps[step].spelling);
        if (!always_applies(VECTOR_LAST(variants)))
            fail_at(reader->session, VECTOR_LAST(variants)->location,
                    "the last '%s' must have no condition", steps[step].spelling);
    }
}
