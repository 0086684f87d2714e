// Loads a module into this process with ORC. The object is the one a binary would be linked from,
// so the two cannot differ in speed or meaning.
#include "llvm/unit.h"

#include <llvm-c/LLJIT.h>
#include <string.h>

static void check(Session *session, LLVMErrorRef error) {
    if (!error)
        return;
    char *message = LLVMGetErrorMessage(error);
    const char *copy = string_copy(session->arena, message, strlen(message));
    LLVMDisposeErrorMessage(message);
    fail_at(session, (Location){0}, "cannot load the program into memory: %s", copy);
}

static void dispose(void *jit) {
    LLVMConsumeError(LLVMOrcDisposeLLJIT(jit));
}

static void define_imports(Session *session, const LirModule *module, LLVMOrcLLJITRef jit,
                           void *const *imports) {
    VECTOR(LLVMOrcCSymbolMapPair) pairs = {0};
    for (size_t i = 0; i < module->symbols.count; i++) {
        const LirSymbol *symbol = module->symbols.items[i];
        if (lir_is_defined(symbol) || !imports[i])
            continue;
        LLVMOrcCSymbolMapPair pair = {
            LLVMOrcLLJITMangleAndIntern(jit, symbol->name),
            {(uintptr_t)imports[i], {LLVMJITSymbolGenericFlagsExported, 0}},
        };
        VECTOR_PUSH(session->arena, &pairs, pair);
    }
    LLVMOrcMaterializationUnitRef symbols = LLVMOrcAbsoluteSymbols(pairs.items, pairs.count);
    LLVMErrorRef error = LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(jit), symbols);
    if (error)
        LLVMOrcDisposeMaterializationUnit(symbols);
    check(session, error);
}

void *llvm_load(Session *session, const LirModule *module, const LlvmOptions *options,
                void *const *imports, const LirSymbol *entry) {
    Build build = build_plan(session, module, options, LLVM_FORMAT_OBJECT);
    build.imports = imports;
    Text object = build_object(session, &build);
    // By default ORC looks in this process too, and there finds what LLVM adds calls to: memset.
    LLVMOrcLLJITRef jit;
    check(session, LLVMOrcCreateLLJIT(&jit, NULL));
    session_defer(session, dispose, jit);
    define_imports(session, module, jit, imports);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(object.bytes, object.length, "program");
    check(session, LLVMOrcLLJITAddObjectFile(jit, LLVMOrcLLJITGetMainJITDylib(jit), buffer));
    LLVMOrcExecutorAddress address;
    check(session, LLVMOrcLLJITLookup(jit, &address, entry->name));
    return (void *)(uintptr_t)address;
}
