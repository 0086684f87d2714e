// Inheritance: what each box takes from its parents.
#include "mir/names.h"
#include "mir/resolve.h"

typedef struct Inheritance {
    Session *session;
    const Namespace *boxes;
    VECTOR(MirBox *) path;     // The boxes that wait for their parents, the child first.
    const MirBox **claimed_by; // For each box, the latest one to count it as an ancestor.
} Inheritance;

static MirBox *find_parent(const Inheritance *inheritance, const MirBox *box, const char *name) {
    const Source *file = box->location.source;
    MirBox *parent = namespace_find(inheritance->boxes, name, file);
    if (!parent && mir_builtin_box(name) == MIR_TYPE_NAMED)
        namespace_fail(inheritance->boxes, (Suggestion){.wanted = name}, file, box->location);
    if (!parent || parent->plugin)
        fail_at(inheritance->session, box->location, "cannot inherit from '%s', which is %s", name,
                parent ? "a plugin's box" : "built in");
    return parent;
}

static _Noreturn void reject_cycle(const Inheritance *inheritance, size_t start) {
    const MirBox *box = inheritance->path.items[start];
    const char *chain = "";
    for (size_t i = start; i < inheritance->path.count; i++)
        chain = string_format(inheritance->session->arena, "%s%s -> ", chain,
                              inheritance->path.items[i]->name);
    fail_at(inheritance->session, box->location, "box '%s' inherits from itself: %s%s", box->name,
            chain, box->name);
}

static void check_ancestor_count(Session *session, const MirBox *box, size_t count) {
    if (count > MIR_INHERITANCE_LIMIT)
        fail_at(session, box->location, "box '%s' has more than %d ancestors", box->name,
                MIR_INHERITANCE_LIMIT);
}

static void gather_lineage(Inheritance *inheritance, MirBox *box) {
    Arena *arena = inheritance->session->arena;
    VECTOR_PUSH(arena, &box->lineage, box);
    VECTOR_EACH (parent, &box->parents) {
        VECTOR_EACH (ancestor, &(*parent)->lineage) {
            if (inheritance->claimed_by[(*ancestor)->index] != box)
                VECTOR_PUSH(arena, &box->lineage, *ancestor);
            inheritance->claimed_by[(*ancestor)->index] = box;
        }
    }
    check_ancestor_count(inheritance->session, box, box->lineage.count - 1);
}

static void add_field(Arena *arena, MirBox *box, const char *name) {
    if (!table_get(&box->fields_by_name, text_of(name)))
        VECTOR_PUSH(arena, &box->fields, name);
    table_set(arena, &box->fields_by_name, text_of(name), name);
}

static void gather_fields(Session *session, MirBox *box) {
    Arena *arena = session->arena;
    VECTOR_EACH (parent, &box->parents)
        VECTOR_EACH (field, &(*parent)->fields)
            add_field(arena, box, *field);
    Table own = {0};
    VECTOR_EACH (field, &box->own_fields) {
        if (table_get(&own, text_of(*field)))
            fail_at(session, box->location, "box '%s' has two fields named '%s'", box->name,
                    *field);
        table_set(arena, &own, text_of(*field), box);
        add_field(arena, box, *field);
    }
    // The list has stopped moving, so the table can now point into it.
    VECTOR_EACH (field, &box->fields)
        table_set(arena, &box->fields_by_name, text_of(*field), (const void *)field);
}

static void inherit(Inheritance *inheritance, MirBox *box) {
    Session *session = inheritance->session;
    if (box->lineage.count > 0)
        return;
    for (size_t i = 0; i < inheritance->path.count; i++)
        if (inheritance->path.items[i] == box)
            reject_cycle(inheritance, i);
    VECTOR_PUSH(session->arena, &inheritance->path, box);
    check_ancestor_count(session, inheritance->path.items[0], inheritance->path.count - 1);
    VECTOR_EACH (name, &box->parent_names) {
        MirBox *parent = find_parent(inheritance, box, *name);
        inherit(inheritance, parent);
        VECTOR_PUSH(session->arena, &box->parents, parent);
    }
    inheritance->path.count--;
    gather_lineage(inheritance, box);
    gather_fields(session, box);
}

Namespace resolve_boxes(MirProgram *program) {
    Session *session = program->session;
    Namespace boxes = {session, program, .noun = "box"};
    for (uint32_t i = 0; i < program->boxes.count; i++) {
        MirBox *box = program->boxes.items[i];
        box->index = i;
        namespace_declare(&boxes,
                          (Declaration){box->name, box, box->location, box->is_private, NULL});
    }
    Inheritance inheritance = {
        .session = session,
        .boxes = &boxes,
        .claimed_by = ARENA_ARRAY(session->arena, const MirBox *, program->boxes.count),
    };
    VECTOR_EACH (box, &program->boxes)
        inherit(&inheritance, *box);
    return boxes;
}
