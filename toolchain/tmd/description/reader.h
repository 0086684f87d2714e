// What the parts of the .tmd reader share. declarations.c reads a whole description.
#pragma once

#include "tmd/description/machine.h"
#include "tmd/description/tokens.h"

typedef struct MachineReader {
    Session *session;
    Arena *arena;
    const TmdToken *next;
    Machine *machine;
} MachineReader;

static inline bool reader_accept(MachineReader *reader, const char *text) {
    if (!tmd_token_is(reader->next, text))
        return false;
    reader->next++;
    return true;
}

void reader_expect(MachineReader *reader, const char *text);
const TmdToken *reader_word(MachineReader *reader, const char *what);
int64_t reader_number(MachineReader *reader, int64_t least, int64_t most);

// Reads the name of one of `count` things of `size` bytes that each begin with their name, which
// may be NULL, and gives its index. `what` is such a thing, as in "register".
unsigned reader_choice(MachineReader *reader, const char *what, const void *things, size_t count,
                       size_t size);

#define READ_CHOICE(reader, what, things, count)                                                   \
    reader_choice(reader, what, (const void *)(things), count, sizeof((things)[0]))
#define READ_MEMBER(reader, what, vector) READ_CHOICE(reader, what, (vector).items, (vector).count)

// Reads a name that none of the things has, and fails if there are `limit` of them already. `what`
// is their plural.
const char *reader_new_name(MachineReader *reader, const char *what, const void *things,
                            size_t count, size_t size, size_t limit);

#define READ_NEW_NAME(reader, what, vector, limit)                                                 \
    reader_new_name(reader, what, (const void *)(vector).items, (vector).count,                    \
                    sizeof((vector).items[0]), limit)

// patterns.c

typedef VECTOR(const Pattern *) Patterns;

// Gives the index of a new binding, which is of any number until the caller says otherwise.
int rule_add_binding(MachineReader *reader, Rule *rule, const char *name, Location location);

// `type` is what it must give: 'i', 'f', '?' for either, or '\0' for nothing. `depth` starts at 0.
const Pattern *read_pattern(MachineReader *reader, Rule *rule, char type, unsigned depth);

// The pattern with the operands of its commuting operations in every order.
Patterns pattern_reorderings(Arena *arena, const Rule *rule, const Pattern *pattern);

// templates.c

// Adds one template of whole lines, of which there may be none.
void read_template_lines(MachineReader *reader, Rule *rule, bool has_label);
// Adds a template for each view of the rule's operand.
void read_operand_views(MachineReader *reader, Rule *rule);

// rules.c

// These two read what follows their keyword.
void read_machine_rule(MachineReader *reader);
void read_machine_step(MachineReader *reader);

void check_machine_steps(const MachineReader *reader);
