#include "tmd/emit/moves.h"

int64_t frame_offset(const Mover *mover, Place word) {
    const FrameRules *frame = &mover->function->machine->frame;
    int64_t offset = (int64_t)word.index * WORD_SIZE;
    if (word.kind == PLACE_SPILL)
        return mover->function->spill_offset + offset;
    offset += frame->bias + frame->reserved;
    return word.kind == PLACE_OUTGOING ? offset : offset + mover->frame_size + frame->pushed;
}

Place resolve_place(const CodeFunction *function, Place place) {
    return place.kind == PLACE_VALUE ? function->homes[place.index] : place;
}

static bool same_place(Place left, Place right) {
    return left.kind == right.kind && left.index == right.index;
}

bool move_is_idle(const CodeFunction *function, const Move *move) {
    return same_place(resolve_place(function, move->to), resolve_place(function, move->from));
}

void write_move(Mover *mover, Bank bank, Place to, Place from) {
    AssemblyWriter *writer = mover->writer;
    if (to.kind != PLACE_REGISTER && from.kind != PLACE_REGISTER) {
        Place scratch = {PLACE_REGISTER, machine_scratch(writer->machine, bank)};
        write_move(mover, bank, scratch, from);
        from = scratch;
    }
    if (to.kind != PLACE_REGISTER) {
        write_step(writer, STEP_SPILL_I64 + bank,
                   (StepArguments){{from.index}, .number = frame_offset(mover, to)});
    } else if (from.kind == PLACE_REGISTER) {
        write_step(writer, STEP_COPY_I64 + bank,
                   (StepArguments){.registers = {to.index, from.index}});
    } else if (from.kind == PLACE_RECIPE) {
        write_match(writer, &mover->function->recipes.items[from.index]->match, 0,
                    &(Operand){.holder = (uint8_t)to.index}, 0);
    } else {
        write_step(writer, STEP_RELOAD_I64 + bank,
                   (StepArguments){{to.index}, .number = frame_offset(mover, from)});
    }
}

// NULL for stack arguments, which no set of moves both reads and writes, and for recipes.
static Traffic *traffic_at(const Mover *mover, Place place) {
    if (place.kind == PLACE_REGISTER)
        return &mover->traffic[place.index];
    return place.kind == PLACE_SPILL ? &mover->traffic[REGISTER_LIMIT + place.index] : NULL;
}

// Notes that a place has been read, and gives the move into it if that may now happen.
static const Move *release(Mover *mover, Place place) {
    Traffic *traffic = traffic_at(mover, place);
    return traffic && --traffic->readers == 0 ? traffic->writer : NULL;
}

// Writes a move whose target nothing needs, then the move into its source, and so on.
static void write_chain(Mover *mover, const Move *move) {
    for (; move; move = release(mover, move->from)) {
        Traffic *target = traffic_at(mover, move->to);
        if (target)
            target->writer = NULL;
        write_move(mover, move->bank, move->to, move->from);
    }
}

static void write_cycle(Mover *mover, const Move *first) {
    Place spare = {PLACE_REGISTER, machine_scratch(mover->writer->machine, first->bank)};
    const Move *move = first;
    do {
        if (move->to.kind != PLACE_REGISTER && move->from.kind != PLACE_REGISTER)
            spare = mover->spare_word;
        move = traffic_at(mover, move->from)->writer;
    } while (move != first);

    write_move(mover, first->bank, spare, first->from);
    traffic_at(mover, first->to)->writer = NULL;
    write_chain(mover, release(mover, first->from));
    write_move(mover, first->bank, first->to, spare);
}

void write_parallel_moves(Mover *mover, const Moves *moves) {
    const CodeFunction *function = mover->function;
    Moves *waiting = &mover->waiting;
    waiting->count = 0;
    VECTOR_EACH (move, moves)
        if (!move_is_idle(function, move))
            VECTOR_PUSH(function->arena, waiting,
                        {resolve_place(function, move->to), resolve_place(function, move->from),
                         move->bank});
    VECTOR_EACH (move, waiting) {
        if (traffic_at(mover, move->from))
            traffic_at(mover, move->from)->readers++;
        if (traffic_at(mover, move->to))
            traffic_at(mover, move->to)->writer = move;
    }
    VECTOR_EACH (move, waiting) {
        const Traffic *target = traffic_at(mover, move->to);
        if (!target || (target->writer && target->readers == 0))
            write_chain(mover, move);
    }
    VECTOR_EACH (move, waiting) {
        const Traffic *target = traffic_at(mover, move->to);
        if (target && target->writer)
            write_cycle(mover, move);
    }
}
