// Keeps an executable's output when a signal asks it to end.
#pragma once

// From now on SIGHUP, SIGINT and SIGTERM write standard output's buffer before they end the
// process, which they do within a second even if nothing reads the output. SIGXFSZ does nothing, so
// that a write beyond the limit on a file's size is an error like any other. A signal that is
// ignored or has a handler is left alone.
__attribute__((cold)) void mir14_flush_on_termination(void);
