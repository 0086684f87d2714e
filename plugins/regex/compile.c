// Compiling a pattern.
#include "scan.h"

#include "../common/buffer.h"
#include "../common/stack.h"

#include <stdio.h>

// PCRE2 would try a pattern that starts with .* only at the start of a line, and so miss a match
// that follows a byte which is not UTF-8.
static const uint32_t FOR_INVALID_TEXT = PCRE2_MATCH_INVALID_UTF | PCRE2_NO_DOTSTAR_ANCHOR;

typedef struct Compilation {
    mir14_bytes pattern;
    uint32_t options;
    regex_Regex made;
    int error;
    PCRE2_SIZE error_offset;
} Compilation;

static mir14_status parse_flags(mir14_context *context, const char *flags, uint32_t *options) {
    static const char LETTERS[] = "imsxub";
    static const uint32_t OPTIONS[] = {PCRE2_CASELESS, PCRE2_MULTILINE, PCRE2_DOTALL,
                                       PCRE2_EXTENDED, PCRE2_UCP,       PCRE2_NEVER_UTF};
    // After \C has matched part of a character, PCRE2's behaviour is undefined.
    const uint32_t for_text = PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C | FOR_INVALID_TEXT;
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

static pcre2_code *compile_text(Compilation *compilation, mir14_bytes pattern, uint32_t options) {
    return pcre2_compile(pattern.data, pattern.length, options, &compilation->error,
                         &compilation->error_offset, NULL);
}

// PCRE2 10.42 has two faults with \D, \S and \W, and neither with [\D], [\S] and [\W], so they are
// written as those. With PCRE2_MATCH_INVALID_UTF, its JIT lets them match nothing beyond ASCII. And
// it does not backtrack between \S and \h, \v or \R, though they share U+00A0 or U+0085.

static bool is_negated_type(mir14_bytes pattern, size_t offset) {
    return offset + 1 < pattern.length && pattern.data[offset] == '\\' &&
           pattern.data[offset + 1] != 0 && strchr("DSW", pattern.data[offset + 1]);
}

static bool may_have_negated_type(mir14_bytes pattern) {
    for (size_t offset = 0; offset < pattern.length; offset++) {
        if (is_negated_type(pattern, offset))
            return true;
    }
    return false;
}

// Between \Q and \E, a backslash is an item of one byte.
static int mark_item(pcre2_callout_enumerate_block *item, void *starts_item) {
    if (item->next_item_length > 1)
        ((bool *)starts_item)[item->pattern_position] = true;
    return 0;
}

// PCRE2 itself says where the items of a pattern start, by putting a callout before each. So what
// only looks like one, in a class, a quotation or a comment, is left alone.
static bool find_items(Compilation *compilation, bool *starts_item) {
    pcre2_code *code =
        compile_text(compilation, compilation->pattern, compilation->options | PCRE2_AUTO_CALLOUT);
    if (code)
        pcre2_callout_enumerate(code, mark_item, starts_item);
    pcre2_code_free(code);
    return code != NULL;
}

static void write_with_brackets(Compilation *compilation, Buffer *text) {
    mir14_bytes pattern = compilation->pattern;
    bool *starts_item = calloc(pattern.length + 1, sizeof(bool));
    text->has_failed = !starts_item || !find_items(compilation, starts_item);
    for (size_t offset = 0; offset < pattern.length && !text->has_failed; offset++) {
        if (starts_item[offset] && is_negated_type(pattern, offset))
            buffer_append(text, (char[]){'[', '\\', (char)pattern.data[++offset], ']'}, 4);
        else
            buffer_append(text, pattern.data + offset, 1);
    }
    free(starts_item);
}

// Makes `text` the pattern. Gives false, and changes nothing, if that would be too large.
static bool add_brackets(Compilation *compilation, Buffer *text) {
    write_with_brackets(compilation, text);
    mir14_bytes bracketed = {(const uint8_t *)text->bytes, text->length};
    pcre2_code *code =
        text->has_failed ? NULL : compile_text(compilation, bracketed, compilation->options);
    if (!code)
        return false;
    pcre2_code_free(compilation->made.code);
    compilation->made.code = code;
    compilation->pattern = bracketed;
    return true;
}

// Gives false if the interpreter will be used.
static bool compile_to_machine_code(pcre2_code *code) {
    size_t size = 0;
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &size);
    return size > 0;
}

// Both of PCRE2's compilers recurse as deep as the pattern nests. The pattern is first compiled as
// it was written, so that an error gives the right offset.
static void compile(void *data) {
    Compilation *compilation = data;
    regex_Regex *made = &compilation->made;
    made->code = compile_text(compilation, compilation->pattern, compilation->options);
    if (!made->code)
        return;
    Buffer bracketed = {0};
    bool is_for_text = compilation->options & PCRE2_UTF;
    bool suits_jit = !may_have_negated_type(compilation->pattern) ||
                     add_brackets(compilation, &bracketed) || !is_for_text;
    bool has_jit = suits_jit && compile_to_machine_code(made->code);
    if (is_for_text && !has_jit)
        made->code_for_valid_text = compile_text(compilation, compilation->pattern,
                                                 compilation->options & ~FOR_INVALID_TEXT);
    made->match = pcre2_match_data_create_from_pattern(made->code, NULL);
    free(bracketed.bytes);
}

static void free_parts(regex_Regex *regex) {
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code_for_valid_text);
    pcre2_code_free(regex->code);
}

mir14_status regex_Regex_birth(mir14_context *context, mir14_bytes pattern, mir14_string flags,
                               regex_Regex **result) {
    Compilation compilation = {.pattern = pattern};
    mir14_status status =
        parse_flags(context, flags.chars ? flags.chars : "", &compilation.options);
    if (status != MIR14_OK)
        return status;
    if (!call_with_enough_stack(compile, &compilation))
        return mir14_fail_out_of_memory(context);
    if (!compilation.made.code) {
        char situation[64];
        snprintf(situation, sizeof(situation), "bad pattern at byte %zu", compilation.error_offset);
        return regex_fail_with_code(context, situation, compilation.error);
    }
    *result = compilation.made.match ? malloc(sizeof(regex_Regex)) : NULL;
    if (!*result) {
        free_parts(&compilation.made);
        return mir14_fail_out_of_memory(context);
    }
    **result = compilation.made;
    return MIR14_OK;
}

void regex_Regex_fini(regex_Regex *self) {
    free_parts(self);
    free(self);
}

// Backslashes would not do for every flag: with `x` and `b`, the byte 0x85 is white space even
// inside a character. Between \Q and \E, only \E means anything.
mir14_value regex_escape(mir14_context *context, mir14_bytes text) {
    Buffer pattern = {0};
    buffer_append_text(&pattern, "\\Q");
    for (size_t i = 0; i < text.length; i++) {
        if (i > 0 && text.data[i - 1] == '\\' && text.data[i] == 'E')
            buffer_append_text(&pattern, "\\E\\Q");
        buffer_append(&pattern, text.data + i, 1);
    }
    buffer_append_text(&pattern, "\\E");
    return buffer_finish(context, &pattern);
}
