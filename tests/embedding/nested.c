// A C source of the library, which calls an export while another is running.
#include "first.h"
#include "listener.h"

int64_t count_through_c(int64_t instance) {
    int64_t count = -1;
    first_count((first_instance *)(intptr_t)instance, &count);
    return count;
}

void notify_through_c(void) {
    listener();
}
