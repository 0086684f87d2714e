#include "scan.h"

#include "../common/utf8.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    USUAL_STACK = 1 << 20,
    STACK_GROWTH = 8,
    MOST_MEMORY = 1 << 29, // For backtracking, by the JIT or the interpreter.
    LEAST_STEPS = 10000000,
    STEPS_PER_BYTE = 16
};

// What all the searches of one runtime instance use. Without a stack from here, the JIT would take
// 32 KB of the caller's, which is both too little for a match and too much for a small thread.
typedef struct Workspace {
    pcre2_match_context *limits;
    pcre2_jit_stack *stack;
} Workspace;

mir14_status regex_fail_with_code(mir14_context *context, const char *situation, int code) {
    if (code == PCRE2_ERROR_NOMEMORY || code == PCRE2_ERROR_HEAP_FAILED)
        return mir14_fail_out_of_memory(context);
    PCRE2_UCHAR message[256];
    pcre2_get_error_message(code, message, sizeof(message));
    return mir14_fail(context, "ValueError", "%s: %s", situation, (const char *)message);
}

static void free_workspace(void *data) {
    Workspace *workspace = data;
    pcre2_match_context_free(workspace->limits);
    pcre2_jit_stack_free(workspace->stack);
    free(workspace);
}

// Gives NULL if memory has run out.
static Workspace *workspace_of(mir14_context *context) {
    Workspace *workspace = mir14_get_data(context);
    if (workspace || !(workspace = malloc(sizeof(Workspace))))
        return workspace;
    // There is no stack if there is no JIT.
    *workspace = (Workspace){pcre2_match_context_create(NULL),
                             pcre2_jit_stack_create(USUAL_STACK, USUAL_STACK, NULL)};
    if (!workspace->limits) {
        free_workspace(workspace);
        return NULL;
    }
    pcre2_jit_stack_assign(workspace->limits, NULL, workspace->stack);
    pcre2_set_heap_limit(workspace->limits, MOST_MEMORY / 1024);
    mir14_set_data(context, workspace, free_workspace);
    return workspace;
}

// Whether the text is UTF-8, and a character or its end is at `offset`.
static bool is_valid_from(mir14_bytes text, size_t offset) {
    return is_utf8(text.data, offset) && is_utf8(text.data + offset, text.length - offset);
}

Scan regex_begin_scan(mir14_context *context, regex_Regex *regex, mir14_bytes text,
                      const int64_t *start) {
    Scan scan = {.context = context, .regex = regex, .code = regex->code, .text = text};
    if (start && (uint64_t)*start > text.length)
        scan.status =
            mir14_fail(context, "IndexError", "position %" PRId64 " is outside the text", *start);
    else if (start)
        scan.end = (size_t)*start;
    if (regex->code_for_valid_text && is_valid_from(text, scan.end))
        scan.code = regex->code_for_valid_text;
    return scan;
}

static int match(const Scan *scan, const Workspace *workspace) {
    return pcre2_match(scan->code, scan->text.data, scan->text.length, scan->offset, scan->options,
                       scan->regex->match, workspace->limits);
}

// A match that needs more stack is tried again with several times as much, so the work that is
// repeated is a fixed share. The memory is given back at once.
static int search(const Scan *scan) {
    Workspace *workspace = workspace_of(scan->context);
    if (!workspace)
        return PCRE2_ERROR_NOMEMORY;
    // The limit is for runaway backtracking, and must not stop a long match that has none.
    uint64_t steps = LEAST_STEPS + (STEPS_PER_BYTE * (uint64_t)(scan->text.length - scan->offset));
    pcre2_set_match_limit(workspace->limits, steps < INT32_MAX ? (uint32_t)steps : INT32_MAX);
    int outcome = match(scan, workspace);
    for (size_t size = USUAL_STACK; outcome == PCRE2_ERROR_JIT_STACKLIMIT && size < MOST_MEMORY;) {
        size *= STACK_GROWTH;
        pcre2_jit_stack *larger = pcre2_jit_stack_create(size, size, NULL);
        if (!larger)
            break;
        pcre2_jit_stack_assign(workspace->limits, NULL, larger);
        outcome = match(scan, workspace);
        pcre2_jit_stack_assign(workspace->limits, NULL, workspace->stack);
        pcre2_jit_stack_free(larger);
    }
    return outcome;
}

bool regex_next_match(Scan *scan) {
    if (scan->status != MIR14_OK)
        return false;
    scan->offset = scan->end;
    scan->options = (scan->is_empty ? PCRE2_NOTEMPTY_ATSTART : 0) |
                    (scan->code != scan->regex->code ? PCRE2_NO_UTF_CHECK : 0);
    int outcome = search(scan);
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(scan->regex->match);
    // PCRE2 refuses \K in an assertion, but not in a group that an assertion calls.
    if (outcome >= 0 && (offsets[0] > offsets[1] || offsets[0] < scan->offset))
        outcome = PCRE2_ERROR_BADSUBSPATTERN;
    if (outcome < 0 && outcome != PCRE2_ERROR_NOMATCH)
        scan->status = regex_fail_with_code(scan->context, "cannot match", outcome);
    if (outcome < 0)
        return false;
    scan->start = offsets[0];
    scan->end = offsets[1];
    scan->is_empty = scan->start == scan->end;
    return true;
}

mir14_value regex_group(const Scan *scan, size_t number) {
    const PCRE2_SIZE *pair = pcre2_get_ovector_pointer(scan->regex->match) + (2 * number);
    if (pair[0] == PCRE2_UNSET)
        return mir14_null();
    return mir14_new_string(scan->context, scan->text.data + pair[0], pair[1] - pair[0]);
}

mir14_value regex_groups(const Scan *scan) {
    mir14_value array = mir14_new_array(scan->context);
    uint32_t count = pcre2_get_ovector_count(scan->regex->match);
    for (uint32_t i = 0; i < count; i++)
        mir14_push(scan->context, array, regex_group(scan, i));
    return array;
}
