// Where the registers of one function live, and which of their drops can matter.
#pragma once

#include "vm/machine.h"

typedef struct Home {
    Slot slot;         // A temporary has one only while its value is alive.
    bool is_owned;     // False for a constant, and for a parameter that is never assigned.
    bool is_temporary; // It is mentioned in only one block.
    bool is_condition;
    bool may_be_counted;
    uint32_t read_count;
    uint32_t write_count;
    const MirInstruction *writer;
    const MirBlock *block;
} Home;

typedef struct Storing {
    Arena *scratch;
    Home *homes; // By register.
    Slots vacant;
    Slot frame_size;
} Storing;

// For a prepared function, before its drops are added.
Storing storing_plan(Vm *vm, Arena *scratch, const MirFunction *function);

// The slot that is about to receive the register's new value.
Slot storing_claim(Storing *storing, MirRegister reg);
// Notes that the register's value is dead, so that a temporary's slot may serve another.
void storing_vacate(Storing *storing, MirRegister reg);
