// A parcel carries values between threads. It is an instance of the program that runs no code: a
// heap, which one thread fills with copies and others then only read.
#pragma once

#include "runtime/workers/copy.h"

typedef struct Parcel {
    const Program *program;
    Runtime *runtime; // NULL until something is packed.
    Copier copier;    // Into it.
} Parcel;

// Runs `pack` on the parcel's instance. If that runs out of memory, so does the sender.
void mir14_parcel_pack(Runtime *sender, Parcel *parcel, void (*pack)(Runtime *, void *),
                       void *context);
void mir14_parcel_free(Parcel *parcel);

// Raises the TypeError for a type's name from mir14_end_round().
void mir14_refuse_copy(Runtime *runtime, const char *refusal);
