#include "words_plugin.h"

#include <cstdlib>

int64_t words_parse(mir14_context *, mir14_string text) {
    try {
        char *end;
        int64_t number = std::strtol(text.chars, &end, 10);
        if (*end)
            throw -1;
        return number;
    } catch (int failure) {
        return failure;
    }
}
