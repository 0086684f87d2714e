// Raising a DatabaseError, and remembering its code. An error holds only a kind and a message, so
// the code is kept as the runtime instance's data.
#include "boxes.h"

#include "../common/c_locale.h"

#include <stdlib.h>

enum {
    PRIMARY_CODE_MASK = 0xff
};

mir14_status sqlite_fail(mir14_context *context, int code, mir14_value message) {
    if (!mir14_get_data(context))
        mir14_set_data(context, malloc(sizeof(int)), free);
    int *latest = mir14_get_data(context);
    if (!latest || code == SQLITE_NOMEM)
        return mir14_fail_out_of_memory(context);
    *latest = code;
    return mir14_fail(context, "DatabaseError", "%s", mir14_string_of(context, message).chars);
}

mir14_status sqlite_check(mir14_context *context, sqlite3 *connection, int code) {
    if (code == SQLITE_OK)
        return MIR14_OK;
    // "disk I/O error" alone does not say what went wrong.
    int reason = (code & PRIMARY_CODE_MASK) == SQLITE_IOERR ? sqlite3_system_errno(connection) : 0;
    return sqlite_fail(context, code,
                       mir14_format(context, "%s%s%s", sqlite3_errmsg(connection),
                                    reason ? ": " : "", reason ? describe_errno(reason) : ""));
}

static int latest_code(mir14_context *context) {
    const int *latest = mir14_get_data(context);
    return latest ? *latest : SQLITE_OK;
}

mir14_status sqlite_errorCode(mir14_context *context, int64_t *result) {
    *result = latest_code(context);
    return MIR14_OK;
}

#define NAMED(code) {code, #code}

static const char *name_of_code(int code) {
    static const struct {
        int code;
        const char *name;
    } NAMES[] = {NAMED(SQLITE_OK),
                 NAMED(SQLITE_ERROR),
                 NAMED(SQLITE_INTERNAL),
                 NAMED(SQLITE_PERM),
                 NAMED(SQLITE_ABORT),
                 NAMED(SQLITE_BUSY),
                 NAMED(SQLITE_LOCKED),
                 NAMED(SQLITE_NOMEM),
                 NAMED(SQLITE_READONLY),
                 NAMED(SQLITE_INTERRUPT),
                 NAMED(SQLITE_IOERR),
                 NAMED(SQLITE_CORRUPT),
                 NAMED(SQLITE_NOTFOUND),
                 NAMED(SQLITE_FULL),
                 NAMED(SQLITE_CANTOPEN),
                 NAMED(SQLITE_PROTOCOL),
                 NAMED(SQLITE_SCHEMA),
                 NAMED(SQLITE_TOOBIG),
                 NAMED(SQLITE_CONSTRAINT),
                 NAMED(SQLITE_MISMATCH),
                 NAMED(SQLITE_MISUSE),
                 NAMED(SQLITE_NOLFS),
                 NAMED(SQLITE_AUTH),
                 NAMED(SQLITE_RANGE),
                 NAMED(SQLITE_NOTADB),
                 NAMED(SQLITE_CONSTRAINT_CHECK),
                 NAMED(SQLITE_CONSTRAINT_DATATYPE),
                 NAMED(SQLITE_CONSTRAINT_FOREIGNKEY),
                 NAMED(SQLITE_CONSTRAINT_NOTNULL),
                 NAMED(SQLITE_CONSTRAINT_PRIMARYKEY),
                 NAMED(SQLITE_CONSTRAINT_ROWID),
                 NAMED(SQLITE_CONSTRAINT_TRIGGER),
                 NAMED(SQLITE_CONSTRAINT_UNIQUE)};
    for (size_t i = 0; i < sizeof(NAMES) / sizeof(NAMES[0]); i++) {
        if (NAMES[i].code == code)
            return NAMES[i].name;
    }
    return code > PRIMARY_CODE_MASK ? name_of_code(code & PRIMARY_CODE_MASK) : "SQLITE_ERROR";
}

mir14_value sqlite_errorName(mir14_context *context) {
    return mir14_new_cstring(context, name_of_code(latest_code(context)));
}
