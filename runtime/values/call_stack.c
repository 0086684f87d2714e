// The call stack of an error, which grows as the error passes from each function to its caller.
// Every program links this, so what seldom runs is marked cold, to be compiled for size.
#include "runtime/values/draft.h"
#include "runtime/values/values.h"

#include <inttypes.h>

static const SiteRange *range_of(const Runtime *runtime, uint32_t site) {
    return &runtime->program->site_ranges[site / SITE_RANGE_LINES - 1];
}

static const char *file_of(const Runtime *runtime, uint32_t site) {
    return runtime->program->site_names + range_of(runtime, site)->file;
}

static uint32_t line_of(const Runtime *runtime, uint32_t site) {
    return range_of(runtime, site)->first_line + site % SITE_RANGE_LINES;
}

static StackFrame *frame_at(CallStack *stack, uint64_t depth) {
    return &stack->frames[depth < INNERMOST_FRAMES ? depth
                                                   : INNERMOST_FRAMES + depth % OUTERMOST_FRAMES];
}

static void add_frame(CallStack *stack, StackFrame *place, uint32_t site) {
    *place = (StackFrame){site, 1};
    stack->latest_site = site;
    stack->frame_count++;
}

// For a recursion, an error that was raised again, or a stack that is full.
__attribute__((cold, noinline)) static void trace_abridged(const Runtime *runtime, CallStack *stack,
                                                           uint32_t site) {
    bool is_passed_on =
        stack->is_raised_again && stack->frame_count > 0 &&
        range_of(runtime, stack->latest_site)->function == range_of(runtime, site)->function;
    stack->is_raised_again = false;
    if (is_passed_on)
        return;
    if (site == stack->latest_site) {
        frame_at(stack, stack->frame_count - 1)->count++;
        return;
    }
    StackFrame *place = frame_at(stack, stack->frame_count);
    if (stack->frame_count >= KEPT_FRAMES)
        stack->dropped_calls += place->count;
    add_frame(stack, place, site);
}

void mir14_error_trace(Runtime *runtime, uint64_t word) {
    uint32_t site = (uint32_t)word;
    CallStack *stack = &((ErrorBox *)runtime->error)->stack;
    if (site == 0)
        return;
    if (stack->is_raised_again || site == stack->latest_site || stack->frame_count >= KEPT_FRAMES)
        trace_abridged(runtime, stack, site);
    else
        add_frame(stack, &stack->frames[stack->frame_count], site);
}

StringWord mir14_error_file(Runtime *runtime, Object *error) {
    const CallStack *stack = &((const ErrorBox *)error)->stack;
    return stack->frame_count > 0 ? string_from_c(runtime, file_of(runtime, stack->frames[0].site))
                                  : EMPTY_STRING;
}

int64_t mir14_error_line(Runtime *runtime, Object *error) {
    const CallStack *stack = &((const ErrorBox *)error)->stack;
    return stack->frame_count > 0 ? line_of(runtime, stack->frames[0].site) : 0;
}

__attribute__((cold)) StringWord mir14_error_describe(Runtime *runtime, const Object *error) {
    const CallStack *stack = &((const ErrorBox *)error)->stack;
    StringWord place = EMPTY_STRING;
    if (stack->frame_count > 0) {
        uint32_t origin = stack->frames[0].site;
        place = mir14_string_format(runtime, "%s:%" PRIu32 ": ", file_of(runtime, origin),
                                    line_of(runtime, origin));
    }
    return mir14_string_append_value(runtime, place, value_box(error));
}

__attribute__((cold)) StringWord mir14_error_stack(Runtime *runtime, Object *error) {
    CallStack *stack = &((ErrorBox *)error)->stack;
    StringWord text = EMPTY_STRING;
    for (uint64_t depth = 0; depth < stack->frame_count; depth++) {
        StringWord line;
        if (depth == INNERMOST_FRAMES && stack->dropped_calls > 0) {
            line = mir14_string_format(runtime, "  and %" PRIu64 " more\n", stack->dropped_calls);
            depth = stack->frame_count - OUTERMOST_FRAMES - 1;
        } else {
            const StackFrame *frame = frame_at(stack, depth);
            line = mir14_string_format(
                runtime,
                frame->count > 1 ? "  in %s at %s:%" PRIu32 " (%" PRIu32 " times)\n"
                                 : "  in %s at %s:%" PRIu32 "\n",
                runtime->program->site_names + range_of(runtime, frame->site)->function,
                file_of(runtime, frame->site), line_of(runtime, frame->site), frame->count);
        }
        text = mir14_string_append(runtime, text, line);
        string_release(runtime, line);
    }
    return text;
}
