// Replacing matches, by a template or by what a function answers.
#include "scan.h"

#include "../common/buffer.h"

static mir14_status append_answer(const Scan *scan, mir14_value function, Buffer *replaced) {
    mir14_context *context = scan->context;
    size_t scope = mir14_open_scope(context);
    mir14_value found = regex_groups(scan);
    mir14_value answer;
    mir14_status status = mir14_call(context, function, &found, 1, &answer);
    if (status == MIR14_OK)
        status = mir14_expect(context, answer, MIR14_STRING);
    if (status != MIR14_OK)
        return status;
    mir14_bytes bytes = mir14_bytes_of(context, answer);
    buffer_append(replaced, bytes.data, bytes.length);
    mir14_close_scope(context, scope);
    return MIR14_OK;
}

// PCRE2 only expands the present match. Its own loop moves on from an empty match in a way that
// depends on its version, and would find other matches than findAll() does.
static mir14_status append_expansion(const Scan *scan, mir14_bytes template, Buffer *replaced) {
    // PCRE2_NO_UTF_CHECK was meant for the text, and would also pass over the template.
    uint32_t options = (scan->options & ~PCRE2_NO_UTF_CHECK) | PCRE2_SUBSTITUTE_MATCHED |
                       PCRE2_SUBSTITUTE_UNSET_EMPTY | PCRE2_SUBSTITUTE_REPLACEMENT_ONLY |
                       PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
    PCRE2_SIZE length = template.length + 1;
    size_t room = 0;
    int outcome = 0;
    do {
        if (!buffer_reserve(replaced, length))
            return mir14_fail_out_of_memory(scan->context);
        length = room = replaced->capacity - replaced->length;
        outcome =
            pcre2_substitute(scan->code, scan->text.data, scan->text.length, scan->offset, options,
                             scan->regex->match, NULL, template.data, template.length,
                             (PCRE2_UCHAR *)replaced->bytes + replaced->length, &length);
    } while (outcome == PCRE2_ERROR_NOMEMORY && length != PCRE2_UNSET && length > room);
    if (outcome < 0)
        return regex_fail_with_code(scan->context, "cannot replace", outcome);
    replaced->length += length;
    return MIR14_OK;
}

static mir14_status replace(Scan scan, mir14_value replacement, bool is_first_only,
                            mir14_value *result) {
    mir14_context *context = scan.context;
    mir14_kind kind = mir14_kind_of(context, replacement);
    if (kind != MIR14_FUNC && kind != MIR14_STRING)
        return mir14_fail(
            context, "TypeError", "Regex.%s: 'replacement' must be string or func, not %s",
            is_first_only ? "replaceFirst" : "replace", mir14_type_of(context, replacement));
    mir14_bytes template = {0};
    if (kind == MIR14_STRING)
        template = mir14_bytes_of(context, replacement);
    Buffer replaced = {0};
    size_t copied = 0;
    for (bool goes_on = true; goes_on && regex_next_match(&scan); goes_on = !is_first_only) {
        buffer_append(&replaced, scan.text.data + copied, scan.start - copied);
        copied = scan.end;
        scan.status = template.data ? append_expansion(&scan, template, &replaced)
                                    : append_answer(&scan, replacement, &replaced);
    }
    buffer_append(&replaced, scan.text.data + copied, scan.text.length - copied);
    *result = buffer_finish(context, &replaced);
    return scan.status;
}

mir14_status regex_Regex_replace(mir14_context *context, regex_Regex *self, mir14_bytes text,
                                 mir14_value replacement, mir14_value *result) {
    return replace(regex_begin_scan(context, self, text, NULL), replacement, false, result);
}

mir14_status regex_Regex_replaceFirst(mir14_context *context, regex_Regex *self, mir14_bytes text,
                                      mir14_value replacement, mir14_value *result) {
    return replace(regex_begin_scan(context, self, text, NULL), replacement, true, result);
}
