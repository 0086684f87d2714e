// Lets SQLite run in any host: with a small stack, with signal handlers, or with a limit on the
// size of files.
#pragma once

#include <sqlite3.h>

// The name of the VFS to open databases with. Its waits for a lock last their full time, and its
// writes raise no signal.
const char *sqlite_vfs_name(void);

// These are SQLite's functions, on a stack that is large enough. Its deepest expression takes about
// 400 KB, and a step may compile the statement again. They give SQLITE_NOMEM if there is no stack.
int sqlite_prepare_safely(sqlite3 *connection, const char **sql, sqlite3_stmt **compiled);
int sqlite_step_safely(sqlite3_stmt *compiled);
