// Paths that must not outlive the session. Tools use support/output.h, which is built on this.
#pragma once

#include "support/session.h"

// Removes the file or folder at `path`, if there is one, when the session or the process ends.
void temporary_register(Session *session, const char *path);
// For a signal handler that is about to end the process.
void temporary_remove_all(void);
