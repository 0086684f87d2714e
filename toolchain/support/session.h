// One run of a tool: its memory, the files it read, and how it fails. fail_at() records an error
// and leaves through the innermost session_try(), or else ends the run. So stages free nothing.
#pragma once

#include "support/text.h"
#include "support/vector.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>

typedef struct Source {
    const char *path;
    Text text; // NUL follows it. Its bytes are NULL for a file that is only named, as by `loc`.
    bool is_standard_input;
} Source;

// Lines and columns count from 1, columns in bytes. A zeroed Location is nowhere.
typedef struct Location {
    const Source *source;
    uint32_t line;
    uint32_t column;
} Location;

typedef struct SessionCleanup {
    void (*run)(void *resource);
    void *resource;
} SessionCleanup;

// See diagnostic.h.
typedef struct Diagnostic Diagnostic;
typedef VECTOR(Diagnostic *) Diagnostics;

// Texts that are read in place of files, such as an editor's unsaved ones.
typedef struct Overlay {
    void *context;
    // Gives false for a path that is to be read from the disk. The text is copied.
    bool (*find)(void *context, const char *path, Text *text);
} Overlay;

typedef struct Session {
    Arena *arena;
    const char *tool; // Stands in for the location of a message that has none.
    FILE *diagnostics;
    Overlay overlay;
    VECTOR(const Source *) sources; // Every file read, for depfiles and to protect inputs.
    Diagnostics errors;             // Recorded and not yet printed.
    Diagnostics warnings;           // Likewise: see warning.h.
    VECTOR(SessionCleanup) cleanups;
    jmp_buf *escape;   // Of session_run().
    jmp_buf *recovery; // Of the innermost session_try(), or NULL.
} Session;

enum {
    EXIT_BAD_INPUT = 1,
    EXIT_BAD_USAGE = 2
};

// Gives the result of `work`, or the exit status of its failure. By then the errors have been
// printed, and everything is freed.
int session_run(const char *tool, FILE *diagnostics, int (*work)(Session *, void *), void *data);

// A session that outlives a call and prints nothing. Whatever may fail in it needs session_try().
Session *session_open(const char *tool);
void session_close(Session *session);

// Gives false if `work` failed. Its error stays recorded, and the session goes on.
bool session_try(Session *session, void (*work)(void *data), void *data);

// Fails if any error has been recorded.
void session_stop_on_errors(Session *session);

// Runs `run(resource)` when the session ends, however it ends; the latest first.
void session_defer(Session *session, void (*run)(void *resource), void *resource);

// An arena that a stage may empty whenever it likes. The session frees what a failure leaves in it.
Arena *session_scratch(Session *session);

// Reads a whole text file, without its byte order mark. The path `-` is standard input.
// `wanted_at` is blamed for a failure.
const Source *session_read(Session *session, const char *path, Location wanted_at);

// Whether session_read() would find a file there.
bool session_has_file(const Session *session, const char *path);

// The location of a byte of a source. Linear in the offset: meant for errors.
Location source_locate(const Source *source, size_t offset);

// Prints `file:line:column: severity: message` at once, then the line and a caret. Front ends
// make records instead.
void session_report(Session *session, Location location, const char *severity, const char *format,
                    ...) __attribute__((format(printf, 4, 5)));

// Fails with a status, after errors that have been recorded or printed.
_Noreturn void session_abandon(Session *session, int status);

_Noreturn void fail_at(Session *session, Location location, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void fail_usage(Session *session, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// For faults of our own, which no input excuses. Aborts.
_Noreturn void fail_internally(const char *format, ...) __attribute__((format(printf, 1, 2)));
