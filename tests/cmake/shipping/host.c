#include <answer.h>

int main(void) {
    answer_instance *answer;
    int64_t number = 0;
    bool works = answer_create(&answer) == MIR14_OK && answer_get(answer, &number) == MIR14_OK;
    answer_destroy(answer);
    return works && number == 42 ? 0 : 1;
}
