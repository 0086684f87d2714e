#include "greeter_plugin.h"

mir14_value greeter_greet(mir14_context *context, mir14_string name) {
    return mir14_format(context, "hello, %s", name.chars);
}
