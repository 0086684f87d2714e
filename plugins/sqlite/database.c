#include "boxes.h"

#include "../common/c_locale.h"

#include <stdlib.h>

enum {
    LOCK_WAIT_MILLISECONDS = 5000
};

static int open_flags(const char *mode) {
    if (!mode || strcmp(mode, "rwc") == 0)
        return SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    if (strcmp(mode, "rw") == 0)
        return SQLITE_OPEN_READWRITE;
    return strcmp(mode, "ro") == 0 ? SQLITE_OPEN_READONLY : 0;
}

// Some builds of SQLite, such as Debian's, take "file:..." for a URI whatever the flags say. All
// reserve the names that start with a colon.
static const char *literal_path(mir14_context *context, mir14_string path) {
    bool is_reserved = path.chars[0] == ':' && strcmp(path.chars, ":memory:") != 0;
    if (!is_reserved && strncmp(path.chars, "file:", strlen("file:")) != 0)
        return path.chars;
    return mir14_string_of(context, mir14_format(context, "./%s", path.chars)).chars;
}

static mir14_status fail_to_open(mir14_context *context, sqlite3 *connection, const char *path) {
    int code = sqlite3_extended_errcode(connection);
    int reason = connection ? sqlite3_system_errno(connection) : 0;
    return sqlite_fail(context, code,
                       mir14_format(context, "cannot open '%s': %s%s%s", path, sqlite3_errstr(code),
                                    reason ? ": " : "", reason ? describe_errno(reason) : ""));
}

static void configure(sqlite3 *connection) {
    sqlite3_extended_result_codes(connection, true);
    sqlite3_busy_timeout(connection, LOCK_WAIT_MILLISECONDS);
    // In some builds, such as Debian's, SQL could otherwise give SQLite an address to call.
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, NULL);
}

mir14_status sqlite_Database_birth(mir14_context *context, mir14_string path, mir14_string mode,
                                   sqlite_Database **result) {
    int flags = open_flags(mode.chars);
    if (flags == 0)
        return mir14_fail(context, "ValueError", "'%s' is not a mode: use rwc, rw or ro",
                          mode.chars);
    sqlite_Database *database = calloc(1, sizeof(sqlite_Database));
    if (!database)
        return mir14_fail_out_of_memory(context);
    // One thread uses a runtime instance at a time, so the connection needs no lock.
    int code = sqlite3_open_v2(literal_path(context, path), &database->connection,
                               flags | SQLITE_OPEN_NOMUTEX, sqlite_vfs_name());
    if (code != SQLITE_OK) {
        mir14_status status = fail_to_open(context, database->connection, path.chars);
        sqlite3_close(database->connection);
        free(database);
        return status;
    }
    configure(database->connection);
    *result = database;
    return MIR14_OK;
}

static mir14_status check_open(mir14_context *context, const sqlite_Database *database) {
    return database->connection ? MIR14_OK
                                : mir14_fail(context, "StateError", "the database is closed");
}

static const char *skip_past(const char *sql, const char *ending) {
    const char *found = strstr(sql, ending);
    return found ? found + strlen(ending) : sql + strlen(sql);
}

const char *sqlite_skip_blanks(const char *sql) {
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    for (;;) {
        sql += strspn(sql, " \t\n\v\f\r;");
        if (strncmp(sql, "--", 2) == 0)
            sql = skip_past(sql + 2, "\n");
        else if (strncmp(sql, "/*", 2) == 0)
            sql = skip_past(sql + 2, "*/");
        else if (strncmp(sql, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            sql += strlen(BYTE_ORDER_MARK);
        else
            return sql;
    }
}

// Compiles the first statement and moves `sql` past it. `compiled` is NULL if there is none left.
static mir14_status compile_next(mir14_context *context, sqlite_Database *database,
                                 const char **sql, sqlite3_stmt **compiled) {
    *compiled = NULL;
    mir14_status status = check_open(context, database);
    if (status != MIR14_OK)
        return status;
    return sqlite_check(context, database->connection,
                        sqlite_prepare_safely(database->connection, sql, compiled));
}

static mir14_status compile_one(mir14_context *context, sqlite_Database *database, const char *sql,
                                sqlite3_stmt **compiled) {
    mir14_status status = compile_next(context, database, &sql, compiled);
    if (status != MIR14_OK)
        return status;
    // The rest is not given to SQLite, since to compile a PRAGMA may be to run it.
    if (*compiled && *sqlite_skip_blanks(sql) == '\0')
        return MIR14_OK;
    sqlite3_finalize(*compiled);
    *compiled = NULL;
    return sqlite_fail(context, SQLITE_MISUSE,
                       mir14_new_cstring(context, "expected exactly one SQL statement"));
}

mir14_status sqlite_Database_execute(mir14_context *context, sqlite_Database *self,
                                     mir14_string sql, mir14_value parameters, int64_t *result) {
    const char *rest = sql.chars;
    bool is_script = mir14_is_null(parameters);
    mir14_status status = MIR14_OK;
    *result = 0;
    do {
        sqlite3_stmt *compiled = NULL;
        status = is_script ? compile_next(context, self, &rest, &compiled)
                           : compile_one(context, self, rest, &compiled);
        if (compiled)
            status = sqlite_execute_compiled(context, compiled, parameters, result);
        sqlite3_finalize(compiled);
    } while (status == MIR14_OK && is_script && *rest != '\0');
    return status;
}

mir14_status sqlite_Database_query(mir14_context *context, sqlite_Database *self, mir14_string sql,
                                   mir14_value parameters, mir14_value *result) {
    sqlite3_stmt *compiled = NULL;
    mir14_status status = compile_one(context, self, sql.chars, &compiled);
    if (compiled)
        status = sqlite_query_compiled(context, compiled, parameters, self->boxes_blobs, result);
    sqlite3_finalize(compiled);
    return status;
}

mir14_status sqlite_Database_prepare(mir14_context *context, sqlite_Database *self,
                                     mir14_string sql, mir14_value *result) {
    sqlite_Statement *statement = calloc(1, sizeof(sqlite_Statement));
    if (!statement)
        return mir14_fail_out_of_memory(context);
    mir14_status status = compile_one(context, self, sql.chars, &statement->compiled);
    if (status != MIR14_OK) {
        free(statement);
        return status;
    }
    *result = sqlite_new_Statement(context, statement);
    sqlite_set_Statement_database(context, *result, mir14_self(context));
    return MIR14_OK;
}

mir14_status sqlite_Database_setBoxedBlobs(mir14_context *context, sqlite_Database *self,
                                           bool enabled) {
    self->boxes_blobs = enabled;
    return check_open(context, self);
}

mir14_status sqlite_Database_lastInsertId(mir14_context *context, sqlite_Database *self,
                                          int64_t *result) {
    *result = self->connection ? sqlite3_last_insert_rowid(self->connection) : 0;
    return check_open(context, self);
}

mir14_status sqlite_Database_isInTransaction(mir14_context *context, sqlite_Database *self,
                                             bool *result) {
    *result = self->connection && !sqlite3_get_autocommit(self->connection);
    return check_open(context, self);
}

// Statements may outlive the connection, and SQLite keeps it until the last of them is finalised.
// So they are stopped here, and their locks go now.
static mir14_status settle(mir14_context *context, sqlite3 *connection) {
    mir14_status status = MIR14_OK;
    for (sqlite3_stmt *compiled = NULL; (compiled = sqlite3_next_stmt(connection, compiled));) {
        int code = sqlite3_reset(compiled);
        if (code != SQLITE_OK)
            status = sqlite_check(context, connection, code);
    }
    if (sqlite3_get_autocommit(connection))
        return status;
    bool has_written = sqlite3_txn_state(connection, NULL) == SQLITE_TXN_WRITE;
    int code = sqlite3_exec(connection, "ROLLBACK", NULL, NULL, NULL);
    if (code != SQLITE_OK)
        return sqlite_check(context, connection, code);
    const char *lost = "the database was closed without COMMIT; the transaction is rolled back";
    if (has_written)
        return sqlite_fail(context, SQLITE_ABORT_ROLLBACK, mir14_new_cstring(context, lost));
    return status;
}

mir14_status sqlite_Database_close(mir14_context *context, sqlite_Database *self) {
    if (!self->connection)
        return MIR14_OK;
    mir14_status status = settle(context, self->connection);
    sqlite3_close_v2(self->connection);
    self->connection = NULL;
    return status;
}

mir14_status sqlite_Database_fini(mir14_context *context, sqlite_Database *self) {
    mir14_status status = sqlite_Database_close(context, self);
    free(self);
    return status;
}
