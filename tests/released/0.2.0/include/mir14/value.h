// Making and reading a program's values from C or C++, in a plugin or in a host of a library.
//
// There is nothing to free. Every value and pointer that these functions give stays good until the
// plugin's function returns, as do its arguments. Only mir14_keep() makes a value last longer.
//
// Functions that give no status need no checking. Given a value of the wrong kind or an index out
// of range, they do nothing and give zero, null or the empty string, and the error is raised in the
// program when the plugin's function returns, whatever it returns. Running out of memory is alike.
// No function ever jumps over a C frame.
#ifndef MIR14_VALUE_H
#define MIR14_VALUE_H

#include <mir14/abi.h>

#include <string.h>

#define MIR14_MUST_USE __attribute__((warn_unused_result))
#define MIR14_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

// Kinds.

static inline mir14_kind mir14_kind_of(mir14_context *context, mir14_value value) {
    return context->host->kind_of(context, value);
}

// What type_name() gives in a program.
static inline const char *mir14_type_of(mir14_context *context, mir14_value value) {
    return context->host->type_of(context, value);
}

// A value of another kind is a TypeError, which is raised whatever the plugin returns. An int will
// do for a float.
static inline mir14_status mir14_expect(mir14_context *context, mir14_value value,
                                        mir14_kind kind) {
    if (kind <= MIR14_FLOAT && value.tag == (uint64_t)kind)
        return MIR14_OK;
    return context->host->expect(context, value, kind);
}

// Null, truth values and numbers.

static inline mir14_value mir14_null(void) {
    mir14_value value = {MIR14_NULL, 0};
    return value;
}

static inline mir14_value mir14_bool(bool truth) {
    mir14_value value = {MIR14_BOOL, truth};
    return value;
}

static inline mir14_value mir14_int(int64_t number) {
    mir14_value value = {MIR14_INT, (uint64_t)number};
    return value;
}

static inline mir14_value mir14_float(double number) {
    mir14_value value = {MIR14_FLOAT, 0};
    memcpy(&value.payload, &number, sizeof number);
    return value;
}

static inline bool mir14_is_null(mir14_value value) {
    return value.tag == MIR14_NULL;
}

static inline bool mir14_bool_of(mir14_context *context, mir14_value value) {
    return mir14_expect(context, value, MIR14_BOOL) == MIR14_OK && value.payload != 0;
}

static inline int64_t mir14_int_of(mir14_context *context, mir14_value value) {
    return mir14_expect(context, value, MIR14_INT) == MIR14_OK ? (int64_t)value.payload : 0;
}

static inline double mir14_float_of(mir14_context *context, mir14_value value) {
    double number = 0;
    if (value.tag == MIR14_INT)
        number = (double)(int64_t)value.payload;
    else if (mir14_expect(context, value, MIR14_FLOAT) == MIR14_OK)
        memcpy(&number, &value.payload, sizeof number);
    return number;
}

// Strings. A program has one kind, which holds any bytes. New ones are copies.

static inline mir14_value mir14_new_string(mir14_context *context, const void *bytes,
                                           size_t length) {
    return context->host->new_string(context, bytes, length);
}

// Gives null for NULL.
static inline mir14_value mir14_new_cstring(mir14_context *context, const char *string) {
    return string ? mir14_new_string(context, string, strlen(string)) : mir14_null();
}

MIR14_PRINTF(2)
static inline mir14_value mir14_format(mir14_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    mir14_value string = context->host->format(context, format, arguments);
    va_end(arguments);
    return string;
}

static inline mir14_bytes mir14_bytes_of(mir14_context *context, mir14_value string) {
    return context->host->bytes_of(context, string);
}

// A NUL inside the string is a ValueError.
static inline mir14_string mir14_string_of(mir14_context *context, mir14_value string) {
    return context->host->string_of(context, string);
}

// Arrays and maps.

// The items of an array, the entries of a map, or the bytes of a string.
static inline size_t mir14_length(mir14_context *context, mir14_value value) {
    return context->host->length(context, value);
}

static inline mir14_value mir14_new_array(mir14_context *context) {
    return context->host->new_array(context);
}

static inline mir14_value mir14_get_item(mir14_context *context, mir14_value array, size_t index) {
    return context->host->get_item(context, array, index);
}

static inline void mir14_set_item(mir14_context *context, mir14_value array, size_t index,
                                  mir14_value item) {
    context->host->set_item(context, array, index, item);
}

static inline void mir14_push(mir14_context *context, mir14_value array, mir14_value item) {
    context->host->push(context, array, item);
}

static inline mir14_value mir14_new_map(mir14_context *context) {
    return context->host->new_map(context);
}

// Gives null for a missing key.
static inline mir14_value mir14_get_entry(mir14_context *context, mir14_value map,
                                          mir14_value key) {
    return context->host->get_entry(context, map, key);
}

static inline void mir14_set_entry(mir14_context *context, mir14_value map, mir14_value key,
                                   mir14_value item) {
    context->host->set_entry(context, map, key, item);
}

static inline bool mir14_has_entry(mir14_context *context, mir14_value map, mir14_value key) {
    return context->host->has_entry(context, map, key);
}

// A new array of the keys, in insertion order.
static inline mir14_value mir14_keys(mir14_context *context, mir14_value map) {
    return context->host->keys(context, map);
}

// Running the program's code, which may call the plugin again. On failure the result is null.
// Return the status to pass the error on with its origin, or MIR14_OK to have handled it.

// `result` may be NULL.
MIR14_MUST_USE
static inline mir14_status mir14_call(mir14_context *context, mir14_value func,
                                      const mir14_value *arguments, size_t count,
                                      mir14_value *result) {
    return context->host->call(context, func, arguments, count, result);
}

// Calls a method of any plugin's box. `result` may be NULL.
MIR14_MUST_USE
static inline mir14_status mir14_send(mir14_context *context, mir14_value box, const char *method,
                                      const mir14_value *arguments, size_t count,
                                      mir14_value *result) {
    return context->host->send(context, box, method, arguments, count, result);
}

// The string that print() would write.
MIR14_MUST_USE
static inline mir14_status mir14_show(mir14_context *context, mir14_value value,
                                      mir14_value *text) {
    return context->host->show(context, value, text);
}

// Errors.

// `return mir14_fail(context, "IOError", "cannot open %s", path.chars);`
MIR14_PRINTF(3)
MIR14_MUST_USE
static inline mir14_status mir14_fail(mir14_context *context, const char *kind, const char *format,
                                      ...) {
    va_list arguments;
    va_start(arguments, format);
    mir14_status status = context->host->fail(context, kind, format, arguments);
    va_end(arguments);
    return status;
}

// For a failed malloc(). Ends the program once the plugin's function returns.
static inline mir14_status mir14_fail_out_of_memory(mir14_context *context) {
    return context->host->fail_out_of_memory(context);
}

// The kind and message of the latest MIR14_ERROR in this call, or "".
static inline const char *mir14_failure_kind(mir14_context *context) {
    return context->host->failure_kind(context);
}

static inline const char *mir14_failure_message(mir14_context *context) {
    return context->host->failure_message(context);
}

// Shorter and longer lives.

// Closing a scope lets go of the values that were obtained since it was opened, so that a long loop
// runs in constant memory. What was stored in an array, a map or a field stays there.
static inline size_t mir14_open_scope(mir14_context *context) {
    return context->host->open_scope(context);
}

static inline void mir14_close_scope(mir14_context *context, size_t scope) {
    context->host->close_scope(context, scope);
}

// Holds a value until mir14_drop() or the program's end. The cycle collector cannot see through it,
// so a plugin's box should rather hold values in its fields. Gives NULL if memory has run out.
static inline mir14_kept *mir14_keep(mir14_context *context, mir14_value value) {
    return context->host->keep(context, value);
}

// Gives null for NULL.
static inline mir14_value mir14_kept_value(mir14_context *context, const mir14_kept *kept) {
    return context->host->kept_value(context, kept);
}

// Does nothing for NULL. Needs no context, so a fini may call it.
static inline void mir14_drop(mir14_kept *kept) {
    if (kept)
        kept->host->drop(kept);
}

#endif
