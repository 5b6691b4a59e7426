/* A loaded level: reading it, and adding it to a world. */
#include "level/loader.h"

const char *shove_role_name(shove_role role) {
    static const char *const names[SHOVE_ROLE_COUNT] = {"none", "solid", "one-way", "sensor"};
    return (unsigned)role < SHOVE_ROLE_COUNT ? names[role] : "unknown";
}

void shove_level_destroy(shove_level *level) {
    if (level) arena_free(NULL, &level->arena);
}

/* ---- Reading --------------------------------------------------------------------------------- */

static const void *level_item(const List *list, int32_t index, size_t size) {
    if (index < 0 || (size_t)index >= list->count) return NULL;
    return (const char *)list->items + (size_t)index * size;
}

const shove_level_info *shove_level_get_info(const shove_level *level) {
    return level ? &level->info : NULL;
}

const shove_level_layer *shove_level_get_layer(const shove_level *level, int32_t index) {
    return level ? level_item(&level->layers, index, sizeof(shove_level_layer)) : NULL;
}

const shove_level_object *shove_level_get_object(const shove_level *level, int32_t index) {
    return level ? level_item(&level->objects, index, sizeof(shove_level_object)) : NULL;
}

const shove_level_body *shove_level_get_body(const shove_level *level, int32_t index) {
    return level ? level_item(&level->bodies, index, sizeof(shove_level_body)) : NULL;
}

/* Names that differ only in case can both be found: the exact one comes first. */
const shove_level_body *shove_level_find_body(const shove_level *level, const char *name) {
    const shove_level_body *body, *alike = NULL;
    for (int32_t i = 0; name && (body = shove_level_get_body(level, i)) != NULL; i++) {
        if (strcmp(body->name, name) == 0) return body;
        if (!alike && name_is(body->name, name)) alike = body;
    }
    return alike;
}

const shove_level_object *shove_level_find_object(const shove_level *level, const char *name) {
    const shove_level_object *object, *of_class = NULL;
    for (int32_t i = 0; name && (object = shove_level_get_object(level, i)) != NULL; i++) {
        if (name_is(object->marker.name, name)) return object;
        if (!of_class && name_is(object->marker.class_name, name)) of_class = object;
    }
    return of_class;
}

shove_vec2 shove_level_to_screen(const shove_level *level, shove_vec3 point) {
    if (!level) return (shove_vec2){0, 0};
    const Point screen = affine_point(affine_inverse(level->view), (Point){point.x, point.y});
    return point_round((Point){screen.x, screen.y - point.z / level->scale});
}

shove_vec3 shove_level_to_ground(const shove_level *level, shove_vec2 screen, float z) {
    if (!level) return shove_xy(0, 0);
    const shove_vec2 ground =
        point_round(affine_point(level->view, (Point){screen.x, screen.y + z / level->scale}));
    return shove_xyz(ground.x, ground.y, z);
}

/* ---- Adding ---------------------------------------------------------------------------------- */

static shove_vec3 level_moved(shove_vec3 point, shove_vec3 by) {
    return shove_xyz(point.x + by.x, point.y + by.y, point.z + by.z);
}

static shove_status level_add_marker(shove_world *world, const shove_level_object *object,
                                     shove_vec3 offset, shove_body_id body) {
    shove_marker marker = object->marker;
    marker.bounds.min = level_moved(marker.bounds.min, offset);
    marker.bounds.max = level_moved(marker.bounds.max, offset);
    marker.body = body;
    return shove_world_add_marker(world, &marker);
}

/* Objects are in the order of their bodies, so each marker can follow the body that it names. */
static shove_status level_add_all(const shove_level *level, shove_world *world, shove_vec3 offset,
                                  shove_body_id *bodies, int32_t capacity) {
    shove_status status = SHOVE_OK;
    for (int32_t next_body = 0, next_object = 0; status == SHOVE_OK;) {
        const shove_level_object *object = shove_level_get_object(level, next_object);
        const shove_level_body *body = shove_level_get_body(level, next_body);
        shove_body_id id = {0};
        if (!object && !body) break;
        if (body && (!object || object->body >= 0)) {
            shove_body_def def = body->def;
            def.position = level_moved(def.position, offset);
            status = shove_body_create(world, &def, body->shapes, body->shape_count, &id);
            if (next_body < capacity) bodies[next_body] = id;
            next_body++;
        }
        if (status == SHOVE_OK && object && object->body < next_body) {
            status = level_add_marker(world, object, offset, id);
            next_object++;
        }
    }
    return status;
}

int32_t shove_level_add(const shove_level *level, shove_world *world, shove_vec3 offset,
                        shove_body_id *bodies, int32_t capacity) {
    if (!level || !world || (capacity > 0 && !bodies)) return SHOVE_ERROR_NULL;
    if (capacity < 0) return SHOVE_ERROR_RANGE;
    shove_snapshot *before;
    shove_status status = shove_snapshot_create(world, &before);
    if (status != SHOVE_OK) return status;
    status = level_add_all(level, world, offset, bodies, capacity);
    if (status != SHOVE_OK) {
        shove_world_restore(world, before);
        for (int32_t i = 0; i < capacity && i < level->info.body_count; i++)
            bodies[i] = (shove_body_id){0};
    }
    shove_snapshot_destroy(before);
    return status == SHOVE_OK ? level->info.body_count : status;
}
