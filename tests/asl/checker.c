// The checker must accept a valid schedule, and refuse it once any one rule is broken.
#include "asl/check.h"

#include <string.h>

typedef struct Case {
    AslTime starts[3];
    size_t slots[2];
    AslTime makespan;
    const char *fault;
} Case;

static Case CASES[] = {
    {{0, 2, 5}, {0, 1}, 6, NULL},
    {{1, 3, 0}, {0, 0}, 6, NULL},
    {{-1, 2, 5}, {0, 1}, 6, "'make' starts before time 0"},
    {{0, 1, 5}, {0, 1}, 6, "'use' starts too early for 'make'"},
    {{0, 2, 5}, {0, 1}, 5, "the makespan is 6, not 5"},
    {{0, 2, 1}, {0, 1}, 5, "unit 'arm' has no room for 'other' at time 1"},
    {{0, 2, 4}, {0, 0}, 5, "store 'shelf' has no room for 'scrap' at time 4"},
    {{0, 2, 5}, {0, 2}, 6, "'scrap' is in a slot that does not exist"},
};

int main(void) {
    Arena arena = {0};
    AslProblem problem = {.arena = &arena};
    size_t arm = asl_add_resource(&problem, "arm", ASL_UNIT, 1);
    size_t shelf = asl_add_resource(&problem, "shelf", ASL_STORE, 2);
    size_t make = asl_add_operation(&problem, "make", 2);
    size_t use = asl_add_operation(&problem, "use", 3);
    size_t other = asl_add_operation(&problem, "other", 1);
    asl_add_use(&problem, make, arm, 1);
    asl_add_use(&problem, other, arm, 1);
    asl_add_reader(&problem, asl_add_value(&problem, "part", shelf, make), use);
    asl_add_value(&problem, "scrap", shelf, other);

    int status = 0;
    for (Case *test = CASES; test < CASES + COUNT_OF(CASES); test++) {
        AslSchedule schedule = {test->makespan, test->starts, test->slots};
        const char *fault = asl_check(&problem, &schedule);
        if (fault && test->fault ? strcmp(fault, test->fault) != 0 : fault != test->fault) {
            printf("case %td: %s\n", test - CASES, fault ? fault : "accepted");
            status = 1;
        }
    }
    arena_free(&arena);
    return status;
}
