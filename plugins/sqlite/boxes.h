// What the database and its statements know of each other.
#pragma once

#include "sqlite_plugin.h"

#include <sqlite3.h>

struct sqlite_Database {
    sqlite3 *connection; // NULL once closed.
};

struct sqlite_Statement {
    sqlite3_stmt *compiled;
    bool is_running; // Started, and not yet past its last row.
};

// Reports the connection's last error.
mir14_status sqlite_fail_in(mir14_context *context, sqlite3 *connection);

// Passes the white space, comments and empty statements at the start of SQL.
const char *sqlite_skip_blanks(const char *sql);

// These take a statement whose database is open. The first adds the rows changed to `changes`.
mir14_status sqlite_execute_compiled(mir14_context *context, sqlite3_stmt *compiled,
                                     mir14_value parameters, int64_t *changes);
mir14_status sqlite_query_compiled(mir14_context *context, sqlite3_stmt *compiled,
                                   mir14_value parameters, mir14_value *rows);
