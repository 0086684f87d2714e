// How this plugin reports what the system refused.
#pragma once

#include "../common/c_locale.h"
#include "files_plugin.h"

#include <errno.h>

static inline mir14_status fail_to(mir14_context *context, const char *action, const char *path) {
    return mir14_fail(context, "IOError", "cannot %s '%s': %s", action, path,
                      describe_errno(errno));
}

// For an action such as renaming, which goes from one path to another.
static inline mir14_status fail_between(mir14_context *context, const char *action,
                                        const char *source, const char *target) {
    return mir14_fail(context, "IOError", "cannot %s '%s' to '%s': %s", action, source, target,
                      describe_errno(errno));
}
