// Hakorune's encoding of arguments and results. A message is a version and a count, then entries
// of a tag, a zero, a length and a payload, all little-endian. Knows nothing of Mir14.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TLV_HEADER_SIZE = 4, // Of the message, and of each entry.
    TLV_LONGEST_PAYLOAD = 65535,
    TLV_MOST_ENTRIES = 65535
};

typedef enum TlvTag {
    TLV_BOOL = 1,
    TLV_I32,
    TLV_I64,
    TLV_F32,
    TLV_F64,
    TLV_STRING,
    TLV_BYTES,
    TLV_HANDLE,
    TLV_VOID
} TlvTag;

typedef struct TlvHandle {
    uint32_t type;
    uint32_t instance;
} TlvHandle;

typedef struct TlvEntry {
    TlvTag tag;
    int64_t integer; // Or a bool.
    double real;
    const uint8_t *bytes;
    size_t length;
    TlvHandle handle;
} TlvEntry;

// The caller keeps within the limits above. `message` has room for hakorune_tlv_size() bytes.
size_t hakorune_tlv_size(const TlvEntry *entries, size_t count);
void hakorune_tlv_encode(const TlvEntry *entries, size_t count, uint8_t *message);

// Reads the first entry of any bytes; a message without one is void. `entry` points into the
// message. Gives NULL, or what is wrong.
const char *hakorune_tlv_decode(const uint8_t *message, size_t size, TlvEntry *entry);

// Reads what birth gives: a bare instance, whose type is then 0, or a handle.
const char *hakorune_tlv_decode_birth(const uint8_t *message, size_t size, TlvHandle *handle);
