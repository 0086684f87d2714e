// The tokens of LIR's text form, for the parser alone. Each `scan_` function consumes what it
// names, or fails there; each `skip_` function consumes it if it is next.
#pragma once

#include "lir/module.h"
#include "support/cursor.h"

// Between these functions, the cursor is never at a blank or a comment.
Cursor lir_scanner_new(Session *session, const Source *source);
bool lir_scanner_at_line_end(const Cursor *scanner);
_Noreturn void lir_scanner_expected(const Cursor *scanner, const char *what);

// A keyword or punctuation.
bool lir_skip(Cursor *scanner, const char *token);
void lir_scan(Cursor *scanner, const char *token);

// One of a list of spelling.h, as its index. Skipping gives -1 if none is next.
int lir_skip_choice(Cursor *scanner, const char *const *choices);
int lir_scan_choice(Cursor *scanner, const char *const *choices, const char *what);

// The end of a line, and the blank lines after it.
void lir_scan_line_end(Cursor *scanner);

Text lir_scan_bytes(Cursor *scanner);
const char *lir_scan_string(Cursor *scanner); // Holds no NUL.
const char *lir_scan_name(Cursor *scanner, char sigil, const char *what);

int64_t lir_scan_integer(Cursor *scanner);
uint64_t lir_scan_count(Cursor *scanner, uint64_t limit);
// An integer that fits the type, or the bits of a float.
int64_t lir_scan_number(Cursor *scanner, LirType type);
