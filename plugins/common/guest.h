// Calls a library that expects the process to be its own: a large stack, the C locale, and no
// signal from a failed write.
#pragma once

#include "c_locale.h"
#include "signals.h"
#include "stack.h"

// Gives false, without calling `body`, if memory has run out.
static inline bool call_as_guest(void (*body)(void *), void *data) {
    HeldSignals held;
    hold_write_signals(&held);
    locale_t hosts_locale = uselocale(c_locale());
    bool was_called = call_with_enough_stack(body, data);
    uselocale(hosts_locale);
    release_write_signals(&held, true);
    return was_called;
}
