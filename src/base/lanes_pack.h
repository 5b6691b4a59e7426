/* What the paths share to pack the lanes that passed a test, with no branch for each. */
#ifndef SHOVE_LANES_PACK_H
#define SHOVE_LANES_PACK_H

#include "base/vec.h"

/* Each level doubles the list, for its bit clear and set. Higher bits are shifted in first. */
#define LANES_BIT_0(above) (above), (above) << 8
#define LANES_BIT_1(above) LANES_BIT_0(above), LANES_BIT_0((above) << 8 | 1)
#define LANES_BIT_2(above) LANES_BIT_1(above), LANES_BIT_1((above) << 8 | 2)
#define LANES_BIT_3(above) LANES_BIT_2(above), LANES_BIT_2((above) << 8 | 3)
#define LANES_BIT_4(above) LANES_BIT_3(above), LANES_BIT_3((above) << 8 | 4)
#define LANES_BIT_5(above) LANES_BIT_4(above), LANES_BIT_4((above) << 8 | 5)
#define LANES_BIT_6(above) LANES_BIT_5(above), LANES_BIT_5((above) << 8 | 6)

/* For each value of eight bits, the places of those that are set: a byte each, lowest first. */
static const uint64_t LANES_SET_BITS[256] = {LANES_BIT_6(UINT64_C(0)), LANES_BIT_6(UINT64_C(7))};

/* The place of the lowest of eight bits, which are not all 0. */
ALWAYS_INLINE uint32_t bits_lowest(uint32_t bits) { return (uint8_t)LANES_SET_BITS[bits]; }

/* For floats or words. */
ALWAYS_INLINE void lanes_pack_four(void *to, const void *from, uint32_t bits) {
    const uint64_t order = LANES_SET_BITS[bits];
    memcpy((uint32_t *)to + 0, (const uint32_t *)from + (order & 0xFF), 4);
    memcpy((uint32_t *)to + 1, (const uint32_t *)from + (order >> 8 & 0xFF), 4);
    memcpy((uint32_t *)to + 2, (const uint32_t *)from + (order >> 16 & 0xFF), 4);
    memcpy((uint32_t *)to + 3, (const uint32_t *)from + 3, 4);
}

#endif
