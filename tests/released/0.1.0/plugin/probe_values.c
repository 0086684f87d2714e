// The functions of the plugin `probe`.
#include "probe_plugin.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

double probe_mix(int64_t whole, double real, bool flag) {
    return flag ? (double)whole + real : (double)whole - real;
}

bool probe_is_even(int64_t number) {
    return number % 2 == 0;
}

double probe_spill(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f, int64_t g,
                   double h, int64_t i) {
    return (double)((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 100 + g * 10 + i) +
           h;
}

mir14_value probe_greet(mir14_context *context, mir14_string name, mir14_string greeting) {
    return mir14_format(context, "%s, %s (%zu)", greeting.chars ? greeting.chars : "hello",
                        name.chars, name.length);
}

mir14_value probe_reversed(mir14_context *context, mir14_bytes data) {
    uint8_t *copy = malloc(data.length + 1);
    if (!copy) {
        mir14_fail_out_of_memory(context);
        return mir14_null();
    }
    for (size_t i = 0; i < data.length; i++)
        copy[i] = data.data[data.length - 1 - i];
    mir14_value result = mir14_new_string(context, copy, data.length);
    free(copy);
    return result;
}

mir14_value probe_options(mir14_context *context, const int64_t *whole, const double *real,
                          const bool *flag) {
    return mir14_format(context, "%" PRId64 " %g %d", whole ? *whole : -1, real ? *real : -1,
                        flag ? *flag : -1);
}

mir14_value probe_half(mir14_context *context, int64_t number) {
    (void)context;
    return number % 2 ? mir14_null() : mir14_int(number / 2);
}

mir14_status probe_describe(mir14_context *context, mir14_value value, mir14_value *result) {
    mir14_value text;
    mir14_status status = mir14_show(context, value, &text);
    if (status == MIR14_OK)
        *result = mir14_format(context, "%d %s %s", mir14_kind_of(context, value),
                               mir14_type_of(context, value), mir14_string_of(context, text).chars);
    return status;
}

mir14_value probe_squares(mir14_context *context, int64_t count) {
    mir14_value squares = mir14_new_array(context);
    for (int64_t i = 0; i < count; i++)
        mir14_push(context, squares, mir14_int(i * i));
    return squares;
}

mir14_value probe_invert(mir14_context *context, mir14_value map) {
    mir14_value inverse = mir14_new_map(context);
    mir14_value keys = mir14_keys(context, map);
    for (size_t i = 0; i < mir14_length(context, map); i++) {
        mir14_value key = mir14_get_item(context, keys, i);
        mir14_value item = mir14_get_entry(context, map, key);
        if (!mir14_has_entry(context, inverse, item))
            mir14_set_entry(context, inverse, item, key);
    }
    return inverse;
}

void probe_swap_ends(mir14_context *context, mir14_value items) {
    size_t last = mir14_length(context, items) - 1;
    mir14_value first = mir14_get_item(context, items, 0);
    mir14_set_item(context, items, 0, mir14_get_item(context, items, last));
    mir14_set_item(context, items, last, first);
}

int64_t probe_total(mir14_context *context, mir14_value items) {
    int64_t total = 0;
    for (size_t i = 0; i < mir14_length(context, items); i++)
        total += mir14_int_of(context, mir14_get_item(context, items, i));
    return total;
}

static int64_t live_frames;

int64_t probe_frames(void) {
    return live_frames;
}

mir14_status probe_each(mir14_context *context, mir14_value items, mir14_value visit,
                        mir14_value *result) {
    mir14_status status = MIR14_OK;
    live_frames++;
    *result = mir14_new_array(context);
    for (size_t i = 0; status == MIR14_OK && i < mir14_length(context, items); i++) {
        size_t scope = mir14_open_scope(context);
        mir14_value item = mir14_get_item(context, items, i);
        status = mir14_call(context, visit, &item, 1, &item);
        mir14_push(context, *result, item);
        mir14_close_scope(context, scope);
    }
    if (--live_frames == 0 && status > MIR14_ERROR)
        printf("every C frame returned, with status %d\n", status);
    return status;
}

mir14_status probe_attempt(mir14_context *context, mir14_value action, mir14_value *result) {
    mir14_status status = mir14_call(context, action, NULL, 0, NULL);
    *result = mir14_format(context, "%d [%s] [%s]", status, mir14_failure_kind(context),
                           mir14_failure_message(context));
    return MIR14_OK;
}

mir14_status probe_ask(mir14_context *context, mir14_value target, mir14_string method,
                       mir14_value argument, mir14_value *result) {
    return mir14_send(context, target, method.chars, &argument, 1, result);
}

static void forget(void *kept) {
    mir14_drop(kept);
}

void probe_remember(mir14_context *context, mir14_value value) {
    mir14_set_data(context, mir14_keep(context, value), forget);
}

mir14_value probe_recall(mir14_context *context) {
    return mir14_kept_value(context, mir14_get_data(context));
}

mir14_status probe_refuse(mir14_context *context, mir14_string kind, mir14_string message) {
    return mir14_fail(context, kind.chars, "%s", message.chars);
}

mir14_status probe_fail_silently(mir14_context *context) {
    (void)context;
    return MIR14_ERROR;
}

mir14_value probe_lie(mir14_context *context) {
    return mir14_new_array(context);
}

mir14_status probe_exhaust_memory(mir14_context *context) {
    return mir14_fail_out_of_memory(context);
}

mir14_status probe_is_longer(mir14_context *context, double limit, mir14_string text, bool or_equal,
                             bool *result) {
    if (limit < 0)
        return mir14_fail(context, "ValueError", "'%s' has no negative length", text.chars);
    *result = or_equal ? (double)text.length >= limit : (double)text.length > limit;
    return MIR14_OK;
}

bool probe_is_prefix(mir14_context *context, mir14_bytes start, mir14_string text) {
    (void)context;
    return start.length <= text.length && memcmp(start.data, text.chars, start.length) == 0;
}

double probe_density(mir14_context *context, double weight, int64_t count, int64_t spare,
                     mir14_string text) {
    return weight * (double)(count + spare) / (double)text.length +
           (double)mir14_length(context, mir14_argument(context, 3));
}

mir14_status probe_say_nothing(mir14_context *context, mir14_value *result) {
    (void)context;
    (void)result;
    return MIR14_OK;
}
