#include <rate.h>

int main(void) {
    rate_instance *rate;
    int64_t number = 0;
    bool works = rate_create(&rate) == MIR14_OK && rate_of(rate, 6, &number) == MIR14_OK;
    rate_destroy(rate);
    return works && number == 42 ? 0 : 1;
}
