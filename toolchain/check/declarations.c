#include "check/declarations.h"

#include "nyash/resolve/names.h"

static void add_box(Arena *arena, Declarations *declarations, const Nyash *nyash, const Box *box) {
    MemberList *members = ARENA_NEW(arena, MemberList);
    table_set(arena, &declarations->by_box, TABLE_KEY(box->mir), members);
    if (box->enumeration)
        table_set(arena, &declarations->variants, TABLE_KEY(box->mir), box);
    VECTOR_EACH (method, &box->methods)
        VECTOR_PUSH(arena, members,
                    (Member){(*method)->name, .argument_count = (*method)->parameters.count});
    VECTOR_EACH (field, &box->fields) {
        VECTOR_PUSH(arena, members, (Member){(*field)->name, .is_field = true});
        if (boxes_with(&nyash->callable_fields, (*field)->name).count > 0)
            VECTOR_PUSH(arena, &declarations->callable_fields, (*field)->name);
    }
}

Declarations gather_declarations(Arena *arena, const Nyash *nyash) {
    Declarations declarations = {0};
    VECTOR_EACH (box, &nyash->all_boxes)
        if ((*box)->mir && (*box)->file->is_nyash)
            add_box(arena, &declarations, nyash, *box);
    for (size_t i = 0; i < library_method_count && nyash->files.count > 0; i++) {
        const LibraryMethod *method = &library_methods[i];
        MemberList *members = method->receiver == MIR_TYPE_ARRAY ? &declarations.of_arrays
                              : method->receiver == MIR_TYPE_MAP ? &declarations.of_maps
                                                                 : &declarations.of_every_value;
        VECTOR_PUSH(arena, members,
                    (Member){method->name, .argument_count = method->argument_count});
    }
    return declarations;
}

bool is_library_source(Nyash *nyash, const Source *source) {
    const File *file = ny_file_of(nyash, source);
    return file->is_standard && !file->is_given;
}

bool is_lost_name(const Nyash *nyash, const char *name) {
    return ny_is_lost(nyash, name);
}
