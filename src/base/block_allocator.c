/* An allocator inside a block of the game's own.
 *
 * The block starts with the head of a list of its free gaps, in address order, with neighbours
 * joined. What is in use needs no header, since the caller gives its size back. */
#include "base/base.h"

typedef struct FreeGap {
    struct FreeGap *next;
    size_t size;
} FreeGap;

/* Sizes are multiples of the grain, so any gap has room for its FreeGap. */
enum { BLOCK_ALIGNMENT = 8, BLOCK_GRAIN = 16 };

static size_t in_whole_grains(size_t size) {
    return (size + BLOCK_GRAIN - 1) / BLOCK_GRAIN * BLOCK_GRAIN;
}

static char *free_gap_end(FreeGap *gap) { return (char *)gap + gap->size; }

static void free_gap_join_next(FreeGap *gap) {
    if (free_gap_end(gap) == (char *)gap->next)
        *gap = (FreeGap){gap->next->next, gap->size + gap->next->size};
}

/* The last gap before `place`, or the head. */
static FreeGap *free_gap_before(FreeGap *head, const char *place) {
    while (head->next && (char *)head->next < place) head = head->next;
    return head;
}

/* The head has a size of 0, so nothing is ever joined to it. */
static void free_gaps_give(FreeGap *head, char *bytes, size_t size) {
    if (size == 0) return;
    FreeGap *before = free_gap_before(head, bytes), *gap = (FreeGap *)bytes;
    *gap = (FreeGap){before->next, size};
    before->next = gap;
    free_gap_join_next(gap);
    free_gap_join_next(before);
}

/* Takes the start of the gap that follows `before`. */
static char *free_gap_take(FreeGap *before, size_t size) {
    char *bytes = (char *)before->next;
    const FreeGap gap = *before->next;
    if (gap.size == size) {
        before->next = gap.next;
    } else {
        before->next = (FreeGap *)(bytes + size);
        *before->next = (FreeGap){gap.next, gap.size - size};
    }
    return bytes;
}

static char *free_gaps_first_fit(FreeGap *head, size_t size) {
    while (head->next && head->next->size < size) head = head->next;
    return head->next ? free_gap_take(head, size) : NULL;
}

static bool free_gaps_extend(FreeGap *head, const char *end, size_t more) {
    FreeGap *before = free_gap_before(head, end);
    return (char *)before->next == end && before->next->size >= more && free_gap_take(before, more);
}

static void *free_gaps_resize(void *context, void *block, size_t old_size, size_t new_size) {
    FreeGap *head = context;
    char *bytes = block;
    if (!head || new_size > SIZE_MAX - BLOCK_GRAIN) return NULL;
    const size_t held = in_whole_grains(old_size), needed = in_whole_grains(new_size);
    if (!bytes) return needed > 0 ? free_gaps_first_fit(head, needed) : NULL;
    if (needed <= held) {
        free_gaps_give(head, bytes + needed, held - needed);
        return needed > 0 ? bytes : NULL;
    }
    if (free_gaps_extend(head, bytes + held, needed - held)) return bytes;
    char *moved = free_gaps_first_fit(head, needed);
    if (!moved) return NULL;
    memcpy(moved, bytes, old_size);
    free_gaps_give(head, bytes, held);
    return moved;
}

shove_allocator shove_block_allocator(void *block, size_t size) {
    const size_t skipped = (BLOCK_ALIGNMENT - (uintptr_t)block % BLOCK_ALIGNMENT) % BLOCK_ALIGNMENT;
    if (!block || size < skipped + BLOCK_GRAIN) return (shove_allocator){free_gaps_resize, NULL};
    FreeGap *head = (FreeGap *)((char *)block + skipped);
    *head = (FreeGap){NULL, 0};
    const size_t grains = (size - skipped) / BLOCK_GRAIN - 1;
    free_gaps_give(head, (char *)head + BLOCK_GRAIN, grains * BLOCK_GRAIN);
    return (shove_allocator){free_gaps_resize, head};
}
