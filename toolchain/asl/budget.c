#include "asl/budget.h"

#include <time.h>

double budget_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

bool budget_is_late(const Budget *budget) {
    return budget_clock() >= budget->deadline;
}

bool budget_is_spent(const Budget *budget) {
    return budget->steps <= 0 || budget_is_late(budget);
}
