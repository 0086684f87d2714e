#include "llvm/unit.h"

#include "lir/call_table.h"
#include "lir/gdb_script.h"
#include "lir/spelling.h"

#include <llvm-c/Analysis.h>
#include <string.h>

static void dispose(void *resource) {
    Unit *unit = resource;
    LLVMDisposeBuilder(unit->builder);
    LLVMDisposeModule(unit->module);
    LLVMContextDispose(unit->context);
}

void unit_set_flag(Unit *unit, const char *name, uint32_t value) {
    LLVMAddModuleFlag(unit->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                      LLVMValueAsMetadata(unit_constant(unit, LIR_I32, value)));
}

static Unit *unit_new(Session *session, const Build *build, size_t part) {
    const LlvmOptions *options = build->options;
    const uint32_t any_size_of_offset_table = 2;
    Unit *unit = ARENA_NEW(session->arena, Unit);
    *unit = (Unit){session, build, build->lir, options, .part = &build->division.parts.items[part]};
    unit->level = unit->part->is_quick ? 0 : options->level;
    unit->generator = machine_create_generator(session, &build->machine, unit->level);
    unit->context = LLVMContextCreate();
    unit->module = LLVMModuleCreateWithNameInContext("mir14", unit->context);
    unit->builder = LLVMCreateBuilderInContext(unit->context);
    session_defer(session, dispose, unit);
    LLVMContextSetDiscardValueNames(unit->context,
                                    !options->keep_names && !options->phi_trace && !options->dump);
    LLVMSetTarget(unit->module, unit->build->machine.triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(unit->generator);
    LLVMSetModuleDataLayout(unit->module, layout);
    LLVMDisposeTargetData(layout);
    unit_set_flag(unit, "PIC Level", any_size_of_offset_table);
    const char *abi = unit->build->machine.abi;
    if (abi)
        LLVMAddModuleFlag(unit->module, LLVMModuleFlagBehaviorError, "target-abi",
                          strlen("target-abi"),
                          LLVMMDStringInContext2(unit->context, abi, strlen(abi)));
    return unit;
}

void unit_add_assembly(Unit *unit, const char *line) {
    LLVMAppendModuleInlineAsm(unit->module, line, strlen(line));
}

static void add_note(Unit *unit, const char *note) {
    char *quoted = ARENA_ARRAY(unit->session->arena, char, strlen(note) * strlen("\\000") + 1);
    for (char *end = quoted; *note; note++) {
        bool is_plain = *note == ' ' || lir_is_name_byte(*note);
        end += sprintf(end, is_plain ? "%c" : "\\%03o", (unsigned char)*note);
    }
    unit_add_assembly(unit, string_format(unit->session->arena, ".asciz \"%s\"", quoted));
}

// IR cannot ask for a section that is not loaded, but assembly can.
static void add_notes(Unit *unit) {
    unit_add_assembly(unit, ".pushsection .mir14,\"\"");
    VECTOR_EACH (note, &unit->lir->notes)
        add_note(unit, *note);
    if (unit->options->sanitize)
        add_note(unit, "sanitize address");
    unit_add_assembly(unit, ".popsection");
}

static void print(const Unit *unit, FILE *stream) {
    char *text = LLVMPrintModuleToString(unit->module);
    fputs(text, stream);
    LLVMDisposeMessage(text);
}

static void verify(const Unit *unit) {
    char *message = NULL;
    if (LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &message))
        fail_internally("LLVM's verifier refuses the module:\n%s", message);
    LLVMDisposeMessage(message);
}

// Text is written and traced in order, and AddressSanitizer's sections cannot be merged.
static bool may_divide(const LlvmOptions *options, LlvmFormat format) {
    return format == LLVM_FORMAT_OBJECT && !options->dump && !options->phi_trace &&
           !options->sanitize;
}

Build build_plan(Session *session, const LirModule *module, const LlvmOptions *options,
                 LlvmFormat format) {
    Arena *arena = session->arena;
    check_symbol_names(session, module);
    bool divides = may_divide(options, format);
    Build build = {module, options, machine_find(session, options),
                   .is_c_function = lir_find_c_functions(arena, module)};
    build.is_traced = lir_find_traced_functions(arena, module);
    build.is_quick = divides && options->level > 0
                         ? find_quick_functions(arena, module)
                         : ARENA_ARRAY(arena, bool, module->symbols.count);
    if (options->level > 0)
        build.inlining = inlining_plan(arena, module, build.is_quick);
    build.division = divides ? divide_module(arena, module, build.inlining, build.is_quick)
                             : keep_module_whole(arena, module);
    return build;
}

static void define_functions(Unit *unit, const Symbols *symbols) {
    VECTOR_EACH (symbol, symbols)
        if ((*symbol)->kind == LIR_FUNCTION && lir_is_defined(*symbol))
            unit_define_function(unit, *symbol);
}

Unit *unit_translate(Session *session, const Build *build, size_t part) {
    const LlvmOptions *options = build->options;
    Unit *unit = unit_new(session, build, part);
    if (part == 0)
        add_notes(unit);
    if (part == 0 && build->options->debug)
        unit_add_assembly(unit, lir_gdb_script_section(session));
    unit_declare_symbols(unit);
    call_table_begin(unit);
    debug_start(unit);
    define_functions(unit, &unit->part->own);
    define_functions(unit, &unit->part->lent);
    debug_finish(unit);
    if (options->dump) {
        print(unit, options->dump->stream);
        output_commit(session, options->dump);
    }
    verify(unit);
    return unit;
}

// A section for each function lets the linker drop those that a host never calls. The C interface
// has no switch for it.
static void separate_functions(const Unit *unit) {
    unsigned cold = LLVMGetEnumAttributeKindForName("cold", strlen("cold"));
    unsigned number = 0;
    for (LLVMValueRef function = LLVMGetFirstFunction(unit->module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        bool is_cold = LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, cold);
        LLVMSetSection(function, string_format(unit->session->arena, ".text.%smir.%u",
                                               is_cold ? "unlikely." : "", number++));
    }
}

// A SPARC call touches no memory. The kernel stores its register window later, and if that is what
// meets the stack's guard, no handler can run. So each function first reads well below its frame.
static void probe_below_frames(const Unit *unit) {
    LLVMTypeRef byte = unit_type(unit, LIR_U8);
    LLVMValueRef depth = unit_constant(unit, LIR_I64, -4096);
    for (LLVMValueRef function = LLVMGetFirstFunction(unit->module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        LLVMPositionBuilderBefore(unit->builder,
                                  LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
        LLVMSetCurrentDebugLocation2(unit->builder, NULL);
        LLVMValueRef below =
            LLVMBuildGEP2(unit->builder, byte, unit_stack_pointer(unit), &depth, 1, "");
        LLVMSetVolatile(LLVMBuildLoad2(unit->builder, byte, below, ""), true);
    }
}

LLVMMemoryBufferRef unit_generate(Unit *unit, LLVMCodeGenFileType type) {
    if (unit->build->division.parts.count == 1 && !unit->build->imports)
        separate_functions(unit);
    if (unit->options->target.architecture == ARCHITECTURE_SPARC64)
        probe_below_frames(unit);
    LLVMMemoryBufferRef code;
    char *message;
    // LLVM's comment on a source line holds the file's name as it is, line breaks and all.
    LLVMSetTargetMachineAsmVerbosity(unit->generator, type == LLVMAssemblyFile && !unit->debug);
    if (LLVMTargetMachineEmitToMemoryBuffer(unit->generator, unit->module, type, &message, &code))
        fail_internally("LLVM cannot generate code: %s", message);
    return code;
}

Text adopt_buffer(Arena *arena, LLVMMemoryBufferRef buffer) {
    size_t size = LLVMGetBufferSize(buffer);
    Text copy = {arena_copy(arena, LLVMGetBufferStart(buffer), size, 1), size};
    LLVMDisposeMemoryBuffer(buffer);
    return copy;
}

static void write_text(Session *session, const Build *build, LlvmFormat format, FILE *stream) {
    Unit *unit = unit_translate(session, build, 0);
    unit_optimise(unit);
    if (format == LLVM_FORMAT_IR) {
        print(unit, stream);
        return;
    }
    Text assembly = adopt_buffer(session->arena, unit_generate(unit, LLVMAssemblyFile));
    fwrite(assembly.bytes, 1, assembly.length, stream);
}

static void llvm_emit(Session *session, const LirModule *module, const LlvmOptions *options,
                      LlvmFormat format, FILE *stream) {
    Build build = build_plan(session, module, options, format);
    if (format != LLVM_FORMAT_OBJECT) {
        write_text(session, &build, format, stream);
        return;
    }
    Text object = build_object(session, &build);
    fwrite(object.bytes, 1, object.length, stream);
}

// All that the module exports.
__attribute__((visibility("default")))
const LlvmBackend mir14_llvm_backend = {llvm_check_machine, llvm_emit, llvm_load};
