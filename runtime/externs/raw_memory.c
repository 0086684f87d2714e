// The primitives beneath std.c: blocks that C can point into, and the memory at an address.
#include "runtime/contract/builtins.h"
#include "runtime/memory/foreign.h"
#include "runtime/values/values.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static void free_block(UNUSED Runtime *runtime, UNUSED PluginBox *box, void *block) {
    free(block);
}

// A block is a foreign box, because the optimiser never shortens the life of one.
Value mir14_c_allocate(Runtime *runtime, int64_t size, int64_t alignment) {
    if (size < 0) {
        mir14_raise(runtime, "ValueError", "a buffer cannot have %" PRId64 " bytes", size);
        return value_null();
    }
    PluginBox *box = mir14_foreign_new(runtime, CLASS_FOREIGN, "C memory", 0);
    // A NUL follows the block, so that C finds the end of any text in it.
    size_t length = (size_t)size + 1;
    if ((size_t)alignment <= _Alignof(max_align_t))
        box->state = calloc(1, length);
    else if (posix_memalign(&box->state, (size_t)alignment, length) == 0)
        memset(box->state, 0, length);
    if (!box->state)
        mir14_leave(runtime, ENDING_MEMORY);
    box->finaliser = free_block;
    runtime->heap.budget -= size;
    return value_box(box);
}

int64_t mir14_c_address(UNUSED Runtime *runtime, Value box) {
    return value_is_plugin_box(box) ? (intptr_t)((PluginBox *)value_as_object(box))->state : 0;
}

void mir14_c_finish(Runtime *runtime, Value box) {
    if (value_is_plugin_box(box))
        mir14_foreign_finish(runtime, (PluginBox *)value_as_object(box));
}

int64_t mir14_c_errno(UNUSED Runtime *runtime) {
    return errno;
}

// Gives NULL, and raises, for a null pointer or a field of one.
static void *pointer_to(Runtime *runtime, int64_t address) {
    if ((uint64_t)address >= LOWEST_ADDRESS)
        return (void *)(intptr_t)address;
    mir14_raise(runtime, "ValueError", "there is no memory at the address %" PRId64, address);
    return NULL;
}

// The low `size` bytes of a word, which may lie at any address.
static char *low_bytes(uint64_t *word, int64_t size) {
    return (char *)word + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 8 - size : 0);
}

int64_t mir14_c_read(Runtime *runtime, int64_t address, int64_t width) {
    const void *source = pointer_to(runtime, address);
    int64_t size = llabs(width);
    uint64_t word = 0;
    if (source)
        memcpy(low_bytes(&word, size), source, (size_t)size);
    int64_t unused_bits = 64 - 8 * size;
    return width < 0 ? (int64_t)(word << unused_bits) >> unused_bits : (int64_t)word;
}

void mir14_c_write(Runtime *runtime, int64_t address, int64_t size, int64_t value) {
    void *target = pointer_to(runtime, address);
    uint64_t word = (uint64_t)value;
    if (target)
        memcpy(target, low_bytes(&word, size), (size_t)size);
}

double mir14_c_read_float(Runtime *runtime, int64_t address, int64_t size) {
    uint64_t word = (uint64_t)mir14_c_read(runtime, address, size);
    float single;
    memcpy(&single, low_bytes(&word, sizeof single), sizeof single);
    return size == sizeof single ? single : value_as_float((Value){TAG_FLOAT, word});
}

void mir14_c_write_float(Runtime *runtime, int64_t address, int64_t size, double value) {
    void *target = pointer_to(runtime, address);
    float single = (float)value;
    if (target)
        memcpy(target, size == sizeof single ? (void *)&single : (void *)&value, (size_t)size);
}

StringWord mir14_c_read_bytes(Runtime *runtime, int64_t address, int64_t length) {
    if (length < 0)
        mir14_raise(runtime, "ValueError", "cannot read %" PRId64 " bytes", length);
    const char *source = length > 0 ? pointer_to(runtime, address) : NULL;
    return source ? mir14_string_new(runtime, source, (size_t)length) : EMPTY_STRING;
}

StringWord mir14_c_read_text(Runtime *runtime, int64_t address, int64_t longest) {
    const char *source = pointer_to(runtime, address);
    if (!source)
        return EMPTY_STRING;
    return mir14_string_new(runtime, source,
                            longest < 0 ? strlen(source) : strnlen(source, (size_t)longest));
}

void mir14_c_write_bytes(Runtime *runtime, int64_t address, StringWord bytes) {
    StringScratch scratch;
    StringView view = string_view(bytes, &scratch);
    void *target = view.length > 0 ? pointer_to(runtime, address) : NULL;
    if (target)
        memcpy(target, view.bytes, view.length);
}
