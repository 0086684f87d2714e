// Writing that loses nothing to a signal or a full pipe.
//
// Output is kept in stdio's buffers, so that it interleaves with that of C code. But stdio drops
// its buffer when a write is interrupted or would block, so this module empties the buffers itself,
// through the fields of glibc's FILE. Each function gives false for a failure, with errno set.
#pragma once

#include "runtime/memory/instance.h"

#include <signal.h>
#include <stdio.h>

// Call this after a read or write has failed. Gives true if it should be repeated: it was
// interrupted, or it would have blocked and the descriptor now has one of the poll() `events`.
__attribute__((cold)) bool mir14_should_resume(int descriptor, short events);

bool mir14_write_all(const Runtime *runtime, int descriptor, const char *bytes, size_t length);

// As flockfile() and funlockfile(). A signal that came to end the process acts at the second.
void mir14_stream_lock(FILE *stream);
void mir14_stream_unlock(FILE *stream);

// The text and its line end stay together among the output of other threads.
bool mir14_stream_write(Runtime *runtime, FILE *stream, const char *bytes, size_t length,
                        bool ends_line);
bool mir14_stream_flush(const Runtime *runtime, FILE *stream);

// Writes to standard error as fprintf() does, for a text that fits on the stack. A failure is
// ignored.
__attribute__((cold, format(printf, 2, 3))) void mir14_report(Runtime *runtime, const char *format,
                                                              ...);

// For a signal handler that is about to end the process. Writes what is buffered and leaves the
// stream locked; or gives false at once if the stream is in use, as its buffer may be half written.
__attribute__((cold)) bool mir14_stream_flush_for_good(FILE *stream);

// The signal that is ending the process, or 0. It is raised again whenever a stream is unlocked.
extern volatile sig_atomic_t mir14_ending_signal;
