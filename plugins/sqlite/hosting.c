#include "hosting.h"

#include "../common/signals.h"
#include "../common/stack.h"

#include <stdio.h>
#include <time.h>

// The VFS is SQLite's own for Unix, with a few methods replaced.

static sqlite3_vfs *unix_vfs;
static sqlite3_vfs vfs;

// Follows the Unix VFS's structure for an open file, which points to it.
typedef struct FileMethods {
    sqlite3_io_methods replaced;
    const sqlite3_io_methods *original;
} FileMethods;

static const sqlite3_io_methods *original_methods(const sqlite3_file *file) {
    return ((const FileMethods *)file->pMethods)->original;
}

static int release_after(const HeldSignals *held, int code) {
    release_write_signals(held, code != SQLITE_OK);
    return code;
}

static int write_file(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset) {
    HeldSignals held;
    hold_write_signals(&held);
    return release_after(&held, original_methods(file)->xWrite(file, bytes, length, offset));
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size) {
    HeldSignals held;
    hold_write_signals(&held);
    return release_after(&held, original_methods(file)->xTruncate(file, size));
}

// A hint of a file's size extends the file.
static int control_file(sqlite3_file *file, int operation, void *argument) {
    if (operation != SQLITE_FCNTL_SIZE_HINT)
        return original_methods(file)->xFileControl(file, operation, argument);
    HeldSignals held;
    hold_write_signals(&held);
    return release_after(&held, original_methods(file)->xFileControl(file, operation, argument));
}

static int map_shared_memory(sqlite3_file *file, int region, int size, int extends,
                             void volatile **memory) {
    HeldSignals held;
    hold_write_signals(&held);
    return release_after(&held,
                         original_methods(file)->xShmMap(file, region, size, extends, memory));
}

static int open_file(sqlite3_vfs *self, const char *path, sqlite3_file *file, int flags,
                     int *granted) {
    (void)self;
    int code = unix_vfs->xOpen(unix_vfs, path, file, flags, granted);
    if (!file->pMethods)
        return code;
    FileMethods *methods = (FileMethods *)((char *)file + unix_vfs->szOsFile);
    *methods = (FileMethods){*file->pMethods, file->pMethods};
    methods->replaced.xWrite = write_file;
    methods->replaced.xTruncate = truncate_file;
    methods->replaced.xFileControl = control_file;
    if (methods->original->xShmMap)
        methods->replaced.xShmMap = map_shared_memory;
    file->pMethods = &methods->replaced;
    return code;
}

// SQLite adds up the sleeps that it asked for, so one that a signal cuts short shortens its
// timeout.
static int sleep_fully(sqlite3_vfs *self, int microseconds) {
    (void)self;
    struct timespec left = {microseconds / 1000000, (microseconds % 1000000) * 1000L};
    for (bool is_cut = true; is_cut;)
        is_cut = nanosleep(&left, &left) != 0 && errno == EINTR;
    return microseconds;
}

// Each library in a process may have its own copy of this plugin, so the name holds an address.
static void register_vfs(void) {
    static char name[32];
    snprintf(name, sizeof(name), "mir14-%p", (void *)&vfs);
    unix_vfs = sqlite3_vfs_find("unix");
    if (!unix_vfs)
        return;
    vfs = *unix_vfs;
    vfs.zName = name;
    vfs.szOsFile += sizeof(FileMethods);
    vfs.xOpen = open_file;
    vfs.xSleep = sleep_fully;
    sqlite3_vfs_register(&vfs, false);
}

// A host may unload such a library, and go on using SQLite.
__attribute__((destructor)) static void unregister_vfs(void) {
    if (vfs.zName)
        sqlite3_vfs_unregister(&vfs);
}

const char *sqlite_vfs_name(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_vfs);
    return vfs.zName;
}

// The stack.

typedef struct Call {
    sqlite3 *connection;
    const char *sql;
    sqlite3_stmt *compiled;
    int code;
} Call;

static void prepare(void *data) {
    Call *call = data;
    call->code = sqlite3_prepare_v2(call->connection, call->sql, -1, &call->compiled, &call->sql);
}

int sqlite_prepare_safely(sqlite3 *connection, const char **sql, sqlite3_stmt **compiled) {
    Call call = {connection, *sql, NULL, SQLITE_NOMEM};
    call_with_enough_stack(prepare, &call);
    *sql = call.sql;
    *compiled = call.compiled;
    return call.code;
}

static void step(void *data) {
    Call *call = data;
    call->code = sqlite3_step(call->compiled);
}

int sqlite_step_safely(sqlite3_stmt *compiled) {
    if (!is_stack_known_short())
        return sqlite3_step(compiled);
    Call call = {.compiled = compiled, .code = SQLITE_NOMEM};
    call_with_enough_stack(step, &call);
    return call.code;
}
