#include <stdint.h>

int64_t offset(int64_t number) {
    return number + 1;
}
