// A library's workers: their exhaustion is only an error, and destroying it waits for them.
#include "crew.h"

#include <stdio.h>

int main(void) {
    crew_instance *instance = NULL;
    int64_t sum = 0;
    if (crew_create(&instance) != MIR14_OK || crew_overflow(instance, NULL) != MIR14_ERROR)
        return 1;
    puts(crew_error(instance));
    if (crew_squares(instance, 100, &sum) != MIR14_OK)
        return 1;
    printf("%d\n", (int)sum);
    if (crew_linger(instance, NULL) != MIR14_OK)
        return 1;
    crew_destroy(instance);
    puts("host");
    return 0;
}
