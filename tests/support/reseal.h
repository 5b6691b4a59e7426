/* Makes edited bytes of a saved world pass for undamaged, so that they reach the loader's checks.
 * It follows docs/format.md and shares no code with the library. */
#ifndef SHOVE_TESTS_RESEAL_H
#define SHOVE_TESTS_RESEAL_H

#include <stddef.h>
#include <stdint.h>

enum { SAVED_VERSION_AT = 8, SAVED_SIZE_AT = 12, SAVED_STATE_AT = 20, SAVED_CHECKSUM_BYTES = 8 };

static inline void reseal_put(uint8_t *bytes, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

static inline uint64_t reseal_mix(uint64_t sum, uint64_t word) {
    word *= 0x9E3779B97F4A7C15u;
    sum = (sum ^ word ^ word >> 32) * 0xD6E8FEB86659FD93u;
    return sum << 32 | sum >> 32;
}

static inline void reseal(uint8_t *bytes, size_t size) {
    if (size < SAVED_STATE_AT + SAVED_CHECKSUM_BYTES) return;
    reseal_put(bytes + SAVED_SIZE_AT, size, 8);
    const size_t end = size - SAVED_CHECKSUM_BYTES;
    uint64_t sum = 0x6A09E667F3BCC908u;
    for (size_t at = 0; at < end; at += 8) {
        uint64_t word = 0;
        for (size_t i = 0; i < 8 && at + i < end; i++) word |= (uint64_t)bytes[at + i] << 8 * i;
        sum = reseal_mix(sum, word);
    }
    reseal_put(bytes + end, reseal_mix(sum, end), 8);
}

#endif
