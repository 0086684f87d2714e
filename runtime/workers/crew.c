// The built-ins with which an instance starts a crew and takes its outcome.
#include "runtime/workers/crew.h"

#include "runtime/memory/pages.h"
#include "runtime/system/scheduler.h"
#include "runtime/values/values.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    // Recursion through workers would otherwise take every thread that the system has.
    DEEPEST_NESTING = 100,
    // Enough to even out the work, while workers seldom contend for the next of many small items.
    BATCHES_PER_WORKER = 256,
};

// Starting.

static void drop_handle(UNUSED Runtime *runtime, UNUSED PluginBox *handle, void *state) {
    Crew *crew = state;
    crew->has_handle = false;
    mir14_family_tidy(crew);
}

// The handle is a foreign box, because the optimiser never shortens the life of one.
static PluginBox *new_crew(Runtime *runtime, uint64_t item_count, uint64_t worker_count) {
    PluginBox *handle = mir14_foreign_new(runtime, CLASS_FOREIGN, "Worker", 0);
    const Worker *starter = mir14_family_of(runtime)->worker;
    Crew *crew = require_memory(runtime, calloc(1, sizeof *crew + worker_count * sizeof(Worker)));
    *crew = (Crew){.inbox = {.program = runtime->program},
                   .item_count = item_count,
                   .birth_limit = runtime->births_done,
                   .batch_size = 1 + item_count / (1 + worker_count * BATCHES_PER_WORKER),
                   .depth = starter ? starter->crew->depth + 1 : 1,
                   .arguments = runtime->arguments,
                   .argument_count = runtime->argument_count,
                   .write_in_host = runtime->write_in_host,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .finished = PTHREAD_COND_INITIALIZER,
                   .descriptor = -1,
                   .has_handle = true};
    handle->state = crew;
    handle->finaliser = drop_handle;
    crew->results = require_memory(runtime, calloc(item_count + 1, sizeof(Value)));
    return handle;
}

typedef struct Order {
    const Runtime *starter;
    Crew *crew;
    Value job;
    const Array *items;
    const char *refusal;
} Order;

static void pack_order(UNUSED Runtime *inbox, void *context) {
    Order *order = context;
    Crew *crew = order->crew;
    Copier *copier = &crew->inbox.copier;
    mir14_copy_constants(copier, order->starter);
    crew->job = mir14_copy(copier, order->job);
    order->refusal = mir14_end_round(copier, true);
    if (order->refusal)
        return;
    crew->items = value_as_array(mir14_copy(copier, value_box(order->items)));
    order->refusal = mir14_end_round(copier, false);
    mir14_copier_free(copier);
}

static void send_order(Runtime *runtime, Crew *crew, Value job, const Array *items) {
    Order order = {runtime, crew, job, items, NULL};
    mir14_parcel_pack(runtime, &crew->inbox, pack_order, &order);
    if (order.refusal)
        mir14_refuse_copy(runtime, order.refusal);
}

// If the system has fewer threads to give, those do all the work.
static void launch_workers(Runtime *runtime, Crew *crew, uint64_t count) {
    int reason = 0;
    pthread_mutex_lock(&crew->lock);
    while (crew->worker_count < count && reason == 0) {
        Worker *worker = &crew->workers[crew->worker_count];
        *worker = (Worker){.crew = crew, .outbox = {.program = runtime->program}};
        reason = mir14_worker_launch(worker);
        crew->worker_count += reason == 0;
    }
    crew->thread_count = crew->working_count = crew->worker_count;
    pthread_mutex_unlock(&crew->lock);
    if (crew->worker_count > 0)
        mir14_family_add(runtime->family, crew);
    else if (reason != 0)
        mir14_raise(runtime, "LimitError", "cannot start a worker: %s", strerrordesc_np(reason));
}

Value mir14_worker_start(Runtime *runtime, Array *items, Object *job, int64_t most_workers) {
    uint64_t count =
        items->length < (uint64_t)most_workers ? items->length : (uint64_t)most_workers;
    mir14_family_sweep(runtime);
    (void)mir14_lines_release(runtime, &runtime->family->lines);
    PluginBox *handle = new_crew(runtime, items->length, count);
    Crew *crew = handle->state;
    if (crew->depth > DEEPEST_NESTING)
        mir14_raise(runtime, "LimitError", "workers may be nested at most %d deep",
                    DEEPEST_NESTING);
    else
        send_order(runtime, crew, value_box(job), items);
    if (!runtime->error)
        launch_workers(runtime, crew, count);
    if (!runtime->error)
        return value_box(handle);
    object_release(runtime, &handle->header);
    return value_null();
}

// Waiting.

static Crew *crew_of(Value handle) {
    return ((PluginBox *)value_as_object(handle))->state;
}

bool mir14_crew_is_done(Crew *crew) {
    pthread_mutex_lock(&crew->lock);
    bool is_done = crew->working_count == 0;
    pthread_mutex_unlock(&crew->lock);
    return is_done;
}

uint64_t mir14_worker_is_done(UNUSED Runtime *runtime, Value handle) {
    return mir14_crew_is_done(crew_of(handle));
}

void mir14_crew_wait(Crew *crew) {
    pthread_mutex_lock(&crew->lock);
    while (crew->working_count > 0)
        pthread_cond_wait(&crew->finished, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

// The descriptor exists only while a task waits, so that descriptors do not limit the workers.
static void set_descriptor(Crew *crew, int descriptor) {
    pthread_mutex_lock(&crew->lock);
    if (crew->descriptor >= 0)
        close(crew->descriptor);
    crew->descriptor = descriptor;
    pthread_mutex_unlock(&crew->lock);
}

static void wait_as_task(Runtime *runtime, Crew *crew) {
    if (crew->waiter_count == 0) {
        int descriptor = eventfd(0, EFD_CLOEXEC);
        if (descriptor < 0) {
            mir14_raise(runtime, "LimitError", "cannot wait for a worker: %s",
                        strerrordesc_np(errno));
            return;
        }
        set_descriptor(crew, descriptor);
    }
    crew->waiter_count++;
    while (!mir14_crew_is_done(crew) && runtime_wait_for_input(runtime, crew->descriptor)) {
    }
    if (--crew->waiter_count == 0)
        set_descriptor(crew, -1);
}

// The outcome.

const Failure *mir14_crew_failure(const Crew *crew) {
    const Worker *earliest = NULL;
    for (const Worker *each = crew->workers; each < crew->workers + crew->worker_count; each++)
        if (each->failure.ending != ENDING_NONE && (!earliest || each->item < earliest->item))
            earliest = each;
    return earliest ? &earliest->failure : NULL;
}

void mir14_raise_failure(Runtime *runtime, const Failure *failure) {
    if (failure->ending == ENDING_EXIT)
        mir14_exit(runtime, failure->exit_status);
    if (failure->ending == ENDING_OUTPUT) {
        runtime->output_errno = failure->output_errno;
        mir14_leave(runtime, ENDING_OUTPUT);
    }
    if (failure->ending != ENDING_UNCAUGHT) {
        mir14_raise(runtime, "WorkerError", "%s", failure->details);
        return;
    }
    Copier copier = mir14_copier_new(runtime);
    Value error = mir14_copy(&copier, failure->error);
    mir14_end_round(&copier, false);
    mir14_copier_free(&copier);
    mir14_error_throw(runtime, value_as_object(error));
}

void mir14_worker_wait(Runtime *runtime, Value handle) {
    Crew *crew = crew_of(handle);
    if (runtime_has_tasks(runtime) && !mir14_crew_is_done(crew))
        wait_as_task(runtime, crew);
    if (runtime->error) {
        // Several items are those of a map, which nothing else can join.
        if (crew->item_count > 1)
            stop_taking_items(crew);
        return;
    }
    mir14_crew_wait(crew);
    mir14_family_account_for(runtime->family, crew);
    mir14_family_tidy(crew);
    const Failure *failure = mir14_crew_failure(crew);
    if (failure)
        mir14_raise_failure(runtime, failure);
}

// `witness` only tells the optimiser the type of the results. A second call gives none.
Array *mir14_worker_results(Runtime *runtime, UNUSED Array *witness, Value handle) {
    Crew *crew = crew_of(handle);
    Copier copier = mir14_copier_new(runtime);
    Array *results = mir14_array_new(runtime, STORAGE_TAGGED);
    mir14_array_reserve(runtime, results, crew->item_count);
    for (uint64_t item = 0; item < crew->item_count; item++)
        mir14_array_adopt(runtime, results, mir14_copy(&copier, crew->results[item]));
    mir14_end_round(&copier, false);
    mir14_copier_free(&copier);
    crew->item_count = 0;
    for (uint64_t index = 0; index < crew->worker_count; index++)
        mir14_parcel_free(&crew->workers[index].outbox);
    return results;
}
