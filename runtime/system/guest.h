// A library's instance is a guest in its host's process: it must work whatever the host has set,
// and must neither end the host nor leave its settings changed.
#pragma once

#include "runtime/memory/instance.h"

// Call this before the instance runs any code.
void mir14_guest_begin(Runtime *runtime);
// Call this last. It writes what the instance has left in standard output's buffer.
void mir14_guest_end(Runtime *runtime);

// As mir14_guard(), for every call from the host. `body` runs with the default floating-point modes
// and with Runtime.stack_limit set, on a stack of the instance's own if the host's is short of
// room.
bool mir14_guest_call(Runtime *runtime, void (*body)(Runtime *, void *), void *data);
