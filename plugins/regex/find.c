// The methods that give matches, their positions, or the text between them.
#include "scan.h"

// Makes a result from the present match.
typedef mir14_value (*Describe)(const Scan *scan);

// An entry of the name table is a big-endian group number and a name. Groups may share a name.
static mir14_value named_groups(const Scan *scan) {
    mir14_context *context = scan->context;
    uint32_t count = 0;
    uint32_t size = 0;
    PCRE2_SPTR entry = NULL;
    pcre2_pattern_info(scan->code, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(scan->code, PCRE2_INFO_NAMEENTRYSIZE, &size);
    pcre2_pattern_info(scan->code, PCRE2_INFO_NAMETABLE, &entry);
    mir14_value map = mir14_new_map(context);
    for (; count > 0; count--, entry += size) {
        mir14_value name = mir14_new_cstring(context, (const char *)entry + 2);
        if (mir14_is_null(mir14_get_entry(context, map, name)))
            mir14_set_entry(context, map, name, regex_group(scan, (entry[0] << 8) | entry[1]));
    }
    return map;
}

static mir14_value group_span(const Scan *scan, size_t number) {
    const PCRE2_SIZE *pair = pcre2_get_ovector_pointer(scan->regex->match) + (2 * number);
    if (pair[0] == PCRE2_UNSET)
        return mir14_null();
    mir14_value span = mir14_new_array(scan->context);
    mir14_push(scan->context, span, mir14_int((int64_t)pair[0]));
    mir14_push(scan->context, span, mir14_int((int64_t)pair[1]));
    return span;
}

static mir14_value match_span(const Scan *scan) {
    return group_span(scan, 0);
}

static mir14_value group_spans(const Scan *scan) {
    mir14_value spans = mir14_new_array(scan->context);
    uint32_t count = pcre2_get_ovector_count(scan->regex->match);
    for (uint32_t i = 0; i < count; i++)
        mir14_push(scan->context, spans, group_span(scan, i));
    return spans;
}

static mir14_status describe_first(Scan scan, Describe describe, mir14_value *result) {
    *result = regex_next_match(&scan) ? describe(&scan) : mir14_null();
    return scan.status;
}

static mir14_status describe_all(Scan scan, Describe describe, mir14_value *result) {
    *result = mir14_new_array(scan.context);
    size_t scope = mir14_open_scope(scan.context);
    while (regex_next_match(&scan)) {
        mir14_push(scan.context, *result, describe(&scan));
        mir14_close_scope(scan.context, scope);
    }
    return scan.status;
}

mir14_status regex_Regex_test(mir14_context *context, regex_Regex *self, mir14_bytes text,
                              bool *result) {
    Scan scan = regex_begin_scan(context, self, text, NULL);
    *result = regex_next_match(&scan);
    return scan.status;
}

mir14_status regex_Regex_find(mir14_context *context, regex_Regex *self, mir14_bytes text,
                              const int64_t *start, mir14_value *result) {
    return describe_first(regex_begin_scan(context, self, text, start), regex_groups, result);
}

mir14_status regex_Regex_findNamed(mir14_context *context, regex_Regex *self, mir14_bytes text,
                                   const int64_t *start, mir14_value *result) {
    return describe_first(regex_begin_scan(context, self, text, start), named_groups, result);
}

mir14_status regex_Regex_locate(mir14_context *context, regex_Regex *self, mir14_bytes text,
                                const int64_t *start, mir14_value *result) {
    return describe_first(regex_begin_scan(context, self, text, start), match_span, result);
}

mir14_status regex_Regex_locateGroups(mir14_context *context, regex_Regex *self, mir14_bytes text,
                                      const int64_t *start, mir14_value *result) {
    return describe_first(regex_begin_scan(context, self, text, start), group_spans, result);
}

mir14_status regex_Regex_findAll(mir14_context *context, regex_Regex *self, mir14_bytes text,
                                 mir14_value *result) {
    return describe_all(regex_begin_scan(context, self, text, NULL), regex_groups, result);
}

mir14_status regex_Regex_locateAll(mir14_context *context, regex_Regex *self, mir14_bytes text,
                                   mir14_value *result) {
    return describe_all(regex_begin_scan(context, self, text, NULL), match_span, result);
}

mir14_status regex_Regex_split(mir14_context *context, regex_Regex *self, mir14_bytes text,
                               mir14_value *result) {
    Scan scan = regex_begin_scan(context, self, text, NULL);
    size_t piece = 0;
    *result = mir14_new_array(context);
    while (regex_next_match(&scan)) {
        if (scan.is_empty)
            continue;
        mir14_push(context, *result,
                   mir14_new_string(context, text.data + piece, scan.start - piece));
        piece = scan.end;
    }
    mir14_push(context, *result, mir14_new_string(context, text.data + piece, text.length - piece));
    return scan.status;
}
