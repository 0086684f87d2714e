// Warnings for what a program declares and resolution then leaves out.
#include "nyash/resolve/names.h"

// Entry points.

// Gives nowhere if the program has no entry point.
static Location entry_location(Entry entry) {
    if (entry.box)
        return ny_find_method(entry.box, "main")->location;
    if (entry.function)
        return entry.function->location;
    return entry.script ? entry.script->location : (Location){0};
}

static void note_entry(Nyash *nyash, Diagnostic *warning) {
    diagnostic_note(nyash->session, warning, entry_location(nyash->entry),
                    "the program starts here");
}

// Scripts in other languages end by calling their `main`, and get what they ask for.
static bool only_calls_main(const Nyash *nyash, const File *file) {
    const Node *call = file->statements.items[0];
    return nyash->entry.function && nyash->entry.function->file == file &&
           file->statements.count == 1 && call->kind == NODE_CALL && call->children.count == 1 &&
           child(call, 0)->kind == NODE_NAME && string_equal(child(call, 0)->name, "main");
}

static void check_statements(Nyash *nyash, const File *file) {
    if (nyash->entry.script || nyash->runs_tests || file->statements.count == 0 ||
        only_calls_main(nyash, file))
        return;
    note_entry(nyash,
               warn_at(nyash->session, WARNING_IGNORED_STATEMENTS,
                       file->statements.items[0]->location,
                       "this file's top-level statements never run, as the program has a 'main'"));
}

// The files' statements run as one function, so a `return` among them ends the whole program.
static void check_early_return(Nyash *nyash) {
    const Node *exit = NULL;
    VECTOR_EACH (file, &nyash->files) {
        if (exit && (*file)->statements.count > 0) {
            Diagnostic *warning = warn_at(
                nyash->session, WARNING_IGNORED_STATEMENTS, (*file)->statements.items[0]->location,
                "this file's top-level statements never run, as those of an earlier file return");
            diagnostic_note(nyash->session, warning, exit->location, "the program ends here");
        }
        VECTOR_EACH (statement, &(*file)->statements)
            if (!exit && (*statement)->kind == NODE_RETURN)
                exit = *statement;
    }
}

// A file that can be run by itself often has a `main` for its own tests. So an imported one may
// lose in silence, but only to one of the files given to the tool.
static void check_main(Nyash *nyash, const Function *main) {
    Entry entry = nyash->entry;
    Location start = entry_location(entry);
    const Function *chosen = entry.box ? ny_find_method(entry.box, "main") : entry.function;
    if (!start.source || main == chosen || !main->body)
        return;
    if (!main->file->is_given && ny_file_of(nyash, start.source)->is_given)
        return;
    if (!set_has(&nyash->mentions, main->box ? ".main()" : "main()"))
        note_entry(nyash, warn_at(nyash->session, WARNING_IGNORED_MAIN, main->location,
                                  "this 'main' never runs, as another entry point comes first"));
}

// Members.

static void check_replaced(Nyash *nyash, const Box *box, const Function *method) {
    bool is_written_as_field = strchr(method->name, ':') != NULL;
    if (method->is_linked || is_written_as_field)
        return;
    const Function *later = ny_choose_method(box, method->name, ny_parameter_count(method));
    Diagnostic *warning = warn_at(nyash->session, WARNING_REPLACED_METHOD, later->location,
                                  "this replaces an earlier '%s' of '%s'", method->name, box->name);
    diagnostic_note(nyash->session, warning, method->location, "the earlier one is here");
}

static void check_interface(Nyash *nyash, const Box *box) {
    VECTOR_EACH (method, &box->methods)
        if ((*method)->body && (*method)->body->children.count > 0)
            warn_at(nyash->session, WARNING_IGNORED_MEMBER, (*method)->location,
                    "this body never runs, as nothing is inherited from an interface");
    VECTOR_EACH (field, &box->fields)
        if ((*field)->initial)
            warn_at(nyash->session, WARNING_IGNORED_MEMBER, (*field)->location,
                    "this value is never given, as nothing is inherited from an interface");
}

static void check_box(Nyash *nyash, const Box *box) {
    if (box->kind == BOX_INTERFACE) {
        check_interface(nyash, box);
        return;
    }
    VECTOR_EACH (method, &box->methods)
        check_replaced(nyash, box, *method);
    const Function *birth = ny_find_method(box, "birth");
    bool is_made_at_start = box->kind == BOX_STATIC || box == nyash->entry.box;
    if (is_made_at_start && birth && !ny_find_birth(box, 0) && ny_has_initialisers(box))
        warn_at(
            nyash->session, WARNING_IGNORED_MEMBER, birth->location,
            "'%s' is made without arguments, so neither this birth nor its field initialisers run",
            box->name);
    const Function *main = table_get(&box->methods_by_name, text_of("main"));
    if (main &&
        (string_equal(box->name, "Main") || (box->kind == BOX_STATIC && box->file->is_given)))
        check_main(nyash, main);
}

// Names.

static void warn_hidden(Nyash *nyash, Location at, const char *name, const char *what,
                        Location hidden) {
    Diagnostic *warning = warn_at(nyash->session, WARNING_HIDDEN_NAME, at,
                                  "'%s' hides the %s of that name", name, what);
    diagnostic_note(nyash->session, warning, hidden, "the %s is declared here", what);
}

static void check_hiding(Nyash *nyash, const Box *box) {
    bool is_global = box->kind == BOX_GLOBAL;
    const char *name = is_global ? box->fields.items[0]->name : box->name;
    const Import *import = table_get(&box->file->aliases, text_of(name));
    if (import && import->alias && import->file != box->file)
        warn_hidden(nyash, box->location, name, "alias", import->location);
    const Function *function = is_global ? ny_find_foremost_function(nyash, name) : NULL;
    if (function && !ny_file_of(nyash, function->location.source)->is_standard)
        warn_hidden(nyash, box->location, name, "function", function->location);
}

void ny_warn_of_unused_declarations(Nyash *nyash) {
    if (nyash->entry.script)
        check_early_return(nyash);
    VECTOR_EACH (each, &nyash->files) {
        const File *file = *each;
        check_statements(nyash, file);
        VECTOR_EACH (function, &file->functions)
            if (string_equal((*function)->name, "main"))
                check_main(nyash, *function);
        VECTOR_EACH (box, &file->boxes) {
            check_box(nyash, *box);
            check_hiding(nyash, *box);
        }
    }
}
