// What the files of the LLVM back end share while they translate one module.
#pragma once

#include "llvm/backend.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>

typedef struct Machine {
    LLVMTargetMachineRef handle;
    const char *triple;
    const char *cpu;
    const char *tuning;
    const char *features;
    const char *abi;
    const char *stack_pointer;
} Machine;

typedef struct DebugInfo DebugInfo;
typedef struct Weight Weight;

typedef struct Unit {
    Session *session;
    const LirModule *lir;
    const LlvmOptions *options;
    Machine machine;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMValueRef *symbols; // By index.
    Weight *weights;
    Table regions;
    DebugInfo *debug; // NULL without -g.
} Unit;

// The translation of one function. Its arrays are indexed as those of LIR are.
typedef struct Translation {
    Unit *unit;
    Arena *arena;
    const LirSymbol *lir;
    LLVMValueRef function;
    LLVMValueRef *values;
    LLVMValueRef *slots;
    LLVMBasicBlockRef *blocks;
    const LirBlock **latest_predecessors;
    LLVMMetadataRef subprogram; // NULL if it has no debug information.
} Translation;

// backend.c. LLVM's objects are disposed of when the session ends.
Unit *unit_translate(Session *session, const LirModule *module, const LlvmOptions *options);
void unit_set_flag(Unit *unit, const char *name, uint32_t value);
void unit_optimise(Unit *unit);
LLVMMemoryBufferRef unit_generate(Unit *unit, LLVMCodeGenFileType type);

// machine.c
Machine machine_create(Session *session, const LlvmOptions *options);

// symbols.c
LLVMTypeRef unit_type(const Unit *unit, LirType type);
LLVMTypeRef unit_function_type(const Unit *unit, const LirSignature *signature);
LLVMValueRef unit_constant(const Unit *unit, LirType type, int64_t bits);
// How a value of this type fills its register on the way to C, or NULL if it needs no help.
LLVMAttributeRef unit_extension(const Unit *unit, LirType type);
LLVMAttributeRef unit_attribute(const Unit *unit, const char *name, uint64_t value);
void unit_declare_symbols(Unit *unit);

// function.c
LLVMValueRef unit_stack_pointer(const Unit *unit);
void unit_define_function(Unit *unit, const LirSymbol *function);

// inlining.c
void unit_weigh_functions(Unit *unit);
bool translation_keeps_call(const Translation *translation, const LirBlock *block,
                            const LirSymbol *callee);

// joins.c
void translation_form_phis(Translation *translation, const LirBlock *block);
// Passes the edge's arguments, and gives the block that the terminator of `from` must name.
LLVMBasicBlockRef translation_follow_edge(Translation *translation, const LirBlock *from,
                                          const LirEdge *edge);
void translation_trace_phis(const Translation *translation, const LirBlock *block);

// debug.c and debug_types.c
void debug_start(Unit *unit);
void debug_finish(Unit *unit);
void debug_describe_function(Translation *translation);
void debug_move_to(const Translation *translation, const LirInstruction *instruction);
// Fills `types`, by LirDisplay.
void debug_make_types(Unit *unit, LLVMMetadataRef *types);

// The members of LlvmBackend.
void llvm_check_machine(Session *session, const LlvmOptions *options);
void *llvm_load(Session *session, const LirModule *module, const LlvmOptions *options,
                void *const *imports, const LirSymbol *entry);
