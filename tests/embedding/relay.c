#include "relay_plugin.h"

#include "listener.h"

#include <stdlib.h>

void (*listener)(void);

struct relay_Notifier {
    char unused;
};

struct relay_Keeper {
    mir14_kept *value;
};

mir14_status relay_run(mir14_context *context, mir14_value action, mir14_value *result) {
    return mir14_call(context, action, NULL, 0, result);
}

void relay_notify(void) {
    listener();
}

relay_Notifier *relay_Notifier_birth(mir14_context *context) {
    static relay_Notifier notifier;
    (void)context;
    return &notifier;
}

void relay_Notifier_fini(relay_Notifier *self) {
    (void)self;
    listener();
}

relay_Keeper *relay_Keeper_birth(mir14_context *context, mir14_value value) {
    relay_Keeper *self = malloc(sizeof *self);
    if (self)
        self->value = mir14_keep(context, value);
    return self;
}

void relay_Keeper_fini(relay_Keeper *self) {
    mir14_drop(self->value);
    free(self);
}
