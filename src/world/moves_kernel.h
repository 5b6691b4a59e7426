/* What the kernels over Moves share. */

/* The opposite of filters_match(), for a filter in each lane. */
LANES_INLINE Mask LANES_NAME(filters_miss)(const Filter *filters, Filter other) {
    Words own[2];
    words_load_pairs((const uint32_t *)filters, own);
    return mask_or(words_miss(own[0], words_splat(other.mask)),
                   words_miss(own[1], words_splat(other.category)));
}
