#include "sqlite_plugin.h"

int64_t sqlite_answer(void) {
    return 42;
}
