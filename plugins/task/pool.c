// Waiting for work on libuv's threads, which all the loops of a process share.
#include "loop.h"

#include <stdlib.h>

struct Job {
    uv_work_t request;
    void (*work)(void *data);
    void (*abandon)(void *data);
    void *data;
    Wait *wait; // NULL once its task has gone on without it.
    bool is_over;
    LIST_ENTRY(Job) links; // Until it is over.
};

static void run_job(uv_work_t *request) {
    const Job *job = request->data;
    job->work(job->data);
}

static void discard(Job *job) {
    if (job->abandon)
        job->abandon(job->data);
    free(job);
}

static void end_job(uv_work_t *request, int status) {
    (void)status;
    Job *job = request->data;
    job->is_over = true;
    LIST_REMOVE(job, links);
    if (job->wait)
        task_end_wait(request->loop->data, job->wait);
    else
        discard(job);
}

static bool withdraw(Job *job) {
    return !job->is_over && uv_cancel((uv_req_t *)&job->request) == 0;
}

// The work has begun, and uses what the cancelled task would free.
static mir14_status see_through(task_Loop *loop, mir14_context *caller, const Job *job,
                                mir14_status status) {
    if (job->is_over)
        task_end_wait(loop, job->wait);
    if (status == MIR14_ERROR)
        status = task_pause(caller, loop->insist, job->wait);
    // If the program is ending, no task may run any more.
    while (!job->is_over)
        uv_run(&loop->uv, UV_RUN_ONCE);
    return status;
}

mir14_status task_run_in_pool(void *data, mir14_context *caller, void (*work)(void *),
                              void (*abandon)(void *), void *work_data) {
    task_Loop *loop = data;
    Job *job = malloc(sizeof *job);
    if (!job) {
        if (abandon)
            abandon(work_data);
        return mir14_fail_out_of_memory(caller);
    }
    Wait wait = new_wait(loop);
    *job = (Job){
        .request.data = job, .work = work, .abandon = abandon, .data = work_data, .wait = &wait};
    LIST_INSERT_HEAD(&loop->jobs, job, links);
    uv_queue_work(&loop->uv, &job->request, run_job, end_job);

    mir14_status status = task_pause(caller, loop->pause, &wait);
    if (status != MIR14_OK && !withdraw(job) && !abandon)
        status = see_through(loop, caller, job, status);
    task_drop_wait(loop, &wait);
    job->wait = NULL;
    if (status == MIR14_OK)
        free(job);
    else if (job->is_over)
        discard(job);
    return status;
}

void task_stop_pool(void *data) {
    task_Loop *loop = data;
    for (Job *job = LIST_FIRST(&loop->jobs); job; job = LIST_NEXT(job, links)) {
        job->wait = NULL;
        withdraw(job);
    }
    while (!LIST_EMPTY(&loop->jobs))
        uv_run(&loop->uv, UV_RUN_ONCE);
}
