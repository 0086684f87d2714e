// Workers: threads that share no values. Each runs its own instance of the program.
//
// One call of Worker.start() or Worker.map() makes a *crew*: some workers, a job and a list of
// items. The job is a closure from std/worker.hako, which takes items and gives results until none
// is left. The instance that made the crew is its *starter*, and owns it.
//
//   crew.c       the starter's side: starting, waiting and taking the outcome
//   worker.c     a worker's life, on its own thread
//   family.c     what an instance keeps about its crews, and what becomes of those nobody joins
//   constants.c  the top-level constants, which a worker inherits
#pragma once

#include "runtime/system/stack.h"
#include "runtime/workers/lines.h"
#include "runtime/workers/parcel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

typedef struct Crew Crew;

// Why a worker stopped early.
typedef struct Failure {
    Ending ending; // ENDING_NONE if it did not.
    Value error;   // For ENDING_UNCAUGHT, in the worker's outbox.
    char details[sizeof((Runtime *)NULL)->ending_details];
    int64_t exit_status;
    int output_errno;
} Failure;

// Only its own thread touches this until it has finished, and afterwards only the starter.
typedef struct Worker {
    Crew *crew;
    pthread_t thread;
    Stack stack;
    Copier copier; // From the crew's inbox to the worker's instance.
    Parcel outbox;
    uint64_t item; // The position of the one that it took last.
    uint64_t batch_end;
    Failure failure;
    int64_t status; // As Family.status.
} Worker;

struct Crew {
    // These do not change while the workers run.
    Parcel inbox;
    Value job;
    const Array *items;
    uint64_t item_count;
    uint64_t birth_limit; // A worker bears only so many static boxes: see constants.c.
    uint64_t batch_size;  // The number of items that a worker claims at a time.
    unsigned depth;
    char **arguments;
    int64_t argument_count;
    ssize_t (*write_in_host)(int descriptor, const void *bytes, size_t length);

    atomic_uint_fast64_t next_item;
    Value *results; // By item. Each is in the outbox of the worker that took the item.

    pthread_mutex_t lock; // For the rest of this group.
    pthread_cond_t finished;
    uint64_t working_count;
    uint64_t lingering_count; // Workers that have failed, and wait for their own crews to end.
    int descriptor;           // An eventfd for the tasks that wait, or -1.

    // These are the starter's.
    Family *family; // NULL unless it is on that one's list.
    TAILQ_ENTRY(Crew) siblings;
    uint64_t waiter_count;
    bool has_handle;
    bool is_accounted_for; // Its outcome has been taken, reported or given up.
    uint64_t thread_count; // Of the threads that have not been joined.
    uint64_t worker_count;
    Worker workers[];
};

// An instance's place among workers.
struct Family {
    TAILQ_HEAD(, Crew) crews; // Those that have threads, or are not accounted for. Oldest first.
    Worker *worker;           // The one whose instance this is, or NULL.
    uint64_t starts_until_sweep;
    int64_t status; // If not 0, the exit status that a failure which reached no handler asks for.
    Lines lines;
    bool has_silenced_workers; // It holds standard output's lock for good.
};

static inline void stop_taking_items(Crew *crew) {
    atomic_store_explicit(&crew->next_item, crew->item_count, memory_order_relaxed);
}

// crew.c

void mir14_crew_wait(Crew *crew);
// Whether all of its workers have finished.
bool mir14_crew_is_done(Crew *crew);
// For a crew that is done: the failure at the earliest item, or NULL.
const Failure *mir14_crew_failure(const Crew *crew);
// Raises a failure as an error, or passes on an ending that is the whole program's.
void mir14_raise_failure(Runtime *runtime, const Failure *failure);

// worker.c

// Gives 0, or the reason why there can be no such thread.
int mir14_worker_launch(Worker *worker);

// family.c

Family *mir14_family_of(Runtime *runtime);
void mir14_family_add(Family *family, Crew *crew);
// For a crew that is done: notes that its outcome is known.
void mir14_family_account_for(Family *family, Crew *crew);
// Frees what the crew no longer needs, which may be the crew itself.
void mir14_family_tidy(Crew *crew);
// Call this before each start. Now and then it frees the threads of the crews that have ended, and
// reports those whose handles have been dropped.
void mir14_family_sweep(Runtime *runtime);
// Whether any thread that descends from the instance may still be running program code.
bool mir14_family_is_busy(const Family *family);
// Waits for all of those, and frees the family.
void mir14_family_free(Runtime *runtime);

// constants.c

// Copies each constant that has its value and can be copied, in rounds that are kept.
void mir14_copy_constants(Copier *copier, const Runtime *from);
