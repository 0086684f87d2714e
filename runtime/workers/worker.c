// A worker's life: it makes an instance, runs its crew's job there, leaves the outcome in its
// outbox, and stops the instance.
#include "runtime/system/guard.h"
#include "runtime/system/scheduler.h"
#include "runtime/system/workers.h"
#include "runtime/values/values.h"
#include "runtime/workers/crew.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>

// A worker's stack takes at most this fraction of a limited address space.
enum {
    ADDRESS_SPACE_SHARE = 32
};

// The built-ins for the job.

// Items are claimed in order. So when one fails, all those before it have been claimed and will be
// finished: the earliest failure is the same in every run.
static bool claim_item(Worker *worker) {
    Crew *crew = worker->crew;
    if (++worker->item >= worker->batch_end) {
        worker->item =
            atomic_fetch_add_explicit(&crew->next_item, crew->batch_size, memory_order_relaxed);
        worker->batch_end = worker->item + crew->batch_size;
    }
    return worker->item < crew->item_count;
}

// Gives an array of the next item, or of none. `witness` only tells the optimiser their type.
Array *mir14_worker_take(Runtime *runtime, UNUSED Array *witness) {
    Worker *worker = runtime->family->worker;
    Array *taken = mir14_array_new(runtime, STORAGE_TAGGED);
    if (!claim_item(worker))
        return taken;
    Value item = mir14_copy(&worker->copier, array_at(worker->crew->items, worker->item));
    mir14_end_round(&worker->copier, false);
    mir14_array_adopt(runtime, taken, item);
    return taken;
}

typedef struct Shipment {
    Copier *copier;
    Value value;
    const char *refusal;
} Shipment;

static void pack_shipment(UNUSED Runtime *outbox, void *context) {
    Shipment *shipment = context;
    shipment->value = mir14_copy(shipment->copier, shipment->value);
    shipment->refusal = mir14_end_round(shipment->copier, false);
}

// Gives a value's copy in the outbox.
static Shipment ship(Runtime *runtime, Value value) {
    Parcel *outbox = &runtime->family->worker->outbox;
    Shipment shipment = {&outbox->copier, value, NULL};
    if (value_is_counted(value))
        mir14_parcel_pack(runtime, outbox, pack_shipment, &shipment);
    return shipment;
}

// The result comes in an array, where it has a layout that the runtime knows.
void mir14_worker_give(Runtime *runtime, Array *holder) {
    const Worker *worker = runtime->family->worker;
    Shipment shipment = ship(runtime, array_at(holder, 0));
    if (shipment.refusal)
        mir14_refuse_copy(runtime, shipment.refusal);
    else
        worker->crew->results[worker->item] = shipment.value;
}

// The steps that may end the instance.

static Value receive_job(Runtime *runtime, Worker *worker) {
    const Crew *crew = worker->crew;
    worker->copier = mir14_copier_new(runtime);
    mir14_copy_constants(&worker->copier, crew->inbox.runtime);
    Value job = mir14_copy(&worker->copier, crew->job);
    mir14_end_round(&worker->copier, true);
    return job;
}

static void require_no_error(Runtime *runtime) {
    if (runtime->error)
        mir14_exit_uncaught(runtime);
}

static void run_job(Runtime *runtime, void *context) {
    Worker *worker = context;
    mir14_family_of(runtime)->worker = worker;
    mir14_prepare_instance(runtime, runtime->program);
    require_no_error(runtime);
    Value job = receive_job(runtime, worker);
    value_release(runtime, runtime->program->start(runtime, NULL, NULL));
    require_no_error(runtime);
    value_release(runtime, closure_call(runtime, value_as_object(job), NULL, 0));
    finish_tasks(runtime);
    require_no_error(runtime);
    value_release(runtime, job);
    mir14_copier_free(&worker->copier);
}

// An error whose value cannot be copied becomes a TypeError that quotes it.
static void ship_error(Runtime *runtime, void *context) {
    Failure *failure = context;
    Object *error = runtime->error;
    mir14_settle_error(runtime, value_box(error));
    Shipment shipment = ship(runtime, value_box(error));
    if (shipment.refusal) {
        StringScratch scratch;
        StringWord text = mir14_error_describe(runtime, error);
        mir14_raise(runtime, "TypeError", "%s cannot be copied from a worker that raised %s",
                    shipment.refusal, string_c_view(runtime, text, &scratch).bytes);
        shipment = ship(runtime, value_box(runtime->error));
    }
    failure->error = shipment.value;
}

// The life of the instance.

static void note_failure(Failure *failure, const Runtime *runtime) {
    failure->ending = runtime->ending;
    failure->exit_status = runtime->exit_status;
    failure->output_errno = runtime->output_errno;
    (void)snprintf(failure->details, sizeof failure->details, "%s", mir14_ending_details(runtime));
}

static void run_instance(Runtime *runtime, Worker *worker) {
    stack_t outer_signal_stack = watch_guard(runtime, worker->stack);
    // As for a library, C code that has called the program back must return after an ending.
    runtime->stack_top = (uintptr_t)__builtin_frame_address(0);
    if (!mir14_guard(runtime, run_job, worker))
        stop_taking_items(worker->crew);
    forget_abandoned_frames(runtime, worker->stack);
    if (runtime->ending == ENDING_UNCAUGHT)
        mir14_guard(runtime, ship_error, &worker->failure);
    finish_workers(runtime);
    note_failure(&worker->failure, runtime);
    bool has_leaked = mir14_stop(runtime) > 0;
    worker->status = runtime->family ? runtime->family->status : 0;
    if (worker->status == 0)
        worker->status = has_leaked || runtime->has_failed_fini;
    stop_watching_guard(&outer_signal_stack);
}

// From here on the starter may take the worker's outcome.
static void announce_end(Crew *crew, bool lingers) {
    pthread_mutex_lock(&crew->lock);
    crew->lingering_count += lingers;
    if (--crew->working_count == 0) {
        pthread_cond_broadcast(&crew->finished);
        if (crew->descriptor >= 0)
            eventfd_write(crew->descriptor, 1);
    }
    pthread_mutex_unlock(&crew->lock);
}

// A failure does not wait for the worker's own crews, but the thread does, as it owns them.
static void outlive_crews(Runtime *runtime, Crew *crew) {
    bool lingers = runtime->family && mir14_family_is_busy(runtime->family);
    announce_end(crew, lingers);
    mir14_family_free(runtime);
    pthread_mutex_lock(&crew->lock);
    crew->lingering_count -= lingers;
    pthread_mutex_unlock(&crew->lock);
}

// `program` is NULL if the engine has no memory for another thread.
static void live(const Program *program, void *context) {
    Worker *worker = context;
    Crew *crew = worker->crew;
    Runtime *runtime = program ? calloc(1, program->instance_size) : NULL;
    if (!runtime) {
        note_failure(&worker->failure, &(Runtime){.ending = ENDING_MEMORY});
        stop_taking_items(crew);
        announce_end(crew, false);
        return;
    }
    runtime->program = program;
    runtime->arguments = crew->arguments;
    runtime->argument_count = crew->argument_count;
    runtime->write_in_host = crew->write_in_host;
    run_instance(runtime, worker);
    outlive_crews(runtime, crew);
    free(runtime);
}

static void *run_thread(void *worker) {
    const Program *program = ((Worker *)worker)->outbox.program;
    if (program->enter_thread)
        program->enter_thread(program, live, worker);
    else
        live(program, worker);
    return NULL;
}

int mir14_worker_launch(Worker *worker) {
    worker->stack = map_largest_stack(ADDRESS_SPACE_SHARE);
    if (!worker->stack.bottom)
        return ENOMEM;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, worker->stack.bottom, worker->stack.size);
    int reason = pthread_create(&worker->thread, &attributes, run_thread, worker);
    pthread_attr_destroy(&attributes);
    if (reason != 0)
        mir14_stack_unmap(worker->stack);
    return reason;
}
