/* Many pairs at once.
 *
 * Each pair that has a kernel joins that kernel's queue, where pairs are packed MAX_LANES at a time
 * whatever came between them. The rest keep copies of their pieces and are tested one by one.
 * Poses stay in the order of the pairs, so the game's own arrays can stand in for the batch's. */
#include "geometry/narrowphase.h"

enum {
    BATCH_MAX_PAIRS = 1 << 24,
    BATCH_QUEUES = 2 * KERNEL_COUNT, /* each kernel's pairs as they are, and swapped */
    BATCH_ALIGNMENT = 64             /* a cache line, which then holds two whole rows */
};

typedef struct BatchQueue {
    Buffer heads; /* PackHead */
    Buffer rows;  /* its size leaves out `skew` */
    size_t skew;  /* the bytes before the first row, which align it */
} BatchQueue;

typedef struct LoosePair {
    Block pieces[2];
    float reach;
    uint32_t pair;
} LoosePair;

struct shove_batch {
    Memory memory;
    shove_simd path;
    Heap shapes; /* pieces, each kept once so that they stay in cache */
    Buffer poses[2], loose;
    Buffer answers[ANSWER_COUNT];
    BatchQueue queues[BATCH_QUEUES];
};

shove_status shove_batch_create(const shove_allocator *allocator, shove_simd path,
                                shove_batch **batch) {
    if (!batch) return SHOVE_ERROR_NULL;
    if ((uint32_t)path > SHOVE_SIMD_WASM) return SHOVE_ERROR_RANGE;
    if (!shove_simd_available(path)) return SHOVE_ERROR_UNSUPPORTED;
    Memory memory = memory_make(allocator);
    shove_batch *made = memory_resize(&memory, NULL, 0, sizeof *made);
    if (!made) return SHOVE_ERROR_MEMORY;
    *made = (shove_batch){.memory = memory, .path = simd_resolve(path)};
    *batch = made;
    return SHOVE_OK;
}

static void batch_empty(shove_batch *batch, Buffer *buffer, bool release) {
    if (release) buffer_free(buffer, &batch->memory);
    buffer->size = 0;
}

static void batch_empty_all(shove_batch *batch, bool release) {
    for (uint32_t i = 0; i < 2; i++) batch_empty(batch, &batch->poses[i], release);
    batch_empty(batch, &batch->loose, release);
    if (release) heap_free(&batch->shapes, &batch->memory);
    else heap_clear(&batch->shapes);
    for (uint32_t i = 0; i < ANSWER_COUNT; i++) batch_empty(batch, &batch->answers[i], release);
    for (uint32_t i = 0; i < BATCH_QUEUES; i++) {
        batch_empty(batch, &batch->queues[i].heads, release);
        batch_empty(batch, &batch->queues[i].rows, release);
    }
}

void shove_batch_destroy(shove_batch *batch) {
    if (!batch) return;
    batch_empty_all(batch, true);
    Memory memory = batch->memory;
    memory_resize(&memory, batch, sizeof *batch, 0);
}

void shove_batch_clear(shove_batch *batch) {
    if (batch) batch_empty_all(batch, false);
}

static bool batch_make_room(shove_batch *batch, Buffer *buffer, size_t size) {
    return size <= buffer->capacity - buffer->size ||
           buffer_reserve(buffer, &batch->memory, buffer->size + size);
}

static uint32_t batch_count(const shove_batch *batch) {
    return BUFFER_COUNT(batch->poses, shove_pose);
}

static float *batch_rows(const BatchQueue *queue) {
    return (float *)((char *)queue->rows.data + queue->skew);
}

/* Adds rows of zeros. */
static bool batch_add_rows(shove_batch *batch, BatchQueue *queue, size_t floats) {
    const size_t size = floats * sizeof(float);
    if (!batch_make_room(batch, &queue->rows, size + BATCH_ALIGNMENT)) return false;
    char *bytes = queue->rows.data;
    const size_t skew = (0 - (uintptr_t)bytes) % BATCH_ALIGNMENT;
    if (skew != queue->skew) memmove(bytes + skew, bytes + queue->skew, queue->rows.size);
    queue->skew = skew;
    memset(bytes + skew + queue->rows.size, 0, size);
    queue->rows.size += size;
    return true;
}

/* Writes one figure of a pair into its lane of a pack. */
static void batch_write_figure(float *lane, Kernel kernel, bool second, const Figure *figure,
                               uint32_t corners) {
    float *fields = lane + second * pack_middle(kernel);
    for (size_t i = 0; i < pack_field_count(kernel, second); i++)
        fields[i * MAX_LANES] = figure->fields[i];
    if (kernel == KERNEL_OUTLINES) fields[(size_t)FIELD_REACH * MAX_LANES] = figure->reach;
    for (size_t i = 0; i < corners; i++)
        for (size_t k = 0; k < pack_part_count(kernel, second); k++)
            lane[pack_corner(kernel, second, i) + k * MAX_LANES] = figure_corner(
                figure, i < figure->corners ? i : figure->corners - 1u)[k * CORNER_BLOCK];
}

static bool batch_add_packed(shove_batch *batch, const Figure *first, const Figure *second,
                             Kernel kernel, bool swapped) {
    const Figure *const two[] = {first, second};
    BatchQueue *queue = &batch->queues[2 * (uint32_t)kernel + swapped];
    const uint32_t pair = batch_count(batch), packs = BUFFER_COUNT(&queue->heads, PackHead);
    PackHead head = packs ? ((PackHead *)queue->heads.data)[packs - 1] : (PackHead){0};
    if (head.count == MAX_LANES) head = (PackHead){0};
    const uint32_t lane = head.count, had = pack_corner_count(&head);
    const size_t written = lane ? pack_length(kernel, &head) : 0;
    for (uint32_t i = 0; i < 2; i++)
        if (pack_part_count(kernel, i) > 0 && two[i]->corners > head.corners[i])
            head.corners[i] = two[i]->corners;
    const size_t length = pack_length(kernel, &head);
    if (!batch_make_room(batch, &queue->heads, sizeof head) ||
        !batch_add_rows(batch, queue, length - written))
        return false;

    head.pairs[head.count++] = pair;
    head.in_a_row = head.count == MAX_LANES && pair == head.pairs[0] + lane;
    head.off_center = head.off_center || first->off_center || second->off_center;
    if (lane > 0) queue->heads.size -= sizeof head;
    *BUFFER_PUSH(&queue->heads, &batch->memory, PackHead) = head;
    float *rows = batch_rows(queue) + (queue->rows.size / sizeof(float) - length);
    /* The pairs before it repeat their last corners in any new rows. */
    for (size_t i = written; lane > 0 && i < length; i++)
        rows[i] = rows[i - (written - pack_corner(kernel, false, had - 1))];
    for (uint32_t i = 0; i < 2; i++)
        batch_write_figure(rows + lane, kernel, i, two[i], pack_corner_count(&head));
    return true;
}

static Block batch_keep_piece(shove_batch *batch, const shove_convex *convex) {
    ConvexStorage room;
    const Convex *piece = figure_piece(convex, &room);
    return heap_share(&batch->shapes, &batch->memory, piece, convex_size(piece));
}

static bool batch_add_loose(shove_batch *batch, const shove_convex *a, const shove_convex *b) {
    const Block first = batch_keep_piece(batch, a), second = first ? batch_keep_piece(batch, b) : 0;
    LoosePair *loose = second ? BUFFER_PUSH(&batch->loose, &batch->memory, LoosePair) : NULL;
    if (loose)
        *loose = (LoosePair){
            {first, second}, figure_of(a)->reach + figure_of(b)->reach, batch_count(batch)};
    return loose;
}

static bool batch_add_shapes(shove_batch *batch, const shove_convex *a, const shove_convex *b) {
    const bool swapped = figure_of(a)->kind > figure_of(b)->kind;
    const Figure *first = figure_of(swapped ? b : a), *second = figure_of(swapped ? a : b);
    const Kernel kernel = figure_kernel(first->kind, second->kind);
    return kernel == KERNEL_NONE ? batch_add_loose(batch, a, b)
                                 : batch_add_packed(batch, first, second, kernel, swapped);
}

shove_status shove_batch_add(shove_batch *batch, const shove_convex *a, const shove_pose *pose_a,
                             const shove_convex *b, const shove_pose *pose_b) {
    if (!batch) return SHOVE_ERROR_NULL;
    TRY(narrowphase_check(a, pose_a, b, pose_b));
    if (batch_count(batch) == BATCH_MAX_PAIRS) return SHOVE_ERROR_LIMIT;

    bool room = true;
    for (uint32_t i = 0; i < 2; i++)
        room = room && batch_make_room(batch, &batch->poses[i], sizeof(shove_pose));
    for (uint32_t i = 0; i < ANSWER_COUNT; i++)
        room = room && batch_make_room(batch, &batch->answers[i], sizeof(float));
    if (!room || !batch_add_shapes(batch, a, b)) return SHOVE_ERROR_MEMORY;

    *BUFFER_PUSH(&batch->poses[0], &batch->memory, shove_pose) = *pose_a;
    *BUFFER_PUSH(&batch->poses[1], &batch->memory, shove_pose) = *pose_b;
    for (uint32_t i = 0; i < ANSWER_COUNT; i++)
        *BUFFER_PUSH(&batch->answers[i], &batch->memory, float) = 0;
    return SHOVE_OK;
}

OUTLINED static shove_status batch_refuse_poses(const shove_pose *pose_a,
                                                const shove_pose *pose_b) {
    TRY(pose_check(pose_a));
    TRY(pose_check(pose_b));
    return SHOVE_ERROR_RANGE;
}

shove_status shove_batch_set_poses(shove_batch *batch, int32_t pair, const shove_pose *pose_a,
                                   const shove_pose *pose_b) {
    if (!batch || !pose_a || !pose_b) return SHOVE_ERROR_NULL;
    if (!poses_are_valid(pose_a, pose_b) ||
        (uint64_t)(uint32_t)pair * sizeof *pose_a >= batch->poses->size)
        return batch_refuse_poses(pose_a, pose_b);
    ((shove_pose *)batch->poses[0].data)[pair] = *pose_a;
    ((shove_pose *)batch->poses[1].data)[pair] = *pose_b;
    return SHOVE_OK;
}

static void batch_collide_loose(const shove_batch *batch, const PackRun *run) {
    for (uint32_t i = 0; i < BUFFER_COUNT(&batch->loose, LoosePair); i++) {
        const LoosePair *loose = (const LoosePair *)batch->loose.data + i;
        const shove_pose *pose_a = run->poses[0] + loose->pair,
                         *pose_b = run->poses[1] + loose->pair;
        shove_penetration found = {VEC3_ZERO, 0};
        if (poses_are_within(pose_a, pose_b, loose->reach))
            narrowphase_penetration(heap_at(&batch->shapes, loose->pieces[0]), pose_a,
                                    heap_at(&batch->shapes, loose->pieces[1]), pose_b, 0, &found);
        run->answers[ANSWER_DEPTH][loose->pair] = found.depth;
        run->answers[ANSWER_X][loose->pair] = found.normal.x;
        run->answers[ANSWER_Y][loose->pair] = found.normal.y;
        run->answers[ANSWER_Z][loose->pair] = found.normal.z;
    }
}

static shove_batch_results batch_collide(shove_batch *batch, const shove_pose *const poses[2]) {
    PackRun run = {.poses = {poses[0], poses[1]}};
    for (uint32_t i = 0; i < ANSWER_COUNT; i++) run.answers[i] = batch->answers[i].data;
    batch_collide_loose(batch, &run);
    for (uint32_t i = 0; i < BATCH_QUEUES; i++) {
        const BatchQueue *queue = &batch->queues[i];
        if (queue->heads.size == 0) continue;
        const Kernel kernel = (Kernel)(i / 2);
        run.heads = queue->heads.data;
        run.rows = batch_rows(queue);
        run.count = BUFFER_COUNT(&queue->heads, PackHead);
        run.swapped = i % 2;
        run.poses[0] = poses[run.swapped];
        run.poses[1] = poses[!run.swapped];
        collide_packs(batch->path, kernel, &run);
    }
    return (shove_batch_results){
        run.answers[ANSWER_DEPTH],   run.answers[ANSWER_X],
        run.answers[ANSWER_Y],       run.answers[ANSWER_Z],
        (int32_t)batch_count(batch), (int32_t)BUFFER_COUNT(&batch->loose, LoosePair)};
}

shove_batch_results shove_batch_collide(shove_batch *batch) {
    if (!batch) return (shove_batch_results){0};
    return batch_collide(batch,
                         (const shove_pose *const[]){batch->poses[0].data, batch->poses[1].data});
}

shove_status shove_batch_collide_at(shove_batch *batch, const shove_pose *poses_a,
                                    const shove_pose *poses_b, int32_t count,
                                    shove_batch_results *results) {
    if (!batch || !results || (count > 0 && (!poses_a || !poses_b))) return SHOVE_ERROR_NULL;
    if ((uint32_t)count != batch_count(batch)) return SHOVE_ERROR_RANGE;
    *results = batch_collide(batch, (const shove_pose *const[]){poses_a, poses_b});
    return SHOVE_OK;
}
