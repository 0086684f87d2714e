#include "tally_plugin.h"

#include <stdlib.h>

struct tally_Tally {
    int64_t total;
};

tally_Tally *tally_Tally_birth(mir14_context *context) {
    (void)context;
    return calloc(1, sizeof(tally_Tally));
}

int64_t tally_Tally_add(tally_Tally *self, int64_t by) {
    return self->total += by;
}

void tally_Tally_fini(tally_Tally *self) {
    free(self);
}
