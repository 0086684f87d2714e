// The language server. This process only keeps the documents and passes messages on: see worker.h.
#pragma once

// Serves an editor on standard input and output, and gives the exit status. `build_folder` holds
// the list of targets; if it is NULL, that is sought.
int serve_editor(const char *build_folder);
