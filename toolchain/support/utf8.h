// UTF-8, for the escapes of the languages that the tools read and write.
#pragma once

#include "support/text.h"

#include <stdint.h>

// Writes one to four bytes, and gives their number.
size_t utf8_encode(uint32_t code_point, char *bytes);

// The number of bytes in the first character of a text that is not empty, or 0 if it is malformed.
size_t utf8_character_length(Text text);
