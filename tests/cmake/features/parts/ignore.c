#include "ignore_plugin.h"

int64_t ignore_count(void) {
    return 5;
}
