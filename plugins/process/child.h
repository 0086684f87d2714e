// What the parts of the process plugin share: start.c starts a child, pipes.c talks to it, and
// child.c sees it end.
//
// Every wait is process_await(), which takes whatever the child writes meanwhile. So the child is
// never stuck on a full pipe while the program waits for it.
#pragma once

#include "../common/deadline.h"
#include "../common/descriptors.h"
#include "../common/reader.h"
#include "process_plugin.h"

typedef struct Output {
    int descriptor;
    Reader reader;
} Output;

struct process_Child {
    mir14_context *context; // For the functions that are given none.
    char *name;
    pid_t id;
    bool leads_group;
    int handle;       // Readable once the child has ended, and CLOSED once that is reaped.
    int status;       // As waitpid() gave it.
    int status_error; // The errno of waitpid(), or 0.
    int input;
    bool is_being_written;
    Output output;
    Output errors;
    size_t output_limit;
    Deadline deadline;
};

// child.c

// Ends other tasks' waits for the descriptor, too.
void process_close(const process_Child *child, int *descriptor);
// Notes the child's end, if that has come.
void process_reap(process_Child *child);
// Past the deadline, kills the child and fails.
mir14_status process_check_deadline(process_Child *child);

// pipes.c

// Waits until the child writes, ends or, if `wants_room`, can be written to. Another task may have
// got there first. Past the deadline or the limit on output, it kills the child and fails.
mir14_status process_await(process_Child *child, bool wants_room);
