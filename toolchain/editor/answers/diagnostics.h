// Checking the open documents, and telling the editor what was found. A worker makes a report:
//
//   {"program": its name, "files": {path: [Diagnostic...], for every file that it reads}}
//
// Each document keeps the last report of its program. A file that is not open shows the diagnostics
// of any report that has some for it.
#pragma once

#include "editor/protocol/channel.h"
#include "editor/workspace/workspace.h"

// Runs the check in this process. A Diagnostic's "data" lists its fixes, as TextEdits.
cJSON *report_make(const Workspace *workspace, const Document *document);
// One that only says why the check came to nothing.
cJSON *report_of_failure(const Document *document, const char *reason);
// The diagnostics for the file, or NULL if the report's program does not read it.
cJSON *report_file(const cJSON *report, const char *path);
// The name of the program that the document was last checked in, or NULL if that must be sought.
const char *known_program_name(const Document *document);

// Takes over the report for all the documents that it serves, and publishes what it says.
void report_publish(const Channel *editor, Workspace *workspace, Document *document, cJSON *report);
// Closes the document, and takes back the diagnostics that only it gave.
void report_withdraw(const Channel *editor, Workspace *workspace, Document *document);
