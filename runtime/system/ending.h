// What an executable says and gives back when its instance stops running.
#pragma once

#include "runtime/memory/instance.h"

// Flushes standard output, says on standard error what is wrong, if anything, and gives the exit
// status. It allocates nothing.
__attribute__((cold)) int64_t mir14_ending_report(Runtime *runtime);
