// A place that mir14_leave() jumps to. mir14_guard() makes one; this is for the few callers that
// cannot afford its indirect call.
#pragma once

#include "runtime/memory/instance.h"

#include <setjmp.h>

struct Boundary {
    jmp_buf target;
    Boundary *outer;
};
