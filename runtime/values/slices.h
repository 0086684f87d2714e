// Large strings, which share their bytes, so that building or consuming one piece by piece takes
// linear time however the program holds it.
//
// A large string is a slice of a buffer. The buffer may have free room before and after its bytes,
// and each room belongs to at most one slice. Joining writes into the room of the longer operand,
// and makes a wider slice that takes the room over. The operand keeps its own range, which nothing
// overwrites. When the room runs out, the next buffer is larger by a constant factor.
//
// A substring shares the buffer too, if it covers a quarter of it. So no string keeps more than
// about four times its own length alive, apart from a twin.
//
// A string cannot grow where another still has its bytes, as in `s = s.substring(0, n - 1) + t`. It
// is copied to a second buffer, and if that happens again, the two become *twins*, which remember
// the range that they have in common. Each further edit moves to the twin that the last one left,
// and copies only what lies outside that range.
#pragma once

#include "runtime/values/text.h"

enum {
    LONGEST_FLAT_STRING = 256 // When it is made. Appending in place may take it somewhat further.
};

// Returns a slice that has a buffer to itself. The caller writes the bytes.
LongString *mir14_slice_new(Runtime *runtime, uint64_t length);

// These return a string of `base` and `added` more bytes, which the caller writes. A word may be
// written at any position up to the end of an extension at the end. The bytes of `base` may move.
LongString *mir14_slice_extend_end(Runtime *runtime, LongString *base, uint64_t added);
LongString *mir14_slice_extend_start(Runtime *runtime, LongString *base, uint64_t added);

// Returns a substring that is longer than LONGEST_FLAT_STRING.
LongString *mir14_slice_cut(Runtime *runtime, LongString *base, uint64_t start, uint64_t length);

// For a string whose last reference is being given up: C code can no longer be reading it.
static inline void slice_unpin(LongString *string) {
    if (string_is_slice(string) && ((StringSlice *)string)->buffer->slice_count == 1) {
        ((StringSlice *)string)->buffer->is_pinned = false;
    }
}
