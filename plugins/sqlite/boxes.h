// What the database and its statements know of each other.
#pragma once

#include "hosting.h"
#include "sqlite_plugin.h"

struct sqlite_Database {
    sqlite3 *connection; // NULL once closed.
    bool boxes_blobs;
};

struct sqlite_Statement {
    sqlite3_stmt *compiled;
    bool is_running; // Started, and not yet past its last row.
};

// Raises a DatabaseError with one of SQLite's result codes.
mir14_status sqlite_fail(mir14_context *context, int code, mir14_value message);
// Does so with the connection's message, unless the code that a call on it gave is SQLITE_OK.
mir14_status sqlite_check(mir14_context *context, sqlite3 *connection, int code);

// Passes the white space, comments and empty statements at the start of SQL.
const char *sqlite_skip_blanks(const char *sql);

// These take a statement whose database is open. The first adds the rows changed to `changes`.
mir14_status sqlite_execute_compiled(mir14_context *context, sqlite3_stmt *compiled,
                                     mir14_value parameters, int64_t *changes);
mir14_status sqlite_query_compiled(mir14_context *context, sqlite3_stmt *compiled,
                                   mir14_value parameters, bool boxes_blobs, mir14_value *rows);
