#include "runtime/values/slices.h"

#include "runtime/memory/heap.h"

enum {
    WORD_SIZE = sizeof(uint64_t),
    LARGEST_ROOM = 1 << 30, // It must fit LongString.spare.
    SHORTEST_TWIN = 1024,   // A shorter string is cheap enough to copy.
    GROWTH_FLAGS = STRING_GROWS_AT_END | STRING_GROWS_AT_START,
};

static StringBuffer *buffer_resize(Runtime *runtime, StringBuffer *buffer, uint64_t capacity) {
    if (buffer) {
        buffer_leave_twin(runtime, buffer);
    }
    // The last word is for reading past the end.
    buffer = mir14_block_resize(runtime, buffer, sizeof *buffer + capacity + WORD_SIZE);
    *buffer = (StringBuffer){.slice_count = 1, .capacity = capacity};
    return buffer;
}

static uint64_t limited_room(uint64_t size) {
    return size < LARGEST_ROOM ? size : LARGEST_ROOM;
}

// A string gets room at an end only the second time that it grows there, so that a single join
// wastes no memory.
static uint64_t room_for(const LongString *base, uint64_t length, uint16_t growth_flag) {
    return base->header.flags & growth_flag ? limited_room(length / 2) : 0;
}

// The caller gives it a buffer. May collect cycles.
static inline StringSlice *slice_begin(Runtime *runtime, uint64_t length, unsigned flags) {
    StringSlice *slice = (StringSlice *)object_new(runtime, CLASS_STRING, sizeof *slice);
    slice->string.header.flags = (uint16_t)(STRING_IS_SLICE | (flags & GROWTH_FLAGS));
    slice->string.length = length;
    slice->string.hash = 0;
    slice->excerpt = NULL;
    slice->counted_length = 0;
    return slice;
}

static void give_new_buffer(Runtime *runtime, StringSlice *slice, uint64_t before, uint64_t after) {
    slice->buffer = buffer_resize(runtime, NULL, before + slice->string.length + after + WORD_SIZE);
    slice->string.bytes = slice->buffer->bytes + before;
    slice->string.spare = (uint32_t)(after + WORD_SIZE);
    slice->headroom = before;
}

LongString *mir14_slice_new(Runtime *runtime, uint64_t length) {
    if (length > largest_allocation) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    heap_check_budget(runtime);
    StringSlice *slice = slice_begin(runtime, length, 0);
    give_new_buffer(runtime, slice, 0, 0);
    return &slice->string;
}

static int64_t clamp(int64_t number, int64_t least, int64_t most) {
    return number < least ? least : number > most ? most : number;
}

static int64_t offset_in_buffer(const StringSlice *slice) {
    return slice->string.bytes - slice->buffer->bytes;
}

// Positions in a string.
typedef struct Range {
    uint64_t start;
    uint64_t end;
} Range;

// The part of a slice that its buffer's twin has too.
static Range common_part(const StringSlice *slice) {
    int64_t length = (int64_t)slice->string.length;
    int64_t start = (int64_t)slice->buffer->common_start - offset_in_buffer(slice);
    int64_t end = start + (int64_t)slice->buffer->common_length;
    return (Range){(uint64_t)clamp(start, 0, length), (uint64_t)clamp(end, 0, length)};
}

// Where a slice would start in its buffer's twin.
static int64_t offset_in_twin(const StringSlice *slice) {
    const StringBuffer *buffer = slice->buffer;
    return offset_in_buffer(slice) + (int64_t)(buffer->twin->common_start - buffer->common_start);
}

// Notes that a part of a slice is also in another buffer, where the slice would start at `offset`.
static void pair(const StringSlice *slice, Range part, StringBuffer *twin, int64_t offset) {
    StringBuffer *buffer = slice->buffer;
    buffer->twin = twin;
    twin->twin = buffer;
    buffer->common_start = (uint64_t)offset_in_buffer(slice) + part.start;
    twin->common_start = (uint64_t)offset + part.start;
    buffer->common_length = twin->common_length = part.end - part.start;
}

// Gives a slice all the rest of its buffer as room, if no other is left to use it.
static bool reclaim_room(StringSlice *slice) {
    const StringBuffer *buffer = slice->buffer;
    if (buffer->slice_count > 1 || buffer->is_pinned) {
        return false;
    }
    if (buffer->twin) {
        pair(slice, common_part(slice), buffer->twin, offset_in_twin(slice));
    }
    slice->headroom = (uint64_t)offset_in_buffer(slice);
    slice->string.spare =
        (uint32_t)limited_room(buffer->capacity - slice->headroom - slice->string.length);
    return true;
}

// Gives `slice` the twin of the buffer of `base`, with `base` at `position`, if that is free and
// fits.
static bool move_to_twin(StringSlice *slice, const StringSlice *base, uint64_t position) {
    StringBuffer *twin = base->buffer->twin;
    uint64_t length = slice->string.length;
    if (!twin || twin->slice_count > 0 || length < twin->capacity / 4) {
        return false;
    }
    int64_t offset = offset_in_twin(base);
    int64_t start = offset - (int64_t)position;
    if (start < 0 || (uint64_t)start + length + WORD_SIZE > twin->capacity) {
        return false;
    }
    const LongString *old = &base->string;
    Range common = common_part(base);
    memcpy(twin->bytes + offset, old->bytes, common.start);
    memcpy(twin->bytes + offset + common.end, old->bytes + common.end, old->length - common.end);
    pair(base, (Range){0, old->length}, twin, offset);
    twin->slice_count = 1;
    twin->is_pinned = false;
    slice->buffer = twin;
    slice->string.bytes = twin->bytes + start;
    return reclaim_room(slice);
}

// Copies `base` into another buffer, at `position` in a string that is `added` bytes longer.
static OUT_OF_LINE LongString *copy_to_extend(Runtime *runtime, const LongString *base,
                                              uint64_t position, uint64_t added) {
    uint64_t length = base->length + added;
    unsigned growth = position ? STRING_GROWS_AT_START : STRING_GROWS_AT_END;
    heap_check_budget(runtime);
    StringSlice *slice = slice_begin(runtime, length, base->header.flags | growth);
    const StringSlice *old = (const StringSlice *)base;
    bool forks =
        base->length >= SHORTEST_TWIN && string_is_slice(base) && old->buffer->slice_count > 1;
    if (forks && move_to_twin(slice, old, position)) {
        return &slice->string;
    }
    give_new_buffer(runtime, slice, room_for(base, length, STRING_GROWS_AT_START),
                    room_for(base, length, STRING_GROWS_AT_END));
    memcpy(slice->string.bytes + position, base->bytes, base->length);
    slice->buffer->is_fork = forks;
    if (forks && old->buffer->is_fork) {
        buffer_leave_twin(runtime, old->buffer);
        pair(old, (Range){0, base->length}, slice->buffer,
             offset_in_buffer(slice) + (int64_t)position);
    }
    return &slice->string;
}

// Returns a slice of the same buffer, from `start` to `end` relative to `base`. It takes over the
// room at each end that it reaches.
static inline LongString *share(Runtime *runtime, StringSlice *base, int64_t start, uint64_t end,
                                unsigned growth) {
    LongString *whole = &base->string;
    StringSlice *slice = slice_begin(runtime, end - (uint64_t)start, whole->header.flags | growth);
    slice->buffer = base->buffer;
    slice->buffer->slice_count++;
    slice->string.bytes = whole->bytes + start;
    slice->string.spare = 0;
    slice->headroom = 0;
    if (end >= whole->length) {
        slice->string.spare = whole->spare - (uint32_t)(end - whole->length);
        whole->spare = 0;
    }
    if (start <= 0) {
        slice->headroom = base->headroom + (uint64_t)start;
        base->headroom = 0;
    }
    return &slice->string;
}

// Tries to give a slice room for `added` more bytes and a word, without a second buffer.
static OUT_OF_LINE bool make_room_at_end(Runtime *runtime, StringSlice *slice, uint64_t added) {
    LongString *string = &slice->string;
    if (!reclaim_room(slice)) {
        return false;
    }
    // After much has been cut from the front, a copy also gets rid of that.
    if (string->spare < added + WORD_SIZE && slice->headroom <= string->length / 2) {
        uint64_t length = string->length + added;
        uint64_t room = room_for(string, length, STRING_GROWS_AT_END) + WORD_SIZE;
        slice->buffer = buffer_resize(runtime, slice->buffer, slice->headroom + length + room);
        string->bytes = slice->buffer->bytes + slice->headroom;
        reclaim_room(slice);
    }
    return string->spare >= added + WORD_SIZE;
}

LongString *mir14_slice_extend_end(Runtime *runtime, LongString *base, uint64_t added) {
    StringSlice *slice = (StringSlice *)base;
    if (string_is_slice(base) &&
        (LIKELY(base->spare >= added + WORD_SIZE) || make_room_at_end(runtime, slice, added))) {
        return share(runtime, slice, 0, base->length + added, STRING_GROWS_AT_END);
    }
    return copy_to_extend(runtime, base, 0, added);
}

LongString *mir14_slice_extend_start(Runtime *runtime, LongString *base, uint64_t added) {
    StringSlice *slice = (StringSlice *)base;
    if (string_is_slice(base)) {
        reclaim_room(slice);
        if (slice->headroom >= added) {
            return share(runtime, slice, -(int64_t)added, base->length, STRING_GROWS_AT_START);
        }
    }
    return copy_to_extend(runtime, base, added, added);
}

static LongString *copy_part(Runtime *runtime, const LongString *base, uint64_t start,
                             uint64_t length) {
    LongString *part = mir14_slice_new(runtime, length);
    memcpy(part->bytes, base->bytes + start, length);
    return part;
}

// A scanner may ask for the rest of a text at every position. Once that rest is too short to share
// the text's buffer, it is copied once, and the later ones share the copy.
LongString *mir14_slice_cut(Runtime *runtime, LongString *base, uint64_t start, uint64_t length) {
    StringSlice *slice = (StringSlice *)base;
    if (!string_is_slice(base)) {
        return copy_part(runtime, base, start, length);
    }
    if (length >= slice->buffer->capacity / 4) {
        return share(runtime, slice, (int64_t)start, start + length, 0);
    }
    LongString *excerpt = slice->excerpt;
    if (excerpt && start >= slice->excerpt_start &&
        start + length <= slice->excerpt_start + excerpt->length) {
        return mir14_slice_cut(runtime, excerpt, start - slice->excerpt_start, length);
    }
    LongString *part = copy_part(runtime, base, start, length);
    if (start + length == base->length) {
        part->header.count++;
        slice->excerpt = part;
        slice->excerpt_start = start;
        if (excerpt) {
            object_release(runtime, &excerpt->header);
        }
    }
    return part;
}

void mir14_string_pin(Runtime *runtime, LongString *string) {
    StringSlice *slice = (StringSlice *)string;
    StringBuffer *buffer = slice->buffer;
    // Without room of its own, the byte after the string is another's to use.
    if (buffer->slice_count > 1 && string->spare == 0) {
        const char *bytes = string->bytes;
        give_new_buffer(runtime, slice, 0, 0);
        memcpy(string->bytes, bytes, string->length);
        buffer->slice_count--;
    }
    buffer_leave_twin(runtime, slice->buffer);
    string->bytes[string->length] = '\0';
    string->spare = 0;
    slice->buffer->is_pinned = true;
}
