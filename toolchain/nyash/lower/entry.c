// The entry point: Main.main, else a function `main`, else the top-level statements, else the
// only static box that has a `main`.
#include "nyash/lower/builder.h"

// One that a file given to the tool declares, before one that was imported.
static Box *find_main_box(Nyash *nyash) {
    Box *found = NULL;
    VECTOR_EACH (file, &nyash->files)
        VECTOR_EACH (box, &(*file)->boxes)
            if (string_equal((*box)->name, "Main") && (*box)->mir &&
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

static MirFunction *find_main_function(Nyash *nyash) {
    VECTOR_EACH (function, &nyash->program->functions)
        if (string_equal((*function)->name, "main") && !(*function)->is_private)
            return *function;
    return NULL;
}

static MirOperand lower_main_receiver(FunctionBuilder *builder, const Box *box, Location at) {
    if (box->kind == BOX_STATIC)
        return mir_static(box->mir->name);
    bool needs_arguments = ny_find_method(box, "birth") && !ny_find_birth(box, 0);
    return ny_emit_call(builder, at, ANYWHERE, needs_arguments ? MIR_CALL_ALLOC : MIR_CALL_NEW,
                        box->mir->name, (MirOperands){0});
}

static void lower_call_of_main(Nyash *nyash, const Box *box) {
    const Function *main = ny_find_method(box, "main");
    Location at = main->location;
    bool takes_arguments = !ny_accepts_arguments(main, 0);
    if (takes_arguments && !ny_accepts_arguments(main, 1))
        fail_at(nyash->session, at, "'main' takes nothing, or the array of arguments");
    FunctionBuilder builder =
        ny_begin_function(nyash, mir_add_function(nyash->program, NULL, "main", at), NULL);
    MirOperand operands[2] = {lower_main_receiver(&builder, box, at)};
    if (takes_arguments)
        operands[1] = mir_register(ny_add_parameter(&builder, "args"));
    ny_emit_return(&builder, at,
                   ny_emit_call(&builder, at, ANYWHERE, MIR_CALL_FUNCTION, main->mir->name,
                                (MirOperands){operands, 1 + takes_arguments, 0}));
    ny_end_function(&builder, at);
}

// Each file's statements are in the scope of those before it.
static Node *gather_script(Nyash *nyash) {
    Node *script = NULL;
    for (size_t i = nyash->files.count; i-- > 0;) {
        const File *file = nyash->files.items[i];
        if (file->statements.count == 0)
            continue;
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

static void lower_script(Nyash *nyash, Node *script) {
    Function main = {.name = "main", .location = script->location, .body = script};
    main.mir = mir_add_function(nyash->program, NULL, "main", script->location);
    ny_lower_function(nyash, &main);
}

static bool has_exports(const Nyash *nyash) {
    VECTOR_EACH (function, &nyash->program->functions)
        if ((*function)->is_exported)
            return true;
    return false;
}

void ny_lower_entry(Nyash *nyash) {
    MirFunction *function = find_main_function(nyash);
    if (function && !ny_file_of(nyash, function->location.source)->is_nyash)
        return;
    Box *box = find_main_box(nyash);
    if (box && ny_find_method(box, "main")) {
        if (function)
            ny_rename_function(nyash, function);
        lower_call_of_main(nyash, box);
        return;
    }
    if (box && box->kind == BOX_STATIC && !has_exports(nyash))
        fail_at(nyash->session, box->location, "the static box 'Main' has no method 'main'");
    if (function)
        return;
    Node *script = gather_script(nyash);
    if (script)
        lower_script(nyash, script);
    else if ((box = find_only_static_main(nyash)))
        lower_call_of_main(nyash, box);
}
