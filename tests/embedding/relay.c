#include "relay_plugin.h"

mir14_status relay_run(mir14_context *context, mir14_value action, mir14_value *result) {
    return mir14_call(context, action, NULL, 0, result);
}
