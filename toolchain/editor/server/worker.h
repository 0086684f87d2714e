// A child process that answers requests from a copy of the server's state. Every analysis runs in
// one, so that a fault or an endless loop in it cannot end the server, an edit can cut it short,
// and none of its memory stays behind.
#pragma once

#include "editor/protocol/channel.h"

#include <sys/types.h>

enum {
    LONGEST_ANSWER_SECONDS = 60
};

// Zeroed, it is not running.
typedef struct Worker {
    pid_t process;
    Channel channel;
} Worker;

typedef cJSON *Answer(void *context, const cJSON *request);

// Sends the request, after starting the worker if it is not running. Gives false if that fails.
bool worker_ask(Worker *worker, Answer *answer, void *context, const cJSON *request);

// Ends it, if it is running. Gives the reason, in case it had ended by itself.
const char *worker_stop(Worker *worker);
