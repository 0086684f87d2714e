// What Nyash's sources declare, beyond what became MIR: the methods that nothing calls, computed
// fields, and the methods that std/ gives to built-in values.
#pragma once

#include "nyash/resolve/resolve.h"

typedef struct Member {
    const char *name;
    bool is_field;
    size_t argument_count;  // Of a method.
    const Builtin *builtin; // Or NULL.
} Member;

typedef VECTOR(Member) MemberList;

typedef struct Declarations {
    Table by_box;   // From the MirBox of each Nyash box to its own MemberList.
    Table variants; // The set of the MirBoxes of enums' values.
    MemberList of_arrays;
    MemberList of_maps;
    MemberList of_every_value;
    MirNames callable_fields; // `box.name(x)` may call the closure in such a field.
} Declarations;

Declarations gather_declarations(Arena *arena, const Nyash *nyash);

// Whether it is a part of std/ that the program only imports.
bool is_library_source(Nyash *nyash, const Source *source);
// Whether an error may have cost the declaration of the name.
bool is_lost_name(const Nyash *nyash, const char *name);
