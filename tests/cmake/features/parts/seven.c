#include "seven_plugin.h"

int64_t seven_times(int64_t number) {
    return 7 * number;
}
