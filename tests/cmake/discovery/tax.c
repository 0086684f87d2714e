#include <stdint.h>

int64_t tax(int64_t price) {
    return price * RATE / 100;
}
