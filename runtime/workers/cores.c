// How many workers can run at once.
#include "runtime/contract/builtins.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The cores that taskset or a container's cpuset allows.
static int64_t count_allowed_cores(void) {
    cpu_set_t allowed;
    // It fails where the machine has more cores than the set has room for.
    bool is_known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    return is_known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
}

// A container's share of time, in cores and rounded up. The file holds "QUOTA PERIOD", where the
// quota is "max" if there is none.
static int64_t count_cores_of_quota(void) {
    char line[64] = "";
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file)
        return INT64_MAX;
    char *rest = fgets(line, sizeof line, file);
    (void)fclose(file);
    int64_t quota = rest ? strtoll(line, &rest, 10) : 0;
    int64_t period = quota > 0 ? strtoll(rest, NULL, 10) : 0;
    return period > 0 ? (quota + period - 1) / period : INT64_MAX;
}

int64_t mir14_worker_cores(UNUSED Runtime *runtime) {
    int64_t allowed = count_allowed_cores();
    int64_t quota = count_cores_of_quota();
    return quota < allowed ? quota : allowed;
}
