#include "twice_plugin.h"

// The glue has a static variable of this name too.
static const int64_t functions = 2;

int64_t twice_of(int64_t number) {
    return functions * number;
}
