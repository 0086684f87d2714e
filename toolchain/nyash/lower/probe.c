// A probe is known by the address of its operand, which stays when the instruction is moved.
#include "nyash/lower/probe.h"

#include "nyash/lower/builder.h"

void ny_probe(FunctionBuilder *builder, Location at, const void *subject, MirOperand value) {
    if (!builder->nyash->probes || !builder->is_reachable)
        return;
    ny_emit_builtin(builder, at, NOWHERE, "keep", OPERANDS(value));
    const MirOperand *operand = VECTOR_LAST(&builder->block->instructions).operands.items;
    table_set(builder->session->arena, builder->nyash->probes, TABLE_KEY(operand), subject);
}

const void *nyash_probed_by(const Nyash *nyash, const MirInstruction *instruction) {
    const MirOperand *operand = instruction->operands.items;
    return table_get(nyash->probes, TABLE_KEY(operand));
}
