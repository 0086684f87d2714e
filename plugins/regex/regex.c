#include "regex_plugin.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <inttypes.h>
#include <pcre2.h>
#include <stdio.h>
#include <stdlib.h>

struct regex_Regex {
    pcre2_code *code;
    pcre2_match_data *match; // Overwritten by the next search, as by a callback's.
};

// The matches in one text, one after another.
typedef struct Scan {
    mir14_context *context;
    regex_Regex *regex;
    mir14_bytes text;
    size_t start; // Of the present match.
    size_t end;
    bool is_empty;
    size_t offset; // What the search for it was given, which pcre2_substitute() must be too.
    uint32_t options;
    mir14_status status;
} Scan;

// A replacement that is a string, and room for what it expands to.
typedef struct Template {
    mir14_bytes text;
    PCRE2_UCHAR *buffer;
    size_t room;
} Template;

static mir14_status fail_with_code(mir14_context *context, const char *situation, int code) {
    if (code == PCRE2_ERROR_NOMEMORY || code == PCRE2_ERROR_HEAP_FAILED)
        return mir14_fail_out_of_memory(context);
    PCRE2_UCHAR message[256];
    pcre2_get_error_message(code, message, sizeof(message));
    return mir14_fail(context, "ValueError", "%s: %s", situation, (const char *)message);
}

static mir14_status parse_flags(mir14_context *context, const char *flags, uint32_t *options) {
    static const char LETTERS[] = "imsxub";
    static const uint32_t OPTIONS[] = {PCRE2_CASELESS, PCRE2_MULTILINE, PCRE2_DOTALL,
                                       PCRE2_EXTENDED, PCRE2_UCP,       PCRE2_NEVER_UTF};
    // After \C has matched part of a character, PCRE2's behaviour is undefined.
    const uint32_t for_text = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C;
    *options = strchr(flags, 'b') ? 0 : for_text;
    for (const char *flag = flags; *flag != '\0'; flag++) {
        const char *letter = strchr(LETTERS, *flag);
        if (!letter)
            return mir14_fail(context, "ValueError", "the flags '%s' are not all among %s", flags,
                              LETTERS);
        *options |= OPTIONS[letter - LETTERS];
    }
    return MIR14_OK;
}

mir14_status regex_Regex_birth(mir14_context *context, mir14_bytes pattern, mir14_string flags,
                               regex_Regex **result) {
    uint32_t options = 0;
    mir14_status status = parse_flags(context, flags.chars ? flags.chars : "", &options);
    if (status != MIR14_OK)
        return status;
    int error = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code = pcre2_compile(pattern.data, pattern.length, options, &error, &offset, NULL);
    if (!code) {
        char situation[64];
        snprintf(situation, sizeof(situation), "bad pattern at byte %zu", offset);
        return fail_with_code(context, situation, error);
    }
    // Where PCRE2 has no JIT, its interpreter gives the same answers.
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    regex_Regex made = {code, pcre2_match_data_create_from_pattern(code, NULL)};
    *result = made.match ? malloc(sizeof(regex_Regex)) : NULL;
    if (!*result) {
        pcre2_match_data_free(made.match);
        pcre2_code_free(code);
        return mir14_fail_out_of_memory(context);
    }
    **result = made;
    return MIR14_OK;
}

void regex_Regex_fini(regex_Regex *self) {
    pcre2_match_data_free(self->match);
    pcre2_code_free(self->code);
    free(self);
}

static Scan begin_scan(mir14_context *context, regex_Regex *regex, mir14_bytes text,
                       const int64_t *start) {
    Scan scan = {.context = context, .regex = regex, .text = text};
    if (start && (uint64_t)*start > text.length)
        scan.status =
            mir14_fail(context, "IndexError", "position %" PRId64 " is outside the text", *start);
    else if (start)
        scan.end = (size_t)*start;
    return scan;
}

static int search(Scan *scan, uint32_t options) {
    scan->offset = scan->end;
    scan->options = options | (scan->is_empty ? PCRE2_NOTEMPTY_ATSTART : 0);
    return pcre2_match(scan->regex->code, scan->text.data, scan->text.length, scan->offset,
                       scan->options, scan->regex->match, NULL);
}

static bool next_match(Scan *scan) {
    if (scan->status != MIR14_OK)
        return false;
    int outcome = search(scan, 0);
    // The JIT has a small stack, while the interpreter backtracks on the heap.
    if (outcome == PCRE2_ERROR_JIT_STACKLIMIT)
        outcome = search(scan, PCRE2_NO_JIT);
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(scan->regex->match);
    // PCRE2 refuses \K in an assertion, but not in a group that an assertion calls.
    if (outcome >= 0 && (offsets[0] > offsets[1] || offsets[0] < scan->offset))
        outcome = PCRE2_ERROR_BADSUBSPATTERN;
    if (outcome < 0 && outcome != PCRE2_ERROR_NOMATCH)
        scan->status = fail_with_code(scan->context, "cannot match", outcome);
    if (outcome < 0)
        return false;
    scan->start = offsets[0];
    scan->end = offsets[1];
    scan->is_empty = scan->start == scan->end;
    return true;
}

static mir14_value slice(const Scan *scan, size_t start, size_t end) {
    return mir14_new_string(scan->context, scan->text.data + start, end - start);
}

static mir14_value group(const Scan *scan, size_t number) {
    const PCRE2_SIZE *pair = pcre2_get_ovector_pointer(scan->regex->match) + (2 * number);
    return pair[0] == PCRE2_UNSET ? mir14_null() : slice(scan, pair[0], pair[1]);
}

static mir14_value groups(const Scan *scan) {
    mir14_value array = mir14_new_array(scan->context);
    uint32_t count = pcre2_get_ovector_count(scan->regex->match);
    for (uint32_t i = 0; i < count; i++)
        mir14_push(scan->context, array, group(scan, i));
    return array;
}

// An entry of the name table is a big-endian group number and a name. Groups may share a name.
static mir14_value named_groups(const Scan *scan) {
    mir14_context *context = scan->context;
    uint32_t count = 0;
    uint32_t size = 0;
    PCRE2_SPTR entry = NULL;
    pcre2_pattern_info(scan->regex->code, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(scan->regex->code, PCRE2_INFO_NAMEENTRYSIZE, &size);
    pcre2_pattern_info(scan->regex->code, PCRE2_INFO_NAMETABLE, &entry);
    mir14_value map = mir14_new_map(context);
    for (; count > 0; count--, entry += size) {
        mir14_value name = mir14_new_cstring(context, (const char *)entry + 2);
        if (mir14_is_null(mir14_get_entry(context, map, name)))
            mir14_set_entry(context, map, name, group(scan, (entry[0] << 8) | entry[1]));
    }
    return map;
}

mir14_status regex_Regex_test(mir14_context *context, regex_Regex *self, mir14_bytes text,
                              bool *result) {
    Scan scan = begin_scan(context, self, text, NULL);
    *result = next_match(&scan);
    return scan.status;
}

mir14_status regex_Regex_find(mir14_context *context, regex_Regex *self, mir14_bytes text,
                              const int64_t *start, mir14_value *result) {
    Scan scan = begin_scan(context, self, text, start);
    *result = next_match(&scan) ? groups(&scan) : mir14_null();
    return scan.status;
}

mir14_status regex_Regex_findNamed(mir14_context *context, regex_Regex *self, mir14_bytes text,
                                   const int64_t *start, mir14_value *result) {
    Scan scan = begin_scan(context, self, text, start);
    *result = next_match(&scan) ? named_groups(&scan) : mir14_null();
    return scan.status;
}

mir14_status regex_Regex_locate(mir14_context *context, regex_Regex *self, mir14_bytes text,
                                const int64_t *start, mir14_value *result) {
    Scan scan = begin_scan(context, self, text, start);
    *result = mir14_null();
    if (next_match(&scan)) {
        *result = mir14_new_array(context);
        mir14_push(context, *result, mir14_int((int64_t)scan.start));
        mir14_push(context, *result, mir14_int((int64_t)scan.end));
    }
    return scan.status;
}

mir14_status regex_Regex_findAll(mir14_context *context, regex_Regex *self, mir14_bytes text,
                                 mir14_value *result) {
    Scan scan = begin_scan(context, self, text, NULL);
    *result = mir14_new_array(context);
    while (next_match(&scan))
        mir14_push(context, *result, groups(&scan));
    return scan.status;
}

mir14_status regex_Regex_split(mir14_context *context, regex_Regex *self, mir14_bytes text,
                               mir14_value *result) {
    Scan scan = begin_scan(context, self, text, NULL);
    size_t piece = 0;
    *result = mir14_new_array(context);
    while (next_match(&scan)) {
        if (scan.is_empty)
            continue;
        mir14_push(context, *result, slice(&scan, piece, scan.start));
        piece = scan.end;
    }
    mir14_push(context, *result, slice(&scan, piece, text.length));
    return scan.status;
}

// Closes a stream from open_memstream(), and gives what it holds.
static mir14_value take_text(mir14_context *context, FILE *stream, char **text, size_t *length) {
    bool is_cut = !stream || ferror(stream);
    mir14_value string = mir14_null();
    if ((stream && fclose(stream) != 0) || is_cut || !*text)
        mir14_fail_out_of_memory(context);
    else
        string = mir14_new_string(context, *text, *length);
    free(*text);
    return string;
}

static mir14_status write_answer(const Scan *scan, mir14_value function, FILE *stream) {
    mir14_context *context = scan->context;
    size_t scope = mir14_open_scope(context);
    mir14_value found = groups(scan);
    mir14_value answer;
    mir14_status status = mir14_call(context, function, &found, 1, &answer);
    if (status == MIR14_OK)
        status = mir14_expect(context, answer, MIR14_STRING);
    if (status != MIR14_OK)
        return status;
    mir14_bytes bytes = mir14_bytes_of(context, answer);
    fwrite(bytes.data, 1, bytes.length, stream);
    mir14_close_scope(context, scope);
    return MIR14_OK;
}

// PCRE2 only expands the present match. Its own loop moves on from an empty match in a way that
// depends on its version, and would find other matches than findAll() does.
static mir14_status write_expansion(const Scan *scan, Template *template, FILE *stream) {
    uint32_t options = scan->options | PCRE2_SUBSTITUTE_MATCHED | PCRE2_SUBSTITUTE_UNSET_EMPTY |
                       PCRE2_SUBSTITUTE_REPLACEMENT_ONLY | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
    PCRE2_SIZE length = template->text.length + 1;
    int outcome = 0;
    do {
        if (length > template->room) {
            free(template->buffer);
            template->buffer = malloc(length);
            template->room = length;
        }
        if (!template->buffer)
            return mir14_fail_out_of_memory(scan->context);
        length = template->room;
        outcome =
            pcre2_substitute(scan->regex->code, scan->text.data, scan->text.length, scan->offset,
                             options, scan->regex->match, NULL, template->text.data,
                             template->text.length, template->buffer, &length);
    } while (outcome == PCRE2_ERROR_NOMEMORY && length != PCRE2_UNSET && length > template->room);
    if (outcome < 0)
        return fail_with_code(scan->context, "cannot replace", outcome);
    fwrite(template->buffer, 1, length, stream);
    return MIR14_OK;
}

static void write_replaced(Scan *scan, mir14_value replacement, FILE *stream) {
    Template template = {0};
    if (mir14_kind_of(scan->context, replacement) == MIR14_STRING)
        template.text = mir14_bytes_of(scan->context, replacement);
    size_t copied = 0;
    while (next_match(scan)) {
        fwrite(scan->text.data + copied, 1, scan->start - copied, stream);
        copied = scan->end;
        scan->status = template.text.data ? write_expansion(scan, &template, stream)
                                          : write_answer(scan, replacement, stream);
    }
    fwrite(scan->text.data + copied, 1, scan->text.length - copied, stream);
    free(template.buffer);
}

mir14_status regex_Regex_replace(mir14_context *context, regex_Regex *self, mir14_bytes text,
                                 mir14_value replacement, mir14_value *result) {
    mir14_kind kind = mir14_kind_of(context, replacement);
    if (kind != MIR14_FUNC && kind != MIR14_STRING)
        return mir14_fail(context, "TypeError",
                          "Regex.replace: 'replacement' must be string or func, not %s",
                          mir14_type_of(context, replacement));
    Scan scan = begin_scan(context, self, text, NULL);
    char *replaced = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&replaced, &length);
    if (stream)
        write_replaced(&scan, replacement, stream);
    *result = take_text(context, stream, &replaced, &length);
    return scan.status;
}

// Backslashes would not do for every flag: with `x` and `b`, the byte 0x85 is white space even
// inside a character. Between \Q and \E, only \E means anything.
mir14_value regex_escape(mir14_context *context, mir14_bytes text) {
    char *pattern = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&pattern, &length);
    if (stream) {
        fputs("\\Q", stream);
        for (size_t i = 0; i < text.length; i++) {
            if (i > 0 && text.data[i - 1] == '\\' && text.data[i] == 'E')
                fputs("\\E\\Q", stream);
            fputc(text.data[i], stream);
        }
        fputs("\\E", stream);
    }
    return take_text(context, stream, &pattern, &length);
}
