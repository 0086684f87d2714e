// DWARF for -g: a subprogram for each function that has a source, its variables, and lines.
// Without -g, only the functions with sites for the call table are described, and only their calls.
#include "llvm/unit.h"

#include <errno.h>
#include <limits.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <unistd.h>

#if LLVM_VERSION_MAJOR < 19
#define LLVMDIBuilderInsertDeclareRecordAtEnd LLVMDIBuilderInsertDeclareAtEnd
#endif

struct DebugInfo {
    LLVMDIBuilderRef builder;
    Table files;
    LLVMMetadataRef types[LIR_DISPLAY_TAGGED + 1];
};

// Only the compile unit names the working folder: the GNU assembler takes none beside a file.
static LLVMMetadataRef describe_file(const Unit *unit, const char *path) {
    DebugInfo *debug = unit->debug;
    LLVMMetadataRef file = table_get(&debug->files, text_of(path));
    if (!file) {
        file = LLVMDIBuilderCreateFile(debug->builder, path, strlen(path), "", 0);
        table_set(unit->session->arena, &debug->files, text_of(path), file);
    }
    return file;
}

static bool has_source(const LirSymbol *symbol) {
    return symbol->kind == LIR_FUNCTION && symbol->source_name && symbol->location.source;
}

static const char *first_source(const LirModule *module) {
    VECTOR_EACH (symbol, &module->symbols) {
        if (has_source(*symbol))
            return (*symbol)->location.source->path;
    }
    return NULL;
}

static bool has_sites(const Unit *unit, const LirSymbol *function) {
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            if (call_table_site(unit, instruction) != 0)
                return true;
    return false;
}

static const char *working_folder(const Unit *unit) {
    const char *folder = getcwd(ARENA_ARRAY(unit->session->arena, char, PATH_MAX), PATH_MAX);
    if (!folder)
        fail_at(unit->session, (Location){0}, "cannot name the working folder: %s",
                strerror(errno));
    return folder;
}

static void start_compile_unit(Unit *unit, const char *path, const char *folder) {
    DebugInfo *debug = ARENA_NEW(unit->session->arena, DebugInfo);
    debug->builder = LLVMCreateDIBuilder(unit->module);
    unit->debug = debug;
    LLVMMetadataRef file =
        LLVMDIBuilderCreateFile(debug->builder, path, strlen(path), folder, strlen(folder));
    // Debuggers know no language of ours. As C, values print and expressions read as users expect.
    LLVMDIBuilderCreateCompileUnit(debug->builder, LLVMDWARFSourceLanguageC11, file, "Mir14",
                                   strlen("Mir14"), unit->options->level > 0, "", 0, 0, "", 0,
                                   LLVMDWARFEmissionFull, 0, false, false, "", 0, "", 0);
    unit_set_flag(unit, "Debug Info Version", LLVMDebugMetadataVersion());
    // With version 5, code for RISC-V has relocations that crash Debian 12's linker.
    unit_set_flag(unit, "Dwarf Version", 4);
}

void debug_start(Unit *unit) {
    const char *path = first_source(unit->lir);
    if (!unit->options->debug || !path)
        return;
    start_compile_unit(unit, path, working_folder(unit));
    debug_make_types(unit, unit->debug->types);
}

void debug_finish(Unit *unit) {
    if (!unit->debug)
        return;
    LLVMDIBuilderFinalize(unit->debug->builder);
    LLVMDisposeDIBuilder(unit->debug->builder);
}

static void describe_variable(const Translation *translation, const LirSlot *slot,
                              LLVMValueRef address) {
    const Unit *unit = translation->unit;
    LLVMDIBuilderRef builder = unit->debug->builder;
    uint32_t line = translation->lir->location.line;
    LLVMMetadataRef variable = LLVMDIBuilderCreateAutoVariable(
        builder, translation->subprogram, slot->variable, strlen(slot->variable),
        LLVMDIScopeGetFile(translation->subprogram), line, unit->debug->types[slot->display], true,
        LLVMDIFlagZero, 0);
    LLVMDIBuilderInsertDeclareRecordAtEnd(
        builder, address, variable, LLVMDIBuilderCreateExpression(builder, NULL, 0),
        LLVMDIBuilderCreateDebugLocation(unit->context, line, 0, translation->subprogram, NULL),
        translation->blocks[0]);
    // Until it is assigned, a variable shows as null or zero rather than as what the stack held.
    LLVMBuildStore(unit->builder, unit_constant(unit, LIR_I64, 0), address);
}

static void describe_subprogram(Translation *translation, const char *name, Location location,
                                LLVMDIFlags flags) {
    const Unit *unit = translation->unit;
    LLVMDIBuilderRef builder = unit->debug->builder;
    LLVMMetadataRef file = describe_file(unit, location.source->path);
    translation->subprogram = LLVMDIBuilderCreateFunction(
        builder, file, name, strlen(name), "", 0, file, location.line,
        LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero),
        translation->lir->linkage == LIR_INTERNAL, true, location.line, flags,
        unit->options->level > 0);
    LLVMSetSubprogram(translation->function, translation->subprogram);
}

static const LirSymbol *first_callee_with_source(const LirSymbol *function) {
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (instruction, &(*block)->instructions) {
            if (instruction->opcode == LIR_CALL && instruction->symbol &&
                has_source(instruction->symbol))
                return instruction->symbol;
        }
    }
    return NULL;
}

// Code that is inlined into a function without a subprogram would lose its lines. Other helpers
// have none, so that they are stepped over, and take their caller's line when they are inlined.
static void describe_helper(Translation *translation) {
    const LirSymbol *callee = first_callee_with_source(translation->lir);
    if (callee && translation->unit->options->level > 0)
        describe_subprogram(translation, translation->lir->name,
                            (Location){.source = callee->location.source}, LLVMDIFlagArtificial);
}

static void describe_for_sites(Translation *translation) {
    static const Source nowhere = {.path = "sites"};
    if (!translation->unit->debug)
        start_compile_unit(translation->unit, nowhere.path, "");
    describe_subprogram(translation, translation->lir->name, (Location){.source = &nowhere},
                        LLVMDIFlagArtificial);
}

void debug_describe_function(Translation *translation) {
    const LirSymbol *function = translation->lir;
    const Unit *unit = translation->unit;
    if (!(unit->options->debug && has_source(function)) && has_sites(unit, function)) {
        describe_for_sites(translation);
        return;
    }
    if (!unit->options->debug || !unit->debug)
        return;
    if (!has_source(function)) {
        describe_helper(translation);
        return;
    }
    describe_subprogram(translation, function->source_name, function->location, LLVMDIFlagZero);
    for (size_t i = 0; i < function->slots.count; i++) {
        const LirSlot *slot = &function->slots.items[i];
        if (slot->variable && slot->display != LIR_DISPLAY_NONE)
            describe_variable(translation, slot, translation->slots[i]);
    }
}

// A debugger stops where the first line begins, and by then the parameters should be in their
// slots.
static bool is_prologue(const Translation *translation, const LirInstruction *instruction) {
    Location start = translation->lir->location;
    Location here = instruction->location;
    return instruction->opcode != LIR_CALL && here.source == start.source &&
           here.line == start.line && here.column == start.column;
}

void debug_move_to(const Translation *translation, const LirInstruction *instruction) {
    if (!translation->subprogram)
        return;
    const Unit *unit = translation->unit;
    if (!unit->options->debug && instruction->opcode != LIR_CALL) {
        LLVMSetCurrentDebugLocation2(unit->builder, NULL);
        return;
    }
    bool has_line = unit->options->debug && !is_prologue(translation, instruction);
    Location location = has_line ? instruction->location : (Location){0};
    uint32_t site = call_table_site(unit, instruction);
    LLVMMetadataRef scope = translation->subprogram;
    if (site != 0 || (location.source && location.source != translation->lir->location.source)) {
        LLVMMetadataRef file = location.source ? describe_file(unit, location.source->path)
                                               : LLVMDIScopeGetFile(scope);
        scope = LLVMDIBuilderCreateLexicalBlockFile(unit->debug->builder, scope, file, site);
    }
    LLVMSetCurrentDebugLocation2(unit->builder,
                                 LLVMDIBuilderCreateDebugLocation(unit->context, location.line,
                                                                  location.column, scope, NULL));
}
