#include <stdint.h>

int64_t third(int64_t number) {
    return number / 3;
}
