// The list scheduler: takes the first task of a list whose predecessors are placed and whose values
// have room, and starts it as early as it fits. When that is too late for a task already placed, it
// takes that one back and delays it.
#pragma once

#include "asl/budget.h"
#include "asl/network.h"

typedef struct ListScheduler ListScheduler;

ListScheduler *list_scheduler_new(Arena *arena, const Network *network);

// `list` holds each task once, in any order. Gives the starts, which the next call overwrites, or
// NULL if this list leads to full stores or to waits that are too long. Charges the budget, but
// gives up for it only after taking a task back.
const AslTime *list_schedule(ListScheduler *scheduler, const size_t *list, Budget *budget);

// The last store that had no room for a task, or ASL_NONE.
size_t list_full_store(const ListScheduler *scheduler);
