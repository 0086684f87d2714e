#include "vm/storage.h"

#include "support/graph.h"

static Home *mention(Storing *storing, MirRegister reg, const MirBlock *block) {
    Home *home = &storing->homes[reg];
    home->is_temporary = !home->block || (home->is_temporary && home->block == block);
    home->block = block;
    return home;
}

static void count_mentions(Storing *storing, const MirBlock *block) {
    VECTOR_EACH (instruction, &block->instructions) {
        VECTOR_EACH (operand, &instruction->operands)
            if (operand->kind == MIR_OPERAND_REGISTER)
                mention(storing, operand->reg, block)->read_count++;
        const MirOperand *first = instruction->operands.items;
        if (instruction->opcode == MIR_BRANCH && first->kind == MIR_OPERAND_REGISTER)
            storing->homes[first->reg].is_condition = true;
        if (instruction->result != MIR_NO_REGISTER) {
            Home *home = mention(storing, instruction->result, block);
            home->write_count++;
            home->writer = instruction;
        }
    }
}

// A parameter of the function or of a handler has a value that no instruction gave it.
static void note_parameter(Storing *storing, Indices *counted, MirRegister reg,
                           const MirBlock *block) {
    Home *home = mention(storing, reg, block);
    home->is_temporary = false;
    home->writer = NULL;
    VECTOR_PUSH(storing->scratch, counted, reg);
}

// Whether the result can be a string or a box only if an operand is one.
static bool passes_on_operands(const MirInstruction *instruction) {
    return instruction->opcode == MIR_CONST || instruction->opcode == MIR_COPY ||
           (instruction->opcode == MIR_BINOP && instruction->operation == OPERATOR_ADD);
}

static bool gives_scalar(const MirInstruction *instruction) {
    if (instruction->opcode == MIR_CAST)
        return instruction->type.kind != MIR_TYPE_STRING;
    return instruction->opcode == MIR_UNARY || instruction->opcode == MIR_BINOP ||
           instruction->opcode == MIR_COMPARE || instruction->form == MIR_TYPEOP_IS;
}

static void note_flow(Graph *flows, Indices *counted, const MirInstruction *instruction) {
    if (!passes_on_operands(instruction)) {
        if (!gives_scalar(instruction))
            VECTOR_PUSH(flows->arena, counted, instruction->result);
        return;
    }
    VECTOR_EACH (operand, &instruction->operands) {
        if (operand->kind == MIR_OPERAND_REGISTER)
            graph_add_edge(flows, operand->reg, instruction->result);
        else if (operand->kind == MIR_OPERAND_STRING || operand->kind == MIR_OPERAND_STATIC)
            VECTOR_PUSH(flows->arena, counted, instruction->result);
    }
}

// Spreads `may_be_counted` from the registers in `counted`, and from all others that may be given
// a string or a box.
static void find_counted(Storing *storing, const MirFunction *function, Indices counted) {
    Graph flows = graph_new(storing->scratch, function->registers.count);
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            if (instruction->result != MIR_NO_REGISTER)
                note_flow(&flows, &counted, instruction);
    while (counted.count > 0) {
        MirRegister reg = VECTOR_POP(&counted);
        if (storing->homes[reg].may_be_counted)
            continue;
        storing->homes[reg].may_be_counted = true;
        VECTOR_EACH (receiver, &flows.successors[reg])
            VECTOR_PUSH(storing->scratch, &counted, *receiver);
    }
}

static Slot add_slot(Storing *storing) {
    storing->frame_size += SLOT_SIZE;
    return storing->frame_size - SLOT_SIZE;
}

static bool is_constant(const Home *home) {
    return home->write_count == 1 && home->writer && home->writer->opcode == MIR_CONST;
}

Storing storing_plan(Vm *vm, Arena *scratch, const MirFunction *function) {
    Storing storing = {.scratch = scratch,
                       .homes = ARENA_ARRAY(scratch, Home, function->registers.count),
                       .frame_size = SLOT_SIZE};
    Indices counted = {0};
    VECTOR_EACH (block, &function->blocks)
        count_mentions(&storing, *block);
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (error, &(*block)->parameters) {
            note_parameter(&storing, &counted, *error, *block);
            storing.homes[*error].write_count++;
        }
    }
    VECTOR_EACH (parameter, &function->parameters) {
        note_parameter(&storing, &counted, parameter->reg, function->blocks.items[0]);
        storing.homes[parameter->reg].slot = add_slot(&storing);
        storing.homes[parameter->reg].write_count += vm->routines[function->index].owns_parameters;
    }
    find_counted(&storing, function, counted);
    for (Home *home = storing.homes; home < storing.homes + function->registers.count; home++) {
        // A condition is dropped beyond its block, on the edges.
        home->is_temporary &= !(home->is_condition && home->may_be_counted);
        home->is_owned = home->write_count > 0 && !is_constant(home);
        if (is_constant(home))
            home->slot = vm_constant(vm, home->writer->operands.items[0]);
        else if (home->is_owned && !home->is_temporary)
            home->slot = add_slot(&storing);
    }
    return storing;
}

Slot storing_claim(Storing *storing, MirRegister reg) {
    Home *home = &storing->homes[reg];
    if (home->slot == NO_SLOT)
        home->slot = storing->vacant.count > 0 ? VECTOR_POP(&storing->vacant) : add_slot(storing);
    return home->slot;
}

void storing_vacate(Storing *storing, MirRegister reg) {
    Home *home = &storing->homes[reg];
    if (!home->is_owned || !home->is_temporary || home->slot == NO_SLOT)
        return;
    VECTOR_PUSH(storing->scratch, &storing->vacant, home->slot);
    home->slot = NO_SLOT;
}
