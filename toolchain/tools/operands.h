// Tells apart the kinds of file that a command line may name.
#pragma once

#include "support/session.h"

bool is_lir(const char *path);
// Whether an operand is an object or a library, rather than a source.
bool is_link_input(const char *path);
// Whether a source may have been started by its #! line. What follows it is then the program's.
bool is_script(const char *path);

// Fails unless the value of -x names a language.
const char *source_language(Session *session, const char *flag_value);
// Fails if a source is standard input, and `language` is NULL.
void check_language(Session *session, const char *language, const char *const *sources,
                    size_t count);
