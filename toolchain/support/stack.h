// A tool's own recursion is bounded, and fits the usual stack of 8 MB. This is for a smaller one.
#pragma once

// From now on, running out of the process's stack is a message and exit 1 rather than a signal.
// For main() to call.
void watch_stack(void);
