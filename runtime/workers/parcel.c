#include "runtime/workers/parcel.h"

#include "runtime/memory/heap.h"
#include "runtime/values/errors.h"

#include <stdlib.h>

static void prepare(Runtime *runtime, void *context) {
    Parcel *parcel = context;
    runtime->heap.pauses = 1; // A refused copy leaves boxes that the collector must not see.
    runtime->program = parcel->program;
    runtime->classes = parcel->program->classes;
    make_static_boxes(runtime);
    parcel->copier = mir14_copier_new(runtime);
}

static bool open_parcel(Parcel *parcel) {
    parcel->runtime = calloc(1, parcel->program->instance_size);
    if (!parcel->runtime)
        return false;
    return mir14_guard(parcel->runtime, prepare, parcel);
}

void mir14_parcel_free(Parcel *parcel) {
    if (parcel->runtime)
        mir14_heap_free(parcel->runtime);
    free(parcel->runtime);
    parcel->runtime = NULL;
}

void mir14_parcel_pack(Runtime *sender, Parcel *parcel, void (*pack)(Runtime *, void *),
                       void *context) {
    finish_all_listings(sender);
    bool is_open = parcel->runtime || open_parcel(parcel);
    if (!is_open || !mir14_guard(parcel->runtime, pack, context))
        mir14_leave(sender, ENDING_MEMORY);
}

void mir14_refuse_copy(Runtime *runtime, const char *refusal) {
    mir14_raise(runtime, "TypeError", "%s cannot be copied to or from a worker", refusal);
}
