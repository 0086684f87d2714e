// Types, constants, and the declarations of functions and data.
#include "llvm/unit.h"

#include <ctype.h>
#include <string.h>

#if LLVM_VERSION_MAJOR < 19
#define LLVMConstStringInContext2 LLVMConstStringInContext
#endif

LLVMTypeRef unit_type(const Unit *unit, LirType type) {
    static const unsigned widths[] = {
        [LIR_BOOL] = 1, [LIR_I64] = 64, [LIR_I8] = 8,   [LIR_I16] = 16,
        [LIR_I32] = 32, [LIR_U8] = 8,   [LIR_U16] = 16, [LIR_U32] = 32,
    };
    switch (type) {
    case LIR_F64:
        return LLVMDoubleTypeInContext(unit->context);
    case LIR_F32:
        return LLVMFloatTypeInContext(unit->context);
    case LIR_PTR:
        return LLVMPointerTypeInContext(unit->context, 0);
    default:
        return LLVMIntTypeInContext(unit->context, widths[type]);
    }
}

static LLVMTypeRef *convert_types(const Unit *unit, Arena *arena, const LirTypes *types) {
    LLVMTypeRef *converted = ARENA_ARRAY(arena, LLVMTypeRef, types->count);
    for (size_t i = 0; i < types->count; i++)
        converted[i] = unit_type(unit, types->items[i]);
    return converted;
}

LLVMTypeRef unit_function_type(const Unit *unit, const LirSignature *signature) {
    Arena *arena = unit->session->arena;
    LLVMTypeRef *results = convert_types(unit, arena, &signature->results);
    unsigned count = (unsigned)signature->results.count;
    LLVMTypeRef result = count == 1 ? results[0] : LLVMVoidTypeInContext(unit->context);
    if (count > 1)
        result = LLVMStructTypeInContext(unit->context, results, count, false);
    bool is_variadic = signature->fixed_count > 0;
    size_t fixed_count = is_variadic ? signature->fixed_count : signature->parameters.count;
    return LLVMFunctionType(result, convert_types(unit, arena, &signature->parameters),
                            (unsigned)fixed_count, is_variadic);
}

LLVMValueRef unit_constant(const Unit *unit, LirType type, int64_t bits) {
    LLVMTypeRef wanted = unit_type(unit, type);
    if (type == LIR_F64 || type == LIR_F32)
        return LLVMConstBitCast(unit_constant(unit, type == LIR_F64 ? LIR_I64 : LIR_I32, bits),
                                wanted);
    if (type == LIR_PTR)
        return LLVMConstIntToPtr(unit_constant(unit, LIR_I64, bits), wanted);
    uint64_t mask = UINT64_MAX >> (64 - LLVMGetIntTypeWidth(wanted));
    return LLVMConstInt(wanted, (uint64_t)bits & mask, false);
}

LLVMAttributeRef unit_attribute(const Unit *unit, const char *name, uint64_t value) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    if (kind == 0) // LLVM may rename one without notice.
        fail_internally("this LLVM has no attribute '%s'", name);
    return LLVMCreateEnumAttribute(unit->context, kind, value);
}

LLVMAttributeRef unit_extension(const Unit *unit, LirType type) {
    // RISC-V keeps every 32-bit value sign-extended, even an unsigned one.
    bool is_riscv = unit->options->target.architecture == ARCHITECTURE_RISCV64;
    if (type == LIR_I8 || type == LIR_I16 || type == LIR_I32 || (type == LIR_U32 && is_riscv))
        return unit_attribute(unit, "signext", 0);
    if (type == LIR_BOOL || type == LIR_U8 || type == LIR_U16 || type == LIR_U32)
        return unit_attribute(unit, "zeroext", 0);
    return NULL;
}

static void add_attribute(const Unit *unit, LLVMValueRef function, const char *name,
                          uint64_t value) {
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            unit_attribute(unit, name, value));
}

// LLVM rewrites calls to the C functions that it knows by name, which may change their last digits
// or mistake a user's function for one. It may do so only where C defines the result exactly,
// which rules out memcmp: only its sign is defined.
static bool is_exact_c_function(const char *name) {
    static const char *const names[] = {"ceil",   "fabs",    "floor", "memcpy",
                                        "memset", "memmove", "trunc"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (string_equal(name, names[i]))
            return true;
    }
    return false;
}

static void add_promises(const Unit *unit, const LirSymbol *symbol, LLVMValueRef function) {
    // The attribute has two bits for each kind of memory, of which the lower allows reading.
    const uint64_t reads_any_memory = 0x55555555;
    add_attribute(unit, function, "nounwind", 0);
    if (symbol->linkage != LIR_INTERNAL && !is_exact_c_function(symbol->name))
        add_attribute(unit, function, "nobuiltin", 0);
    if (symbol->attributes & LIR_NO_RETURN)
        add_attribute(unit, function, "noreturn", 0);
    if (symbol->attributes & LIR_COLD)
        add_attribute(unit, function, "cold", 0);
    if (symbol->attributes & LIR_READS_ONLY) {
        add_attribute(unit, function, "memory", reads_any_memory);
        add_attribute(unit, function, "willreturn", 0);
    }
}

static void add_code_settings(const Unit *unit, const LirSymbol *symbol, LLVMValueRef function) {
    const uint64_t unwinds_from_any_instruction = 2;
    const LlvmOptions *options = unit->options;
    add_attribute(unit, function, "uwtable", unwinds_from_any_instruction);
    LLVMAddTargetDependentFunctionAttr(function, "target-cpu", unit->build->machine.cpu);
    LLVMAddTargetDependentFunctionAttr(function, "target-features", unit->build->machine.features);
    LLVMAddTargetDependentFunctionAttr(function, "probe-stack", "inline-asm");
    if (unit->build->machine.tuning)
        LLVMAddTargetDependentFunctionAttr(function, "tune-cpu", unit->build->machine.tuning);
    if (options->level == 0 || options->sanitize)
        LLVMAddTargetDependentFunctionAttr(function, "frame-pointer", "all");
    if (options->sanitize)
        add_attribute(unit, function, "sanitize_address", 0);
    if ((symbol->attributes & LIR_INLINE) && options->level > 0)
        add_attribute(unit, function, "alwaysinline", 0);
    if (symbol->attributes & LIR_NO_INLINE)
        add_attribute(unit, function, "noinline", 0);
    const LirTypes *results = &symbol->signature.results;
    LLVMAttributeRef extension =
        results->count == 1 ? unit_extension(unit, results->items[0]) : NULL;
    if (extension)
        LLVMAddAttributeAtIndex(function, LLVMAttributeReturnIndex, extension);
}

// A symbol's own name could be one that code generation calls, such as `memcpy`, or that LLVM or
// the assembler reserves. An internal one is renamed, much as a profiler should show it.
static const char *object_name(const Unit *unit, const LirSymbol *symbol) {
    if (symbol->linkage != LIR_INTERNAL)
        return symbol->name;
    Arena *arena = unit->session->arena;
    char *name = string_format(arena, "mir.%s", symbol->name);
    for (char *byte = name; *byte; byte++) {
        if (iscntrl((unsigned char)*byte) || strchr("\"\\@", *byte))
            *byte = '_';
    }
    // LLVM makes names unique only within a part.
    bool is_divided = unit->build->division.parts.count > 1;
    return is_divided ? string_format(arena, "%s.%u", name, symbol->index) : name;
}

void check_symbol_names(Session *session, const LirModule *module) {
    VECTOR_EACH (symbol, &module->symbols) {
        const char *name = (*symbol)->name;
        bool is_reserved = strncmp(name, "llvm.", strlen("llvm.")) == 0 ||
                           strncmp(name, "mir.", strlen("mir.")) == 0 || name[0] == '.' ||
                           iscntrl((unsigned char)name[0]);
        if (is_reserved && (*symbol)->linkage != LIR_INTERNAL)
            fail_at(session, (*symbol)->location, "the symbol name '%s' is reserved", name);
    }
}

// The quick instruction selector of -O0 reads parameters only by C's convention.
LLVMCallConv unit_convention(const Unit *unit, const LirSymbol *function) {
    bool is_c = unit->build->is_c_function[function->index] || unit->options->level == 0 ||
                unit->build->is_quick[function->index];
    return is_c ? LLVMCCallConv : LLVMFastCallConv;
}

static LLVMValueRef declare_function(const Unit *unit, const LirSymbol *symbol) {
    LLVMValueRef function = LLVMAddFunction(unit->module, object_name(unit, symbol),
                                            unit_function_type(unit, &symbol->signature));
    LLVMSetFunctionCallConv(function, unit_convention(unit, symbol));
    add_promises(unit, symbol, function);
    call_table_declare(unit, symbol, function);
    if (lir_is_defined(symbol))
        add_code_settings(unit, symbol, function);
    return function;
}

static LLVMTypeRef datum_type(const Unit *unit, const LirDatum *datum) {
    if (datum->symbol)
        return unit_type(unit, LIR_PTR);
    if (datum->bytes.bytes)
        return LLVMArrayType2(unit_type(unit, LIR_U8), datum->bytes.length);
    return unit_type(unit, datum->type);
}

static LLVMTypeRef data_type(const Unit *unit, const LirSymbol *symbol) {
    if (symbol->kind == LIR_VARIABLE || !lir_is_defined(symbol))
        return LLVMArrayType2(unit_type(unit, LIR_U8), symbol->size);
    LLVMTypeRef *members = ARENA_ARRAY(unit->session->arena, LLVMTypeRef, symbol->data.count);
    for (size_t i = 0; i < symbol->data.count; i++)
        members[i] = datum_type(unit, &symbol->data.items[i]);
    return LLVMStructTypeInContext(unit->context, members, (unsigned)symbol->data.count, true);
}

static LLVMValueRef declare_data(const Unit *unit, const LirSymbol *symbol) {
    LLVMValueRef global =
        LLVMAddGlobal(unit->module, data_type(unit, symbol), object_name(unit, symbol));
    LLVMSetGlobalConstant(global, symbol->kind == LIR_CONSTANT);
    if (lir_is_defined(symbol))
        LLVMSetAlignment(global, symbol->kind == LIR_CONSTANT ? 8 : 16);
    return global;
}

static LLVMValueRef datum_value(const Unit *unit, const LirDatum *datum) {
    if (datum->symbol)
        return unit_symbol(unit, datum->symbol);
    if (datum->bytes.bytes)
        return LLVMConstStringInContext2(unit->context, datum->bytes.bytes, datum->bytes.length,
                                         true);
    return unit_constant(unit, datum->type, datum->integer);
}

static LLVMValueRef initial_value(const Unit *unit, const LirSymbol *symbol) {
    if (symbol->kind == LIR_VARIABLE)
        return LLVMConstNull(data_type(unit, symbol));
    LLVMValueRef *members = ARENA_ARRAY(unit->session->arena, LLVMValueRef, symbol->data.count);
    for (size_t i = 0; i < symbol->data.count; i++)
        members[i] = datum_value(unit, &symbol->data.items[i]);
    return LLVMConstStructInContext(unit->context, members, (unsigned)symbol->data.count, true);
}

static LLVMValueRef declare(const Unit *unit, const LirSymbol *symbol) {
    void *const *imports = unit->build->imports;
    if (imports && !lir_is_defined(symbol) && !imports[symbol->index])
        return unit_constant(unit, LIR_PTR, 0);
    LLVMValueRef global =
        symbol->kind == LIR_FUNCTION ? declare_function(unit, symbol) : declare_data(unit, symbol);
    if (symbol->linkage == LIR_OPTIONAL)
        LLVMSetLinkage(global, LLVMExternalWeakLinkage);
    if (symbol->linkage != LIR_INTERNAL)
        return global;
    if (unit->build->division.is_shared[symbol->index] || symbol->is_call_table)
        LLVMSetVisibility(global, LLVMHiddenVisibility);
    else
        LLVMSetLinkage(global,
                       symbol->kind == LIR_CONSTANT ? LLVMPrivateLinkage : LLVMInternalLinkage);
    return global;
}

LLVMValueRef unit_symbol(const Unit *unit, const LirSymbol *symbol) {
    if (!unit->symbols[symbol->index])
        unit->symbols[symbol->index] = declare(unit, symbol);
    return unit->symbols[symbol->index];
}

void unit_declare_symbols(Unit *unit) {
    unit->symbols = ARENA_ARRAY(unit->session->arena, LLVMValueRef, unit->lir->symbols.count);
    VECTOR_EACH (symbol, &unit->part->own)
        unit_symbol(unit, *symbol);
    VECTOR_EACH (symbol, &unit->part->lent)
        LLVMSetLinkage(unit_symbol(unit, *symbol), LLVMAvailableExternallyLinkage);
    VECTOR_EACH (symbol, &unit->part->own)
        if ((*symbol)->kind != LIR_FUNCTION && lir_is_defined(*symbol) && !(*symbol)->is_call_table)
            LLVMSetInitializer(unit_symbol(unit, *symbol), initial_value(unit, *symbol));
}
