// Files that a test makes for itself, in a scratch_folder(). Any failure ends the session.
#pragma once

#include "support/output.h"

const char *path_join(Arena *arena, const char *folder, const char *name);
const char *path_absolute(Session *session, const char *path);
void file_write(Session *session, const char *path, Text content);
