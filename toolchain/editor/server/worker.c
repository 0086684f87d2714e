#include "editor/server/worker.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// The worker keeps out of the editor's conversation, and ends when the server does.
static _Noreturn void serve(int socket, Answer *answer, void *context) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(socket, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    Channel channel = {.input = socket, .output = socket};
    for (cJSON *request; (request = channel_receive(&channel));) {
        alarm(LONGEST_ANSWER_SECONDS);
        cJSON *response = answer(context, request);
        alarm(0);
        channel_send(&channel, response);
        cJSON_Delete(response);
        cJSON_Delete(request);
    }
    _exit(0);
}

static bool start(Worker *worker, Answer *answer, void *context) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) != 0)
        return false;
    pid_t process = fork();
    close(sockets[process != 0]);
    if (process == 0)
        serve(sockets[1], answer, context);
    if (process < 0) {
        close(sockets[0]);
        return false;
    }
    *worker = (Worker){process, {.input = sockets[0], .output = sockets[0]}};
    return true;
}

bool worker_ask(Worker *worker, Answer *answer, void *context, const cJSON *request) {
    return (worker->process || start(worker, answer, context)) &&
           channel_send(&worker->channel, request);
}

const char *worker_stop(Worker *worker) {
    if (!worker->process)
        return "no process could be started";
    int status = 0;
    kill(worker->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(worker->process, &status, 0));
    close(worker->channel.input);
    channel_free(&worker->channel);
    worker->process = 0;
    if (!WIFSIGNALED(status))
        return "see the server's log";
    return WTERMSIG(status) == SIGALRM ? "it took too long" : strsignal(WTERMSIG(status));
}
