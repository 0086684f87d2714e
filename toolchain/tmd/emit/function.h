// Writes the body of an allocated function: its frame, with call frame information, and its
// blocks, the cold ones last.
#pragma once

#include "tmd/emit/writer.h"

// Gives what turns an offset from the stack pointer into one from the canonical frame address.
int64_t write_function_body(AssemblyWriter *writer, const CodeFunction *function);
