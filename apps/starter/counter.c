#include "counter_plugin.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct counter_Counter {
    int64_t total;
};

counter_Counter *counter_Counter_birth(mir14_context *context, int64_t start) {
    (void)context;
    counter_Counter *self = malloc(sizeof *self);
    if (self)
        self->total = start;
    return self;
}

void counter_Counter_fini(counter_Counter *self) {
    free(self);
}

// The program calls this one directly, as C would. It wraps around, as the program's ints do.
int64_t counter_Counter_add(counter_Counter *self, int64_t by) {
    self->total = (int64_t)((uint64_t)self->total + (uint64_t)by);
    return self->total;
}

mir14_value counter_Counter_describe(mir14_context *context, counter_Counter *self,
                                     mir14_string label) {
    return mir14_format(context, "%s: %" PRId64, label.chars, self->total);
}

mir14_status counter_Counter_save(mir14_context *context, counter_Counter *self,
                                  mir14_string path) {
    FILE *file = fopen(path.chars, "w");
    if (file) {
        bool is_written = fprintf(file, "%" PRId64 "\n", self->total) > 0;
        if (fclose(file) == 0 && is_written)
            return MIR14_OK;
    }
    return mir14_fail(context, "IOError", "cannot write %s: %s", path.chars, strerror(errno));
}
