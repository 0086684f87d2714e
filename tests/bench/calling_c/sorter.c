#include "sorter_plugin.h"

#include <stdlib.h>

typedef struct Sorting {
    mir14_context *context;
    mir14_value compare;
    mir14_status status;
} Sorting;

static int compare_items(const void *left, const void *right, void *data) {
    Sorting *sorting = data;
    mir14_value items[] = {mir14_int(*(const int64_t *)left), mir14_int(*(const int64_t *)right)};
    mir14_value order = mir14_int(0);
    if (sorting->status == MIR14_OK)
        sorting->status = mir14_call(sorting->context, sorting->compare, items, 2, &order);
    return (int)mir14_int_of(sorting->context, order);
}

mir14_status sorter_median(mir14_context *context, int64_t count, mir14_value compare,
                           int64_t *result) {
    int64_t *items = calloc((size_t)count, sizeof *items);
    if (!items)
        return mir14_fail_out_of_memory(context);
    int64_t seed = 1;
    for (int64_t i = 0; i < count; i++)
        items[i] = seed = seed * 48271 % 2147483647;
    Sorting sorting = {context, compare, MIR14_OK};
    qsort_r(items, (size_t)count, sizeof *items, compare_items, &sorting);
    *result = items[count / 2];
    free(items);
    return sorting.status;
}
