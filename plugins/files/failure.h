// How this plugin reports what the system refused.
#pragma once

#include "files_plugin.h"

#include <errno.h>

static inline mir14_status fail_to(mir14_context *context, const char *action, const char *path) {
    return mir14_fail(context, "IOError", "cannot %s '%s': %s", action, path, strerror(errno));
}
