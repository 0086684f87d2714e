// Addresses that C can call, made while the program runs, with no help from libffi.
//
// A trampoline is a few instructions that find their own record, which lies a fixed distance after
// them, and jump to an entry that all share. So no page is ever both writable and executable. The
// pages belong to the process and are never unmapped: C may keep an address for any length of time.
#pragma once

#include "runtime/memory/foreign.h"

#include <stdatomic.h>

typedef struct Trampoline Trampoline;

// The argument registers, as the entry has saved them.
typedef struct SavedRegisters {
    uint64_t integers[8];
    uint64_t floats[];
} SavedRegisters;

// Gives the bits of the result, which the entry leaves in both kinds of register.
typedef uint64_t (*TrampolineHandler)(const Trampoline *trampoline, const SavedRegisters *registers,
                                      const uint64_t *stack_arguments);

typedef struct CallbackType {
    uint8_t result;
    uint8_t count;
    uint8_t parameters[CALLBACK_PARAMETER_LIMIT];
} CallbackType;

struct Trampoline {
    void (*entry)(void); // The assembly code knows where these two are.
    TrampolineHandler handler;
    _Atomic(Runtime *) runtime; // NULL once it is released.
    union {
        PluginBox *box; // Holds the closure.
        Trampoline *next_released;
    };
    CallbackType type;
};

// Gives NULL, with errno set, if the system refuses the memory.
Trampoline *mir14_trampoline_new(TrampolineHandler handler);
// The handler stays in place. Many more must be released before the address is used again.
void mir14_trampoline_release(Trampoline *trampoline);

#define TRAMPOLINE_DISTANCE 65536 // A multiple of every target's page size.

static inline void *trampoline_code(Trampoline *trampoline) {
    return (char *)trampoline - TRAMPOLINE_DISTANCE;
}

static inline Trampoline *trampoline_at(void *code) {
    return (Trampoline *)((char *)code + TRAMPOLINE_DISTANCE);
}
