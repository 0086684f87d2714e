// The words of LIR's text form, which the printer, the parser and messages share.
#pragma once

#include "lir/module.h"

// Follows `lir` on a file's first line. It changes when older text would change its meaning.
#define LIR_TEXT_VERSION 1

// Each list is indexed by its enumeration, or for attributes by bit, and ends with NULL.
extern const char *const lir_opcode_names[];
extern const char *const lir_type_names[];
extern const char *const lir_likelihood_names[];
extern const char *const lir_display_names[];
extern const char *const lir_linkage_names[];
extern const char *const lir_kind_names[];
extern const char *const lir_attribute_names[];

// Whether a name may hold this byte without quotes.
bool lir_is_name_byte(char byte);
