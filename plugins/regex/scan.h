// What the parts of the regex plugin share: compile.c makes a Regex, scan.c walks over its matches
// in a text, and find.c and replace.c make results from them.
#pragma once

#include "regex_plugin.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct regex_Regex {
    pcre2_code *code;
    // For text that is valid UTF-8, if there is no JIT; otherwise NULL. Given `code`, the
    // interpreter checks the rest of the text at every search, which makes a scan quadratic.
    pcre2_code *code_for_valid_text;
    pcre2_match_data *match; // Overwritten by the next search, as by a callback's.
};

// The matches in one text, one after another.
typedef struct Scan {
    mir14_context *context;
    regex_Regex *regex;
    const pcre2_code *code;
    mir14_bytes text;
    size_t start; // Of the present match.
    size_t end;
    bool is_empty;
    size_t offset; // What the search for it was given, which pcre2_substitute() must be too.
    uint32_t options;
    mir14_status status;
} Scan;

mir14_status regex_fail_with_code(mir14_context *context, const char *situation, int code);

// From `start`, or from 0 if that is NULL.
Scan regex_begin_scan(mir14_context *context, regex_Regex *regex, mir14_bytes text,
                      const int64_t *start);
// Gives false at the end, or once the scan's status is a failure.
bool regex_next_match(Scan *scan);

// The text of a group in the present match, or null; and an array of them all.
mir14_value regex_group(const Scan *scan, size_t number);
mir14_value regex_groups(const Scan *scan);
