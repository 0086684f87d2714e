// Makes a program smaller, line by line, for as long as it still shows a fault.
#pragma once

#include "runner/command.h"

// Lines that hold "// bound" keep loops finite, so they go only with the braces around them.
Text shrink(Arena *arena, Text program, bool (*still_fails)(void *context, Text program),
            void *context);
