#include "gate_plugin.h"

#include <stdatomic.h>
#include <unistd.h>

static atomic_int begun_count;
static atomic_int opened_count;
static int abandoned_count;

static void work(void *data) {
    (void)data;
    int place = atomic_fetch_add(&begun_count, 1);
    while (atomic_load(&opened_count) <= place)
        usleep(500);
}

static void abandon(void *data) {
    (void)data;
    abandoned_count++;
}

mir14_status gate_pass(mir14_context *context, bool abandons) {
    return mir14_run_in_pool(context, work, abandons ? abandon : NULL, NULL);
}

void gate_open(void) {
    atomic_fetch_add(&opened_count, 1);
}

int64_t gate_begun(void) {
    return atomic_load(&begun_count);
}

int64_t gate_abandoned(void) {
    return abandoned_count;
}
