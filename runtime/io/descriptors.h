// Guards the standard descriptors. The tools use this too, and not all of them link the runtime.
#pragma once

#include <fcntl.h>
#include <unistd.h>

// Puts a placeholder on each standard descriptor that is closed. Otherwise the next file to be
// opened would get that number, and be printed into or read as input. Reading or writing the
// placeholder fails just as on a closed descriptor.
static inline void reserve_standard_descriptors(void) {
    int placeholder;
    do {
        placeholder = open("/", O_PATH | O_CLOEXEC);
    } while (placeholder >= 0 && placeholder <= STDERR_FILENO);
    if (placeholder >= 0)
        close(placeholder);
}
