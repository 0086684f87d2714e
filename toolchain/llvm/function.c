// Translates instructions. No operation gets a flag that would let LLVM assume more than LIR
// promises: integers wrap, floats are neither fused nor reordered, and a loop may run for ever.
#include "llvm/unit.h"

#include <string.h>

enum {
    LIKELY_WEIGHT = 2000 // Against 1, as C's __builtin_expect gives.
};

static LLVMValueRef operand(const Translation *translation, const LirInstruction *instruction,
                            size_t index) {
    return translation->values[instruction->operands.items[index]];
}

static LirType type_of(const Translation *translation, LirValue value) {
    return translation->lir->values.items[value].type;
}

// From the type that memory or C holds to the type of its value.
static LLVMValueRef widen(const Unit *unit, LLVMValueRef narrow, LirType type) {
    LLVMTypeRef wide = unit_type(unit, lir_value_type(type));
    if (type == lir_value_type(type))
        return narrow;
    if (type == LIR_F32)
        return LLVMBuildFPExt(unit->builder, narrow, wide, "");
    bool is_signed = type == LIR_I8 || type == LIR_I16 || type == LIR_I32;
    return LLVMBuildIntCast2(unit->builder, narrow, wide, is_signed, "");
}

static LLVMValueRef narrow(const Unit *unit, LLVMValueRef wide, LirType type) {
    if (type == lir_value_type(type))
        return wide;
    return LLVMBuildCast(unit->builder, type == LIR_F32 ? LLVMFPTrunc : LLVMTrunc, wide,
                         unit_type(unit, type), "");
}

static LLVMMetadataRef metadata_string(const Unit *unit, const char *string) {
    return LLVMMDStringInContext2(unit->context, string, strlen(string));
}

static LLVMMetadataRef metadata_integer(const Unit *unit, LirType type, int64_t integer) {
    return LLVMValueAsMetadata(unit_constant(unit, type, integer));
}

static LLVMMetadataRef metadata_triple(const Unit *unit, LLVMMetadataRef first,
                                       LLVMMetadataRef second, LLVMMetadataRef third) {
    return LLVMMDNodeInContext2(unit->context, (LLVMMetadataRef[]){first, second, third}, 3);
}

static void attach(const Unit *unit, LLVMValueRef instruction, const char *kind,
                   LLVMMetadataRef node) {
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(unit->context, kind, strlen(kind)),
                    LLVMMetadataAsValue(unit->context, node));
}

// To type-based alias analysis, regions are unrelated scalar types beneath one root.
static void mark_region(Unit *unit, LLVMValueRef access, LirRegion region) {
    if (region == LIR_ANY_REGION || unit->level == 0)
        return;
    LLVMMetadataRef tag = table_get(&unit->regions, TABLE_KEY(region));
    if (!tag) {
        Arena *arena = unit->session->arena;
        LLVMMetadataRef title = metadata_string(unit, "LIR regions");
        LLVMMetadataRef zero = metadata_integer(unit, LIR_I64, 0);
        LLVMMetadataRef type =
            metadata_triple(unit, metadata_string(unit, string_format(arena, "region %u", region)),
                            LLVMMDNodeInContext2(unit->context, &title, 1), zero);
        tag = metadata_triple(unit, type, type, zero);
        table_set(arena, &unit->regions, TABLE_KEY(region), tag);
    }
    attach(unit, access, "tbaa", tag);
}

static LLVMValueRef build_offset(const Unit *unit, LLVMValueRef base, LLVMValueRef bytes) {
    return LLVMBuildInBoundsGEP2(unit->builder, unit_type(unit, LIR_U8), base, &bytes, 1, "");
}

static LLVMValueRef build_address(const Translation *translation, const LirInstruction *access) {
    LLVMValueRef base = operand(translation, access, 0);
    if (access->integer == 0)
        return base;
    return build_offset(translation->unit, base,
                        unit_constant(translation->unit, LIR_I64, access->integer));
}

static LLVMValueRef build_load(const Translation *translation, const LirInstruction *load) {
    Unit *unit = translation->unit;
    LLVMValueRef loaded = LLVMBuildLoad2(unit->builder, unit_type(unit, load->access),
                                         build_address(translation, load), "");
    mark_region(unit, loaded, load->region);
    return widen(unit, loaded, load->access);
}

static void build_store(const Translation *translation, const LirInstruction *store) {
    Unit *unit = translation->unit;
    LLVMValueRef value = narrow(unit, operand(translation, store, 1), store->access);
    mark_region(unit, LLVMBuildStore(unit->builder, value, build_address(translation, store)),
                store->region);
}

static LLVMValueRef build_intrinsic(const Unit *unit, const char *name, LirType result,
                                    LLVMValueRef argument) {
    LLVMTypeRef overload = unit_type(unit, result);
    LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(
        unit->module, LLVMLookupIntrinsicID(name, strlen(name)), &overload, 1);
    return LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(intrinsic), intrinsic, &argument, 1,
                          "");
}

// Unlike the address of a slot, the stack pointer costs no frame and hinders no tail call.
LLVMValueRef unit_stack_pointer(const Unit *unit) {
    LLVMMetadataRef name = metadata_string(unit, unit->build->machine.stack_pointer);
    LLVMValueRef argument =
        LLVMMetadataAsValue(unit->context, LLVMMDNodeInContext2(unit->context, &name, 1));
    LLVMValueRef pointer = build_intrinsic(unit, "llvm.read_register", LIR_I64, argument);
    LLVMAddCallSiteAttribute(pointer, LLVMAttributeFunctionIndex,
                             unit_attribute(unit, "memory", 0));
    return LLVMBuildIntToPtr(unit->builder, pointer, unit_type(unit, LIR_PTR), "");
}

static LLVMValueRef build_binary(const Translation *translation,
                                 const LirInstruction *instruction) {
    static const LLVMOpcode opcodes[][2] = {
        [LIR_ADD] = {LLVMAdd, LLVMFAdd},
        [LIR_SUB] = {LLVMSub, LLVMFSub},
        [LIR_MUL] = {LLVMMul, LLVMFMul},
        [LIR_DIV] = {LLVMSDiv, LLVMFDiv},
        [LIR_REM] = {LLVMSRem},
        [LIR_AND] = {LLVMAnd},
        [LIR_OR] = {LLVMOr},
        [LIR_XOR] = {LLVMXor},
        [LIR_SHL] = {LLVMShl},
        [LIR_SHR] = {LLVMLShr},
        [LIR_SAR] = {LLVMAShr},
    };
    bool on_floats = type_of(translation, instruction->result) == LIR_F64;
    return LLVMBuildBinOp(translation->unit->builder, opcodes[instruction->opcode][on_floats],
                          operand(translation, instruction, 0),
                          operand(translation, instruction, 1), "");
}

static LLVMValueRef build_comparison(const Translation *translation,
                                     const LirInstruction *instruction) {
    static const struct {
        LLVMIntPredicate on_integers;
        LLVMRealPredicate on_floats;
    } predicates[] = {
        [LIR_EQ] = {LLVMIntEQ, LLVMRealOEQ},       [LIR_NE] = {LLVMIntNE, LLVMRealUNE},
        [LIR_LT] = {LLVMIntSLT, LLVMRealOLT},      [LIR_LE] = {LLVMIntSLE, LLVMRealOLE},
        [LIR_BELOW] = {.on_integers = LLVMIntULT},
    };
    LLVMBuilderRef builder = translation->unit->builder;
    LLVMValueRef left = operand(translation, instruction, 0);
    LLVMValueRef right = operand(translation, instruction, 1);
    if (type_of(translation, instruction->operands.items[0]) == LIR_F64)
        return LLVMBuildFCmp(builder, predicates[instruction->opcode].on_floats, left, right, "");
    return LLVMBuildICmp(builder, predicates[instruction->opcode].on_integers, left, right, "");
}

static LLVMOpcode conversion_opcode(LirOpcode opcode, LirType from, LirType to) {
    if (from == LIR_BOOL)
        return LLVMZExt;
    if (opcode == LIR_CONVERT)
        return to == LIR_F64 ? LLVMSIToFP : LLVMFPToSI;
    if (from == LIR_PTR)
        return LLVMPtrToInt;
    return to == LIR_PTR ? LLVMIntToPtr : LLVMBitCast;
}

static LLVMValueRef build_conversion(const Translation *translation,
                                     const LirInstruction *instruction) {
    LLVMBuilderRef builder = translation->unit->builder;
    LirType to = type_of(translation, instruction->result);
    LLVMOpcode opcode = conversion_opcode(instruction->opcode,
                                          type_of(translation, instruction->operands.items[0]), to);
    LLVMValueRef converted = LLVMBuildCast(builder, opcode, operand(translation, instruction, 0),
                                           unit_type(translation->unit, to), "");
    // Out of range the result is only unspecified: it may be computed and then not chosen.
    return opcode == LLVMFPToSI ? LLVMBuildFreeze(builder, converted, "") : converted;
}

static LLVMValueRef build_value(const Translation *translation, const LirInstruction *instruction) {
    const Unit *unit = translation->unit;
    switch (instruction->opcode) {
    case LIR_CONST:
        return unit_constant(unit, type_of(translation, instruction->result), instruction->integer);
    case LIR_ADDRESS:
        return unit_symbol(unit, instruction->symbol);
    case LIR_SLOT:
        return translation->slots[instruction->integer];
    case LIR_STACK:
        return unit_stack_pointer(unit);
    case LIR_NEG:
        return LLVMBuildFNeg(unit->builder, operand(translation, instruction, 0), "");
    case LIR_SQRT:
        return build_intrinsic(unit, "llvm.sqrt", LIR_F64, operand(translation, instruction, 0));
    case LIR_EQ:
    case LIR_NE:
    case LIR_LT:
    case LIR_LE:
    case LIR_BELOW:
        return build_comparison(translation, instruction);
    case LIR_SELECT:
        return LLVMBuildSelect(unit->builder, operand(translation, instruction, 0),
                               operand(translation, instruction, 1),
                               operand(translation, instruction, 2), "");
    case LIR_CONVERT:
    case LIR_BITS:
        return build_conversion(translation, instruction);
    case LIR_OFFSET:
        return build_offset(unit, operand(translation, instruction, 0),
                            operand(translation, instruction, 1));
    case LIR_LOAD:
        return build_load(translation, instruction);
    default:
        return build_binary(translation, instruction);
    }
}

static void mark_direct_call(const Translation *translation, const LirBlock *block,
                             const LirSymbol *callee, LLVMValueRef call) {
    const Unit *unit = translation->unit;
    LLVMSetInstructionCallConv(call, unit_convention(unit, callee));
    if (!unit->build->inlining)
        return;
    CallChoice choice = inlining_choose(unit->build->inlining, translation->lir, block, callee);
    if (choice != CALL_LEFT_TO_LLVM)
        LLVMAddCallSiteAttribute(
            call, LLVMAttributeFunctionIndex,
            unit_attribute(unit, choice == CALL_KEPT ? "noinline" : "alwaysinline", 0));
}

static void build_call(Translation *translation, const LirBlock *block,
                       const LirInstruction *call) {
    const Unit *unit = translation->unit;
    const LirSignature *signature = lir_call_signature(call);
    const LirTypes *types = &signature->parameters;
    size_t first = call->symbol ? 0 : 1;
    LLVMValueRef callee =
        call->symbol ? unit_symbol(unit, call->symbol) : operand(translation, call, 0);
    LLVMValueRef *arguments = ARENA_ARRAY(translation->arena, LLVMValueRef, types->count);
    for (size_t i = 0; i < types->count; i++)
        arguments[i] = narrow(unit, operand(translation, call, first + i), types->items[i]);
    LLVMValueRef results = LLVMBuildCall2(unit->builder, unit_function_type(unit, signature),
                                          callee, arguments, (unsigned)types->count, "");
    if (call->symbol)
        mark_direct_call(translation, block, call->symbol, results);
    for (unsigned i = 0; i < types->count; i++) {
        LLVMAttributeRef extension = unit_extension(unit, types->items[i]);
        if (extension)
            LLVMAddCallSiteAttribute(results, i + 1, extension);
    }
    for (unsigned i = 0; i < call->result_count; i++)
        translation->values[call->result + i] =
            call->result_count == 1 ? widen(unit, results, signature->results.items[0])
                                    : LLVMBuildExtractValue(unit->builder, results, i, "");
}

static void build_return(const Translation *translation, const LirInstruction *instruction) {
    const Unit *unit = translation->unit;
    const LirTypes *types = &translation->lir->signature.results;
    LLVMValueRef results[LIR_RESULT_LIMIT];
    for (size_t i = 0; i < types->count; i++)
        results[i] = narrow(unit, operand(translation, instruction, i), types->items[i]);
    if (types->count == 0)
        LLVMBuildRetVoid(unit->builder);
    else if (types->count == 1)
        LLVMBuildRet(unit->builder, results[0]);
    else
        LLVMBuildAggregateRet(unit->builder, results, (unsigned)types->count);
}

static void build_branch(Translation *translation, const LirBlock *block,
                         const LirInstruction *branch) {
    const Unit *unit = translation->unit;
    LLVMBasicBlockRef yes = translation_follow_edge(translation, block, &branch->edges.items[0]);
    LLVMBasicBlockRef no = translation_follow_edge(translation, block, &branch->edges.items[1]);
    LLVMValueRef built = LLVMBuildCondBr(unit->builder, operand(translation, branch, 0), yes, no);
    if (branch->likelihood == LIR_EITHER || unit->level == 0)
        return;
    bool likely = branch->likelihood == LIR_LIKELY;
    attach(unit, built, "prof",
           metadata_triple(unit, metadata_string(unit, "branch_weights"),
                           metadata_integer(unit, LIR_I32, likely ? LIKELY_WEIGHT : 1),
                           metadata_integer(unit, LIR_I32, likely ? 1 : LIKELY_WEIGHT)));
}

static void build_switch(Translation *translation, const LirBlock *block,
                         const LirInstruction *choice) {
    const Unit *unit = translation->unit;
    LLVMBasicBlockRef otherwise =
        translation_follow_edge(translation, block, &choice->edges.items[0]);
    LLVMValueRef built = LLVMBuildSwitch(unit->builder, operand(translation, choice, 0), otherwise,
                                         (unsigned)choice->edges.count - 1);
    for (size_t i = 1; i < choice->edges.count; i++) {
        const LirEdge *edge = &choice->edges.items[i];
        LLVMAddCase(built, unit_constant(unit, LIR_I64, edge->match),
                    translation_follow_edge(translation, block, edge));
    }
}

// Names are for those who read the IR or the trace of PHIs. Otherwise they only cost time.
static bool keeps_names(const Translation *translation) {
    return !LLVMContextShouldDiscardValueNames(translation->unit->context);
}

static void name_value(const Translation *translation, LirValue value) {
    LLVMValueRef built = translation->values[value];
    if (!keeps_names(translation) || LLVMIsConstant(built))
        return;
    const char *name = translation->lir->values.items[value].name;
    if (!name)
        name = string_format(translation->arena, "v%u", value);
    LLVMSetValueName2(built, name, strlen(name));
}

static void build_instruction(Translation *translation, const LirBlock *block,
                              const LirInstruction *instruction) {
    LLVMBuilderRef builder = translation->unit->builder;
    debug_move_to(translation, instruction);
    switch (instruction->opcode) {
    case LIR_STORE:
        build_store(translation, instruction);
        break;
    case LIR_CALL:
        build_call(translation, block, instruction);
        break;
    case LIR_JUMP:
        LLVMBuildBr(builder,
                    translation_follow_edge(translation, block, &instruction->edges.items[0]));
        break;
    case LIR_BRANCH:
        build_branch(translation, block, instruction);
        break;
    case LIR_SWITCH:
        build_switch(translation, block, instruction);
        break;
    case LIR_RETURN:
        build_return(translation, instruction);
        break;
    case LIR_UNREACHABLE:
        LLVMBuildUnreachable(builder);
        break;
    default:
        translation->values[instruction->result] = build_value(translation, instruction);
    }
    for (uint32_t i = 0; i < instruction->result_count; i++)
        name_value(translation, instruction->result + i);
}

static void build_prologue(Translation *translation) {
    const Unit *unit = translation->unit;
    const LirSymbol *function = translation->lir;
    LLVMPositionBuilderAtEnd(unit->builder, translation->blocks[0]);
    for (size_t i = 0; i < function->slots.count; i++) {
        LLVMTypeRef bytes = LLVMArrayType2(unit_type(unit, LIR_U8), function->slots.items[i].size);
        translation->slots[i] = LLVMBuildAlloca(unit->builder, bytes, "");
        LLVMSetAlignment(translation->slots[i], 8);
    }
    for (unsigned i = 0; i < function->signature.parameters.count; i++) {
        LirValue parameter = function->blocks.items[0]->parameters.items[i];
        translation->values[parameter] = widen(unit, LLVMGetParam(translation->function, i),
                                               function->signature.parameters.items[i]);
        name_value(translation, parameter);
    }
}

static void add_block(Translation *translation, const LirBlock *block) {
    const char *label = block->label ? block->label : "";
    if (!block->label && keeps_names(translation))
        label = string_format(translation->arena, "b%u", block->index);
    translation->blocks[block->index] =
        LLVMAppendBasicBlockInContext(translation->unit->context, translation->function, label);
    if (block->index == 0)
        return;
    translation_form_phis(translation, block);
    VECTOR_EACH (parameter, &block->parameters)
        name_value(translation, *parameter);
}

// Blocks are laid out as LIR has them, but filled in an order that puts definitions before uses.
static void build_function(Translation *translation) {
    const LirSymbol *function = translation->lir;
    Dominance dominance = lir_dominance(translation->arena, function);
    LLVMSetCurrentDebugLocation2(translation->unit->builder, NULL);
    VECTOR_EACH (block, &function->blocks) {
        if (dominance.rank[(*block)->index] != GRAPH_NO_NODE)
            add_block(translation, *block);
    }
    build_prologue(translation);
    debug_describe_function(translation);
    VECTOR_EACH (index, &dominance.order) {
        const LirBlock *block = function->blocks.items[*index];
        LLVMPositionBuilderAtEnd(translation->unit->builder, translation->blocks[*index]);
        VECTOR_EACH (instruction, &block->instructions)
            build_instruction(translation, block, instruction);
    }
    for (size_t i = 1; translation->unit->options->phi_trace && i < dominance.order.count; i++)
        translation_trace_phis(translation, function->blocks.items[dominance.order.items[i]]);
}

void unit_define_function(Unit *unit, const LirSymbol *function) {
    Arena arena = {0};
    Translation translation = {
        .unit = unit,
        .arena = &arena,
        .lir = function,
        .function = unit->symbols[function->index],
        .values = ARENA_ARRAY(&arena, LLVMValueRef, function->values.count),
        .slots = ARENA_ARRAY(&arena, LLVMValueRef, function->slots.count),
        .blocks = ARENA_ARRAY(&arena, LLVMBasicBlockRef, function->blocks.count),
        .latest_predecessors = ARENA_ARRAY(&arena, const LirBlock *, function->blocks.count),
    };
    build_function(&translation);
    arena_free(&arena);
}
