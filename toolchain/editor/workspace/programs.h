// Which programs a file is part of. A file that others import is analysed with them, since its
// types come from their calls, and it may use names that only they declare.
#pragma once

#include "editor/workspace/analysis.h"

// Analyses the first of these that reads the file: a target that lists it, the program that
// `guess` names, a target that imports it, the largest loose file that does, and the file by
// itself. `guess` may be NULL. The program, and any error in a list of targets, are in `session`.
Analysis *analyse_file(Session *session, const Workspace *workspace, const char *path,
                       const char *guess, const Table *patches, Depth depth);

// Every program that reads the file. Fails if the workspace is too large to tell.
Programs programs_reading(Session *session, const Workspace *workspace, const char *path);
