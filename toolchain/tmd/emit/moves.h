// Writes moves between the registers and the frame of an allocated function.
#pragma once

#include "tmd/emit/writer.h"

// A register or a spill, while one set of parallel moves is being ordered.
typedef struct Traffic {
    uint32_t readers;   // Moves that have yet to read it.
    const Move *writer; // The move that has yet to write it.
} Traffic;

typedef struct Mover {
    AssemblyWriter *writer;
    const CodeFunction *function;
    int64_t frame_size;
    Place spare_word; // For breaking a cycle. There is one if anything is spilled.
    Traffic *traffic; // Of each register, then of each spill.
    Moves waiting;
} Mover;

// From the stack pointer.
int64_t frame_offset(const Mover *mover, Place word);

// Where a place is, if it is a value.
Place resolve_place(const CodeFunction *function, Place place);
bool move_is_idle(const CodeFunction *function, const Move *move);

// These two may use the scratch registers.
void write_move(Mover *mover, Bank bank, Place to, Place from);
void write_parallel_moves(Mover *mover, const Moves *moves);
