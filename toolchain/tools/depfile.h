// The rule that tells make or ninja which files an output was made from.
#pragma once

#include "support/session.h"

// Lists the files that the session has read so far.
void depfile_print(Session *session, const char *target, FILE *stream);

// Gives the file of -MF, once getopt_long() has taken that for -M with a value that begins with F.
const char *depfile_take_flag(Session *session, char **arguments);
