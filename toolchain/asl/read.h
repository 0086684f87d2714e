// The two kinds of problem file; docs/scheduling.md defines them. Whatever is returned is within
// the limits of problem.h, and its names are UTF-8 without control characters.
#pragma once

#include "asl/problem.h"

AslProblem asl_read(Session *session, const Source *source);

// A single-mode project in PSPLIB's .sm format.
AslProblem psplib_read(Session *session, const Source *source);
