#include "runtime/values/hash.h"

#include <sys/auxv.h>

// The kernel gives every process 16 random bytes, so this costs no system call. The C library uses
// them too, hence they are mixed and not copied.
void mir14_seed_hashes(Runtime *runtime) {
    const char *random = (const char *)getauxval(AT_RANDOM);
    runtime->hash_seed = folded_product(word_load(random), word_load(random + 8));
}

// Takes 16 bytes a step. The last step overlaps earlier bytes, so that none is read past the end.
uint32_t mir14_hash_string(const Runtime *runtime, LongString *string) {
    const char *bytes = string->bytes;
    uint64_t length = string->length;
    uint64_t seed = runtime->hash_seed;
    uint64_t state = (seed + length) * golden_ratio;
    for (size_t done = 0; done + 16 < length; done += 16) {
        state = folded_product(word_load(bytes + done) ^ seed, word_load(bytes + done + 8) ^ state);
    }
    uint64_t first = word_load(length > 16 ? bytes + length - 16 : bytes);
    state = folded_product(first ^ seed, word_load(bytes + length - 8) ^ state);
    string->hash = condense(state) | 1;
    return string->hash;
}
