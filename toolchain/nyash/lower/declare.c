// A place and a name in the MIR program for each Nyash declaration.
#include "mir/externs.h"
#include "nyash/lower/builder.h"

static const char *claim_name(Nyash *nyash, Table *taken, const char *name, const File *file) {
    Arena *arena = nyash->session->arena;
    const char *claimed = name;
    if (set_has(taken, claimed) && file->is_standard)
        claimed = string_format(arena, "std:%s", name);
    for (int number = 2; set_has(taken, claimed); number++)
        claimed = string_format(arena, "%s:%d", name, number);
    set_add(nyash, taken, claimed);
    return claimed;
}

static void add_statics(Nyash *nyash, Box *box) {
    VECTOR_EACH (field, &box->fields) {
        if (!(*field)->is_static)
            continue;
        if (!box->statics)
            box->statics = mir_add_box(nyash->program, box->name, box->location);
        box->statics->is_static = true;
        VECTOR_PUSH(nyash->session->arena, &box->statics->own_fields, (*field)->name);
    }
}

static void add_mir_boxes(Nyash *nyash, const File *file) {
    VECTOR_EACH (each, &file->boxes) {
        Box *box = *each;
        if (box->kind == BOX_INTERFACE)
            continue;
        box->mir = mir_add_box(nyash->program, box->name, box->location);
        box->mir->is_static = box->kind == BOX_STATIC || box->kind == BOX_GLOBAL;
        add_statics(nyash, box);
    }
}

// Static boxes are born in this order: a file's after those of its imports, in either language.
static void order_boxes(Nyash *nyash) {
    MirProgram *program = nyash->program;
    __typeof__(program->boxes) others = program->boxes;
    program->boxes = (__typeof__(others)){0};
    size_t next = 0;
    VECTOR_EACH (file, &nyash->files) {
        while (next < (*file)->boxes_before)
            VECTOR_PUSH(nyash->session->arena, &program->boxes, others.items[next++]);
        add_mir_boxes(nyash, *file);
    }
    while (next < others.count)
        VECTOR_PUSH(nyash->session->arena, &program->boxes, others.items[next++]);
}

static void name_boxes(Nyash *nyash, Files files) {
    Table taken = {0};
    for (MirTypeKind kind = MIR_TYPE_ANY; kind <= MIR_TYPE_CSTRING; kind++)
        if (kind != MIR_TYPE_NAMED)
            set_add(nyash, &taken, mir_type_name((MirType){.kind = kind}));
    VECTOR_EACH (box, &nyash->all_boxes)
        if (!(*box)->file->is_nyash)
            set_add(nyash, &taken, (*box)->name);
    VECTOR_EACH (file, &files)
        VECTOR_EACH (box, &(*file)->boxes) {
            if ((*box)->mir)
                (*box)->mir->name = claim_name(nyash, &taken, (*box)->name, *file);
            if ((*box)->statics)
                (*box)->statics->name =
                    string_format(nyash->session->arena, "static:%s", (*box)->mir->name);
        }
}

static void add_functions(Nyash *nyash, Files files) {
    Table taken = {0};
    VECTOR_EACH (file, &files)
        VECTOR_EACH (function, &(*file)->externs)
            VECTOR_PUSH(nyash->session->arena, &nyash->program->functions, *function);
    VECTOR_EACH (function, &nyash->program->functions)
        if (!(*function)->is_private && !(*function)->owner_name)
            set_add(nyash, &taken, (*function)->name);
    VECTOR_EACH (file, &files)
        VECTOR_EACH (function, &(*file)->functions) {
            const Function *first = (*function)->first_overload;
            const char *name =
                first ? first->mir->name : claim_name(nyash, &taken, (*function)->name, *file);
            (*function)->mir = mir_add_function(nyash->program, NULL, name, (*function)->location);
        }
}

static bool computes_birth_defaults(const Box *box) {
    VECTOR_EACH (birth, &box->births)
        VECTOR_EACH (parameter, &(*birth)->parameters)
            if (parameter->initial && parameter->initial->kind != NODE_LITERAL)
                return true;
    return false;
}

// Field initialisers run once, whichever births run, and before any default that might read a
// field. So where a child may call a birth, or there is such a default, the birth goes without
// them, under another name.
static const char *mir_method_name(Nyash *nyash, const Function *method) {
    const Box *box = method->box;
    if (string_equal(method->name, "birth") && ny_has_initialisers(box) &&
        (box->has_children || computes_birth_defaults(box)))
        return string_format(nyash->session->arena, "birth:%zu", method->parameters.count);
    return method->name;
}

static void add_members(Nyash *nyash, const Box *box) {
    Arena *arena = nyash->session->arena;
    ny_claim_fields(nyash, box);
    VECTOR_EACH (parent, &box->parents)
        VECTOR_PUSH(arena, &box->mir->parent_names, (*parent)->mir->name);
    VECTOR_EACH (field, &box->fields)
        if ((*field)->kind != FIELD_COMPUTED && !(*field)->is_only_static)
            VECTOR_PUSH(arena, &box->mir->own_fields, (*field)->name);
    VECTOR_EACH (method, &box->methods)
        if ((*method)->is_linked && (*method)->body)
            (*method)->mir = mir_add_function(nyash->program, box->mir->name,
                                              mir_method_name(nyash, *method), (*method)->location);
}

// Where names clash, the files given to the tool keep theirs.
void ny_declare_in_mir(Nyash *nyash) {
    Files files = ny_files_by_precedence(nyash);
    order_boxes(nyash);
    name_boxes(nyash, files);
    add_functions(nyash, files);
    VECTOR_EACH (box, &nyash->all_boxes)
        if ((*box)->file->is_nyash && (*box)->mir)
            add_members(nyash, *box);
}

MirType ny_type_of_box(const Box *box) {
    return (MirType){.kind = MIR_TYPE_NAMED, .name = box->mir->name};
}

MirType ny_lower_type(NyashType type) {
    return type.box ? ny_type_of_box(type.box) : (MirType){.kind = type.kind};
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

void ny_protect_builtins(const ProgramBuilder *program) {
    Nyash *nyash = program->nyash;
    VECTOR_EACH (each, &nyash->program->functions) {
        MirFunction *function = *each;
        if (!set_has(&program->builtins_used, function->name) || function->is_private)
            continue;
        if (function->kind == MIR_FUNCTION_EXTERN)
            function->symbol = mir_symbol_of(function);
        if (function->is_exported)
            fail_at(nyash->session, function->location,
                    "'%s' would replace a built-in function that Nyash code needs", function->name);
        ny_rename_function(nyash, function);
    }
}
