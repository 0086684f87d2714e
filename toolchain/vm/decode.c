// From a function's blocks to a row of operations. Each instruction becomes at most one, and
// takes with it the drops that follow.
#include "mir/build.h"
#include "mir/prepare.h"
#include "vm/storage.h"
#include "vm/switches.h"

typedef struct Decoder {
    Vm *vm;
    Routine *routine;
    Storing storing;
    Handler *handlers; // By block index.
    size_t *starts;    // Likewise: the first operation of each.
    const MirBlock *block;
    VECTOR(Operation) operations;
    VECTOR(const MirInstruction *) exits; // For each operation, the jump or branch that it makes.
    Slots drops;                          // For the latest operation.
    bool can_take_drops;
} Decoder;

static Home *home_of(const Decoder *decoder, MirRegister reg) {
    return &decoder->storing.homes[reg];
}

static Operation *latest(const Decoder *decoder) {
    return &VECTOR_LAST(&decoder->operations);
}

static void close_operation(Decoder *decoder) {
    decoder->can_take_drops = false;
    if (decoder->drops.count == 0)
        return;
    VECTOR_PUSH(decoder->vm->arena, &decoder->drops, NO_SLOT);
    latest(decoder)->drops = decoder->drops.items;
    decoder->drops = (Slots){0};
}

static Operation *emit(Decoder *decoder, Code code, const Site *site) {
    close_operation(decoder);
    Arena *scratch = decoder->storing.scratch;
    VECTOR_PUSH(scratch, &decoder->operations, (Operation){.code = code, .site = site});
    VECTOR_PUSH(scratch, &decoder->exits, NULL);
    decoder->can_take_drops = true;
    return latest(decoder);
}

// Drops.

static void decode_drop(Decoder *decoder, MirRegister reg) {
    Home home = *home_of(decoder, reg);
    storing_vacate(&decoder->storing, reg);
    if (!home.is_owned || !home.may_be_counted || home.slot == NO_SLOT)
        return;
    Operation *operation = decoder->can_take_drops ? latest(decoder) : NULL;
    bool is_first = operation && operation->first == home.slot;
    bool is_operand = is_first || (operation && operation->second == home.slot);
    if (is_first && operation->code == CODE_COPY && operation->result != home.slot) {
        operation->code = CODE_MOVE;
        return;
    }
    if (!operation || (operation->code >= CODE_ADD && !is_operand))
        emit(decoder, CODE_DROP, NULL);
    else if (is_first)
        operation->takes_first = true;
    VECTOR_PUSH(decoder->vm->arena, &decoder->drops, home.slot);
}

// Choosing an operation.

static bool is_method(const MirInstruction *boxcall, const char *name, size_t argument_count) {
    return boxcall->operands.count == argument_count + 1 && string_equal(boxcall->name, name);
}

static Code code_of_boxcall(const MirInstruction *boxcall) {
    if (boxcall->form != MIR_BOXCALL_METHOD)
        return boxcall->form == MIR_BOXCALL_GET ? CODE_GET_FIELD : CODE_SET_FIELD;
    if (is_method(boxcall, "get", 1))
        return CODE_GET_ELEMENT;
    return is_method(boxcall, "set", 2) ? CODE_SET_ELEMENT : CODE_CALL_METHOD;
}

static Code code_of_call(const MirInstruction *call) {
    if (call->form == MIR_CALL_CLOSURE)
        return CODE_CALL_CLOSURE;
    if (call->form == MIR_CALL_ALLOC && call->type.box)
        return CODE_ALLOCATE;
    bool is_defined = call->function && call->function->kind == MIR_FUNCTION_DEFINED;
    return call->form == MIR_CALL_FUNCTION && is_defined ? CODE_CALL : CODE_EVALUATE;
}

static Code code_of(const MirInstruction *instruction) {
    if (instruction->is_tail)
        return CODE_TAIL_CALL;
    switch (instruction->opcode) {
    case MIR_CONST:
    case MIR_COPY:
        return CODE_COPY;
    case MIR_BINOP:
        if (instruction->operation > OPERATOR_MOD)
            return CODE_BITWISE;
        return CODE_ADD + (instruction->operation - OPERATOR_ADD);
    case MIR_COMPARE:
        return CODE_COMPARE;
    case MIR_ARRAYGET:
        return CODE_GET_ELEMENT;
    case MIR_ARRAYSET:
        return CODE_SET_ELEMENT;
    case MIR_CALL:
        return code_of_call(instruction);
    case MIR_BOXCALL:
        return code_of_boxcall(instruction);
    case MIR_JUMP:
        return CODE_JUMP;
    case MIR_BRANCH:
        return CODE_BRANCH;
    case MIR_RET:
        return CODE_RETURN;
    default:
        return CODE_EVALUATE;
    }
}

// Filling it in.

static Selector *find_selector(Vm *vm, const MirInstruction *boxcall) {
    bool is_field = boxcall->form != MIR_BOXCALL_METHOD;
    size_t count = is_field ? 0 : boxcall->operands.count;
    Text key = text_of(string_format(vm->arena, "%zu %s", count, boxcall->name));
    Selector *selector = table_get(&vm->selectors, key);
    if (!selector) {
        selector = ARENA_NEW(vm->arena, Selector);
        if (is_field)
            selector->name = vm_constant(vm, mir_string(text_of(boxcall->name)));
        table_set(vm->arena, &vm->selectors, key, selector);
    }
    return selector;
}

static const Site *make_site(const Decoder *decoder, const MirInstruction *instruction) {
    Vm *vm = decoder->vm;
    Site *site = ARENA_NEW(vm->arena, Site);
    site->instruction = instruction;
    site->routine = decoder->routine;
    site->number =
        mir_site(vm->arena, &vm->sites, site->routine->function, mir_origin(instruction));
    if (decoder->block->handler)
        site->handler = &decoder->handlers[decoder->block->handler->index];
    if (instruction->opcode == MIR_BOXCALL)
        site->selector = find_selector(vm, instruction);
    else if (instruction->form == MIR_CALL_BIND)
        site->class_id = vm_closure_class(vm, instruction);
    else if (instruction->form == MIR_CALL_ALLOC && instruction->type.box)
        site->class_id = vm->class_of[instruction->type.box->index];
    else if (instruction->function && instruction->function->kind == MIR_FUNCTION_EXTERN)
        site->c_function = vm_link_extern(vm, instruction->function);
    return site;
}

static void decode_operands(Decoder *decoder, Operation *operation, const MirOperands *operands) {
    Slot *slots = ARENA_ARRAY(decoder->vm->arena, Slot, operands->count);
    for (size_t i = 0; i < operands->count; i++) {
        MirOperand operand = operands->items[i];
        slots[i] = operand.kind == MIR_OPERAND_REGISTER ? home_of(decoder, operand.reg)->slot
                                                        : vm_constant(decoder->vm, operand);
    }
    operation->operands = slots;
    operation->operand_count = (uint32_t)operands->count;
    operation->first = operands->count > 0 ? slots[0] : vm_constant(decoder->vm, mir_null());
    operation->second = operands->count > 1 ? slots[1] : NO_SLOT;
}

static void decode_operation(Decoder *decoder, const MirInstruction *instruction) {
    Operation *operation = emit(decoder, code_of(instruction), make_site(decoder, instruction));
    decode_operands(decoder, operation, &instruction->operands);
    operation->operation = instruction->operation;
    if (instruction->result != MIR_NO_REGISTER)
        operation->result = storing_claim(&decoder->storing, instruction->result);
    operation->takes_first = operation->first == operation->result;
    if (operation->code == CODE_CALL || (instruction->is_tail && instruction->function))
        operation->callee = &decoder->vm->routines[instruction->function->index];
    else if (instruction->opcode == MIR_BOXCALL)
        atomic_init(&operation->cached, &vm_no_member);
    if (operation->code == CODE_RETURN) {
        operation->result = end_of_parameters(decoder->routine->function);
        operation->takes_first = operation->first >= operation->result;
    }
}

static bool is_type_test(const Operation *operation) {
    return operation->code == CODE_EVALUATE && operation->site->instruction->form == MIR_TYPEOP_IS;
}

static bool can_fuse(const Decoder *decoder, const MirInstruction *branch) {
    const MirOperand *condition = branch->operands.items;
    if (!decoder->can_take_drops ||
        (latest(decoder)->code != CODE_COMPARE && !is_type_test(latest(decoder))))
        return false;
    return condition->kind == MIR_OPERAND_REGISTER &&
           condition->reg == latest(decoder)->site->instruction->result &&
           home_of(decoder, condition->reg)->read_count == 1;
}

static void decode_terminator(Decoder *decoder, const MirInstruction *terminator) {
    if (terminator->opcode == MIR_JUMP) {
        if (terminator->edges->target->index == decoder->block->index + 1)
            return;
        if (decoder->can_take_drops && latest(decoder)->code == CODE_DROP)
            latest(decoder)->code = CODE_JUMP;
        else
            emit(decoder, CODE_JUMP, NULL);
    } else if (terminator->opcode == MIR_BRANCH && can_fuse(decoder, terminator)) {
        Operation *test = latest(decoder);
        test->code = is_type_test(test) ? CODE_IF_IS : CODE_IF_EQ + (test->operation - OPERATOR_EQ);
    } else {
        decode_operation(decoder, terminator);
    }
    VECTOR_LAST(&decoder->exits) = terminator;
    VECTOR_EACH (operand, &terminator->operands)
        if (operand->kind == MIR_OPERAND_REGISTER)
            storing_vacate(&decoder->storing, operand->reg);
}

static bool does_nothing(const Decoder *decoder, const MirInstruction *instruction) {
    if (instruction->opcode == MIR_CONST)
        return !home_of(decoder, instruction->result)->is_owned;
    return instruction->builtin && string_equal(instruction->builtin->name, "keep") &&
           instruction->result == MIR_NO_REGISTER;
}

static void decode_instruction(Decoder *decoder, const MirInstruction *instruction) {
    bool is_traced = decoder->vm->options.trace;
    if (instruction->form == MIR_CALL_DROP) {
        decode_drop(decoder, instruction->operands.items->reg);
        return;
    }
    if (is_traced) {
        Operation *trace = emit(decoder, CODE_TRACE, make_site(decoder, instruction));
        decode_operands(decoder, trace, &instruction->operands);
        close_operation(decoder);
    }
    if (mir_is_terminator(instruction))
        decode_terminator(decoder, instruction);
    else if (!does_nothing(decoder, instruction))
        decode_operation(decoder, instruction);
    if (is_traced && instruction->result != MIR_NO_REGISTER && instruction->opcode != MIR_CONST) {
        Slot result = latest(decoder)->result;
        emit(decoder, CODE_TRACE_RESULT, latest(decoder)->site)->result = result;
        close_operation(decoder);
    }
}

// Blocks.

// A parameter that is assigned needs a slot that owns its value.
static void copy_assigned_parameters(Decoder *decoder, const MirFunction *function) {
    Slot passed = SLOT_SIZE;
    VECTOR_EACH (parameter, &function->parameters) {
        if (home_of(decoder, parameter->reg)->is_owned) {
            Operation *copy = emit(decoder, CODE_COPY, NULL);
            copy->first = passed;
            copy->result = home_of(decoder, parameter->reg)->slot;
        }
        passed += SLOT_SIZE;
    }
    close_operation(decoder);
}

static void describe_handler(Decoder *decoder, const MirBlock *block, Operation *start) {
    Handler *handler = &decoder->handlers[block->index];
    handler->start = start;
    handler->error = home_of(decoder, block->parameters.items[0])->slot;
    VECTOR_EACH (reg, &block->survivors)
        if (home_of(decoder, *reg)->is_owned)
            VECTOR_PUSH(decoder->vm->arena, &handler->survivors, home_of(decoder, *reg)->slot);
}

// Follows a few jumps that do nothing else; they may go round for ever.
static Operation *skip_jumps(Operation *target) {
    for (int hops = 0; hops < 8 && target->code == CODE_JUMP && !target->drops; hops++)
        target = target->targets[0];
    return target;
}

static void link_operations(Decoder *decoder, const MirFunction *function) {
    size_t count = decoder->operations.count;
    Operation *row =
        arena_copy(decoder->vm->arena, decoder->operations.items, count, sizeof(Operation));
    decoder->routine->start = row;
    decoder->routine->frame_size = (uint32_t)decoder->storing.frame_size;
    for (size_t i = 0; i < count; i++) {
        const MirInstruction *exit = decoder->exits.items[i];
        row[i].frame_size = decoder->routine->frame_size;
        for (size_t edge = 0; exit && edge < mir_edge_count(exit); edge++)
            row[i].targets[edge] = &row[decoder->starts[exit->edges[edge].target->index]];
    }
    for (size_t i = 0; i < count; i++) {
        const MirInstruction *exit = decoder->exits.items[i];
        for (size_t edge = 0; exit && edge < mir_edge_count(exit); edge++)
            row[i].targets[edge] = skip_jumps(row[i].targets[edge]);
    }
    vm_make_switches(decoder->vm, row, count);
    // A loop's closing jump becomes a copy of the test that it leads to.
    for (size_t i = 0; i < count; i++)
        if (row[i].code == CODE_JUMP && !row[i].drops && row[i].targets[0]->code >= CODE_IF_EQ)
            row[i] = *row[i].targets[0];
    VECTOR_EACH (block, &function->blocks)
        if ((*block)->parameters.count > 0)
            describe_handler(decoder, *block, &row[decoder->starts[(*block)->index]]);
}

void vm_decode(Vm *vm, MirFunction *function) {
    Decoder decoder = {.vm = vm,
                       .routine = &vm->routines[function->index],
                       .storing = storing_plan(vm, vm->scratch, function)};
    decoder.routine->function = function;
    mir_end_lifetimes(vm->program, function);
    decoder.handlers = ARENA_ARRAY(vm->arena, Handler, function->blocks.count);
    decoder.starts = ARENA_ARRAY(vm->scratch, size_t, function->blocks.count);
    copy_assigned_parameters(&decoder, function);
    VECTOR_EACH (block, &function->blocks) {
        decoder.block = *block;
        decoder.starts[(*block)->index] = decoder.operations.count;
        VECTOR_EACH (instruction, &(*block)->instructions)
            decode_instruction(&decoder, instruction);
        close_operation(&decoder);
    }
    link_operations(&decoder, function);
    arena_free(vm->scratch);
}
