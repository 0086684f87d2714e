// The compiler up to LIR, with one fault planted in it: planted_fault FAULT SOURCE. The linker
// sends the compiler's calls of a few of its own functions through the wrappers here.
#include "load/load.h"
#include "lower/compile.h"
#include "lower/counts.h"

static const char *fault;

Lowered __real_retain(Body *body, Lowered value);
void __real_release_node(Body *body, const SsaNode *node, bool is_cold);
IndexSet __real_held_but_not_needed(Body *body, const SsaBlock *target, Values gone);
Borrows *__real_find_borrows(const BorrowInputs *inputs);

Lowered __wrap_retain(Body *body, Lowered value) {
    return string_equal(fault, "dropped-retain") ? value : __real_retain(body, value);
}

void __wrap_release_node(Body *body, const SsaNode *node, bool is_cold) {
    __real_release_node(body, node, is_cold);
    if (string_equal(fault, "doubled-release"))
        __real_release_node(body, node, is_cold);
}

IndexSet __wrap_held_but_not_needed(Body *body, const SsaBlock *target, Values gone) {
    IndexSet values = __real_held_but_not_needed(body, target, gone);
    return string_equal(fault, "leak-on-error") ? (IndexSet){0} : values;
}

static void plant_in_read(Ownership *all, const SsaNode *read, const CallTarget *target) {
    Ownership *ownership = &all[read->index];
    if (string_equal(fault, "forgotten-lender"))
        ownership->lender = NULL;
    if (string_equal(fault, "borrow-across-store") && ownership->holding == HOLDS_OWNED) {
        ownership->holding = HOLDS_BORROWED;
        places_add_read(&ownership->sources, target);
    }
}

Borrows *__wrap_find_borrows(const BorrowInputs *inputs) {
    Borrows *all = __real_find_borrows(inputs);
    VECTOR_EACH (clone, &inputs->typed->clones) {
        VECTOR_EACH (node, &(*clone)->function->nodes) {
            const CallTarget *target = only_target(*clone, *node);
            if (target && target->kind == TARGET_READ)
                plant_in_read(all[(*clone)->index].values, *node, target);
        }
    }
    return all;
}

static int compile(Session *session, void *path) {
    MirProgram *program = load_program(session, (MirNames){path, 1, 1}, (MirNames){0});
    compile_to_lir(program, &(CompileOptions){.level = 2});
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return EXIT_BAD_USAGE;
    fault = argv[1];
    return session_run("planted_fault", stderr, compile, (void *)&argv[2]);
}
