// Sets words, and the comments between them, on indented lines. The author's line breaks stay,
// since some carry meaning, unless a word's Place or Bracket says otherwise.
#pragma once

#include "format/words.h"

Text lay_out(Arena *arena, const Source *source, Words words);
