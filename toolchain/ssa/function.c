#include "ssa/function.h"

const char *ssa_opcode_name(SsaOpcode opcode) {
    static const char *const names[] = {
#define OPCODE(name, spelling) spelling,
#include "ssa/opcodes.def"
#undef OPCODE
    };
    return names[opcode];
}

Kinds ssa_literal_kinds(const MirOperand *literal) {
    switch (literal->kind) {
    case MIR_OPERAND_NULL:
        return KIND_NULL;
    case MIR_OPERAND_BOOL:
        return literal->boolean ? KIND_TRUE : KIND_FALSE;
    case MIR_OPERAND_INT:
        return KIND_INT;
    case MIR_OPERAND_FLOAT:
        return KIND_FLOAT;
    case MIR_OPERAND_STRING:
        return KIND_STRING;
    default:
        return KIND_BOX;
    }
}

Kinds ssa_type_kinds(const MirType *type) {
    switch (type->kind) {
    case MIR_TYPE_ANY:
        return KIND_ANY;
    case MIR_TYPE_NULL:
        return KIND_NULL;
    case MIR_TYPE_BOOL:
        return KIND_BOOL;
    case MIR_TYPE_FLOAT:
    case MIR_TYPE_F32:
    case MIR_TYPE_F64:
        return KIND_FLOAT;
    case MIR_TYPE_STRING:
    case MIR_TYPE_BYTES:
        return KIND_STRING;
    case MIR_TYPE_CSTRING:
        return KIND_STRING | KIND_NULL;
    case MIR_TYPE_FUNC:
    case MIR_TYPE_BOX:
    case MIR_TYPE_NAMED:
    case MIR_TYPE_ARRAY:
    case MIR_TYPE_MAP:
    case MIR_TYPE_WEAK:
    case MIR_TYPE_FIBER:
    case MIR_TYPE_ERROR:
        return KIND_BOX;
    default:
        return KIND_INT;
    }
}

Location ssa_location(const SsaFunction *function, const SsaNode *node) {
    if (node->mir)
        return mir_origin(node->mir);
    if (ssa_is_function_parameter(node))
        return function->mir->location;
    return mir_origin(node->block->nodes.items[0]->mir);
}

const SsaUse *ssa_argument(const SsaNode *parameter, const SsaBlock *predecessor) {
    return &ssa_terminator(predecessor)->operands.items[parameter->position];
}

SsaBlock *ssa_landing(const SsaNode *node) {
    const SsaNode *terminator = ssa_terminator(node->block);
    bool is_checked = terminator->opcode == SSA_CHECK && terminator->index == node->index + 1;
    return is_checked ? node->block->successors.items[1] : NULL;
}

// A node that is checked dominates its landing too, but has no value there.
bool ssa_is_available(const SsaFunction *function, const SsaNode *node, const SsaBlock *join) {
    const SsaBlock *home = ssa_landing(node) ? node->block->successors.items[0] : node->block;
    return home != join && ssa_dominates(function, home, join);
}
