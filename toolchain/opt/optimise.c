#include "opt/optimise.h"

#include "mir/prepare.h"
#include "opt/passes.h"

static bool makes_watchers(const MirFunction *function) {
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            if (instruction->builtin && (instruction->builtin->result == BUILTIN_WEAK ||
                                         instruction->builtin->result == BUILTIN_FOREIGN))
                return true;
    return false;
}

// Whether anything in the program could tell the moment at which a box goes.
static bool has_watchers(const MirProgram *program) {
    VECTOR_EACH (function, &program->functions)
        if (makes_watchers(*function))
            return true;
    return program->plugins.count > 0;
}

// Each drop becomes a keep, so a watched box goes exactly where the VM lets it go.
static void mark_last_uses(MirProgram *program) {
    VECTOR_EACH (function, &program->functions)
        if ((*function)->kind == MIR_FUNCTION_DEFINED)
            mir_end_lifetimes(program, *function);
}

World *opt_optimise(MirProgram *program, OptOptions options) {
    Arena *arena = program->session->arena;
    mir_prepare(program);
    if (has_watchers(program))
        mark_last_uses(program);
    World *world = ARENA_NEW(arena, World);
    *world = (World){.arena = arena,
                     .program = program,
                     .options = options,
                     .types.arena = arena,
                     .births = {arena, options.is_debugged, {0}}};
    opt_infer(world);
    opt_study_calls(world);
    opt_study_heap(world);
    opt_place_in_frames(world);
    VECTOR_EACH (clone, &world->live) {
        if (options.specialises)
            opt_defer_heads(world, *clone);
        opt_find_borrows(world, *clone);
        opt_find_lifetimes(world, *clone);
        opt_find_counted_loops(world, *clone);
    }
    return world;
}
