// The entry point: Main.main, else a function `main`, else the top-level statements, else the
// only static box that has a `main`.
#include "nyash/resolve/names.h"

// One that a file given to the tool declares, before one that was imported.
static Box *find_main_box(Nyash *nyash) {
    Box *found = NULL;
    VECTOR_EACH (file, &nyash->files)
        VECTOR_EACH (box, &(*file)->boxes)
            if (string_equal((*box)->name, "Main") && (*box)->kind != BOX_INTERFACE &&
                (!found || found->file->is_imported))
                found = *box;
    return found;
}

static Box *find_only_static_main(Nyash *nyash) {
    Boxes boxes = boxes_with(&nyash->static_methods, "main");
    Box *found = NULL;
    VECTOR_EACH (box, &boxes) {
        if (boxes.count > 1 && (*box)->file->is_imported)
            continue;
        if (found)
            fail_at(nyash->session, ny_find_method(*box, "main")->location,
                    "both '%s' and '%s' have a main; name the one to run 'Main'", found->name,
                    (*box)->name);
        found = *box;
    }
    return found;
}

// A constant that is among the statements gets its value there, and not before the program starts.
static void defer_constants(const File *file) {
    VECTOR_EACH (box, &file->boxes)
        if ((*box)->kind == BOX_GLOBAL && (*box)->fields.items[0]->has_definition)
            VECTOR_EACH (field, &(*box)->fields)
                (*field)->initial = NULL;
}

// Each file's statements are in the scope of those before it.
static Node *gather_script(Nyash *nyash) {
    Node *script = NULL;
    for (size_t i = nyash->files.count; i-- > 0;) {
        const File *file = nyash->files.items[i];
        if (file->statements.count == 0)
            continue;
        defer_constants(file);
        Node *block =
            ny_node_new(nyash->session, NODE_BLOCK, file->statements.items[0]->location, NULL);
        VECTOR_EACH (statement, &file->statements)
            ny_node_add(nyash->session, block, *statement);
        if (script)
            ny_node_add(nyash->session, block, script);
        script = block;
    }
    return script;
}

static bool has_exports(const Nyash *nyash) {
    VECTOR_EACH (function, &nyash->program->functions)
        if ((*function)->is_exported)
            return true;
    VECTOR_EACH (file, &nyash->files)
        VECTOR_EACH (function, &(*file)->functions)
            if ((*function)->is_exported)
                return true;
    return false;
}

Entry ny_choose_entry(Nyash *nyash) {
    Function *function = ny_find_foremost_function(nyash, "main");
    if (function && !function->body)
        return (Entry){.function = function};
    Box *box = find_main_box(nyash);
    if (box && ny_find_method(box, "main"))
        return (Entry){.box = box};
    if (box && box->kind == BOX_STATIC && !has_exports(nyash) && !ny_is_lost(nyash, "main"))
        error_at(nyash->session, box->location, "the static box 'Main' has no method 'main'");
    if (function)
        return (Entry){.function = function};
    Node *script = nyash->runs_tests ? NULL : gather_script(nyash);
    return script ? (Entry){.script = script} : (Entry){.box = find_only_static_main(nyash)};
}
