// How much a search may still do: a count of steps, which is reproducible, and a time on the clock.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Budget {
    int64_t steps;
    double deadline; // As budget_clock() tells time; infinite for none.
} Budget;

// Seconds since some fixed moment.
double budget_clock(void);

bool budget_is_late(const Budget *budget);
bool budget_is_spent(const Budget *budget);
