// Joins the files into one program: names, inheritance, and a place in MIR for each declaration.
#include "mir/build.h"
#include "mir/resolve.h"
#include "nyash/resolve/names.h"

typedef struct Linker {
    Nyash *nyash;
    Session *session;
    Table box_names; // These two hold the names that are taken in MIR.
    Table function_names;
    Table builtin_methods;
    Table private_boxes; // Of .mir files, by private_key().
} Linker;

static void index_box(Linker *linker, Table *index, const char *name, Box *box) {
    Boxes *boxes = table_get(index, text_of(name));
    if (!boxes) {
        boxes = ARENA_NEW(linker->session->arena, Boxes);
        table_set(linker->session->arena, index, text_of(name), boxes);
    }
    VECTOR_PUSH(linker->session->arena, boxes, box);
}

static const char *claim_name(Linker *linker, Table *taken, const char *name, const File *file) {
    Arena *arena = linker->session->arena;
    const char *claimed = name;
    if (set_has(taken, claimed) && file->is_standard)
        claimed = string_format(arena, "std:%s", name);
    for (int number = 2; set_has(taken, claimed); number++)
        claimed = string_format(arena, "%s:%d", name, number);
    set_add(linker->nyash, taken, claimed);
    return claimed;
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
    set_add(nyash, &linker->box_names, mir->name);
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
    Function *function = ARENA_NEW(linker->session->arena, Function);
    *function = (Function){.name = mir->name, .location = mir->location, .mir = mir};
    set_add(nyash, &linker->function_names, mir->name);
    ny_declare(nyash, &nyash->functions, mir->name, mir->location, function);
}

static bool reveals_lifetimes(const Builtin *builtin) {
    return builtin->receiver == BUILTIN_NONE &&
           (builtin->result == BUILTIN_WEAK || builtin->result == BUILTIN_FOREIGN);
}

static bool lifetimes_matter(Nyash *nyash) {
    VECTOR_EACH (function, &nyash->program->functions)
        VECTOR_EACH (block, &(*function)->blocks)
            VECTOR_EACH (instruction, &(*block)->instructions)
                if (instruction->opcode == MIR_CALL && instruction->name)
                    set_add(nyash, &nyash->mentions, instruction->name);
    for (size_t i = 0; i < builtin_count; i++)
        if (reveals_lifetimes(&builtins[i]) && set_has(&nyash->mentions, builtins[i].name))
            return true;
    return nyash->program->plugins.count > 0;
}

// Declarations from Nyash files.

static void declare_box(Linker *linker, Box *box) {
    Nyash *nyash = linker->nyash;
    VECTOR_PUSH(linker->session->arena, &linker->nyash->all_boxes, box);
    if (box->kind != BOX_GLOBAL) {
        ny_declare(nyash, &nyash->boxes, box->name, box->location, box);
        if (box->file->is_standard && string_equal(box->name, "FutureBox"))
            nyash->future = box;
        if (box->file->is_standard && string_equal(box->name, "FileBox"))
            nyash->file_box = box;
        return;
    }
    VECTOR_EACH (field, &box->fields)
        ny_declare(nyash, &nyash->globals, (*field)->name, (*field)->location, box);
}

static void add_mir_boxes(Linker *linker, const File *file) {
    VECTOR_EACH (each, &file->boxes) {
        Box *box = *each;
        if (box->kind == BOX_INTERFACE)
            continue;
        box->mir = mir_add_box(linker->nyash->program, box->name, box->location);
        box->mir->is_static = box->kind == BOX_STATIC || box->kind == BOX_GLOBAL;
    }
}

// Static boxes are born in this order: a file's after those of its imports, in either language.
static void order_boxes(Linker *linker) {
    MirProgram *program = linker->nyash->program;
    __typeof__(program->boxes) others = program->boxes;
    program->boxes = (__typeof__(others)){0};
    size_t next = 0;
    VECTOR_EACH (file, &linker->nyash->files) {
        while (next < (*file)->boxes_before)
            VECTOR_PUSH(linker->session->arena, &program->boxes, others.items[next++]);
        add_mir_boxes(linker, *file);
    }
    while (next < others.count)
        VECTOR_PUSH(linker->session->arena, &program->boxes, others.items[next++]);
}

// Where names clash, the files given to the tool keep theirs.
static int naming_rank(const File *file) {
    return file->is_standard ? 2 : file->is_imported;
}

static void name_declarations(Linker *linker, const File *file) {
    Nyash *nyash = linker->nyash;
    VECTOR_EACH (box, &file->boxes)
        if ((*box)->mir)
            (*box)->mir->name = claim_name(linker, &linker->box_names, (*box)->name, file);
    VECTOR_EACH (each, &file->functions) {
        Function *function = *each;
        ny_declare(nyash, &nyash->functions, function->name, function->location, function);
        function->mir = mir_add_function(
            nyash->program, NULL, claim_name(linker, &linker->function_names, function->name, file),
            function->location);
    }
}

// Inheritance.

static void link_parents(Linker *linker, Box *box) {
    Nyash *nyash = linker->nyash;
    if (box->enumeration)
        VECTOR_PUSH(linker->session->arena, &box->parents, box->enumeration);
    VECTOR_EACH (each, &box->parent_names) {
        const Node *name = *each;
        Box *parent = ny_find_box(nyash, name->name, NULL, name->location);
        if (parent && parent->kind != BOX_INTERFACE)
            VECTOR_PUSH(linker->session->arena, &box->parents, parent);
        if (parent || !box->file->is_nyash)
            continue;
        if (ny_find_type(nyash, name->name, name->location).kind != MIR_TYPE_ANY)
            fail_at(linker->session, name->location,
                    "a box cannot delegate to the built-in '%s'; keep one in a field", name->name);
        Suggestion suggestion = {.wanted = name->name};
        ny_suggest_from(&suggestion, &nyash->boxes);
        fail_at(linker->session, name->location, "unknown box '%s'%s", name->name,
                ny_name_advice(nyash, &suggestion));
    }
    VECTOR_EACH (parent, &box->parents) {
        (*parent)->has_children = true;
        if (box->file->is_nyash && box->mir)
            VECTOR_PUSH(linker->session->arena, &box->mir->parent_names, (*parent)->mir->name);
    }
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
            if ((*field)->initial)
                return true;
    return false;
}

// Members.

static void link_fields(Linker *linker, Box *box) {
    Nyash *nyash = linker->nyash;
    VECTOR_EACH (each, &box->fields) {
        const Field *field = *each;
        if (field->kind == FIELD_WEAK)
            index_box(linker, &nyash->weak_fields, field->name, box);
        if (field->kind == FIELD_COMPUTED)
            index_box(linker, &nyash->computed_fields, field->name, box);
        else if (box->file->is_nyash)
            VECTOR_PUSH(linker->session->arena, &box->mir->own_fields, field->name);
    }
}

static bool is_replaced(const Box *box, const Function *method) {
    if (!string_equal(method->name, "birth"))
        return set_has(&box->methods_by_name, method->name);
    VECTOR_EACH (birth, &box->births)
        if (method->body && ny_accepts_arguments(*birth, method->parameters.count))
            return true;
    return false;
}

// Field initialisers run once, whichever births run. So where a child may call a birth, that birth
// goes without them, under another name.
static const char *mir_method_name(Linker *linker, const Function *method) {
    if (string_equal(method->name, "birth") && method->box->has_children &&
        ny_has_initialisers(method->box))
        return string_format(linker->session->arena, "birth:%zu", method->parameters.count);
    return method->name;
}

static void link_methods(Linker *linker, Box *box) {
    Nyash *nyash = linker->nyash;
    for (size_t i = box->methods.count; i-- > 0;) {
        Function *method = box->methods.items[i];
        if (is_replaced(box, method))
            continue;
        method->is_linked = true;
        table_set(linker->session->arena, &box->methods_by_name, text_of(method->name), method);
        if (string_equal(method->name, "values") && ny_accepts_arguments(method, 0))
            VECTOR_PUSH(linker->session->arena, &nyash->collections, box);
        if (string_equal(method->name, "birth"))
            VECTOR_PUSH(linker->session->arena, &box->births, method);
        else if (box->kind == BOX_STATIC && !box->file->is_standard)
            index_box(linker, &nyash->static_methods, method->name, box);
    }
    VECTOR_EACH (method, &box->methods)
        if ((*method)->is_linked && (*method)->body)
            (*method)->mir =
                mir_add_function(nyash->program, box->mir->name, mir_method_name(linker, *method),
                                 (*method)->location);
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
            if ((*box)->file->is_nyash && (*box)->mir && !table_get(&hidden, TABLE_KEY(*field)))
                index_box(linker, &linker->nyash->callable_fields, (*field)->name, *box);
}

static void reserve_builtin_names(Linker *linker) {
    for (MirTypeKind kind = MIR_TYPE_ANY; kind <= MIR_TYPE_CSTRING; kind++)
        if (kind != MIR_TYPE_NAMED)
            set_add(linker->nyash, &linker->box_names, mir_type_name((MirType){.kind = kind}));
    for (size_t i = 0; i < builtin_count; i++)
        if (builtins[i].receiver != BUILTIN_NONE)
            set_add(linker->nyash, &linker->builtin_methods, builtins[i].name);
}

void ny_link_program(Nyash *nyash) {
    Linker linker = {.nyash = nyash, .session = nyash->session};
    nyash->lifetimes_matter = lifetimes_matter(nyash);
    reserve_builtin_names(&linker);
    VECTOR_EACH (box, &nyash->program->boxes)
        adopt_box(&linker, *box);
    VECTOR_EACH (file, &nyash->files)
        VECTOR_EACH (box, &(*file)->boxes)
            declare_box(&linker, *box);
    order_boxes(&linker);
    VECTOR_EACH (function, &nyash->program->functions)
        adopt_function(&linker, *function);
    for (int rank = 0; rank < 3; rank++)
        VECTOR_EACH (file, &nyash->files)
            if (naming_rank(*file) == rank)
                name_declarations(&linker, *file);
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
            index_box(&linker, &nyash->variants, (*box)->variant, *box);
    }
    index_callable_fields(&linker);
}

void ny_rename_function(Nyash *nyash, MirFunction *renamed) {
    const char *old_name = renamed->name;
    renamed->name = string_format(nyash->session->arena, "%s:own", old_name);
    VECTOR_EACH (function, &nyash->program->functions)
        VECTOR_EACH (block, &(*function)->blocks)
            VECTOR_EACH (call, &(*block)->instructions)
                if ((call->form == MIR_CALL_FUNCTION || call->form == MIR_CALL_BIND) &&
                    !call->builtin && string_equal(call->name, old_name))
                    call->name = renamed->name;
}

void ny_protect_builtins(Nyash *nyash) {
    VECTOR_EACH (each, &nyash->program->functions) {
        MirFunction *function = *each;
        if (!set_has(&nyash->builtins_used, function->name) || function->is_private)
            continue;
        if (function->is_exported || function->kind != MIR_FUNCTION_DEFINED)
            fail_at(nyash->session, function->location,
                    "'%s' would replace a built-in function that Nyash code needs", function->name);
        ny_rename_function(nyash, function);
    }
}
