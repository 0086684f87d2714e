#include "asl/slots.h"

#include "asl/check.h"

#include <stdlib.h>

typedef struct Arrival {
    size_t store;
    AslStay stay;
    size_t value;
} Arrival;

static int compare_arrivals(const void *left_item, const void *right_item) {
    const Arrival *left = left_item;
    const Arrival *right = right_item;
    if (left->store != right->store)
        return left->store < right->store ? -1 : 1;
    if (left->stay.from != right->stay.from)
        return left->stay.from < right->stay.from ? -1 : 1;
    return left->value < right->value ? -1 : 1;
}

size_t *assign_slots(const AslProblem *problem, const AslTime *starts) {
    size_t count = problem->values.count;
    Arrival *arrivals = ARENA_ARRAY(problem->arena, Arrival, count);
    for (size_t i = 0; i < count; i++) {
        const AslValue *value = &problem->values.items[i];
        arrivals[i] = (Arrival){value->store, asl_stay(problem, value, starts), i};
    }
    qsort(arrivals, count, sizeof(Arrival), compare_arrivals);

    size_t *slots = ARENA_ARRAY(problem->arena, size_t, count);
    AslTime *free_from = ARENA_ARRAY(problem->arena, AslTime, count);
    size_t slot_count = 0;
    for (const Arrival *arrival = arrivals; arrival < arrivals + count; arrival++) {
        if (arrival > arrivals && arrival->store != arrival[-1].store)
            slot_count = 0;
        // A value that stays for no time is in nobody's way.
        if (arrival->stay.from == arrival->stay.until)
            continue;
        size_t slot = 0;
        while (slot < slot_count && free_from[slot] > arrival->stay.from)
            slot++;
        slot_count += slot == slot_count;
        free_from[slot] = arrival->stay.until;
        slots[arrival->value] = slot;
    }
    return slots;
}
