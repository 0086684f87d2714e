#include <stdint.h>

int64_t scale(int64_t number) {
    return FACTOR * number;
}
