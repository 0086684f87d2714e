// Reads a rule's pattern, and checks its types.
#include "tmd/description/reader.h"

enum {
    PATTERN_DEPTH_LIMIT = 8
};

const OperationInfo tmd_operations[TMD_OPERATION_COUNT] = {
#define OPERATION(name, ...) {__VA_ARGS__},
#include "tmd/description/operations.def"
#undef OPERATION
};

int rule_add_binding(MachineReader *reader, Rule *rule, const char *name, Location location) {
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
    pattern->binding = rule_add_binding(reader, rule, name->text, name->location);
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
const Pattern *read_pattern(MachineReader *reader, Rule *rule, char type, unsigned depth) {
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
        pattern->binding = rule_add_binding(reader, rule, NULL, (reader->next++)->location);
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

static bool same_shape(const Rule *rule, const Pattern *left, const Pattern *right) {
    return left->operation == TMD_VALUE && right->operation == TMD_VALUE &&
           rule->bindings.items[left->binding].nonterminal ==
               rule->bindings.items[right->binding].nonterminal;
}

Patterns pattern_reorderings(Arena *arena, const Rule *rule, const Pattern *pattern) {
    Patterns all = {0};
    VECTOR_PUSH(arena, &all, pattern);
    for (size_t child = 0; child < ARITY_LIMIT && pattern->children[child]; child++) {
        Patterns below = pattern_reorderings(arena, rule, pattern->children[child]);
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
