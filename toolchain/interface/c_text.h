// Pieces of C for the generated files, which C and C++ both accept whatever the source's names.
#pragma once

#include "mir/program.h"

typedef struct Writer {
    FILE *stream;
    Session *session;
    Arena *arena;
    const char *prefix; // The plugin's or library's name, with which each C name starts.
    Table taken;        // The C names given out so far.
} Writer;

void put_c(Writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void put_banner(Writer *writer);
void put_header_start(Writer *writer, const char *guard_suffix, const char *include);
void put_header_end(Writer *writer);

// Writes `head(item, item)`, on several lines if need be.
void put_c_list(Writer *writer, const char *head, MirNames items);

void require_identifier(Writer *writer, const char *name, Location location);

// Gives `prefix_name`, and fails if that is no identifier or has been claimed before.
const char *claim_name(Writer *writer, const char *name, Location location);

// A name for a C parameter that is like the source's, and not among `others`.
const char *c_parameter_name(Writer *writer, const char *name, MirNames others);

// `type name`, with no space after a star.
const char *c_declaration(Writer *writer, const char *type, const char *name);

const char *c_string_literal(Writer *writer, Text text);

// An initialiser of a mir14_type. `own_box` is its number if it is the plugin's own box, or -1.
const char *c_type_descriptor(Writer *writer, MirType type, ptrdiff_t own_box);

// How a value crosses the boundary: its C type, and its member of mir14_slot.
typedef struct Passing {
    const char *type;
    const char *member;
} Passing;

// int, float and bool cross as themselves, and all else as a mir14_value.
bool c_is_scalar(MirType type);
Passing c_scalar_or_value(MirType type);
