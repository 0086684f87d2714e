// The rule that tells make or ninja which files an output was made from.
#pragma once

#include "support/session.h"

// Lists the files that the session has read so far.
void depfile_print(Session *session, const char *target, FILE *stream);
