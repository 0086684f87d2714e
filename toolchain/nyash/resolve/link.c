// Joins the files into one program: their declarations, and what each box inherits.
#include "mir/externs.h"
#include "mir/resolve.h"
#include "nyash/resolve/names.h"

typedef struct Linker {
    Nyash *nyash;
    Session *session;
    Table builtin_methods;
    Table private_boxes; // Of .mir files, by private_key().
} Linker;

void ny_index_box(Nyash *nyash, Table *index, const char *name, Box *box) {
    Boxes *boxes = table_get(index, text_of(name));
    if (!boxes) {
        boxes = ARENA_NEW(nyash->session->arena, Boxes);
        table_set(nyash->session->arena, index, text_of(name), boxes);
    }
    VECTOR_PUSH(nyash->session->arena, boxes, box);
}

// Declarations from .mir files and plugins.

static const char *private_key(Linker *linker, const char *box, Location at) {
    return string_format(linker->session->arena, "%s\n%s", at.source->path, box);
}

static void adopt_box(Linker *linker, MirBox *mir) {
    Nyash *nyash = linker->nyash;
    Box *box = ny_box_new(linker->session, ny_file_of(nyash, mir->location.source),
                          mir->is_static ? BOX_STATIC : BOX_ORDINARY, mir->name, mir->location);
    box->mir = mir;
    VECTOR_EACH (name, &mir->own_fields)
        ny_box_add_field(linker->session, box, *name, mir->location);
    VECTOR_EACH (name, &mir->parent_names)
        VECTOR_PUSH(linker->session->arena, &box->parent_names,
                    ny_node_named(linker->session, NODE_NAME, mir->location, *name, NULL));
    VECTOR_PUSH(linker->session->arena, &linker->nyash->all_boxes, box);
    if (mir->is_private)
        set_add(nyash, &linker->private_boxes, private_key(linker, mir->name, mir->location));
    else
        ny_declare(nyash, &nyash->boxes, mir->name, mir->location, box);
    if (mir->plugin)
        ny_declare(nyash, &nyash->boxes,
                   string_format(linker->session->arena, "%s.%s", mir->plugin->name, mir->name),
                   mir->location, box);
}

static void adopt_function(Linker *linker, MirFunction *mir) {
    Nyash *nyash = linker->nyash;
    if (mir->is_private)
        return;
    if (mir->owner_name) {
        Box *box = ny_look_up(nyash, &nyash->boxes, mir->owner_name, mir->location);
        if (box &&
            !set_has(&linker->private_boxes, private_key(linker, mir->owner_name, mir->location)))
            ny_box_add_method(linker->session, box, mir->method_name, mir->location, NULL)->mir =
                mir;
        return;
    }
    const Function *earlier = ny_find_foremost_function(nyash, mir->name);
    if (earlier && earlier->mir && mir_repeats(earlier->mir, mir))
        return;
    Function *function = ARENA_NEW(linker->session->arena, Function);
    *function = (Function){.name = mir->name, .location = mir->location, .mir = mir};
    ny_declare_function(nyash, function);
}

// Declarations from Nyash files.

static void declare_box(Linker *linker, Box *box) {
    Nyash *nyash = linker->nyash;
    VECTOR_PUSH(linker->session->arena, &linker->nyash->all_boxes, box);
    if (box->kind != BOX_GLOBAL) {
        ny_declare(nyash, &nyash->boxes, box->name, box->location, box);
        if (box->file->is_standard)
            table_set(linker->session->arena, &nyash->standard_boxes, text_of(box->name), box);
        if (box->file->is_standard && string_equal(box->name, "FutureBox"))
            nyash->future = box;
        if (box->file->is_standard && string_equal(box->name, "FileBox"))
            nyash->file_box = box;
        return;
    }
    ny_declare(nyash, &nyash->globals, box->fields.items[0]->name, box->location, box);
}

static void declare_functions(Linker *linker, const File *file) {
    Nyash *nyash = linker->nyash;
    VECTOR_EACH (function, &file->functions)
        ny_declare_function(nyash, *function);
}

Files ny_files_by_precedence(const Nyash *nyash) {
    Files files = {0};
    for (int rank = 0; rank < 3; rank++)
        VECTOR_EACH (file, &nyash->files)
            if (((*file)->is_standard ? 2 : (*file)->is_imported) == rank)
                VECTOR_PUSH(nyash->session->arena, &files, *file);
    return files;
}

// Inheritance.

static void report_unknown_parent(Nyash *nyash, const Node *name) {
    Suggestion suggestion = {.wanted = name->name};
    ny_suggest_from(&suggestion, &nyash->boxes);
    if (ny_find_type(nyash, name->name, name->location).kind != MIR_TYPE_ANY)
        error_at(nyash->session, name->location,
                 "a box cannot delegate to the built-in '%s'; keep one in a field", name->name);
    else if (!ny_is_lost(nyash, name->name))
        error_at(nyash->session, name->location, "unknown box '%s'%s", name->name,
                 ny_name_advice(nyash, &suggestion));
    nyash->has_lost_declarations = true;
}

static void link_parents(Linker *linker, Box *box) {
    Nyash *nyash = linker->nyash;
    if (box->enumeration)
        VECTOR_PUSH(linker->session->arena, &box->parents, box->enumeration);
    VECTOR_EACH (each, &box->parent_names) {
        const Node *name = *each;
        Box *parent = ny_find_box(nyash, name->name, NULL, name->location);
        if (parent && parent->kind != BOX_INTERFACE)
            VECTOR_PUSH(linker->session->arena, &box->parents, parent);
        if (!parent && box->file->is_nyash)
            report_unknown_parent(nyash, name);
    }
    VECTOR_EACH (parent, &box->parents)
        (*parent)->has_children = true;
}

static void extend_lineage(Linker *linker, Box *box, Box *ancestor) {
    VECTOR_EACH (known, &box->lineage)
        if (*known == ancestor) {
            if (ancestor == box)
                fail_at(linker->session, box->location, "'%s' delegates to itself", box->name);
            return;
        }
    if (box->lineage.count > MIR_INHERITANCE_LIMIT)
        fail_at(linker->session, box->location, "'%s' has more than %d ancestors", box->name,
                MIR_INHERITANCE_LIMIT);
    VECTOR_PUSH(linker->session->arena, &box->lineage, ancestor);
    VECTOR_EACH (parent, &ancestor->parents)
        extend_lineage(linker, box, *parent);
}

bool ny_has_initialisers(const Box *box) {
    VECTOR_EACH (ancestor, &box->lineage)
        VECTOR_EACH (field, &(*ancestor)->fields)
            if ((*field)->initial && !(*field)->is_only_static)
                return true;
    return false;
}

// Members.

static void link_fields(Linker *linker, Box *box) {
    Nyash *nyash = linker->nyash;
    VECTOR_EACH (each, &box->fields) {
        Field *field = *each;
        const char *receiver = table_get(&nyash->receivers, text_of(field->name));
        field->is_only_static = field->is_static && receiver && string_equal(receiver, box->name);
        if (field->kind == FIELD_WEAK)
            ny_index_box(nyash, &nyash->weak_fields, field->name, box);
        if (field->kind == FIELD_COMPUTED)
            ny_index_box(nyash, &nyash->computed_fields, field->name, box);
    }
}

// Gives false if a later method with as many parameters replaces it. There is only one `main`.
static bool enter_method(Linker *linker, Box *box, Function *method) {
    Function *later = table_get(&box->methods_by_name, text_of(method->name));
    if (later)
        return !string_equal(method->name, "main") && ny_add_overload(later, method);
    table_set(linker->session->arena, &box->methods_by_name, text_of(method->name), method);
    return true;
}

static void link_methods(Linker *linker, Box *box) {
    Nyash *nyash = linker->nyash;
    for (size_t i = box->methods.count; i-- > 0;) {
        Function *method = box->methods.items[i];
        if (!enter_method(linker, box, method))
            continue;
        method->is_linked = true;
        if (string_equal(method->name, "values") && ny_accepts_arguments(method, 0))
            VECTOR_PUSH(linker->session->arena, &nyash->collections, box);
        if (string_equal(method->name, "equals") && ny_accepts_arguments(method, 1))
            VECTOR_PUSH(linker->session->arena, &nyash->comparers, box);
        if (string_equal(method->name, "birth"))
            VECTOR_PUSH(linker->session->arena, &box->births, method);
        else if (box->kind == BOX_STATIC && !box->file->is_standard && !method->first_overload)
            ny_index_box(nyash, &nyash->static_methods, method->name, box);
    }
}

// A method hides a field from calls, also in a parent that the field comes from.
static void index_callable_fields(Linker *linker) {
    Table hidden = {0};
    VECTOR_EACH (box, &linker->nyash->all_boxes)
        VECTOR_EACH (ancestor, &(*box)->lineage)
            VECTOR_EACH (field, &(*ancestor)->fields)
                if (ny_find_method(*box, (*field)->name) ||
                    set_has(&linker->builtin_methods, (*field)->name))
                    table_set(linker->session->arena, &hidden, TABLE_KEY(*field), *field);
    VECTOR_EACH (box, &linker->nyash->all_boxes)
        VECTOR_EACH (field, &(*box)->fields)
            if ((*box)->file->is_nyash && (*box)->kind != BOX_INTERFACE &&
                !table_get(&hidden, TABLE_KEY(*field)))
                ny_index_box(linker->nyash, &linker->nyash->callable_fields, (*field)->name, *box);
}

static bool has_plain_method(const Box *box, const char *name) {
    const Function *method = ny_choose_method(box, name, 0);
    return method && ny_accepts_arguments(method, 0);
}

// The two methods may come from different ancestors.
static bool is_stream(const Box *box) {
    return box->kind != BOX_INTERFACE && has_plain_method(box, "hasNext") &&
           has_plain_method(box, "next");
}

static void index_function_prefixes(Nyash *nyash) {
    VECTOR_EACH (name, &nyash->functions.names)
        for (const char *dot = strchr(*name, '.'); dot; dot = strchr(dot + 1, '.'))
            table_set(nyash->session->arena, &nyash->function_prefixes,
                      (Text){*name, (size_t)(dot - *name)}, *name);
}

// Every value has `equals`, so a field of that name comes first, as a method does.
static void list_builtin_methods(Linker *linker) {
    for (size_t i = 0; i < builtin_count; i++)
        if (builtins[i].receiver != BUILTIN_NONE && builtins[i].receiver != BUILTIN_FIBER &&
            !string_equal(builtins[i].name, "equals"))
            set_add(linker->nyash, &linker->builtin_methods, builtins[i].name);
}

void ny_link_program(Nyash *nyash) {
    Linker linker = {.nyash = nyash, .session = nyash->session};
    list_builtin_methods(&linker);
    VECTOR_EACH (box, &nyash->program->boxes)
        adopt_box(&linker, *box);
    VECTOR_EACH (file, &nyash->files)
        VECTOR_EACH (box, &(*file)->boxes)
            declare_box(&linker, *box);
    VECTOR_EACH (function, &nyash->program->functions)
        adopt_function(&linker, *function);
    VECTOR_EACH (file, &nyash->files)
        VECTOR_EACH (function, &(*file)->externs)
            adopt_function(&linker, *function);
    Files files = ny_files_by_precedence(nyash);
    VECTOR_EACH (file, &files)
        declare_functions(&linker, *file);
    VECTOR_EACH (box, &nyash->all_boxes)
        link_parents(&linker, *box);
    VECTOR_EACH (box, &nyash->all_boxes)
        extend_lineage(&linker, *box, *box);
    VECTOR_EACH (box, &nyash->all_boxes) {
        if ((*box)->kind == BOX_INTERFACE)
            continue;
        link_fields(&linker, *box);
        link_methods(&linker, *box);
        if ((*box)->enumeration)
            ny_index_box(nyash, &nyash->variants, (*box)->variant, *box);
    }
    VECTOR_EACH (box, &nyash->all_boxes)
        if (is_stream(*box))
            VECTOR_PUSH(nyash->session->arena, &nyash->streams, *box);
    index_callable_fields(&linker);
    Boxes closures = boxes_with(&nyash->callable_fields, "equals");
    VECTOR_EACH (box, &closures)
        VECTOR_PUSH(nyash->session->arena, &nyash->comparers, *box);
    index_function_prefixes(nyash);
}
