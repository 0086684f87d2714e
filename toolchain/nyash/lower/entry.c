// The function `main` of the MIR program, where Nyash provides the entry point.
#include "nyash/lower/builder.h"

static MirOperand lower_main_receiver(FunctionBuilder *builder, const Box *box, Location at) {
    if (box->kind == BOX_STATIC)
        return mir_static(box->mir->name);
    bool needs_arguments = ny_find_method(box, "birth") && !ny_find_birth(box, 0);
    return ny_emit_call(builder, at, ANYWHERE, needs_arguments ? MIR_CALL_ALLOC : MIR_CALL_NEW,
                        box->mir->name, (MirOperands){0});
}

static void lower_call_of_main(ProgramBuilder *program, const Box *box) {
    Nyash *nyash = program->nyash;
    const Function *main = ny_find_method(box, "main");
    Location at = main->location;
    bool takes_arguments = !ny_accepts_arguments(main, 0);
    if (takes_arguments && !ny_accepts_arguments(main, 1))
        fail_at(nyash->session, at, "'main' takes nothing, or the array of arguments");
    FunctionBuilder builder =
        ny_begin_function(program, mir_add_function(nyash->program, NULL, "main", at), NULL);
    MirOperand operands[2] = {lower_main_receiver(&builder, box, at)};
    if (takes_arguments)
        operands[1] = mir_register(ny_add_parameter(&builder, "args"));
    ny_emit_return(&builder, at,
                   ny_emit_call(&builder, at, ANYWHERE, MIR_CALL_FUNCTION, main->mir->name,
                                (MirOperands){operands, 1 + takes_arguments, 0}));
    ny_end_function(&builder, at);
}

static void lower_script(ProgramBuilder *program, Node *script) {
    Function main = {.name = "main", .location = script->location, .body = script};
    main.mir = mir_add_function(program->nyash->program, NULL, "main", script->location);
    program->nyash->program->script = script->location;
    ny_lower_function(program, &main);
}

void ny_lower_entry(ProgramBuilder *program) {
    Nyash *nyash = program->nyash;
    if (nyash->entry.script) {
        lower_script(program, nyash->entry.script);
    } else if (nyash->entry.box) {
        const Function *displaced = ny_find_foremost_function(nyash, "main");
        if (displaced)
            ny_rename_function(nyash, displaced->mir);
        lower_call_of_main(program, nyash->entry.box);
    }
}
