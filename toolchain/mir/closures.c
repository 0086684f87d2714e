#include "mir/closures.h"

#include <stdlib.h>

static int compare_parameter_counts(const void *left, const void *right) {
    size_t first = (*(const MirFunction *const *)left)->parameters.count;
    size_t second = (*(const MirFunction *const *)right)->parameters.count;
    return (first > second) - (first < second);
}

MirOverloads mir_closure_overloads(Arena *arena, const MirFunction *function, size_t bound) {
    MirOverloads overloads = {0};
    VECTOR_PUSH(arena, &overloads, function);
    for (const MirFunction *other = function->first_overload ? function->first_overload : function;
         other; other = other->next_overload)
        if (other != function && other->parameters.count >= bound)
            VECTOR_PUSH(arena, &overloads, other);
    qsort((void *)overloads.items, overloads.count, sizeof *overloads.items,
          compare_parameter_counts);
    return overloads;
}
