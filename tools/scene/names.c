/* Between bodies and their names, by binary search in sorted copies of the list of bodies. */
#include "scene/parts.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *a, const void *b) {
    return strcmp(((const SceneBody *)a)->name, ((const SceneBody *)b)->name);
}

static int compare_ids(const void *a, const void *b) {
    const uint64_t first = ((const SceneBody *)a)->id.bits;
    const uint64_t second = ((const SceneBody *)b)->id.bits;
    return (first > second) - (first < second);
}

/* Of bodies with one name, the first keeps it: the file's own, and then the oldest. */
static int compare_claims(const void *a, const void *b) {
    const SceneBody *first = a, *second = b;
    const int by_name = compare_names(a, b), by_source = !first->json - !second->json;
    return by_name ? by_name : by_source ? by_source : first->order - second->order;
}

static void sort_copy(const Scene *scene, SceneBody *copy,
                      int (*compare)(const void *, const void *)) {
    memcpy(copy, scene->bodies, (size_t)scene->body_count * sizeof *copy);
    qsort(copy, (size_t)scene->body_count, sizeof *copy, compare);
}

void scene_reserve_names(Scene *scene, int32_t count) {
    scene->bodies = DOC_ALLOC(&scene->doc, count, SceneBody);
    scene->bodies_by_name = DOC_ALLOC(&scene->doc, count, SceneBody);
    scene->bodies_by_id = DOC_ALLOC(&scene->doc, count, SceneBody);
}

void scene_add_name(Scene *scene, const char *name, shove_body_id id, const cJSON *json) {
    char *copy = DOC_ALLOC(&scene->doc, strlen(name) + 1, char);
    if (!copy) return;
    memcpy(copy, name, strlen(name) + 1);
    scene->bodies[scene->body_count] = (SceneBody){copy, id, json, scene->body_count};
    scene->body_count++;
}

static void add_number(Scene *scene, SceneBody *body) {
    const size_t size = strlen(body->name) + sizeof "#2147483647";
    char *name = DOC_ALLOC(&scene->doc, size, char);
    if (!name) return;
    (void)snprintf(name, size, "%s#%d", body->name, (int)body->order);
    body->name = name;
}

/* Returns whether every name was its body's own already. */
static bool settle_claims(Scene *scene) {
    sort_copy(scene, scene->bodies_by_name, compare_claims);
    bool settled = true;
    for (int32_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies_by_name[i];
        if (body->name[0] && (i == 0 || compare_names(body, body - 1) != 0)) continue;
        if (body->json) doc_fail(&scene->doc, body->json, "an earlier body has this name");
        add_number(scene, &scene->bodies[body->order]);
        settled = false;
    }
    return settled;
}

void scene_index_names(Scene *scene) {
    while (!scene->doc.failed && !settle_claims(scene)) continue;
    if (!scene->doc.failed) sort_copy(scene, scene->bodies_by_id, compare_ids);
}

const char *scene_body_name(const Scene *scene, shove_body_id id) {
    const SceneBody key = {.id = id};
    const SceneBody *body =
        bsearch(&key, scene->bodies_by_id, (size_t)scene->body_count, sizeof key, compare_ids);
    return body ? body->name : "";
}

const SceneBody *scene_read_body_name(Scene *scene, const cJSON *json) {
    SceneBody key = {0};
    doc_text(&scene->doc, json, &key.name);
    if (!key.name) return NULL;
    const SceneBody *body =
        bsearch(&key, scene->bodies_by_name, (size_t)scene->body_count, sizeof key, compare_names);
    if (!body) doc_fail(&scene->doc, json, "no body is named \"%.60s\"", key.name);
    return body;
}

const shove_body_id *scene_read_body_names(Scene *scene, const cJSON *json, int32_t *count) {
    *count = 0;
    if (!json) return NULL;
    const bool list = cJSON_IsArray(json);
    const int32_t total = list ? cJSON_GetArraySize(json) : 1;
    shove_body_id *ids = DOC_ALLOC(&scene->doc, total, shove_body_id);
    for (const cJSON *item = list ? json->child : json; *count < total; item = item->next) {
        const SceneBody *body = scene_read_body_name(scene, item);
        if (!body) break;
        ids[(*count)++] = body->id;
    }
    return ids;
}
