// Which functions are lowered: all those of the files given to the tool, and of an imported file's
// only the ones that some call names. So a program carries no more of a library than it might use,
// and needs only those of the library's own dependencies.
#include "nyash/lower.h"

#include <string.h>

typedef struct Demand {
    Nyash *nyash;
    Table waiting; // To Functions, by key_of() their names.
    Functions wanted;
} Demand;

// A method may be reached through any box, so only the last part of a name counts.
static Text key_of(const char *name) {
    const char *dot = strrchr(name, '.');
    return text_of(dot ? dot + 1 : name);
}

// Births and text methods run without a call that names them.
static bool can_wait(const Function *function) {
    bool is_implicit = function->box && (string_equal(function->name, "birth") ||
                                         string_equal(function->name, "toString") ||
                                         string_equal(function->name, "str"));
    return function->file->is_imported && !function->is_exported && !is_implicit;
}

static void lower_or_postpone(Nyash *nyash, const Functions *functions, Functions *postponed) {
    VECTOR_EACH (function, functions) {
        if (!(*function)->body || !(*function)->mir)
            continue;
        if (can_wait(*function))
            VECTOR_PUSH(nyash->session->arena, postponed, *function);
        else
            ny_lower_function(nyash, *function);
    }
}

static void add_waiting(Demand *demand, Function *function) {
    Arena *arena = demand->nyash->session->arena;
    Text key = key_of(function->mir->name);
    Functions *namesakes = table_get(&demand->waiting, key);
    if (!namesakes) {
        namesakes = ARENA_NEW(arena, Functions);
        table_set(arena, &demand->waiting, key, namesakes);
    }
    VECTOR_PUSH(arena, namesakes, function);
}

static void want_callees(Demand *demand, const MirFunction *caller) {
    VECTOR_EACH (block, &caller->blocks)
        VECTOR_EACH (call, &(*block)->instructions) {
            bool names_callee = call->form == MIR_CALL_FUNCTION || call->form == MIR_CALL_BIND ||
                                call->form == MIR_BOXCALL_METHOD;
            Functions *callees =
                names_callee ? table_get(&demand->waiting, key_of(call->name)) : NULL;
            while (callees && callees->count > 0)
                VECTOR_PUSH(demand->nyash->session->arena, &demand->wanted, VECTOR_POP(callees));
        }
}

// Lowering adds functions for lambdas, which `next` reaches in its turn.
static void lower_on_demand(Nyash *nyash, Functions postponed) {
    Demand demand = {.nyash = nyash};
    VECTOR_EACH (function, &postponed)
        add_waiting(&demand, *function);
    for (size_t next = 0; next < nyash->program->functions.count; next++) {
        want_callees(&demand, nyash->program->functions.items[next]);
        while (demand.wanted.count > 0) {
            const Function *function = VECTOR_POP(&demand.wanted);
            ny_lower_function(nyash, function);
            want_callees(&demand, function->mir);
        }
    }
}

static void drop_unlowered(Nyash *nyash) {
    MirProgram *program = nyash->program;
    size_t kept = 0;
    VECTOR_EACH (function, &program->functions)
        if ((*function)->blocks.count > 0 ||
            !ny_file_of(nyash, (*function)->location.source)->is_nyash)
            program->functions.items[kept++] = *function;
    program->functions.count = kept;
}

void ny_lower_program(Nyash *nyash) {
    Functions postponed = {0};
    VECTOR_EACH (file, &nyash->files) {
        VECTOR_EACH (box, &(*file)->boxes) {
            lower_or_postpone(nyash, &(*box)->methods, &postponed);
            ny_lower_wrapping_births(nyash, *box);
        }
        lower_or_postpone(nyash, &(*file)->functions, &postponed);
    }
    ny_lower_entry(nyash);
    lower_on_demand(nyash, postponed);
    drop_unlowered(nyash);
}
