// What the two halves of the .tmd reader share: declarations.c and rules.c.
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

// These two read what follows their keyword.
void read_machine_rule(MachineReader *reader);
void read_machine_step(MachineReader *reader);

void check_machine_steps(const MachineReader *reader);
