#include "rules.h"

int main(void) {
    rules_instance *rules;
    int64_t number = 0;
    bool is_right = rules_create(&rules) == MIR14_OK &&
                    rules_parse(rules, "7", &number) == MIR14_OK && number == 7;
    rules_destroy(rules);
    return !is_right;
}
