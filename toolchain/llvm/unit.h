// What the files of the LLVM back end share while they translate one module.
#pragma once

#include "llvm/backend.h"
#include "llvm/parts.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>

typedef struct Machine {
    LLVMTargetRef target;
    const char *triple;
    const char *cpu;
    const char *tuning;
    const char *features;
    const char *abi;
    const char *stack_pointer;
} Machine;

typedef struct DebugInfo DebugInfo;

// What all the parts of a module share. It does not change while they are compiled.
typedef struct Build {
    const LirModule *lir;
    const LlvmOptions *options;
    Machine machine;
    const bool *is_c_function; // These three are by symbol.
    const bool *is_traced;
    const bool *is_quick;
    const Inlining *inlining; // NULL at -O0.
    Division division;
    void *const *imports; // By symbol, for code that is loaded into this process; else NULL.
} Build;

// One part, as a module of LLVM's.
typedef struct Unit {
    Session *session;
    const Build *build;
    const LirModule *lir;
    const LlvmOptions *options;
    const Part *part;
    int level; // The part's own.
    LLVMTargetMachineRef generator;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMValueRef *symbols; // By index, for those that have been declared.
    Table regions;
    DebugInfo *debug; // NULL without -g, unless it carries sites.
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
Build build_plan(Session *session, const LirModule *module, const LlvmOptions *options,
                 LlvmFormat format);
Unit *unit_translate(Session *session, const Build *build, size_t part);
void unit_set_flag(Unit *unit, const char *name, uint32_t value);
void unit_add_assembly(Unit *unit, const char *line);
void unit_optimise(Unit *unit);
LLVMMemoryBufferRef unit_generate(Unit *unit, LLVMCodeGenFileType type);
// Copies the bytes, and disposes of the buffer.
Text adopt_buffer(Arena *arena, LLVMMemoryBufferRef buffer);

// objects.c
Text build_object(Session *session, const Build *build);

// machine.c
Machine machine_find(Session *session, const LlvmOptions *options);
LLVMTargetMachineRef machine_create_generator(Session *session, const Machine *machine, int level);

// symbols.c
LLVMTypeRef unit_type(const Unit *unit, LirType type);
LLVMTypeRef unit_function_type(const Unit *unit, const LirSignature *signature);
LLVMValueRef unit_constant(const Unit *unit, LirType type, int64_t bits);
// How a value of this type fills its register on the way to C, or NULL if it needs no help.
LLVMAttributeRef unit_extension(const Unit *unit, LirType type);
LLVMAttributeRef unit_attribute(const Unit *unit, const char *name, uint64_t value);
LLVMCallConv unit_convention(const Unit *unit, const LirSymbol *function);
// Fails on a name that LLVM or the assembler reserves.
void check_symbol_names(Session *session, const LirModule *module);
// Declares the symbols of the part, and gives its data their values.
void unit_declare_symbols(Unit *unit);
// Declares a symbol of another part when it is first asked for.
LLVMValueRef unit_symbol(const Unit *unit, const LirSymbol *symbol);

// function.c
LLVMValueRef unit_stack_pointer(const Unit *unit);
void unit_define_function(Unit *unit, const LirSymbol *function);

// joins.c
void translation_form_phis(Translation *translation, const LirBlock *block);
// Passes the edge's arguments, and gives the block that the terminator of `from` must name.
LLVMBasicBlockRef translation_follow_edge(Translation *translation, const LirBlock *from,
                                          const LirEdge *edge);
void translation_trace_phis(const Translation *translation, const LirBlock *block);

// call_table.c
void call_table_declare(const Unit *unit, const LirSymbol *symbol, LLVMValueRef global);
// Gives 0 unless the instruction is a call whose site goes in the table.
uint32_t call_table_site(const Unit *unit, const LirInstruction *call);
void call_table_begin(Unit *unit);
void call_table_finish(Unit *unit);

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
