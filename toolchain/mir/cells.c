#include "mir/cells.h"

#include "mir/build.h"
#include "mir/flow.h"

// A variable is long-lived if it is assigned twice or more, and its mentions are spread thinly over
// many instructions. Up to a few hundred of those stay in registers.
enum {
    SHORTEST_SPAN = 500,
    LEAST_SPAN_PER_MENTION = 20,
    MOST_IN_REGISTERS = 200,
    CELLS_PER_BOX = 64,
};

typedef struct Usage {
    size_t first; // Positions among the function's instructions.
    size_t last;
    size_t mention_count;
    size_t write_count;
    bool must_stay;    // It is a parameter, or the result of a tail call.
    const char *field; // If it is moved, with the register that holds the box.
    MirRegister box;
} Usage;

typedef struct Mover {
    MirProgram *program;
    MirFunction *function;
    Usage *usages; // By register.
    size_t register_count;
} Mover;

static void note_mention(Usage *usage, size_t position) {
    usage->first = usage->mention_count++ == 0 ? position : usage->first;
    usage->last = position;
}

static void study_usages(Mover *mover) {
    size_t position = 0;
    VECTOR_EACH (parameter, &mover->function->parameters)
        mover->usages[parameter->reg].must_stay = true;
    VECTOR_EACH (block, &mover->function->blocks) {
        VECTOR_EACH (parameter, &(*block)->parameters)
            mover->usages[*parameter].must_stay = true;
        VECTOR_EACH (instruction, &(*block)->instructions) {
            if (instruction->form == MIR_CALL_DROP)
                continue;
            position++;
            VECTOR_EACH (operand, &instruction->operands)
                if (operand->kind == MIR_OPERAND_REGISTER)
                    note_mention(&mover->usages[operand->reg], position);
            if (instruction->result == MIR_NO_REGISTER)
                continue;
            note_mention(&mover->usages[instruction->result], position);
            mover->usages[instruction->result].write_count++;
            mover->usages[instruction->result].must_stay |= instruction->is_tail;
        }
    }
}

static bool is_long_lived(const Usage *usage) {
    size_t span = usage->last - usage->first;
    return usage->write_count > 1 && !usage->must_stay && span >= SHORTEST_SPAN &&
           span >= LEAST_SPAN_PER_MENTION * usage->mention_count;
}

// The box is allocated in the entry block.
static void add_box(Mover *mover, MirBlock *entry, const MirRegister *variables, size_t count) {
    MirRegister holder = mir_add_register(mover->program, mover->function, "variables");
    const char *fields[CELLS_PER_BOX];
    for (size_t i = 0; i < count; i++) {
        fields[i] = mover->function->registers.items[variables[i]].name;
        mover->usages[variables[i]].field = fields[i];
        mover->usages[variables[i]].box = holder;
    }
    MirBox *box =
        mir_add_made_up_box(mover->program, "variables", mover->function->location, count, fields);
    box->holds_variables = true;
    MirInstruction *alloc = mir_append(mover->program, entry, MIR_CALL, box->location);
    alloc->form = MIR_CALL_ALLOC;
    alloc->name = box->name;
    alloc->type = (MirType){MIR_TYPE_NAMED, .name = box->name, .box = box};
    alloc->result = holder;
}

static const Usage *moved(const Mover *mover, MirRegister reg) {
    return reg < mover->register_count && mover->usages[reg].field ? &mover->usages[reg] : NULL;
}

static MirInstruction *append_access(Mover *mover, MirBlock *block, const MirInstruction *place,
                                     MirForm form, const Usage *usage) {
    MirInstruction *access = mir_append_like(mover->program, block, MIR_BOXCALL, place);
    access->form = form;
    access->name = usage->field;
    mir_add_operand(mover->program, access, mir_register(usage->box));
    return access;
}

// The register stays, for a debugger too, but is loaded before each read and stored after each
// write.
static void rewrite_block(Mover *mover, MirBlock *block) {
    MirBlock rebuilt = {0};
    VECTOR_EACH (instruction, &block->instructions) {
        VECTOR_EACH (operand, &instruction->operands)
            if (operand->kind == MIR_OPERAND_REGISTER && moved(mover, operand->reg))
                append_access(mover, &rebuilt, instruction, MIR_BOXCALL_GET,
                              moved(mover, operand->reg))
                    ->result = operand->reg;
        VECTOR_PUSH(mover->program->session->arena, &rebuilt.instructions, *instruction);
        const Usage *written = moved(mover, instruction->result);
        if (written)
            mir_add_operand(mover->program,
                            append_access(mover, &rebuilt, instruction, MIR_BOXCALL_SET, written),
                            mir_register(instruction->result));
    }
    block->instructions = rebuilt.instructions;
}

static void move_variables(Mover *mover, const Indices *variables) {
    MirBlock *first = mover->function->blocks.items[0];
    MirBlock *entry = mir_add_entry(mover->program, mover->function);
    for (size_t start = 0; start < variables->count; start += CELLS_PER_BOX) {
        size_t left = variables->count - start;
        add_box(mover, entry, variables->items + start,
                left < CELLS_PER_BOX ? left : CELLS_PER_BOX);
    }
    mir_append_like(mover->program, entry, MIR_JUMP, first->instructions.items)->edges->target =
        first;
    VECTOR_EACH (block, &mover->function->blocks)
        rewrite_block(mover, *block);
}

bool mir_move_variables_to_cells(MirProgram *program) {
    bool has_moved = false;
    VECTOR_EACH (function, &program->functions) {
        size_t count = (*function)->registers.count;
        if (count <= MOST_IN_REGISTERS)
            continue;
        Arena scratch = {0};
        Mover mover = {program, *function, ARENA_ARRAY(&scratch, Usage, count), count};
        study_usages(&mover);
        Indices variables = {0};
        for (MirRegister reg = 0; reg < count; reg++)
            if (is_long_lived(&mover.usages[reg]))
                VECTOR_PUSH(&scratch, &variables, reg);
        if (variables.count > MOST_IN_REGISTERS) {
            move_variables(&mover, &variables);
            has_moved = true;
        }
        arena_free(&scratch);
    }
    return has_moved;
}

// `boxes` is by register: the box of variables that it holds, or NULL.
static bool accesses_one_of(const MirInstruction *access, const MirBox **boxes,
                            const Table *cells) {
    const MirOperand *holder = access->operands.items;
    if (access->opcode != MIR_BOXCALL || holder->kind != MIR_OPERAND_REGISTER ||
        !boxes[holder->reg])
        return false;
    MirCell cell = {boxes[holder->reg], (size_t)mir_find_field(boxes[holder->reg], access->name)};
    return table_get(cells, TABLE_KEY(cell));
}

// Each register is still assigned and read where it was, so the loads and stores only have to go.
static void restore_in_function(Arena *scratch, MirFunction *function, const Table *cells) {
    const MirBox **boxes = ARENA_ARRAY(scratch, const MirBox *, function->registers.count);
    VECTOR_EACH (block, &function->blocks) {
        size_t kept = 0;
        VECTOR_EACH (instruction, &(*block)->instructions) {
            const MirBox *made = instruction->form == MIR_CALL_ALLOC ? instruction->type.box : NULL;
            if (made && made->holds_variables)
                boxes[instruction->result] = made;
            if (!accesses_one_of(instruction, boxes, cells))
                (*block)->instructions.items[kept++] = *instruction;
        }
        (*block)->instructions.count = kept;
    }
}

void mir_restore_variables(MirProgram *program, const Table *cells) {
    Arena scratch = {0};
    VECTOR_EACH (function, &program->functions)
        restore_in_function(&scratch, *function, cells);
    arena_free(&scratch);
}
