// An instance that ends in the usual way waits for the crews that it has not joined. Their failures
// are reported, and give the program an exit status. One that fails or calls exit() waits for none.
#include "runtime/io/streams.h"
#include "runtime/memory/pages.h"
#include "runtime/values/values.h"
#include "runtime/workers/crew.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

// The list of crews.

void mir14_family_add(Family *family, Crew *crew) {
    crew->family = family;
    TAILQ_INSERT_TAIL(&family->crews, crew, siblings);
}

static void unlink_crew(Crew *crew) {
    TAILQ_REMOVE(&crew->family->crews, crew, siblings);
    crew->family = NULL;
}

static Crew *first_crew(const Family *family) {
    return TAILQ_FIRST(&family->crews);
}

static Crew *next_crew(const Crew *crew) {
    return TAILQ_NEXT(crew, siblings);
}

static bool is_busy(Crew *crew) {
    pthread_mutex_lock(&crew->lock);
    bool is_busy = crew->working_count > 0 || crew->lingering_count > 0;
    pthread_mutex_unlock(&crew->lock);
    return is_busy;
}

bool mir14_family_is_busy(const Family *family) {
    for (Crew *crew = first_crew(family); crew; crew = next_crew(crew))
        if (is_busy(crew))
            return true;
    return false;
}

// Freeing them.

static void join_threads(Crew *crew) {
    while (crew->thread_count > 0) {
        const Worker *worker = &crew->workers[--crew->thread_count];
        pthread_join(worker->thread, NULL);
        mir14_stack_unmap(worker->stack);
    }
    mir14_parcel_free(&crew->inbox);
}

static void free_crew(Crew *crew) {
    for (uint64_t index = 0; index < crew->worker_count; index++)
        mir14_parcel_free(&crew->workers[index].outbox);
    if (crew->descriptor >= 0)
        close(crew->descriptor);
    pthread_cond_destroy(&crew->finished);
    pthread_mutex_destroy(&crew->lock);
    free(crew->results);
    free(crew);
}

void mir14_family_tidy(Crew *crew) {
    if (is_busy(crew))
        return;
    join_threads(crew);
    if (crew->family && crew->is_accounted_for)
        unlink_crew(crew);
    if (!crew->family && !crew->has_handle)
        free_crew(crew);
}

void mir14_family_free(Runtime *runtime) {
    Family *family = runtime->family;
    for (Crew *crew = family ? first_crew(family) : NULL, *next; crew; crew = next) {
        next = next_crew(crew);
        join_threads(crew);
        free_crew(crew);
    }
    free(family);
    runtime->family = NULL;
    runtime->worker_hooks = NULL;
}

// Crews that nobody joins.

static void ask_for_status(Family *family, int64_t status) {
    if (family->status == 0)
        family->status = status;
}

void mir14_family_account_for(Family *family, Crew *crew) {
    crew->is_accounted_for = true;
    for (uint64_t index = 0; index < crew->worker_count; index++)
        ask_for_status(family, crew->workers[index].status);
}

static void report_pending_error(Runtime *runtime) {
    mir14_stream_lock(stdout);
    (void)mir14_stream_flush(runtime, stdout);
    mir14_report(runtime, "error: a worker failed, and nothing joined it\n");
    mir14_error_report(runtime);
    mir14_stream_unlock(stdout);
    object_release(runtime, mir14_error_catch(runtime));
}

// A failure of standard output needs no report here, since the stream keeps its error flag.
static void report_crew(Runtime *runtime, Crew *crew) {
    mir14_family_account_for(runtime->family, crew);
    const Failure *failure = mir14_crew_failure(crew);
    if (!failure)
        return;
    ask_for_status(runtime->family, failure->ending == ENDING_EXIT ? failure->exit_status : 1);
    if (failure->ending == ENDING_EXIT || failure->ending == ENDING_OUTPUT)
        return;
    mir14_raise_failure(runtime, failure);
    report_pending_error(runtime);
}

// Reports the oldest first. The collector pauses, as it could drop handles and so free crews.
static void report_crews(Runtime *runtime, bool even_with_handles) {
    runtime->heap.pauses++;
    for (Crew *crew = first_crew(runtime->family), *next; crew; crew = next) {
        next = next_crew(crew);
        if (!crew->is_accounted_for && (even_with_handles || !crew->has_handle) &&
            mir14_crew_is_done(crew))
            report_crew(runtime, crew);
        mir14_family_tidy(crew);
    }
    runtime->heap.pauses--;
}

// The more crews there are, the rarer this is, so that starting many takes linear time.
void mir14_family_sweep(Runtime *runtime) {
    enum {
        CREWS_PER_SKIPPED_SWEEP = 16
    };
    Family *family = mir14_family_of(runtime);
    if (family->starts_until_sweep-- > 0)
        return;
    report_crews(runtime, false);
    uint64_t count = 0;
    for (Crew *crew = first_crew(family); crew; crew = next_crew(crew))
        count++;
    family->starts_until_sweep = count / CREWS_PER_SKIPPED_SWEEP;
}

// The hooks.

static bool write_text(Runtime *runtime, FILE *stream, const char *bytes, size_t length,
                       bool ends_line) {
    Family *family = runtime->family;
    bool has_company = family->worker || first_crew(family);
    return mir14_lines_write(runtime, &family->lines, stream, (StringView){bytes, length},
                             ends_line, has_company);
}

static bool release_lines(Runtime *runtime) {
    return mir14_lines_release(runtime, &runtime->family->lines);
}

static void report_all_crews(Runtime *runtime, UNUSED void *context) {
    report_crews(runtime, true);
}

static void finish(Runtime *runtime) {
    Family *family = runtime->family;
    if (!release_lines(runtime) && runtime->ending == ENDING_NONE) {
        runtime->output_errno = errno;
        runtime->ending = ENDING_OUTPUT;
    }
    for (Crew *crew = first_crew(family); crew && runtime->ending == ENDING_NONE;
         crew = next_crew(crew))
        mir14_crew_wait(crew);
    if (runtime->ending == ENDING_NONE || runtime->ending == ENDING_EXIT)
        mir14_guard(runtime, report_all_crews, NULL);
    if (family->worker || runtime->write_in_host)
        return;
    if (runtime->exit_status == 0)
        runtime->exit_status = family->status;
    // The process is about to end, and the workers must not write into its last words.
    if (mir14_family_is_busy(family)) {
        mir14_stream_lock(stdout);
        family->has_silenced_workers = true;
    }
}

// An executable must neither return nor run exit handlers, since they would take away the code and
// the libraries that its workers are using.
static void leave(Runtime *runtime, int64_t status) {
    if (runtime->family->has_silenced_workers) {
        fcloseall();
        _exit((int)status);
    }
    mir14_family_free(runtime);
}

Family *mir14_family_of(Runtime *runtime) {
    static const WorkerHooks hooks = {write_text, release_lines, finish, leave};
    if (!runtime->family) {
        runtime->family = require_memory(runtime, calloc(1, sizeof(Family)));
        TAILQ_INIT(&runtime->family->crews);
        runtime->worker_hooks = &hooks;
    }
    return runtime->family;
}
