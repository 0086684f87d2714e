// Writes the call table. A call's site travels through LLVM's passes as the discriminator of its
// debug location, to which the inliner chains those of the outer calls. The records are added once
// the passes have run, so they hinder none.
#include "lir/call_table.h"
#include "llvm/discriminator.h"
#include "llvm/unit.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// The attribute keeps two calls from becoming one, which could have the site of neither. It also
// tells which functions are traced, even if a pass has copied them.
static const char mark[] = "nomerge";

void call_table_declare(const Unit *unit, const LirSymbol *symbol, LLVMValueRef global) {
    if (unit->build->is_traced[symbol->index])
        LLVMAddAttributeAtIndex(global, LLVMAttributeFunctionIndex, unit_attribute(unit, mark, 0));
}

uint32_t call_table_site(const Unit *unit, const LirInstruction *call) {
    bool is_recorded = call->site && call->symbol && unit->build->is_traced[call->symbol->index];
    return is_recorded ? call->site->number : 0;
}

// The parts' sections are joined in order, so the first starts the table and the last ends it.
void call_table_begin(Unit *unit) {
    const Division *division = &unit->build->division;
    VECTOR_EACH (symbol, &unit->lir->symbols) {
        if (!(*symbol)->is_call_table)
            continue;
        size_t length;
        const char *name = LLVMGetValueName2(unit_symbol(unit, *symbol), &length);
        if (unit->part == division->parts.items)
            unit_add_assembly(unit, string_format(unit->session->arena,
                                                  CALL_TABLE_ENTER ".globl \"%s\"\n.hidden \"%s\"\n"
                                                                   "\"%s\":\n" CALL_TABLE_LEAVE,
                                                  name, name, name));
        if (unit->part == &VECTOR_LAST(&division->parts))
            unit_add_assembly(unit, CALL_TABLE_END);
    }
}

static const LirSite *sites_at(Arena *arena, LLVMMetadataRef location) {
    if (!location)
        return NULL;
    LirSite site = {llvm_discriminator(location),
                    sites_at(arena, LLVMDILocationGetInlinedAt(location))};
    return site.number != 0 ? arena_copy(arena, &site, 1, sizeof site) : site.outer;
}

static void insert_assembly(const Unit *unit, LLVMValueRef before, const char *text) {
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(unit->context), NULL, 0, false);
    LLVMValueRef assembly = LLVMGetInlineAsm(type, text, strlen(text), "", 0, true, false,
                                             LLVMInlineAsmDialectATT, false);
    LLVMPositionBuilderBefore(unit->builder, before);
    LLVMBuildCall2(unit->builder, type, assembly, NULL, 0, "");
}

static void record_calls_of(const Unit *unit, LLVMValueRef function) {
    Arena *arena = unit->session->arena;
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        if (!call || LLVMGetCalledValue(call) != function)
            continue;
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call);
        const LirSite *site = sites_at(arena, location);
        if (!site)
            continue;
        LLVMSetCurrentDebugLocation2(unit->builder, location);
        insert_assembly(unit, call, CALL_RECORD_START);
        insert_assembly(unit, LLVMGetNextInstruction(call), lir_call_record_end(arena, site));
    }
}

void call_table_finish(Unit *unit) {
    unsigned is_traced = LLVMGetEnumAttributeKindForName(mark, strlen(mark));
    unsigned no_return = LLVMGetEnumAttributeKindForName("noreturn", strlen("noreturn"));
    for (LLVMValueRef function = LLVMGetFirstFunction(unit->module); function;
         function = LLVMGetNextFunction(function)) {
        if (!LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, is_traced))
            continue;
        record_calls_of(unit, function);
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, is_traced);
        // Or else the code generator for AArch64 deletes the record that follows the call.
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, no_return);
    }
    if (unit->debug && !unit->options->debug) {
        LLVMStripModuleDebugInfo(unit->module);
        unit->debug = NULL;
    }
}
