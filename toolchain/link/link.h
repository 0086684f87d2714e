// Makes an executable from objects: adds the runtime, and drives the target's C compiler.
#pragma once

#include "lir/module.h"
#include "support/target.h"

typedef VECTOR(const char *) LinkNames;

typedef enum LinkSanitizer {
    LINK_SANITIZE_AS_INSTALLED,
    LINK_SANITIZE_NONE,
    LINK_SANITIZE_ADDRESS,
} LinkSanitizer;

typedef struct LinkOptions {
    const char *output;
    LinkNames inputs;        // Objects, archives and shared libraries.
    LinkNames libraries;     // -l
    LinkNames library_paths; // -L
    LinkNames plugin_paths;  // Where to look for plugins after those.
    const char *triple;      // NULL for that of the objects.
    const char *compiler;    // NULL for the target's usual one.
    LinkSanitizer sanitizer;
    bool is_static;
    bool verbose;
} LinkOptions;

// Whether code for `target` is to be checked by AddressSanitizer.
bool link_sanitizes(const LinkOptions *options, Target target);

// The path of `chosen`, or if that is NULL of the target's usual C compiler.
const char *link_find_compiler(Session *session, const char *chosen, Target target);

// `module` is the program that the objects hold, to say where a missing function is declared, or
// NULL. The same inputs give the same bytes.
void link_executable(Session *session, const LinkOptions *options, const LirModule *module);
