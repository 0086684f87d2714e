// Weak references, as the runtime makes them. The built-ins are in builtins.def.
#pragma once

#include "runtime/memory/cells.h"

// Aims a reference that has no target at a box that has no reference.
void mir14_weak_attach(Runtime *runtime, WeakReference *reference, Object *target);
