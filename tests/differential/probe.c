#include "probe_plugin.h"

#include <stdlib.h>
#include <string.h>

struct probe_Probe {
    uint64_t total;
};

static int64_t alive_count;

int64_t probe_alive(void) {
    return alive_count;
}

mir14_value probe_echo(mir14_context *context, mir14_value value) {
    (void)context;
    return value;
}

void probe_append(mir14_context *context, mir14_value list, mir14_value value) {
    mir14_push(context, list, value);
}

mir14_value probe_store(mir14_context *context, mir14_value map, mir14_value key,
                        mir14_value value) {
    mir14_set_entry(context, map, key, value);
    return mir14_keys(context, map);
}

// Up to the NUL, which must follow a string even if it is the start of a longer one.
int64_t probe_measure(mir14_context *context, mir14_string text) {
    (void)context;
    return (int64_t)strlen(text.chars);
}

mir14_status probe_visit(mir14_context *context, mir14_value callback, int64_t number,
                         mir14_value *result) {
    mir14_value argument = mir14_int(number);
    return mir14_call(context, callback, &argument, 1, result);
}

mir14_status probe_check(mir14_context *context, bool holds) {
    return holds ? MIR14_OK : mir14_fail(context, "ProbeError", "it does not hold");
}

probe_Probe *probe_Probe_birth(mir14_context *context, int64_t start) {
    (void)context;
    probe_Probe *self = malloc(sizeof *self);
    if (self) {
        self->total = (uint64_t)start;
        alive_count++;
    }
    return self;
}

int64_t probe_Probe_add(mir14_context *context, probe_Probe *self, int64_t by) {
    (void)context;
    return (int64_t)(self->total += (uint64_t)by);
}

mir14_value probe_Probe_exchange(mir14_context *context, probe_Probe *self, mir14_value value) {
    (void)self;
    mir14_value old = probe_get_Probe_held(context, mir14_self(context));
    probe_set_Probe_held(context, mir14_self(context), value);
    return old;
}

void probe_Probe_fini(probe_Probe *self) {
    alive_count--;
    free(self);
}
