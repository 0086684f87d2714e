// What the parts of the MIR JSON writer share: write.c does declarations and write_body.c code.
// Each `put` adds to an object under `key`, or to an array if that is NULL, and gives what it
// added.
#pragma once

#include "mir/program.h"

#include <cJSON.h>

typedef struct Writer {
    Session *session;
    Arena *arena;
    Table scopes;        // By Source.
    Table latest_scopes; // By path.
    cJSON *instructions;
    MirRegister next_register; // For constants: the first number that the function does not use.
} Writer;

cJSON *put(Writer *writer, cJSON *parent, const char *key, cJSON *item);
cJSON *put_object(Writer *writer, cJSON *parent, const char *key);
cJSON *put_array(Writer *writer, cJSON *parent, const char *key);
cJSON *put_integer(Writer *writer, cJSON *parent, const char *key, int64_t value);
cJSON *put_text(Writer *writer, cJSON *parent, const char *key, Text text);
cJSON *put_name(Writer *writer, cJSON *parent, const char *key, const char *name);
void put_flag(Writer *writer, cJSON *parent, const char *key, bool is_set);
void put_loc(Writer *writer, cJSON *parent, Location location);
void put_type(Writer *writer, cJSON *parent, const char *key, MirType type);
// The name under which `function`, which may be NULL for a built-in one, is declared or called.
void put_function_name(Writer *writer, cJSON *parent, const char *name,
                       const MirFunction *function);

void put_blocks(Writer *writer, cJSON *parent, const MirFunction *function);
