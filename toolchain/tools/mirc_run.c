#include "tools/mirc_run.h"

#include "load/plugins.h"
#include "runtime/contract/builtins.h"
#include "runtime/contract/engine.h"
#include "tools/link_flags.h"

// The runtime's symbols are hidden, so that those of two libraries cannot meet in one process.
static const struct {
    const char *name;
    void *address;
} runtime_functions[] = {
#define CALL(function, ...) {"mir14_" #function, (void *)mir14_##function},
#define BUILTIN(receiver, name, function, ...) {"mir14_" #function, (void *)mir14_##function},
#include "runtime/contract/builtins.def"
#include "runtime/contract/calls.def"
};

static void **find_imports(Session *session, const LirModule *module, const Libraries *libraries) {
    void **imports = ARENA_ARRAY(session->arena, void *, module->symbols.count);
    for (size_t i = 0; i < COUNT_OF(runtime_functions); i++) {
        const LirSymbol *symbol = lir_find_symbol(module, runtime_functions[i].name);
        if (symbol)
            imports[symbol->index] = runtime_functions[i].address;
    }
    for (size_t i = 0; i < module->symbols.count; i++) {
        const LirSymbol *symbol = module->symbols.items[i];
        if (lir_is_defined(symbol) || imports[i])
            continue;
        imports[i] = libraries_find(libraries, symbol->name);
        if (!imports[i] && symbol->linkage != LIR_OPTIONAL)
            fail_at(session, symbol->location,
                    "no library defines the C function '%s'; name one with -l and -L",
                    symbol->name);
    }
    return imports;
}

int run_in_memory(Session *session, const MirProgram *mir, const LirModule *module,
                  const Options *options) {
    const LirSymbol *entry = lir_find_symbol(module, "main");
    if (!entry || entry->kind != LIR_FUNCTION || entry->linkage != LIR_EXPORTED)
        fail_at(session, (Location){0}, "the program exports no function 'main'");
    Libraries libraries = open_libraries(session, &options->link);
    if (mir)
        use_plugin_folders(session, mir, &libraries);
    void **imports = find_imports(session, module, &libraries);
    int (*program)(int, const char **) =
        llvm_backend(session)->load(session, module, &options->code, imports, entry);
    MirNames arguments = options->program_arguments;
    VECTOR_PUSH(session->arena, &arguments, NULL);
    return program((int)arguments.count - 1, arguments.items);
}
