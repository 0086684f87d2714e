// Signals as programs name them: "TERM", or "SIGTERM".
#pragma once

#include <mir14/plugin.h>

#include <signal.h>

// A name that no signal has is a ValueError.
static inline mir14_status find_signal(mir14_context *context, const char *name, int *number) {
    const char *bare = strncmp(name, "SIG", 3) == 0 ? name + 3 : name;
    for (*number = 1; *number < NSIG; ++*number)
        if (sigabbrev_np(*number) && strcmp(sigabbrev_np(*number), bare) == 0)
            return MIR14_OK;
    return mir14_fail(context, "ValueError", "'%s' is not a signal, such as TERM or INT", name);
}
