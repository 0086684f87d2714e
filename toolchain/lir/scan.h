// The tokens of LIR's text form, for the parser alone. Each `scan_` function consumes what it
// names, or fails there; each `skip_` function consumes it if it is next.
#pragma once

#include "lir/module.h"

typedef struct LirScanner {
    Session *session;
    const Source *source;
    const char *next; // Never at a blank or a comment.
    const char *line_start;
    uint32_t line;
} LirScanner;

LirScanner lir_scanner_new(Session *session, const Source *source);
Location lir_scanner_location(const LirScanner *scanner);
bool lir_scanner_at_end(const LirScanner *scanner);
bool lir_scanner_at_line_end(const LirScanner *scanner);
_Noreturn void lir_scanner_expected(const LirScanner *scanner, const char *what);

// A keyword or punctuation.
bool lir_skip(LirScanner *scanner, const char *token);
void lir_scan(LirScanner *scanner, const char *token);

// One of a list of spelling.h, as its index. Skipping gives -1 if none is next.
int lir_skip_choice(LirScanner *scanner, const char *const *choices);
int lir_scan_choice(LirScanner *scanner, const char *const *choices, const char *what);

// The end of a line, and the blank lines after it.
void lir_scan_line_end(LirScanner *scanner);

Text lir_scan_bytes(LirScanner *scanner);
const char *lir_scan_string(LirScanner *scanner); // Holds no NUL.
const char *lir_scan_name(LirScanner *scanner, char sigil, const char *what);

int64_t lir_scan_integer(LirScanner *scanner);
uint64_t lir_scan_count(LirScanner *scanner, uint64_t limit);
// An integer that fits the type, or the bits of a float.
int64_t lir_scan_number(LirScanner *scanner, LirType type);
