// Statements, and values on their way in and out of them. A statement is reset after every error,
// so that sqlite3_reset() reports only what happens as it commits.
#include "boxes.h"

#include <math.h>
#include <stdlib.h>

// A box needs some state; the bytes are in its field.
struct sqlite_Blob {
    char unused;
};

sqlite_Blob *sqlite_Blob_birth(mir14_context *context, mir14_bytes contents) {
    (void)contents;
    sqlite_set_Blob_contents(context, mir14_self(context), mir14_argument(context, 0));
    return malloc(sizeof(sqlite_Blob));
}

mir14_value sqlite_Blob_contents(mir14_context *context, sqlite_Blob *self) {
    (void)self;
    return sqlite_get_Blob_contents(context, mir14_self(context));
}

static mir14_value new_blob(mir14_context *context, mir14_value contents) {
    mir14_value blob = sqlite_new_Blob(context, malloc(sizeof(sqlite_Blob)));
    sqlite_set_Blob_contents(context, blob, contents);
    return blob;
}

void sqlite_Blob_fini(sqlite_Blob *self) {
    free(self);
}

static mir14_status check(mir14_context *context, sqlite3_stmt *compiled, int code) {
    return sqlite_check(context, sqlite3_db_handle(compiled), code);
}

static mir14_status bind_value(mir14_context *context, sqlite3_stmt *compiled, int index,
                               mir14_value value) {
    mir14_bytes bytes;
    switch (mir14_kind_of(context, value)) {
    case MIR14_NULL:
        return check(context, compiled, sqlite3_bind_null(compiled, index));
    case MIR14_BOOL:
        return check(context, compiled,
                     sqlite3_bind_int(compiled, index, mir14_bool_of(context, value)));
    case MIR14_INT:
        return check(context, compiled,
                     sqlite3_bind_int64(compiled, index, mir14_int_of(context, value)));
    case MIR14_FLOAT:
        if (isnan(mir14_float_of(context, value)))
            return mir14_fail(context, "ValueError", "SQLite cannot hold NaN (parameter %d)",
                              index);
        return check(context, compiled,
                     sqlite3_bind_double(compiled, index, mir14_float_of(context, value)));
    case MIR14_STRING:
        bytes = mir14_bytes_of(context, value);
        return check(context, compiled,
                     sqlite3_bind_text64(compiled, index, (const char *)bytes.data, bytes.length,
                                         SQLITE_TRANSIENT, SQLITE_UTF8));
    default:
        if (!sqlite_as_Blob(context, value))
            return mir14_fail(context, "TypeError", "SQLite cannot hold a %s (parameter %d)",
                              mir14_type_of(context, value), index);
        bytes = mir14_bytes_of(context, sqlite_get_Blob_contents(context, value));
        return check(
            context, compiled,
            sqlite3_bind_blob64(compiled, index, bytes.data, bytes.length, SQLITE_TRANSIENT));
    }
}

static mir14_status bind_by_name(mir14_context *context, sqlite3_stmt *compiled, int index,
                                 mir14_value map) {
    const char *name = sqlite3_bind_parameter_name(compiled, index);
    if (!name)
        return mir14_fail(context, "ValueError", "parameter %d has no name: give an array", index);
    mir14_value key = mir14_new_cstring(context, name + 1);
    if (!mir14_has_entry(context, map, key))
        return mir14_fail(context, "ValueError", "the parameters have no key '%s'", name + 1);
    return bind_value(context, compiled, index, mir14_get_entry(context, map, key));
}

static mir14_status start(mir14_context *context, sqlite3_stmt *compiled, mir14_value parameters) {
    mir14_status status = check(context, compiled, sqlite3_reset(compiled));
    if (status != MIR14_OK)
        return status;
    mir14_kind kind = mir14_kind_of(context, parameters);
    if (kind != MIR14_NULL && kind != MIR14_ARRAY && kind != MIR14_MAP)
        return mir14_fail(context, "TypeError", "'parameters' must be an array or a map, not %s",
                          mir14_type_of(context, parameters));
    int count = sqlite3_bind_parameter_count(compiled);
    size_t given = kind == MIR14_NULL ? 0 : mir14_length(context, parameters);
    if (kind != MIR14_MAP && given != (size_t)count)
        return mir14_fail(context, "ValueError", "the statement takes %d parameter%s, not %zu",
                          count, count == 1 ? "" : "s", given);
    for (int index = 1; index <= count && status == MIR14_OK; index++) {
        status = kind == MIR14_MAP ? bind_by_name(context, compiled, index, parameters)
                                   : bind_value(context, compiled, index,
                                                mir14_get_item(context, parameters, index - 1));
    }
    return status;
}

static mir14_status step(mir14_context *context, sqlite3_stmt *compiled, bool *has_row) {
    int code = sqlite_step_safely(compiled);
    *has_row = code == SQLITE_ROW;
    if (*has_row)
        return MIR14_OK;
    mir14_status status = check(context, compiled, code == SQLITE_DONE ? SQLITE_OK : code);
    sqlite3_reset(compiled);
    return status;
}

static mir14_value column_value(mir14_context *context, sqlite3_stmt *compiled, int column,
                                bool boxes_blobs) {
    int type = sqlite3_column_type(compiled, column);
    if (type == SQLITE_NULL)
        return mir14_null();
    if (type == SQLITE_INTEGER)
        return mir14_int(sqlite3_column_int64(compiled, column));
    if (type == SQLITE_FLOAT)
        return mir14_float(sqlite3_column_double(compiled, column));
    // The length must be asked for after the bytes. An empty BLOB has no pointer.
    const void *bytes = type == SQLITE_TEXT ? sqlite3_column_text(compiled, column)
                                            : sqlite3_column_blob(compiled, column);
    if (!bytes && sqlite3_errcode(sqlite3_db_handle(compiled)) == SQLITE_NOMEM)
        mir14_fail_out_of_memory(context);
    size_t length = bytes ? (size_t)sqlite3_column_bytes(compiled, column) : 0;
    mir14_value string = mir14_new_string(context, bytes ? bytes : "", length);
    return type == SQLITE_BLOB && boxes_blobs ? new_blob(context, string) : string;
}

static mir14_status refuse_column(mir14_context *context, const char *name) {
    return sqlite_fail(
        context, SQLITE_MISUSE,
        mir14_format(context, "two columns are called '%s'; rename one with AS", name));
}

// A statement with RETURNING makes all its changes in its first step, so is refused before that.
static mir14_status check_returned_columns(mir14_context *context, sqlite3_stmt *compiled) {
    if (sqlite3_stmt_readonly(compiled) || sqlite3_stmt_busy(compiled))
        return MIR14_OK;
    for (int column = 1; column < sqlite3_column_count(compiled); column++) {
        const char *name = sqlite3_column_name(compiled, column);
        for (int earlier = 0; earlier < column; earlier++) {
            const char *other = sqlite3_column_name(compiled, earlier);
            if (!name || !other)
                return mir14_fail_out_of_memory(context);
            if (strcmp(name, other) == 0)
                return refuse_column(context, name);
        }
    }
    return MIR14_OK;
}

// Gives null after the last row.
static mir14_status next_row(mir14_context *context, sqlite3_stmt *compiled, bool boxes_blobs,
                             mir14_value *row) {
    bool has_row = false;
    mir14_status status = check_returned_columns(context, compiled);
    if (status == MIR14_OK)
        status = step(context, compiled, &has_row);
    *row = has_row ? mir14_new_map(context) : mir14_null();
    for (int column = 0; has_row && column < sqlite3_column_count(compiled); column++) {
        const char *name = sqlite3_column_name(compiled, column);
        if (!name)
            return mir14_fail_out_of_memory(context);
        mir14_value key = mir14_new_cstring(context, name);
        if (mir14_has_entry(context, *row, key)) {
            status = refuse_column(context, name);
            sqlite3_reset(compiled);
            return status;
        }
        mir14_set_entry(context, *row, key, column_value(context, compiled, column, boxes_blobs));
    }
    return status;
}

static bool starts_with_keyword(sqlite3_stmt *compiled, const char *keyword) {
    const char *sql = sqlite_skip_blanks(sqlite3_sql(compiled));
    return sqlite3_strnicmp(sql, keyword, (int)strlen(keyword)) == 0;
}

// After a statement of another kind, sqlite3_changes64() speaks of an earlier one, or of what a
// virtual table did for itself. SQLite has no way to ask for the kind.
static bool counts_changes(sqlite3_stmt *compiled) {
    static const char *const KEYWORDS[] = {"insert", "update", "delete", "replace", "with"};
    for (size_t i = 0; i < sizeof(KEYWORDS) / sizeof(KEYWORDS[0]); i++) {
        if (starts_with_keyword(compiled, KEYWORDS[i]))
            return !sqlite3_stmt_readonly(compiled);
    }
    return false;
}

mir14_status sqlite_execute_compiled(mir14_context *context, sqlite3_stmt *compiled,
                                     mir14_value parameters, int64_t *changes) {
    mir14_status status = start(context, compiled, parameters);
    for (bool has_row = true; has_row && status == MIR14_OK;)
        status = step(context, compiled, &has_row);
    if (counts_changes(compiled))
        *changes += sqlite3_changes64(sqlite3_db_handle(compiled));
    return status;
}

mir14_status sqlite_query_compiled(mir14_context *context, sqlite3_stmt *compiled,
                                   mir14_value parameters, bool boxes_blobs, mir14_value *rows) {
    *rows = mir14_new_array(context);
    mir14_status status = start(context, compiled, parameters);
    while (status == MIR14_OK) {
        size_t scope = mir14_open_scope(context);
        mir14_value row;
        status = next_row(context, compiled, boxes_blobs, &row);
        if (status != MIR14_OK || mir14_is_null(row))
            break;
        mir14_push(context, *rows, row);
        mir14_close_scope(context, scope);
    }
    return status;
}

// The database of the statement whose method is running; NULL after its fini().
static const sqlite_Database *own_database(mir14_context *context) {
    return sqlite_as_Database(context, sqlite_get_Statement_database(context, mir14_self(context)));
}

static mir14_status check_open(mir14_context *context) {
    const sqlite_Database *database = own_database(context);
    if (database && database->connection)
        return MIR14_OK;
    return mir14_fail(context, "StateError", "the database is closed");
}

mir14_status sqlite_Statement_execute(mir14_context *context, sqlite_Statement *self,
                                      mir14_value parameters, int64_t *result) {
    mir14_status status = check_open(context);
    self->is_running = false;
    *result = 0;
    return status == MIR14_OK ? sqlite_execute_compiled(context, self->compiled, parameters, result)
                              : status;
}

mir14_status sqlite_Statement_query(mir14_context *context, sqlite_Statement *self,
                                    mir14_value parameters, mir14_value *result) {
    mir14_status status = check_open(context);
    self->is_running = false;
    if (status != MIR14_OK)
        return status;
    return sqlite_query_compiled(context, self->compiled, parameters,
                                 own_database(context)->boxes_blobs, result);
}

mir14_status sqlite_Statement_start(mir14_context *context, sqlite_Statement *self,
                                    mir14_value parameters) {
    mir14_status status = check_open(context);
    if (status == MIR14_OK)
        status = start(context, self->compiled, parameters);
    self->is_running = status == MIR14_OK;
    return status;
}

// SQLite would silently run a finished statement again.
mir14_status sqlite_Statement_next(mir14_context *context, sqlite_Statement *self,
                                   mir14_value *result) {
    mir14_status status = check_open(context);
    if (status != MIR14_OK)
        return status;
    if (!self->is_running)
        return mir14_fail(context, "StateError", "the statement is not running: call start()");
    status = next_row(context, self->compiled, own_database(context)->boxes_blobs, result);
    self->is_running = status == MIR14_OK && !mir14_is_null(*result);
    return status;
}

static mir14_status list_columns(mir14_context *context, sqlite3_stmt *compiled,
                                 mir14_value *names) {
    *names = mir14_new_array(context);
    for (int i = 0; i < sqlite3_column_count(compiled); i++) {
        const char *name = sqlite3_column_name(compiled, i);
        if (!name)
            return mir14_fail_out_of_memory(context);
        mir14_push(context, *names, mir14_new_cstring(context, name));
    }
    return MIR14_OK;
}

static mir14_status compile(mir14_context *context, sqlite3 *connection, const char *sql,
                            sqlite3_stmt **compiled) {
    return sqlite_check(context, connection, sqlite_prepare_safely(connection, &sql, compiled));
}

// SQLite notices another connection's change only when a statement runs. This one checks the schema
// of every attached database.
static mir14_status refresh_schema(mir14_context *context, sqlite3 *connection) {
    sqlite3_stmt *probe = NULL;
    mir14_status status = compile(context, connection, "PRAGMA table_info(sqlite_schema)", &probe);
    if (status == MIR14_OK)
        status = step(context, probe, &(bool){false});
    sqlite3_finalize(probe);
    return status;
}

// A statement is compiled again for a new schema only at its first step, which may change data. So
// a fresh copy is asked instead; but not of a PRAGMA, since to compile one may be to run it.
mir14_status sqlite_Statement_columns(mir14_context *context, sqlite_Statement *self,
                                      mir14_value *result) {
    mir14_status status = check_open(context);
    if (status != MIR14_OK)
        return status;
    if (sqlite3_stmt_busy(self->compiled) || sqlite3_column_count(self->compiled) == 0 ||
        sqlite3_stmt_isexplain(self->compiled) || starts_with_keyword(self->compiled, "pragma"))
        return list_columns(context, self->compiled, result);
    sqlite3 *connection = sqlite3_db_handle(self->compiled);
    sqlite3_stmt *fresh = NULL;
    status = refresh_schema(context, connection);
    if (status == MIR14_OK)
        status = compile(context, connection, sqlite3_sql(self->compiled), &fresh);
    if (status == MIR14_OK)
        status = list_columns(context, fresh, result);
    sqlite3_finalize(fresh);
    return status;
}

// A statement that was left among its RETURNING rows commits only now.
mir14_status sqlite_Statement_fini(mir14_context *context, sqlite_Statement *self) {
    int code = sqlite3_finalize(self->compiled);
    free(self);
    if (code == SQLITE_OK)
        return MIR14_OK;
    return sqlite_fail(context, code, mir14_new_cstring(context, sqlite3_errstr(code)));
}
