// Translates instructions. No operation gets a flag that would let LLVM assume more than LIR
// promises: integers wrap, floats are neither fused nor reordered, and a loop may run for ever.
#include "llvm/unit.h"

#include <string.h>

enum {
    LIKELY_WEIGHT = 2000 // Against 1, as C's __builtin_expect gives.
};

static LLVMValueRef operand(const Body *body, const LirInstruction *instruction, size_t index) {
    return body->values[instruction->operands.items[index]];
}

static LirType type_of(const Body *body, LirValue value) {
    return body->lir->values.items[value].type;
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
    if (region == LIR_ANY_REGION)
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

static LLVMValueRef build_address(const Body *body, const LirInstruction *access) {
    LLVMValueRef base = operand(body, access, 0);
    if (access->integer == 0)
        return base;
    return build_offset(body->unit, base, unit_constant(body->unit, LIR_I64, access->integer));
}

static LLVMValueRef build_load(const Body *body, const LirInstruction *load) {
    Unit *unit = body->unit;
    LLVMValueRef loaded =
        LLVMBuildLoad2(unit->builder, unit_type(unit, load->access), build_address(body, load), "");
    mark_region(unit, loaded, load->region);
    return widen(unit, loaded, load->access);
}

static void build_store(const Body *body, const LirInstruction *store) {
    Unit *unit = body->unit;
    LLVMValueRef value = narrow(unit, operand(body, store, 1), store->access);
    mark_region(unit, LLVMBuildStore(unit->builder, value, build_address(body, store)),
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
    LLVMMetadataRef name = metadata_string(unit, unit->machine.stack_pointer);
    LLVMValueRef argument =
        LLVMMetadataAsValue(unit->context, LLVMMDNodeInContext2(unit->context, &name, 1));
    LLVMValueRef pointer = build_intrinsic(unit, "llvm.read_register", LIR_I64, argument);
    LLVMAddCallSiteAttribute(pointer, LLVMAttributeFunctionIndex,
                             unit_attribute(unit, "memory", 0));
    return LLVMBuildIntToPtr(unit->builder, pointer, unit_type(unit, LIR_PTR), "");
}

static LLVMValueRef build_binary(const Body *body, const LirInstruction *instruction) {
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
    bool on_floats = type_of(body, instruction->result) == LIR_F64;
    return LLVMBuildBinOp(body->unit->builder, opcodes[instruction->opcode][on_floats],
                          operand(body, instruction, 0), operand(body, instruction, 1), "");
}

static LLVMValueRef build_comparison(const Body *body, const LirInstruction *instruction) {
    static const struct {
        LLVMIntPredicate on_integers;
        LLVMRealPredicate on_floats;
    } predicates[] = {
        [LIR_EQ] = {LLVMIntEQ, LLVMRealOEQ},       [LIR_NE] = {LLVMIntNE, LLVMRealUNE},
        [LIR_LT] = {LLVMIntSLT, LLVMRealOLT},      [LIR_LE] = {LLVMIntSLE, LLVMRealOLE},
        [LIR_BELOW] = {.on_integers = LLVMIntULT},
    };
    LLVMBuilderRef builder = body->unit->builder;
    LLVMValueRef left = operand(body, instruction, 0);
    LLVMValueRef right = operand(body, instruction, 1);
    if (type_of(body, instruction->operands.items[0]) == LIR_F64)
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

static LLVMValueRef build_conversion(const Body *body, const LirInstruction *instruction) {
    LLVMBuilderRef builder = body->unit->builder;
    LirType to = type_of(body, instruction->result);
    LLVMOpcode opcode =
        conversion_opcode(instruction->opcode, type_of(body, instruction->operands.items[0]), to);
    LLVMValueRef converted = LLVMBuildCast(builder, opcode, operand(body, instruction, 0),
                                           unit_type(body->unit, to), "");
    // Out of range the result is only unspecified: it may be computed and then not chosen.
    return opcode == LLVMFPToSI ? LLVMBuildFreeze(builder, converted, "") : converted;
}

static LLVMValueRef build_value(const Body *body, const LirInstruction *instruction) {
    const Unit *unit = body->unit;
    switch (instruction->opcode) {
    case LIR_CONST:
        return unit_constant(unit, type_of(body, instruction->result), instruction->integer);
    case LIR_ADDRESS:
        return unit->symbols[instruction->symbol->index];
    case LIR_SLOT:
        return body->slots[instruction->integer];
    case LIR_STACK:
        return unit_stack_pointer(unit);
    case LIR_NEG:
        return LLVMBuildFNeg(unit->builder, operand(body, instruction, 0), "");
    case LIR_SQRT:
        return build_intrinsic(unit, "llvm.sqrt", LIR_F64, operand(body, instruction, 0));
    case LIR_EQ:
    case LIR_NE:
    case LIR_LT:
    case LIR_LE:
    case LIR_BELOW:
        return build_comparison(body, instruction);
    case LIR_SELECT:
        return LLVMBuildSelect(unit->builder, operand(body, instruction, 0),
                               operand(body, instruction, 1), operand(body, instruction, 2), "");
    case LIR_CONVERT:
    case LIR_BITS:
        return build_conversion(body, instruction);
    case LIR_OFFSET:
        return build_offset(unit, operand(body, instruction, 0), operand(body, instruction, 1));
    case LIR_LOAD:
        return build_load(body, instruction);
    default:
        return build_binary(body, instruction);
    }
}

static void build_call(Body *body, const LirBlock *block, const LirInstruction *call) {
    const Unit *unit = body->unit;
    const LirSignature *signature = lir_call_signature(call);
    const LirTypes *types = &signature->parameters;
    size_t first = call->symbol ? 0 : 1;
    LLVMValueRef callee =
        call->symbol ? unit->symbols[call->symbol->index] : operand(body, call, 0);
    LLVMValueRef *arguments = ARENA_ARRAY(body->arena, LLVMValueRef, types->count);
    for (size_t i = 0; i < types->count; i++)
        arguments[i] = narrow(unit, operand(body, call, first + i), types->items[i]);
    LLVMValueRef results = LLVMBuildCall2(unit->builder, unit_function_type(unit, signature),
                                          callee, arguments, (unsigned)types->count, "");
    if (call->symbol)
        LLVMSetInstructionCallConv(results, LLVMGetFunctionCallConv(callee));
    if (call->symbol && body_keeps_call(body, block, call->symbol))
        LLVMAddCallSiteAttribute(results, LLVMAttributeFunctionIndex,
                                 unit_attribute(unit, "noinline", 0));
    for (unsigned i = 0; i < types->count; i++) {
        LLVMAttributeRef extension = unit_extension(unit, types->items[i]);
        if (extension)
            LLVMAddCallSiteAttribute(results, i + 1, extension);
    }
    for (unsigned i = 0; i < call->result_count; i++)
        body->values[call->result + i] = call->result_count == 1
                                             ? widen(unit, results, signature->results.items[0])
                                             : LLVMBuildExtractValue(unit->builder, results, i, "");
}

static void build_return(const Body *body, const LirInstruction *instruction) {
    const Unit *unit = body->unit;
    const LirTypes *types = &body->lir->signature.results;
    LLVMValueRef results[LIR_RESULT_LIMIT];
    for (size_t i = 0; i < types->count; i++)
        results[i] = narrow(unit, operand(body, instruction, i), types->items[i]);
    if (types->count == 0)
        LLVMBuildRetVoid(unit->builder);
    else if (types->count == 1)
        LLVMBuildRet(unit->builder, results[0]);
    else
        LLVMBuildAggregateRet(unit->builder, results, (unsigned)types->count);
}

static void build_branch(Body *body, const LirBlock *block, const LirInstruction *branch) {
    const Unit *unit = body->unit;
    LLVMBasicBlockRef yes = body_follow_edge(body, block, &branch->edges.items[0]);
    LLVMBasicBlockRef no = body_follow_edge(body, block, &branch->edges.items[1]);
    LLVMValueRef built = LLVMBuildCondBr(unit->builder, operand(body, branch, 0), yes, no);
    if (branch->likelihood == LIR_EITHER)
        return;
    bool likely = branch->likelihood == LIR_LIKELY;
    attach(unit, built, "prof",
           metadata_triple(unit, metadata_string(unit, "branch_weights"),
                           metadata_integer(unit, LIR_I32, likely ? LIKELY_WEIGHT : 1),
                           metadata_integer(unit, LIR_I32, likely ? 1 : LIKELY_WEIGHT)));
}

static void build_switch(Body *body, const LirBlock *block, const LirInstruction *choice) {
    const Unit *unit = body->unit;
    LLVMBasicBlockRef otherwise = body_follow_edge(body, block, &choice->edges.items[0]);
    LLVMValueRef built = LLVMBuildSwitch(unit->builder, operand(body, choice, 0), otherwise,
                                         (unsigned)choice->edges.count - 1);
    for (size_t i = 1; i < choice->edges.count; i++) {
        const LirEdge *edge = &choice->edges.items[i];
        LLVMAddCase(built, unit_constant(unit, LIR_I64, edge->match),
                    body_follow_edge(body, block, edge));
    }
}

// Names are for those who read the IR or the trace of PHIs. Otherwise they only cost time.
static bool keeps_names(const Body *body) {
    return !LLVMContextShouldDiscardValueNames(body->unit->context);
}

static void name_value(const Body *body, LirValue value) {
    LLVMValueRef built = body->values[value];
    if (!keeps_names(body) || LLVMIsConstant(built))
        return;
    const char *name = body->lir->values.items[value].name;
    if (!name)
        name = string_format(body->arena, "v%u", value);
    LLVMSetValueName2(built, name, strlen(name));
}

static void build_instruction(Body *body, const LirBlock *block,
                              const LirInstruction *instruction) {
    LLVMBuilderRef builder = body->unit->builder;
    debug_move_to(body, instruction);
    switch (instruction->opcode) {
    case LIR_STORE:
        build_store(body, instruction);
        break;
    case LIR_CALL:
        build_call(body, block, instruction);
        break;
    case LIR_JUMP:
        LLVMBuildBr(builder, body_follow_edge(body, block, &instruction->edges.items[0]));
        break;
    case LIR_BRANCH:
        build_branch(body, block, instruction);
        break;
    case LIR_SWITCH:
        build_switch(body, block, instruction);
        break;
    case LIR_RETURN:
        build_return(body, instruction);
        break;
    case LIR_UNREACHABLE:
        LLVMBuildUnreachable(builder);
        break;
    default:
        body->values[instruction->result] = build_value(body, instruction);
    }
    for (uint32_t i = 0; i < instruction->result_count; i++)
        name_value(body, instruction->result + i);
}

static void build_prologue(Body *body) {
    const Unit *unit = body->unit;
    const LirSymbol *function = body->lir;
    LLVMPositionBuilderAtEnd(unit->builder, body->blocks[0]);
    for (size_t i = 0; i < function->slots.count; i++) {
        LLVMTypeRef bytes = LLVMArrayType2(unit_type(unit, LIR_U8), function->slots.items[i].size);
        body->slots[i] = LLVMBuildAlloca(unit->builder, bytes, "");
        LLVMSetAlignment(body->slots[i], 8);
    }
    for (unsigned i = 0; i < function->signature.parameters.count; i++) {
        LirValue parameter = function->blocks.items[0]->parameters.items[i];
        body->values[parameter] =
            widen(unit, LLVMGetParam(body->function, i), function->signature.parameters.items[i]);
        name_value(body, parameter);
    }
}

static void add_block(Body *body, const LirBlock *block) {
    const char *label = block->label ? block->label : "";
    if (!block->label && keeps_names(body))
        label = string_format(body->arena, "b%u", block->index);
    body->blocks[block->index] =
        LLVMAppendBasicBlockInContext(body->unit->context, body->function, label);
    if (block->index == 0)
        return;
    body_form_phis(body, block);
    VECTOR_EACH (parameter, &block->parameters)
        name_value(body, *parameter);
}

// Blocks are laid out as LIR has them, but filled in an order that puts definitions before uses.
static void build_body(Body *body) {
    const LirSymbol *function = body->lir;
    Dominance dominance = lir_dominance(body->arena, function);
    LLVMSetCurrentDebugLocation2(body->unit->builder, NULL);
    VECTOR_EACH (block, &function->blocks) {
        if (dominance.rank[(*block)->index] != GRAPH_NO_NODE)
            add_block(body, *block);
    }
    build_prologue(body);
    debug_describe_function(body);
    VECTOR_EACH (index, &dominance.order) {
        const LirBlock *block = function->blocks.items[*index];
        LLVMPositionBuilderAtEnd(body->unit->builder, body->blocks[*index]);
        VECTOR_EACH (instruction, &block->instructions)
            build_instruction(body, block, instruction);
    }
    for (size_t i = 1; body->unit->options->phi_trace && i < dominance.order.count; i++)
        body_trace_phis(body, function->blocks.items[dominance.order.items[i]]);
}

void unit_define_function(Unit *unit, const LirSymbol *function) {
    Arena arena = {0};
    Body body = {
        .unit = unit,
        .arena = &arena,
        .lir = function,
        .function = unit->symbols[function->index],
        .values = ARENA_ARRAY(&arena, LLVMValueRef, function->values.count),
        .slots = ARENA_ARRAY(&arena, LLVMValueRef, function->slots.count),
        .blocks = ARENA_ARRAY(&arena, LLVMBasicBlockRef, function->blocks.count),
        .latest_predecessors = ARENA_ARRAY(&arena, const LirBlock *, function->blocks.count),
    };
    build_body(&body);
    arena_free(&arena);
}
