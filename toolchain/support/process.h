// Runs other programs. No shell is involved, so every argument arrives as it was given.
#pragma once

#include "support/session.h"

#include <signal.h>
#include <sys/types.h>

// Members that are NULL are inherited from the tool.
typedef struct Command {
    VECTOR(const char *) arguments; // The first is the program, sought on PATH if it has no slash.
    const char *input;              // Three paths, which are opened before entering `folder`.
    const char *output;
    const char *errors; // May be the same string as `output`.
    const char *folder; // A relative path to the program starts here.
    bool is_parsed;     // The tool reads its messages, so they must not be translated.
} Command;

void command_add(Session *session, Command *command, const char *argument);

// Writes a line that a shell would run as the command's arguments.
void command_print(const Command *command, FILE *stream);

// Fails if the program cannot be started.
pid_t process_start(Session *session, const Command *command);

// These give the exit status, or minus the number of the signal that ended the program.
int process_wait(Session *session, pid_t process);
int process_run(Session *session, const Command *command);

// A program that reads its standard input from `stream`, and works while the tool still writes.
typedef struct Feed {
    FILE *stream;
    const char *program;
    pid_t process;
    struct sigaction on_broken_pipe; // The tool's own, which is put back at the end.
} Feed;

// If the session fails first, the input ends early, and the program is waited for.
Feed *feed_start(Session *session, const Command *command);
// Ends the input, and gives what process_wait() does. Fails if the program claims success without
// having taken it all.
int feed_finish(Session *session, Feed *feed);

// The path of the executable that `name` would run, or NULL.
const char *process_find(Session *session, const char *name);
