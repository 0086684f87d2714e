// libFuzzer harness for the Hakorune bridge's codec. Whatever decodes must encode to a message that
// decodes to the same.
#include "plugins/hakorune/tlv.h"

#include <stdlib.h>
#include <string.h>

static bool are_same(const TlvEntry *left, const TlvEntry *right) {
    bool are_both_nan = left->real != left->real && right->real != right->real;
    return left->tag == right->tag && left->integer == right->integer &&
           (left->real == right->real || are_both_nan) && left->handle.type == right->handle.type &&
           left->handle.instance == right->handle.instance && left->length == right->length &&
           (left->length == 0 || memcmp(left->bytes, right->bytes, left->length) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    TlvHandle handle;
    hakorune_tlv_decode_birth(data, size, &handle);
    TlvEntry entry;
    if (hakorune_tlv_decode(data, size, &entry))
        return 0;
    size_t encoded_size = hakorune_tlv_size(&entry, 1);
    uint8_t *encoded = malloc(encoded_size);
    hakorune_tlv_encode(&entry, 1, encoded);
    TlvEntry again;
    if (hakorune_tlv_decode(encoded, encoded_size, &again) || !are_same(&entry, &again))
        abort();
    free(encoded);
    return 0;
}
