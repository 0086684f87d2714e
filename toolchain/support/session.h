// One run of a tool: its memory, the files it read, and how it fails. The first error is reported
// and leaves through session_run(), so stages return only good results and free nothing.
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

typedef struct Warning Warning;

typedef struct Session {
    Arena *arena;
    const char *tool; // Stands in for the location of a message that has none.
    FILE *diagnostics;
    VECTOR(const Source *) sources; // Every file read, for depfiles and to protect inputs.
    VECTOR(Warning *) warnings;     // Recorded and not yet reported: see warning.h.
    VECTOR(SessionCleanup) cleanups;
    jmp_buf escape;
} Session;

enum {
    EXIT_BAD_INPUT = 1,
    EXIT_BAD_USAGE = 2
};

// Gives the result of `work`, or the exit status of its failure. Everything is freed by then.
int session_run(const char *tool, FILE *diagnostics, int (*work)(Session *, void *), void *data);

// Runs `run(resource)` when the session ends, however it ends; the latest first.
void session_defer(Session *session, void (*run)(void *resource), void *resource);

// An arena that a stage may empty whenever it likes. The session frees what a failure leaves in it.
Arena *session_scratch(Session *session);

// Reads a whole text file, without its byte order mark. The path `-` is standard input.
// `wanted_at` is blamed for a failure.
const Source *session_read(Session *session, const char *path, Location wanted_at);

// The location of a byte of a source. Linear in the offset: meant for errors.
Location source_locate(const Source *source, size_t offset);

// Prints `file:line:column: severity: message`, then the line and a caret.
void session_report(Session *session, Location location, const char *severity, const char *format,
                    ...) __attribute__((format(printf, 4, 5)));

// Leaves the session with a status, after errors that session_report() has printed.
_Noreturn void session_abandon(Session *session, int status);

_Noreturn void fail_at(Session *session, Location location, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void fail_usage(Session *session, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// For faults of our own, which no input excuses. Aborts.
_Noreturn void fail_internally(const char *format, ...) __attribute__((format(printf, 1, 2)));
