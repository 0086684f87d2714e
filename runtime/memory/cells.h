// How the built-in objects are laid out. Destruction and the cycle collector need these structures,
// so they are here; the operations on them are in runtime/values.
#pragma once

#include "runtime/memory/object.h"

// A string of more than SHORT_STRING_LIMIT bytes. A whole word may be read from any of them.
//
// A *flat* string has its bytes, and a NUL, in its own cell. A larger one is a StringSlice.
typedef struct LongString {
    Object header;
    uint64_t length;
    char *bytes;
    uint32_t hash;  // Zero until a map asks for it.
    uint32_t spare; // The bytes after its end that only this string may write.
} LongString;

// The bits of Object.flags that only strings have.
enum {
    STRING_IS_SLICE = 1 << OBJECT_STORAGE_SHIFT,
    // It was made by adding at that end, so it is likely to grow there again.
    STRING_GROWS_AT_END = 2 << OBJECT_STORAGE_SHIFT,
    STRING_GROWS_AT_START = 4 << OBJECT_STORAGE_SHIFT,
};

// A block of bytes that several slices may share.
typedef struct StringBuffer {
    uint64_t slice_count;
    uint64_t capacity;
    bool is_pinned; // C code may have a pointer into it, so it neither moves nor changes.
    bool is_fork;   // It was made because a string could not grow in a buffer that it shared.
    // NULL, or a buffer that has the same bytes in a range. Either lives while the other has
    // slices.
    struct StringBuffer *twin;
    uint64_t common_start; // Of that range in this one.
    uint64_t common_length;
    char bytes[];
} StringBuffer;

// Ends a buffer's pairing, if it has one, and frees a twin that has no slices.
static inline void buffer_leave_twin(Runtime *runtime, StringBuffer *buffer) {
    StringBuffer *twin = buffer->twin;
    buffer->twin = NULL;
    if (twin && twin->slice_count > 0) {
        twin->twin = NULL;
    } else {
        mir14_block_free(runtime, twin);
    }
}

// A string that is a range of a buffer. runtime/values/slices.h explains how they are shared.
typedef struct StringSlice {
    LongString string;
    StringBuffer *buffer;
    uint64_t headroom;         // As LongString.spare, but before its start.
    LongString *excerpt;       // NULL, or a counted copy of some of its bytes.
    uint64_t excerpt_start;    // The position of those bytes.
    uint64_t code_point_count; // Right if the string still has `counted_length` bytes.
    uint64_t counted_length;
} StringSlice;

static inline bool string_is_slice(const LongString *string) {
    return string->header.flags & STRING_IS_SLICE;
}

enum {
    FIRST_CAPACITY = 4
};

// Up to FIRST_CAPACITY elements lie in the array's own cell. More go in a block, which holds the
// payloads and then the tags. Both planes may have free slots before the first element too.
struct Array {
    Object header;
    uint64_t length;
    uint64_t capacity;  // The slots from the first element on.
    uint64_t *payloads; // The first element's.
    uint8_t *tags;      // Likewise, or NULL unless the storage is STORAGE_TAGGED.
    union {
        uint64_t first_payloads[FIRST_CAPACITY];
        uint64_t front; // With a block: the free slots before the first element.
    };
    uint8_t first_tags[FIRST_CAPACITY];
    uint32_t shrink_length; // At this length the block is too large. Zero for a small block.
};

// Returns NULL while the elements are in the array's own cell.
static inline uint64_t *array_block(const Array *array) {
    return array->payloads == array->first_payloads ? NULL : array->payloads - array->front;
}

static inline Storage array_storage(const Array *array) {
    return (Storage)(array->header.flags >> OBJECT_STORAGE_SHIFT);
}

// Returns false if none of the elements from `start` to `end` is a string or a box. The loop tests
// eight tags at a time, since an array of numbers has tags if it might have held a null.
static inline bool array_may_hold_references(const Array *array, uint64_t start, uint64_t end) {
    _Static_assert(TAG_STRING == 4 && TAG_BOX == 5, "one bit marks the counted tags");
    if (!array->tags) {
        return array_storage(array) == STORAGE_REFERENCE;
    }
    const uint64_t counted_bits = TAG_STRING * UINT64_C(0x0101010101010101);
    uint64_t seen = 0;
    for (; start + sizeof seen <= end && !(seen & counted_bits); start += sizeof seen) {
        memcpy(&seen, array->tags + start, sizeof seen);
    }
    for (; start < end && !(seen & counted_bits); start++) {
        seen = array->tags[start];
    }
    return seen & counted_bits;
}

// A float key with a whole value is kept as the int that it equals.
typedef enum KeyForm {
    KEY_FORM_PLAIN,
    KEY_FORM_FLOAT,
    KEY_FORM_NEGATIVE_ZERO,
} KeyForm;

enum {
    TAG_DELETED = TAG_BOX + 1
};

typedef struct MapEntry {
    uint64_t key;
    uint64_t value;
    union {
        uint32_t hash;
        uint32_t skip_to; // In a hole: zero, or a position before which all the next are holes.
    };
    uint8_t key_tag; // TAG_DELETED where an entry was deleted; its payloads are then zero.
    uint8_t value_tag;
    uint8_t key_form;
} MapEntry;

// Eight slots of a map's hash table. runtime/values/map.c explains them.
typedef struct MapBucket {
    uint64_t marks;      // A byte for each slot, the first lowest.
    uint32_t numbers[8]; // Of their entries.
} MapBucket;

struct Map {
    Object header;
    MapEntry *entries; // A block, which holds the buckets too.
    MapBucket *buckets;
    uint32_t size;
    uint32_t used; // Entries, with the deleted ones.
    uint32_t capacity;
    uint32_t bucket_count;
};

// Consecutive calls from one site.
typedef struct StackFrame {
    uint32_t site;
    uint32_t count;
} StackFrame;

enum {
    INNERMOST_FRAMES = 32,
    OUTERMOST_FRAMES = 8,
    KEPT_FRAMES = INNERMOST_FRAMES + OUTERMOST_FRAMES,
};

// The calls that an error has passed. It holds no pointer, and so may be copied to another instance
// of the program.
typedef struct CallStack {
    uint64_t frame_count; // With those that were not kept.
    uint64_t dropped_calls;
    uint32_t latest_site;
    bool is_raised_again;           // By raise(), since the latest frame was added.
    StackFrame frames[KEPT_FRAMES]; // The outermost form a ring.
} CallStack;

typedef struct ErrorBox {
    Object header;
    Value kind;    // A string.
    Value message; // A string, or null until mir14_settle_error() has made it from the value.
    Value value;
    CallStack stack; // The first frame is its origin.
} ErrorBox;

typedef struct WeakReference {
    Object header;
    Object *target; // NULL once it has gone.
} WeakReference;
