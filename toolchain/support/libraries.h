// Finds C functions for a program that runs inside a tool, where a linker would have found them.
#pragma once

#include "support/session.h"

// A zeroed Libraries is empty. What it opens stays loaded, as it may have threads or handlers.
typedef struct Libraries {
    VECTOR(const char *) folders; // As -L gives them. Searched before the system's.
    VECTOR(void *) handles;
} Libraries;

// Opens the shared library that -l`name` means, or fails.
void libraries_open(Session *session, Libraries *libraries, const char *name);
void libraries_open_file(Session *session, Libraries *libraries, const char *path);

// Looks in the libraries in order, then in C's own, but not in the tool's. Gives NULL on failure.
void *libraries_find(const Libraries *libraries, const char *symbol);
