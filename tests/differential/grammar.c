#include "differential/grammar.h"

#include "support/table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz_"

enum {
    NESTING_LIMIT = 2,
    DEPTH_LIMIT = 200
};

typedef struct Rule {
    unsigned weight;
    Words guards;
    const char *text;
    Location location;
} Rule;

typedef VECTOR(Rule) Rules;

struct Grammar {
    Session *session;
    Table symbols; // Name -> Rules.
};

typedef struct Generator {
    const Grammar *grammar;
    Arena *arena;
    uint64_t state;
    Table flags; // These two map names to counts.
    Table active;
    unsigned use_count;
    unsigned depth;
} Generator;

static Rule *add_rule(Grammar *grammar, const char *line, Words shared_guards, Location location) {
    Arena *arena = grammar->session->arena;
    size_t head_length = strcspn(line, ":");
    Words head = words_split(arena, string_copy(arena, line, head_length), " ");
    if (!line[head_length] || head.count == 0)
        fail_at(grammar->session, location, "expected 'symbol: text'");
    const char *text = line + head_length + 1;
    Rule rule = {.weight = 1, .text = text + (*text == ' '), .location = location};
    words_add_all(arena, &rule.guards, shared_guards);
    for (size_t i = 1; i < head.count; i++) {
        if (isdigit((unsigned char)head.items[i][0]))
            rule.weight = (unsigned)strtoul(head.items[i], NULL, 10);
        else
            VECTOR_PUSH(arena, &rule.guards, head.items[i]);
    }
    Rules *rules = table_get(&grammar->symbols, text_of(head.items[0]));
    if (!rules) {
        rules = ARENA_NEW(arena, Rules);
        table_set(arena, &grammar->symbols, text_of(head.items[0]), rules);
    }
    VECTOR_PUSH(arena, rules, rule);
    return &VECTOR_LAST(rules);
}

void grammar_extend(Grammar *grammar, const char *path) {
    static const char indent[] = "    ";
    Arena *arena = grammar->session->arena;
    Location location = {session_read(grammar->session, path, (Location){0}), 1, 1};
    Words guards = {0};
    Rule *rule = NULL;
    for (Text rest = location.source->text; rest.length > 0; location.line++) {
        Text text = take_line(&rest);
        const char *line = string_copy(arena, text.bytes, text.length);
        if (rule && strncmp(line, indent, strlen(indent)) == 0)
            rule->text = string_format(arena, "%s%s%s", rule->text, *rule->text ? "\n" : "",
                                       line + strlen(indent));
        else if (line[0] == '[')
            guards = words_split(arena, line, "[ ]");
        else if (line[0] != '#' && line[0] != '\0')
            rule = add_rule(grammar, line, guards, location);
    }
}

Grammar *grammar_read(Session *session, const char *path) {
    Grammar *grammar = ARENA_NEW(session->arena, Grammar);
    grammar->session = session;
    grammar_extend(grammar, path);
    return grammar;
}

// SplitMix64.
static uint64_t random_below(Generator *generator, uint64_t bound) {
    uint64_t bits = generator->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return (bits ^ (bits >> 31)) % bound;
}

static int *count_of(Generator *generator, Table *counts, Text name) {
    int *count = table_get(counts, name);
    if (!count) {
        count = ARENA_NEW(generator->arena, int);
        table_set(generator->arena, counts, name, count);
    }
    return count;
}

static Text name_at(const char *text) {
    return (Text){text, strspn(text, NAME_LETTERS)};
}

static bool is_allowed(Generator *generator, const Rule *rule) {
    VECTOR_EACH (guard, &rule->guards) {
        bool is_negated = **guard == '!';
        bool is_set = *count_of(generator, &generator->flags, text_of(*guard + is_negated)) > 0;
        if (is_set == is_negated)
            return false;
    }
    return true;
}

static bool is_shallow(Generator *generator, const Rule *rule) {
    for (const char *mark = rule->text; (mark = strchr(mark, '$'));)
        if (*count_of(generator, &generator->active, name_at(++mark)) >= NESTING_LIMIT)
            return false;
    return true;
}

static const Rule *choose(Generator *generator, const Rules *rules, bool must_be_shallow) {
    const Rule *chosen = NULL;
    uint64_t total = 0;
    VECTOR_EACH (rule, rules) {
        if (!is_allowed(generator, rule) || (must_be_shallow && !is_shallow(generator, rule)))
            continue;
        total += rule->weight;
        if (random_below(generator, total) < rule->weight)
            chosen = rule;
    }
    return chosen;
}

static const char *expand_rule(Generator *generator, const Rule *rule);

// With a separator, expands every rule that is allowed; without, one.
static const char *expand_symbol(Generator *generator, Text name, const char *separator,
                                 Location used_at) {
    Session *session = generator->grammar->session;
    const Rules *rules = table_get(&generator->grammar->symbols, name);
    if (!rules)
        fail_at(session, used_at, "unknown symbol '%.*s'", (int)name.length, name.bytes);
    if (++generator->depth > DEPTH_LIMIT)
        fail_at(session, used_at, "this rule expands without end");
    int *active = count_of(generator, &generator->active, name);
    ++*active;
    const char *text = "";
    if (separator) {
        VECTOR_EACH (rule, rules)
            if (is_allowed(generator, rule))
                text = string_format(generator->arena, "%s%s%s", text, *text ? separator : "",
                                     expand_rule(generator, rule));
    } else {
        const Rule *rule = choose(generator, rules, true);
        rule = rule ? rule : choose(generator, rules, false);
        if (!rule)
            fail_at(session, used_at, "no rule of '%.*s' is allowed here", (int)name.length,
                    name.bytes);
        text = expand_rule(generator, rule);
    }
    --*active;
    generator->depth--;
    return text;
}

// One use of a rule.
typedef struct Use {
    const Rule *rule;
    const char *next;
    unsigned number;
    const char *bound['z' - 'a' + 1];
} Use;

// Gives the text for what follows a $, and passes it.
static const char *expand_mark(Generator *generator, Use *use) {
    char sigil = strchr("#+-?*&", *use->next) && *use->next ? *use->next++ : '\0';
    if (sigil == '#')
        return string_format(generator->arena, "%u", use->number);
    Text name = name_at(use->next);
    use->next += name.length;
    if (sigil == '*' || sigil == '&')
        return expand_symbol(generator, name, sigil == '*' ? "\n" : "", use->rule->location);
    if (sigil) {
        int change = sigil == '-' ? -1 : sigil == '+' || random_below(generator, 5) < 2;
        *count_of(generator, &generator->flags, name) += change;
        return "";
    }
    if (use->next[0] != '\'' || !islower((unsigned char)use->next[1]))
        return expand_symbol(generator, name, NULL, use->rule->location);
    const char **bound = &use->bound[use->next[1] - 'a'];
    use->next += 2;
    if (!*bound)
        *bound = expand_symbol(generator, name, NULL, use->rule->location);
    return *bound;
}

static const char *expand_rule(Generator *generator, const Rule *rule) {
    Arena *arena = generator->arena;
    Use use = {.rule = rule, .next = rule->text, .number = ++generator->use_count};
    VECTOR(char) text = {0};
    size_t indentation = strspn(use.next, " ");
    while (*use.next) {
        char letter = *use.next++;
        if (letter == '\n')
            indentation = strspn(use.next, " ");
        if (letter != '$' || *use.next == '{') {
            VECTOR_PUSH(arena, &text, letter);
            continue;
        }
        for (const char *part = expand_mark(generator, &use); *part; part++) {
            VECTOR_PUSH(arena, &text, *part);
            for (size_t i = 0; *part == '\n' && i < indentation; i++)
                VECTOR_PUSH(arena, &text, ' ');
        }
    }
    VECTOR_PUSH(arena, &text, '\0');
    return text.items;
}

Text grammar_generate(const Grammar *grammar, Arena *arena, uint64_t seed, Words flags) {
    Generator generator = {.grammar = grammar, .arena = arena, .state = seed};
    VECTOR_EACH (flag, &flags)
        *count_of(&generator, &generator.flags, text_of(*flag)) = 1;
    Words lines = words_split(
        arena, expand_symbol(&generator, text_of("program"), NULL, (Location){0}), "\n");
    Words kept = {0};
    VECTOR_EACH (line, &lines)
        if ((*line)[strspn(*line, " ")] != '\0')
            VECTOR_PUSH(arena, &kept, *line);
    return lines_join(arena, kept);
}
