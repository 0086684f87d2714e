// What a program can ask of its process: arguments, environment and time.
#include "runtime/system/scheduler.h"
#include "runtime/values/draft.h"
#include "runtime/values/values.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

Array *mir14_arguments(Runtime *runtime) {
    Array *arguments = mir14_array_new(runtime, STORAGE_TAGGED);
    for (int64_t index = 0; index < runtime->argument_count; index++) {
        StringWord argument = string_from_c(runtime, runtime->arguments[index]);
        mir14_array_adopt(runtime, arguments, value_string(argument));
    }
    return arguments;
}

Value mir14_environment(Runtime *runtime, StringWord name) {
    StringScratch scratch;
    StringView view = string_c_view(runtime, name, &scratch);
    const char *text = strcspn(view.bytes, "=") == view.length ? getenv(view.bytes) : NULL;
    return text ? value_string(string_from_c(runtime, text)) : value_null();
}

static int64_t nanoseconds_on(clockid_t clock) {
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t mir14_now_ms(UNUSED Runtime *runtime) {
    return nanoseconds_on(CLOCK_REALTIME) / 1000000;
}

int64_t mir14_monotonic_ns(UNUSED Runtime *runtime) {
    return nanoseconds_on(CLOCK_MONOTONIC);
}

// Sleeps until a deadline, since the time left that nanosleep() reports grows with each signal.
void mir14_sleep_ms(Runtime *runtime, int64_t milliseconds) {
    if (runtime_has_tasks(runtime)) {
        runtime->scheduler_hooks->wait(runtime, -1, milliseconds > 0 ? milliseconds : 0);
        return;
    }
    if (milliseconds <= 0)
        return;
    int64_t nanoseconds = nanoseconds_on(CLOCK_MONOTONIC) + milliseconds % 1000 * 1000000;
    struct timespec deadline = {milliseconds / 1000 + nanoseconds / 1000000000,
                                nanoseconds % 1000000000};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL) == EINTR) {
    }
}
