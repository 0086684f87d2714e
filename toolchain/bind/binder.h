// What the parts of the stage share.
#pragma once

#include "bind/bind.h"
#include "support/table.h"

#include <clang-c/Index.h>

// What clang is given to parse: a line that includes the header. It is only in memory.
#define MAIN_FILE "mirbind.c"

typedef VECTOR(CXCursor) Cursors;
typedef VECTOR(const char *) Lines;

typedef enum Section {
    SECTION_FUNCTIONS,
    SECTION_CONSTANTS,
    SECTION_TYPES,
    SECTION_LEFT_OUT,
    SECTION_COUNT,
} Section;

typedef struct Binder {
    Session *session;
    Arena *arena;
    const BindOptions *options;
    CXIndex index;
    CXTranslationUnit unit;
    Table own_files; // The header and its parts, as a set of CXFile.
    Table functions; // By name, to the last declaration in any file, which knows the most.
    Table names;     // Those that are bound, or listed as left out.
    Lines sections[SECTION_COUNT];
} Binder;

// A C type as MIR or std.c spells it; or else `text` is NULL, and `obstacle` names what it is.
typedef struct Spelling {
    const char *text;
    const char *obstacle;
} Spelling;

// Where a type stands decides what a pointer is taken for.
typedef enum Role {
    ROLE_PARAMETER,
    ROLE_RESULT,
    ROLE_FIELD,
    ROLE_IN_CALLBACK,
} Role;

// bind.c

// Copies the string, and disposes of it.
const char *take_string(Binder *binder, CXString string);
const char *name_of(Binder *binder, CXCursor cursor);
// Gives whether the name was free, and MIR can spell it.
bool claim_name(Binder *binder, const char *name);
void add_line(Binder *binder, Section section, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void leave_out(Binder *binder, const char *name, const char *reason);

// header.c

// Parses the header, and then `appendix`. Errors do not end the session.
CXTranslationUnit parse_header(Binder *binder, const char *appendix);
// Sets `unit` and `own_files`. Fails if the header has an error.
void read_header(Binder *binder);
bool is_own(const Binder *binder, CXCursor cursor);
Cursors children_of(Binder *binder, CXCursor parent);
Cursors fields_of(Binder *binder, CXType record);
Lines tokens_of(Binder *binder, CXCursor cursor);

// types.c

Spelling spell_type(Binder *binder, CXType written, Role role);
// "(i32, ptr): i32"
Spelling spell_signature(Binder *binder, CXType function, bool is_callback);
// Writes a constant for each typedef, structure and union that the type is or leads to.
void bind_types_in(Binder *binder, CXType type);

// functions.c

void index_function(Binder *binder, CXCursor declaration);
// Binds the function `c_name` under `name`. Gives false if there is no such function.
bool bind_function(Binder *binder, const char *name, const char *c_name);

// macros.c

void bind_macros(Binder *binder, const Cursors *definitions);
// A macro may only stand in front of a function, so this follows all other declarations.
void list_unbound_macros(Binder *binder, const Cursors *definitions);
