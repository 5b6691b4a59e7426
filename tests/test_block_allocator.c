/* The allocator that lives in a block of the game's own. */
#include "support/saved.h"

enum { BLOCK = 1 << 15, OVERHEAD = 32 };

static void *resize(shove_allocator allocator, void *block, size_t old_size, size_t new_size) {
    return allocator.resize(allocator.context, block, old_size, new_size);
}

/* Each allocation is filled with its own number, so that any overlap shows. */
static void random_use_never_overlaps_and_all_comes_back(void **state) {
    (void)state;
    enum { HELD = 40 };
    uint8_t *block = malloc(BLOCK + 1), *held[HELD] = {0};
    const shove_allocator allocator = shove_block_allocator(block + 1, BLOCK);
    size_t sizes[HELD] = {0};
    Rng rng = {1};
    int32_t refusals = 0;
    for (int turn = 0; turn < 5000; turn++) {
        const int32_t i = rng_int(&rng, 0, HELD - 1);
        const size_t size = rng_one_in(&rng, 4) ? 0 : (size_t)rng_int(&rng, 1, 2000);
        uint8_t *resized = resize(allocator, held[i], sizes[i], size);
        if (!resized && size > 0) {
            refusals++;
            continue;
        }
        assert_int_equal((uintptr_t)resized % 8, 0);
        size_t intact = 0;
        while (intact < size && intact < sizes[i] && resized[intact] == i) intact++;
        assert_int_equal(intact, size < sizes[i] ? size : sizes[i]);
        held[i] = size > 0 ? memset(resized, i, size) : NULL;
        sizes[i] = size;
    }
    assert_in_range(refusals, 1, 2000);
    for (int i = 0; i < HELD; i++) resize(allocator, held[i], sizes[i], 0);
    assert_non_null(resize(allocator, NULL, 0, BLOCK - OVERHEAD));
    free(block);
}

static void it_grows_in_place_and_takes_the_first_gap(void **state) {
    (void)state;
    static uint64_t block[BLOCK / 8];
    const shove_allocator allocator = shove_block_allocator(block, BLOCK);
    void *first = resize(allocator, NULL, 0, 100), *second = resize(allocator, NULL, 0, 100);
    assert_ptr_equal(resize(allocator, second, 100, BLOCK - 200), second);
    assert_null(resize(allocator, first, 100, 200));
    assert_null(resize(allocator, first, 100, SIZE_MAX));
    assert_ptr_equal(resize(allocator, second, BLOCK - 200, 8), second);
    resize(allocator, first, 100, 0);
    assert_ptr_equal(resize(allocator, NULL, 0, 50), first);
}

static void a_useless_block_refuses_everything(void **state) {
    (void)state;
    shove_world_def def = shove_world_defaults();
    shove_world *world;
    def.allocator = shove_block_allocator(NULL, BLOCK);
    assert_status(shove_world_create(&def, &world), SHOVE_ERROR_MEMORY);
    for (size_t size = 0; size < 64; size++) {
        char *block = malloc(size + 1);
        def.allocator = shove_block_allocator(block + 1, size);
        assert_status(shove_world_create(&def, &world), SHOVE_ERROR_MEMORY);
        free(block);
    }
}

static void a_game_plays_the_same_in_a_block(void **state) {
    (void)state;
    static uint64_t block[1 << 17];
    const Playground playground = {TERRAIN_SIDE, 4};
    shove_world_def def = playground_def(playground);
    def.allocator = shove_block_allocator(block, sizeof block);
    shove_world *world = world_from(def, NULL), *twin = played_world(playground, 30, NULL);
    assert_ok(playground_build(playground, world));
    for (uint32_t tick = 0; tick < 30; tick++) playground_tick(playground, world, tick);
    assert_int_equal(shove_world_hash(world), shove_world_hash(twin));
    shove_world_destroy(world);
    shove_world_destroy(twin);
    assert_non_null(resize(def.allocator, NULL, 0, sizeof block - OVERHEAD));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_use_never_overlaps_and_all_comes_back),
        cmocka_unit_test(it_grows_in_place_and_takes_the_first_gap),
        cmocka_unit_test(a_useless_block_refuses_everything),
        cmocka_unit_test(a_game_plays_the_same_in_a_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
