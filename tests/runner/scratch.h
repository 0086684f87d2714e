// Files and folders that a test makes for itself. Any failure ends the session.
#pragma once

#include "support/session.h"

// Makes an empty folder, which goes with all that it holds when the session ends.
const char *scratch_folder(Session *session);

const char *path_join(Arena *arena, const char *folder, const char *name);
const char *path_absolute(Session *session, const char *path);
void file_write(Session *session, const char *path, Text content);
