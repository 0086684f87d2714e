// The boxes of the plugin `probe`. Each says when its fini runs.
#include "probe_plugin.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct probe_Counter {
    int64_t total;
    char name[16];
};

mir14_status probe_Counter_birth(mir14_context *context, mir14_string name, const int64_t *start,
                                 probe_Counter **result) {
    if (start && *start < 0)
        return mir14_fail(context, "ValueError", "%s cannot start below zero", name.chars);
    *result = malloc(sizeof **result);
    if (!*result)
        return mir14_fail_out_of_memory(context);
    (*result)->total = start ? *start : 0;
    snprintf((*result)->name, sizeof(*result)->name, "%s", name.chars);
    return MIR14_OK;
}

void probe_Counter_fini(probe_Counter *self) {
    printf("fini %s\n", self->name);
    free(self);
}

int64_t probe_Counter_add(probe_Counter *self, int64_t by) {
    return self->total += by;
}

double probe_Counter_scaled(probe_Counter *self, double factor) {
    return (double)self->total * factor;
}

void probe_Counter_clear(probe_Counter *self) {
    self->total = 0;
}

bool probe_Counter_is_above(probe_Counter *self, double limit) {
    return (double)self->total > limit;
}

mir14_value probe_Counter_label(mir14_context *context, probe_Counter *self, mir14_string prefix,
                                const int64_t *width) {
    return mir14_format(context, "%s%0*" PRId64, prefix.chars, width ? (int)*width : 1,
                        self->total);
}

mir14_status probe_Counter_merge(mir14_context *context, probe_Counter *self, probe_Counter *other,
                                 int64_t *result) {
    if (other == self)
        return mir14_fail(context, "ValueError", "a counter cannot merge with itself");
    *result = self->total += other ? other->total : 0;
    return MIR14_OK;
}

// More pairs of words than any target has registers for.
mir14_value probe_Counter_blend(mir14_context *context, probe_Counter *self, mir14_string a,
                                mir14_bytes b, mir14_value c, mir14_string d, double e,
                                mir14_value f) {
    return mir14_format(context, "%s %s %zu %g %s %g %d", self->name, a.chars, b.length,
                        mir14_float_of(context, c), d.chars, e, mir14_bool_of(context, f));
}

mir14_status probe_Counter_during(mir14_context *context, probe_Counter *self, mir14_value action) {
    (void)action;
    mir14_status status = mir14_call(context, mir14_argument(context, 0), NULL, 0, NULL);
    self->total++;
    return status;
}

// The remaining boxes have nothing to store, but a state is never NULL.

mir14_value probe_Counter_view(mir14_context *context, probe_Counter *self) {
    (void)self;
    mir14_value view = probe_new_View(context, malloc(1));
    probe_set_View_counter(context, view, mir14_self(context));
    return view;
}

void probe_View_fini(probe_View *self) {
    puts("fini view");
    free(self);
}

mir14_status probe_View_read(mir14_context *context, probe_View *self, int64_t *result) {
    (void)self;
    mir14_value held = probe_get_View_counter(context, mir14_self(context));
    const probe_Counter *counter = probe_as_Counter(context, held);
    if (!counter)
        return mir14_fail(context, "StateError", "the view's counter is gone");
    *result = counter->total;
    return MIR14_OK;
}

void probe_View_attach(mir14_context *context, probe_View *self, mir14_value note) {
    (void)self;
    probe_set_View_note(context, mir14_self(context), note);
}

probe_Leaky *probe_Leaky_birth(mir14_context *context) {
    (void)context;
    return malloc(1);
}

mir14_status probe_Leaky_fini(mir14_context *context, probe_Leaky *self) {
    free(self);
    return mir14_fail(context, "IOError", "the last block was lost");
}

probe_Meddler *probe_Meddler_birth(mir14_context *context, mir14_value action) {
    probe_set_Meddler_action(context, mir14_self(context), action);
    return malloc(1);
}

mir14_status probe_Meddler_fini(mir14_context *context, probe_Meddler *self) {
    free(self);
    return mir14_call(context, probe_get_Meddler_action(context, mir14_self(context)), NULL, 0,
                      NULL);
}

struct probe_Echo {
    int64_t number;
};

probe_Echo *probe_Echo_birth1(mir14_context *context, int64_t number) {
    (void)context;
    probe_Echo *self = malloc(sizeof *self);
    if (self)
        self->number = number;
    return self;
}

probe_Echo *probe_Echo_birth0(mir14_context *context) {
    return probe_Echo_birth1(context, 0);
}

void probe_Echo_fini(probe_Echo *self) {
    free(self);
}

int64_t probe_Echo_listed(probe_Echo *self) {
    return self->number;
}

mir14_status probe_Echo_method_missing(mir14_context *context, probe_Echo *self, mir14_string name,
                                       mir14_value arguments, mir14_value *result) {
    (void)self;
    mir14_push(context, arguments, mir14_new_cstring(context, name.chars));
    *result = arguments;
    return MIR14_OK;
}
