#include "tmd/emit/function.h"

#include "lir/call_table.h"
#include "tmd/emit/moves.h"

enum {
    COLDEST = 3,
    // In instructions: the longest loop test that is repeated at the loop's end, to save a jump.
    REPEATED_TEST_LIMIT = 4
};

typedef struct Emitter {
    AssemblyWriter *writer;
    const CodeFunction *function;
    Mover mover;
    uint32_t first_label;
    bool is_in_prologue;
    bool is_far;                    // Too long for short jumps.
    const CodeBlock **destinations; // By block: the first block from it that does anything.
    RegisterSet kept;               // For the caller.
    Place words[REGISTER_LIMIT];    // Where a register is saved around calls.
    Place kept_words[REGISTER_LIMIT];
} Emitter;

// The frame

static size_t count_registers(RegisterSet registers) {
    return (size_t)__builtin_popcountll(registers);
}

// Generous, since spills and moves are not yet instructions.
static size_t estimate_length(const CodeFunction *function) {
    size_t length = 0;
    VECTOR_EACH (block, &function->blocks) {
        length++;
        VECTOR_EACH (code, &(*block)->code)
            length += 1 + (*code)->operands.count + (*code)->moves.count +
                      2 * count_registers((*code)->saved);
        if ((*block)->exit == EXIT_RETURN)
            length += count_registers(function->used);
    }
    return length;
}

static void lay_out_frame(Emitter *emitter) {
    const CodeFunction *function = emitter->function;
    const Machine *machine = function->machine;
    RegisterSet saved = 0;
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (code, &(*block)->code)
            saved |= (*code)->saved;
    emitter->kept = function->used & machine->roles[ROLE_PRESERVED];
    VECTOR_EACH (link, &machine->convention.link)
        if (function->makes_calls || (function->used & register_bit(*link)))
            emitter->kept |= register_bit(*link);
    uint32_t count = function->spill_count;
    if (count > 0)
        emitter->mover.spare_word = (Place){PLACE_SPILL, count++};
    REGISTERS_EACH (number, saved)
        emitter->words[number] = (Place){PLACE_SPILL, count++};
    REGISTERS_EACH (number, emitter->kept)
        emitter->kept_words[number] = (Place){PLACE_SPILL, count++};

    const FrameRules *frame = &machine->frame;
    int64_t size = function->spill_offset + (int64_t)count * WORD_SIZE - frame->bias;
    if (size > 0 || function->makes_calls)
        size += (frame->alignment - (size + frame->pushed) % frame->alignment) % frame->alignment;
    emitter->mover.frame_size = size;
}

static int64_t frame_address_offset(const Emitter *emitter) {
    const FrameRules *frame = &emitter->function->machine->frame;
    return -(emitter->mover.frame_size + frame->pushed + frame->bias);
}

static void save_registers(Emitter *emitter, RegisterSet registers, const Place *words) {
    REGISTERS_EACH (number, registers)
        write_move(&emitter->mover, emitter->function->machine->registers.items[number].bank,
                   words[number], (Place){PLACE_REGISTER, (uint32_t)number});
}

static void restore_registers(Emitter *emitter, RegisterSet registers, const Place *words) {
    REGISTERS_EACH (number, registers)
        write_move(&emitter->mover, emitter->function->machine->registers.items[number].bank,
                   (Place){PLACE_REGISTER, (uint32_t)number}, words[number]);
}

static void write_prologue(Emitter *emitter) {
    AssemblyWriter *writer = emitter->writer;
    const Machine *machine = writer->machine;
    int64_t size = emitter->mover.frame_size;
    for (int64_t depth = machine->frame.probe; depth <= size; depth += machine->frame.probe)
        write_step(writer, STEP_PROBE, (StepArguments){.number = depth});
    write_step(writer, STEP_ENTER, (StepArguments){.number = size});
    save_registers(emitter, emitter->kept, emitter->kept_words);
    REGISTERS_EACH (number, emitter->kept) {
        int64_t offset = frame_offset(&emitter->mover, emitter->kept_words[number]);
        write_text(writer, "\t.cfi_offset ");
        write_text(writer, machine->registers.items[number].views.items[0]);
        write_number(writer, ",", offset + frame_address_offset(emitter), "\n");
    }
}

// Instructions

// A debugger stops where the prologue ends, and by then the parameters should be in their slots. So
// it ends at the first code that is from another place, or that `transfers` control.
static void move_to_line(Emitter *emitter, Location location, bool transfers) {
    Location start = emitter->function->symbol->location;
    bool is_at_start = location.line == start.line && location.column == start.column;
    bool ends_prologue = emitter->is_in_prologue && location.source && (transfers || !is_at_start);
    if (ends_prologue)
        emitter->is_in_prologue = false;
    write_location(emitter->writer, location, ends_prologue);
}

// Moves the spilled operands that are accessed so between their homes and their registers.
static void carry_operands(Emitter *emitter, const Code *code, uint8_t access) {
    const CodeFunction *function = emitter->function;
    VECTOR_EACH (operand, &code->operands) {
        Place home = function->homes[operand->value];
        Place holder = {PLACE_REGISTER, operand->holder};
        if (home.kind == PLACE_SPILL && (operand->access & access))
            write_move(&emitter->mover, function->banks.items[operand->value],
                       access == ACCESS_READ ? holder : home,
                       access == ACCESS_READ ? home : holder);
    }
}

static void write_rule(Emitter *emitter, const Code *code, size_t template, uint32_t label) {
    move_to_line(emitter, code->location, false);
    carry_operands(emitter, code, ACCESS_READ);
    write_match(emitter->writer, &code->match, template, code->operands.items, label);
    carry_operands(emitter, code, ACCESS_WRITE);
}

static void write_call(Emitter *emitter, const Code *call) {
    unsigned indirect = emitter->function->machine->convention.indirect.items[0];
    move_to_line(emitter, call->location, true);
    save_registers(emitter, call->saved, emitter->words);
    write_parallel_moves(&emitter->mover, &call->moves);
    Step direct = call->is_variadic ? STEP_CALL_VARIADIC : STEP_CALL;
    bool is_recorded =
        call->site && call->callee && emitter->writer->is_traced[call->callee->index];
    if (is_recorded)
        write_text(emitter->writer, CALL_RECORD_START);
    write_step(emitter->writer, call->callee ? direct : STEP_CALL_INDIRECT,
               (StepArguments){{indirect}, .symbol = call->callee});
    if (is_recorded)
        write_text(emitter->writer, lir_call_record_end(emitter->function->arena, call->site));
    write_parallel_moves(&emitter->mover, &call->result_moves);
    restore_registers(emitter, call->saved, emitter->words);
}

static bool code_is_idle(const CodeFunction *function, const Code *code) {
    VECTOR_EACH (move, &code->moves)
        if (!move_is_idle(function, move))
            return false;
    return code->kind == CODE_MOVES;
}

static void write_code(Emitter *emitter, const Code *code) {
    if (code->kind == CODE_RULE) {
        write_rule(emitter, code, 0, 0);
    } else if (code->kind == CODE_CALL) {
        write_call(emitter, code);
    } else if (!code_is_idle(emitter->function, code)) {
        move_to_line(emitter, code->location, false);
        write_parallel_moves(&emitter->mover, &code->moves);
    }
}

// Blocks

static bool only_jumps(const CodeFunction *function, const CodeBlock *block) {
    VECTOR_EACH (code, &block->code)
        if (!code_is_idle(function, *code))
            return false;
    return block->exit == EXIT_JUMP && block->index > 0;
}

// Backwards, so that each step is final. A loop of empty blocks keeps one of them.
static void find_destinations(Emitter *emitter) {
    const CodeFunction *function = emitter->function;
    const CodeBlock **destinations = emitter->destinations;
    VECTOR_EACH (block, &function->blocks)
        destinations[(*block)->index] = *block;
    for (size_t i = function->blocks.count; i-- > 0;) {
        const CodeBlock *block = function->blocks.items[i];
        if (!only_jumps(function, block))
            continue;
        const CodeBlock *next = block->successors[0];
        if (next->index > i || !only_jumps(function, next))
            destinations[i] = destinations[next->index];
    }
}

static const CodeBlock *successor(const Emitter *emitter, const CodeBlock *block, size_t edge) {
    return emitter->destinations[block->successors[edge]->index];
}

static uint32_t label_of(const Emitter *emitter, const CodeBlock *block) {
    return emitter->first_label + block->index;
}

static void write_jump(Emitter *emitter, const CodeBlock *target) {
    write_step(emitter->writer, emitter->is_far ? STEP_FAR_JUMP : STEP_JUMP,
               (StepArguments){.label = label_of(emitter, target)});
}

static void write_branch(Emitter *emitter, const CodeBlock *block, const CodeBlock *next) {
    const CodeBlock *targets[2] = {successor(emitter, block, 0), successor(emitter, block, 1)};
    bool second_is_likelier = block_frequency(targets[1]) > block_frequency(targets[0]);
    size_t taken = targets[0] == next || (targets[1] != next && second_is_likelier);
    const Code *branch = VECTOR_LAST(&block->code);
    if (emitter->is_far) {
        uint32_t skip = emitter->writer->label_count++;
        write_rule(emitter, branch, !taken, skip);
        write_jump(emitter, targets[taken]);
        write_number(emitter->writer, ".L", skip, ":\n");
    } else {
        write_rule(emitter, branch, taken, label_of(emitter, targets[taken]));
    }
    if (targets[!taken] != next)
        write_jump(emitter, targets[!taken]);
}

static bool is_worth_repeating(const Emitter *emitter, const CodeBlock *block) {
    return emitter->function->optimizes && !emitter->is_far && block->heads_loop &&
           block->exit == EXIT_BRANCH && block->code.count <= REPEATED_TEST_LIMIT;
}

// `next` follows it in the text, if anything does.
static void write_block(Emitter *emitter, const CodeBlock *block, const CodeBlock *next) {
    for (size_t i = 0; i + (block->exit == EXIT_BRANCH) < block->code.count; i++)
        write_code(emitter, block->code.items[i]);
    switch (block->exit) {
    case EXIT_JUMP: {
        const CodeBlock *target = successor(emitter, block, 0);
        if (target != next && is_worth_repeating(emitter, target))
            write_block(emitter, target, next);
        else if (target != next)
            write_jump(emitter, target);
        break;
    }
    case EXIT_BRANCH:
        write_branch(emitter, block, next);
        break;
    case EXIT_RETURN:
        move_to_line(emitter, block->location, true);
        restore_registers(emitter, emitter->kept, emitter->kept_words);
        write_step(emitter->writer, STEP_LEAVE,
                   (StepArguments){.number = emitter->mover.frame_size});
        break;
    case EXIT_TRAP:
        write_step(emitter->writer, STEP_TRAP, (StepArguments){0});
        break;
    }
}

// Such a block needs no label, and labels are a good part of the assembler's work.
static bool is_only_fallen_into(const Emitter *emitter, const CodeBlock *block,
                                const CodeBlock *previous) {
    return block->predecessors.count == 1 && block->predecessors.items[0] == previous &&
           !is_worth_repeating(emitter, previous);
}

static void write_blocks(Emitter *emitter) {
    const CodeFunction *function = emitter->function;
    VECTOR(const CodeBlock *) order = {0};
    for (uint32_t coldness = 0; coldness <= COLDEST; coldness++)
        VECTOR_EACH (block, &function->blocks)
            if (((*block)->coldness < COLDEST ? (*block)->coldness : COLDEST) == coldness &&
                emitter->destinations[(*block)->index] == *block)
                VECTOR_PUSH(function->arena, &order, *block);
    for (size_t i = 0; i < order.count; i++) {
        const CodeBlock *block = order.items[i];
        if (emitter->function->optimizes && block->heads_loop)
            write_text(emitter->writer, "\t.p2align 4\n");
        if (i > 0 && !is_only_fallen_into(emitter, block, order.items[i - 1]))
            write_number(emitter->writer, ".L", label_of(emitter, block), ":\n");
        write_block(emitter, block, i + 1 < order.count ? order.items[i + 1] : NULL);
    }
}

int64_t write_function_body(AssemblyWriter *writer, const CodeFunction *function) {
    Arena *arena = function->arena;
    size_t reach = (size_t)function->machine->frame.reach;
    Emitter emitter = {
        .writer = writer,
        .function = function,
        .mover = {writer, function,
                  .traffic = ARENA_ARRAY(arena, Traffic, REGISTER_LIMIT + function->spill_count)},
        .first_label = writer->label_count,
        .is_in_prologue = true,
        .is_far = reach > 0 && estimate_length(function) > reach,
        .destinations = ARENA_ARRAY(arena, const CodeBlock *, function->blocks.count),
    };
    writer->label_count += (uint32_t)function->blocks.count;
    lay_out_frame(&emitter);
    find_destinations(&emitter);

    write_text(writer, "\t.cfi_startproc\n");
    writer->location = (Location){0};
    write_location(writer, function->symbol->location, false);
    write_prologue(&emitter);
    write_blocks(&emitter);
    write_text(writer, "\t.cfi_endproc\n");
    return frame_address_offset(&emitter);
}
