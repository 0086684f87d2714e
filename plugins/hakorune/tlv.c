#include "tlv.h"

#include <string.h>

enum {
    VERSION = 1,
    FIRST_PAYLOAD = 2 * TLV_HEADER_SIZE
};

static const uint8_t FIXED_SIZES[] = {
    [TLV_BOOL] = 1, [TLV_I32] = 4,    [TLV_I64] = 8, [TLV_F32] = 4,
    [TLV_F64] = 8,  [TLV_HANDLE] = 8, [TLV_VOID] = 0};

typedef union Bits {
    uint64_t wide;
    uint32_t narrow;
    double real;
    float single;
} Bits;

static bool is_text(TlvTag tag) {
    return tag == TLV_STRING || tag == TLV_BYTES;
}

static size_t payload_size(const TlvEntry *entry) {
    return is_text(entry->tag) ? entry->length : FIXED_SIZES[entry->tag];
}

size_t hakorune_tlv_size(const TlvEntry *entries, size_t count) {
    size_t size = TLV_HEADER_SIZE;
    for (size_t i = 0; i < count; i++)
        size += TLV_HEADER_SIZE + payload_size(&entries[i]);
    return size;
}

static uint8_t *put(uint8_t *place, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++)
        *place++ = (uint8_t)(number >> (8 * i));
    return place;
}

static uint64_t get(const uint8_t *place, size_t size) {
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number |= (uint64_t)place[i] << (8 * i);
    return number;
}

static uint64_t payload_bits(const TlvEntry *entry) {
    switch (entry->tag) {
    case TLV_F32:
        return (Bits){.single = (float)entry->real}.narrow;
    case TLV_F64:
        return (Bits){.real = entry->real}.wide;
    case TLV_HANDLE:
        return entry->handle.type | ((uint64_t)entry->handle.instance << 32);
    default:
        return (uint64_t)entry->integer;
    }
}

void hakorune_tlv_encode(const TlvEntry *entries, size_t count, uint8_t *message) {
    message = put(put(message, VERSION, 2), count, 2);
    for (const TlvEntry *entry = entries; entry < entries + count; entry++) {
        size_t size = payload_size(entry);
        message = put(put(message, entry->tag, 2), size, 2);
        if (is_text(entry->tag))
            memcpy(message, entry->bytes, size);
        else
            put(message, payload_bits(entry), size);
        message += size;
    }
}

static TlvEntry fixed_entry(TlvTag tag, uint64_t bits) {
    switch (tag) {
    case TLV_BOOL:
        return (TlvEntry){.tag = tag, .integer = bits != 0};
    case TLV_I32:
        return (TlvEntry){.tag = tag, .integer = (int32_t)bits};
    case TLV_F32:
        return (TlvEntry){.tag = tag, .real = (Bits){.narrow = (uint32_t)bits}.single};
    case TLV_F64:
        return (TlvEntry){.tag = tag, .real = (Bits){.wide = bits}.real};
    case TLV_HANDLE:
        return (TlvEntry){.tag = tag, .handle = {(uint32_t)bits, (uint32_t)(bits >> 32)}};
    default:
        return (TlvEntry){.tag = tag, .integer = (int64_t)bits};
    }
}

const char *hakorune_tlv_decode(const uint8_t *message, size_t size, TlvEntry *entry) {
    *entry = (TlvEntry){.tag = TLV_VOID};
    size_t count = size < FIRST_PAYLOAD ? 0 : get(message + 2, 2);
    if (count == 0)
        return NULL;
    if (get(message, 2) != VERSION)
        return "has an unknown version";
    TlvTag tag = message[TLV_HEADER_SIZE];
    size_t length = get(message + TLV_HEADER_SIZE + 2, 2);
    size_t available = size - FIRST_PAYLOAD;
    if (tag < TLV_BOOL || tag > TLV_VOID)
        return "has an unknown tag";
    if (length > available)
        return "is cut off";
    if (is_text(tag)) {
        // Plugins write a long payload whole, and let its length wrap round.
        bool has_wrapped = count == 1 && (uint16_t)available == length;
        *entry = (TlvEntry){.tag = tag,
                            .bytes = message + FIRST_PAYLOAD,
                            .length = has_wrapped ? available : length};
        return NULL;
    }
    if (length != FIXED_SIZES[tag])
        return tag == TLV_VOID ? "is a host's handle, though none was given out"
                               : "has the wrong length for its tag";
    *entry = fixed_entry(tag, get(message + FIRST_PAYLOAD, length));
    return NULL;
}

const char *hakorune_tlv_decode_birth(const uint8_t *message, size_t size, TlvHandle *handle) {
    if (size == sizeof(uint32_t)) {
        *handle = (TlvHandle){.instance = (uint32_t)get(message, size)};
        return NULL;
    }
    TlvEntry entry;
    const char *fault = hakorune_tlv_decode(message, size, &entry);
    *handle = entry.handle;
    return fault || entry.tag == TLV_HANDLE ? fault : "is not an instance";
}
