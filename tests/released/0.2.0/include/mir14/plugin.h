// Writing a plugin in C or C++. Include NAME_plugin.h, which is generated from the interface, and
// define the structures and functions that it declares. For
//
//     plugin counter {
//       box Counter {
//         birth(start: int)
//         add(by: int): int
//         label(prefix: string, width: int?): string
//         save(path: string): int raises
//       }
//     }
//
// they are `struct counter_Counter` and
//
//     counter_Counter *counter_Counter_birth(mir14_context *, int64_t start);
//     int64_t counter_Counter_add(counter_Counter *self, int64_t by);
//     mir14_value counter_Counter_label(mir14_context *, counter_Counter *self,
//                                       mir14_string prefix, const int64_t *width);
//     mir14_status counter_Counter_save(mir14_context *, counter_Counter *self,
//                                       mir14_string path, int64_t *result);
//     void counter_Counter_fini(counter_Counter *self);
//
//     In the interface      As a parameter                          As a result
//     int, float, bool      int64_t, double, bool                   the same
//     int?, float?, bool?   a pointer to one; NULL for null         mir14_value
//     string, bytes         mir14_string, mir14_bytes; with `?`,    mir14_value
//                           their pointer is NULL for null
//     a box of this plugin  a pointer to its state; NULL for null   mir14_value
//     anything else         mir14_value                             mir14_value
//
// Arguments have been checked when a function starts, and its result is checked when it returns. A
// function that deals only in int, float and bool, does not raise, and whose box has no fields gets
// no context, and costs what a C call costs. A birth that gives NULL has run out of memory.
//
// A plugin has one context for each runtime instance. It may store it for a C library's callbacks,
// and use it whenever one of its functions that was given a context is running.
#ifndef MIR14_PLUGIN_H
#define MIR14_PLUGIN_H

#include <mir14/value.h>
#include <mir14/wait.h>

// The receiver of the running method, or the box that the running birth is making.
static inline mir14_value mir14_self(mir14_context *context) {
    return context->host->self(context);
}

// An argument of the running function as a value, counting from 0 without the receiver.
static inline mir14_value mir14_argument(mir14_context *context, size_t index) {
    return context->host->argument(context, index);
}

// What a plugin would otherwise keep in globals: one pointer for each runtime instance, at first
// NULL. `destroy`, unless NULL, runs when the pointer is replaced or after the last fini.
static inline void *mir14_get_data(mir14_context *context) {
    return context->host->get_data(context);
}

static inline void mir14_set_data(mir14_context *context, void *data, void (*destroy)(void *)) {
    context->host->set_data(context, data, destroy);
}

#endif
