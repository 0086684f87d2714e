// How the printers spell the small parts of a program, so that the parser reads them back.
#pragma once

#include "mir/program.h"

void mir_print_string(FILE *stream, Text text);
// In quotes, unless it is a word.
void mir_print_name(FILE *stream, const char *name);
void mir_print_type(FILE *stream, MirType type);
void mir_print_operand(FILE *stream, const MirFunction *function, MirOperand operand);

// `func name(parameters): result`, with `private` or `export`.
void mir_print_heading(FILE *stream, const MirFunction *function);
// `label(parameters) catch handler:`
void mir_print_label(FILE *stream, const MirFunction *function, const MirBlock *block);
