// From a module to one object. Each part is compiled in a session and an LLVM context of its own,
// by whichever thread is free, and only reads what the parts share.
#include "llvm/unit.h"

#include "llvm/merge.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    MOST_THREADS = 32, // Each reserves some 100 MB of address space.
    THREAD_STACK_SIZE = 8 << 20
};

typedef struct Workshop {
    const Build *build;
    const Session *session;
    LLVMMemoryBufferRef *objects; // By part.
    atomic_size_t next_part;
    atomic_int failure; // An exit status.
} Workshop;

typedef struct Task {
    const Workshop *workshop;
    size_t part;
} Task;

static int compile_part(Session *session, void *data) {
    const Task *task = data;
    Unit *unit = unit_translate(session, task->workshop->build, task->part);
    unit_optimise(unit);
    task->workshop->objects[task->part] = unit_generate(unit, LLVMObjectFile);
    return 0;
}

static void *work(void *data) {
    Workshop *workshop = data;
    const Session *session = workshop->session;
    for (;;) {
        Task task = {workshop, workshop->next_part++};
        if (task.part >= workshop->build->division.parts.count || workshop->failure != 0)
            return NULL;
        int status = session_run(session->tool, session->diagnostics, compile_part, &task);
        if (status != 0)
            workshop->failure = status;
    }
}

static size_t count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

// The calling thread works too, so all is done even if no other can be started.
static void work_on_all_cores(Workshop *workshop) {
    size_t cores = count_cores();
    size_t parts = workshop->build->division.parts.count;
    pthread_t threads[MOST_THREADS];
    pthread_attr_t settings;
    pthread_attr_init(&settings);
    pthread_attr_setstacksize(&settings, THREAD_STACK_SIZE);
    size_t count = 1;
    while (count < cores && count < parts && count < MOST_THREADS &&
           pthread_create(&threads[count], &settings, work, workshop) == 0)
        count++;
    pthread_attr_destroy(&settings);
    work(workshop);
    while (--count > 0)
        pthread_join(threads[count], NULL);
}

Text build_object(Session *session, const Build *build) {
    Arena *arena = session->arena;
    size_t count = build->division.parts.count;
    Workshop workshop = {build, session, .objects = ARENA_ARRAY(arena, LLVMMemoryBufferRef, count)};
    work_on_all_cores(&workshop);
    Text *objects = ARENA_ARRAY(arena, Text, count);
    for (size_t i = 0; i < count; i++)
        if (workshop.objects[i])
            objects[i] = adopt_buffer(arena, workshop.objects[i]);
    if (workshop.failure != 0)
        session_abandon(session, workshop.failure);
    return count == 1 ? objects[0] : merge_objects(arena, objects, count);
}
