// Joining strings. A result of up to seven bytes is made in a register, a small one is copied, and
// a large one shares the bytes of its longer operand.
#include "runtime/values/draft.h"

enum {
    WORD_SIZE = sizeof(uint64_t),
    SMALLEST_ROOM = 32, // For a flat string that is being appended to.
};

// A word may be read past the end of a cell in a page, but not past a large one.
_Static_assert(sizeof(LongString) + LONGEST_FLAT_STRING * 3 / 2 + SMALLEST_ROOM + WORD_SIZE <=
                   LARGEST_CELL,
               "a flat string fits in a page");

// Writes a string and a NUL. A whole word must be writable at the place of the NUL.
static ALWAYS_INLINE void write_string(char *target, StringWord source) {
    if (string_is_short(source)) {
        word_store(target, source >> 8);
        return;
    }
    const LongString *string = string_as_long(source);
    size_t length = string->length;
    copy_words(target, string->bytes, length);
    target[length] = '\0';
}

// The low byte of a short string is twice its length, plus one.
static inline bool join_is_short(StringWord left, StringWord right) {
    return (left & right & 1) && (left & 0xff) + (right & 0xff) <= 2 * SHORT_STRING_LIMIT + 2;
}

static inline StringWord join_short(StringWord left, StringWord right) {
    return left + (right & 0xfe) + ((right & ~UINT64_C(0xff)) << 4 * (left & 0xfe));
}

static OUT_OF_LINE StringWord prepend(Runtime *runtime, StringWord left, LongString *right) {
    LongString *joined = mir14_slice_extend_start(runtime, right, string_length(left));
    StringScratch scratch;
    StringView head = string_view(left, &scratch);
    memcpy(joined->bytes, head.bytes, head.length);
    return (uintptr_t)joined;
}

// A flat result gets `room` for more bytes.
static OUT_OF_LINE StringWord join_long(Runtime *runtime, StringWord left, StringWord right,
                                        uint64_t room) {
    if (left == EMPTY_STRING || right == EMPTY_STRING) {
        return string_retain(left == EMPTY_STRING ? right : left);
    }
    size_t left_length = string_length(left);
    size_t right_length = string_length(right);
    LongString *joined;
    if (left_length + right_length <= LONGEST_FLAT_STRING) {
        joined = flat_string_new(runtime, left_length + right_length, room + WORD_SIZE);
        write_string(joined->bytes, left);
    } else if (left_length >= right_length) {
        joined = mir14_slice_extend_end(runtime, string_as_long(left), right_length);
    } else {
        return prepend(runtime, left, string_as_long(right));
    }
    write_string(joined->bytes + left_length, right);
    return (uintptr_t)joined;
}

StringWord mir14_string_join(Runtime *runtime, StringWord left, StringWord right) {
    return join_is_short(left, right) ? join_short(left, right)
                                      : join_long(runtime, left, right, 0);
}

static inline bool can_grow_in_place(const LongString *string, uint64_t added) {
    return string->header.count == 1 && added + WORD_SIZE <= string->spare;
}

// Returns the place of the new bytes, which the caller writes.
static inline char *grow_in_place(LongString *string, uint64_t added) {
    char *end = string->bytes + string->length;
    string->length += added;
    string->spare -= (uint32_t)added;
    string->hash = 0;
    return end;
}

static OUT_OF_LINE StringWord append_slowly(Runtime *runtime, LongString *left, StringWord right) {
    uint64_t added = string_length(right);
    if (can_grow_in_place(left, added) && (uintptr_t)left != right) {
        write_string(grow_in_place(left, added), right);
        return (uintptr_t)left;
    }
    uint64_t room = 0;
    if (left->header.count == 1) {
        // It was a temporary or a builder, so more is likely to follow.
        room = SMALLEST_ROOM + left->length / 2;
        slice_unpin(left);
    }
    StringWord joined = join_long(runtime, (uintptr_t)left, right, room);
    object_release(runtime, &left->header);
    return joined;
}

StringWord mir14_string_append(Runtime *runtime, StringWord left, StringWord right) {
    if (string_is_short(left)) {
        return mir14_string_join(runtime, left, right);
    }
    LongString *string = string_as_long(left);
    // A short string and its NUL are one word, whatever its length.
    if (string_is_short(right) && can_grow_in_place(string, 0)) {
        word_store(grow_in_place(string, string_length(right)), right >> 8);
        return left;
    }
    return append_slowly(runtime, string, right);
}

StringWord mir14_string_append_bytes(Runtime *runtime, StringWord left, const char *bytes,
                                     size_t length) {
    if (!string_is_short(left) && can_grow_in_place(string_as_long(left), length)) {
        *(char *)mempcpy(grow_in_place(string_as_long(left), length), bytes, length) = '\0';
        return left;
    }
    StringWord right = mir14_string_new(runtime, bytes, length);
    left = mir14_string_append(runtime, left, right);
    string_release(runtime, right);
    return left;
}
