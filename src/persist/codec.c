#include "persist/codec.h"

#include "base/hash.h"

/* Bounds what a step works out from numbers that are each within the coordinate limit. */
#define SAVED_REACH (4 * SHOVE_MAX_COORDINATE)

/* Bounds each part of a normal, with room for any rounding. */
#define SAVED_NORMAL 2.0f

/* ---- Fields ---- */

const uint8_t *codec_skip(Codec *codec, uint64_t size) {
    codec->damaged |= size > codec->end - codec->at;
    if (codec->damaged) return NULL;
    codec->at += size;
    return codec->in + (codec->at - size);
}

ALWAYS_INLINE uint64_t codec_integer(Codec *codec, uint64_t value, size_t size) {
    if (codec->mode == CODEC_READ) {
        const uint8_t *bytes = codec_skip(codec, size);
        return bytes ? little_endian(bytes, size) : 0;
    }
    if (codec->mode == CODEC_HASH) codec->digest = digest_word(codec->digest, value);
    if (codec->mode == CODEC_WRITE)
        for (size_t i = 0; i < size; i++) codec->out[codec->at + i] = (uint8_t)(value >> 8 * i);
    codec->at += size;
    return value;
}

uint32_t codec_u32(Codec *codec, uint32_t value) {
    return (uint32_t)codec_integer(codec, value, 4);
}

uint64_t codec_u64(Codec *codec, uint64_t value) { return codec_integer(codec, value, 8); }

/* Whether a value may be used. Only what is read can fail. */
static bool codec_require(Codec *codec, bool valid) {
    codec->damaged |= !valid && codec->mode == CODEC_READ;
    return !codec->damaged;
}

static uint32_t codec_up_to(Codec *codec, uint32_t value, uint32_t most) {
    value = codec_u32(codec, value);
    return codec_require(codec, value <= most) ? value : 0;
}

uint32_t codec_count(Codec *codec, uint32_t count, uint32_t least_size) {
    count = codec_up_to(codec, count, INT32_MAX);
    return codec_require(codec, (uint64_t)count * least_size <= codec->end - codec->at) ? count : 0;
}

static float codec_float(Codec *codec, float value, float most) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = codec_u32(codec, bits);
    memcpy(&value, &bits, sizeof value);
    return codec_require(codec, fabsf(value) <= most) ? value : 0;
}

static void codec_vec3(Codec *codec, Vec3 *v, float most) {
    v->x = codec_float(codec, v->x, most);
    v->y = codec_float(codec, v->y, most);
    v->z = codec_float(codec, v->z, most);
}

static void codec_id(Codec *codec, uint64_t *bits) { *bits = codec_u64(codec, *bits); }

/* A pointer differs from run to run, so the hash leaves it out. */
static void codec_user(Codec *codec, shove_user *user) {
    if (codec->mode != CODEC_HASH) user->number = codec_u64(codec, user->number);
}

/* One bit each, from the lowest. */
static void codec_flags(Codec *codec, bool *const *flags, uint32_t count) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++) bits |= (uint32_t)*flags[i] << i;
    bits = codec_up_to(codec, bits, (1u << count) - 1);
    for (uint32_t i = 0; i < count; i++) *flags[i] = bits >> i & 1;
}

const char *codec_string(Codec *codec, const char *string) {
    if (codec->mode == CODEC_READ) {
        const uint32_t size = codec_u32(codec, 0);
        const char *text = (const char *)codec_skip(codec, size);
        const bool whole = text && size > 0 && memchr(text, 0, size) == text + size - 1;
        return codec_require(codec, whole) ? text : "";
    }
    const uint32_t size = codec_u32(codec, (uint32_t)strlen(string) + 1);
    if (codec->mode == CODEC_HASH) codec->digest = digest_bytes(codec->digest, string, size);
    if (codec->mode == CODEC_WRITE) memcpy(codec->out + codec->at, string, size);
    codec->at += size;
    return string;
}

/* ---- Settings. Their ranges are checked as those of a game's own are. ---- */

void codec_slot(Codec *codec, SavedSlot *slot) {
    slot->slot = codec_u32(codec, slot->slot);
    slot->generation = codec_u32(codec, slot->generation);
}

void codec_settings(Codec *codec, shove_world_def *def) {
    def->mode = (shove_mode)codec_up_to(codec, def->mode, SHOVE_MODE_DEPTH);
    codec_vec3(codec, &def->gravity, FLT_MAX);
    codec_vec3(codec, &def->up, FLT_MAX);
    def->pixel_size = codec_float(codec, def->pixel_size, FLT_MAX);
    if (codec->version < 2) def->sleep = true;
    codec_flags(codec, (bool *const[]){&def->stay_events, &def->sleep}, codec->version < 2 ? 1 : 2);
    def->id_tag = (uint8_t)codec_up_to(codec, def->id_tag, UINT8_MAX);
}

void codec_tuning(Codec *codec, shove_body_def *def) {
    def->category = codec_u32(codec, def->category);
    def->mask = codec_u32(codec, def->mask);
    def->event_mask = codec_u32(codec, def->event_mask);
    def->group.bits = codec_u32(codec, def->group.bits);
    codec_vec3(codec, &def->drag, FLT_MAX);
    codec_vec3(codec, &def->max_velocity, FLT_MAX);
    float *const numbers[] = {&def->mass,        &def->inertia,    &def->gravity_scale,
                              &def->bounce,      &def->grip,       &def->max_slope,
                              &def->step_height, &def->step_width, &def->corner_correction};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = codec_float(codec, *numbers[i], FLT_MAX);
    if (codec->version < 2) return;
    def->damping = codec_float(codec, def->damping, FLT_MAX);
    def->spin_damping = codec_float(codec, def->spin_damping, FLT_MAX);
    codec_vec3(codec, &def->up, FLT_MAX);
    def->locks = codec_up_to(codec, def->locks, SHOVE_LOCK_ALL);
    Tensor *inertia = &def->inertia3d;
    float *const parts[] = {&inertia->xx, &inertia->yy, &inertia->zz,
                            &inertia->xy, &inertia->xz, &inertia->yz};
    for (size_t i = 0; i < COUNT_OF(parts); i++) *parts[i] = codec_float(codec, *parts[i], FLT_MAX);
}

void codec_surface(Codec *codec, shove_surface *surface) {
    surface->category = codec_u32(codec, surface->category);
    surface->mask = codec_u32(codec, surface->mask);
    surface->friction = codec_float(codec, surface->friction, FLT_MAX);
    surface->bounce = codec_float(codec, surface->bounce, FLT_MAX);
    codec_vec3(codec, &surface->one_way, FLT_MAX);
    surface->one_way_angle = codec_float(codec, surface->one_way_angle, FLT_MAX);
    codec_vec3(codec, &surface->conveyor, FLT_MAX);
    surface->tag = codec_u32(codec, surface->tag);
    if (codec->mode == CODEC_READ) surface->density = DEFAULT_DENSITY;
    bool dense = surface->density != DEFAULT_DENSITY;
    codec_flags(codec, (bool *const[]){&surface->trigger, &surface->active, &dense}, 3);
    if (dense) surface->density = codec_float(codec, surface->density, FLT_MAX);
}

/* ---- Bodies ---- */

static void codec_bearing(Codec *codec, Bearing *bearing) {
    codec_id(codec, &bearing->body.bits);
    codec_vec3(codec, &bearing->normal, SAVED_NORMAL);
    bearing->tag = codec_u32(codec, bearing->tag);
}

/* Only the fields that the state gives a meaning: the others hold whatever was there before. */
static void codec_footing(Codec *codec, uint32_t state, Footing *footing) {
    if (state & (STATE_GROUNDED | STATE_STEEP)) codec_bearing(codec, &footing->ground);
    if (state & STATE_GROUNDED) codec_vec3(codec, &footing->conveyor, SHOVE_MAX_COORDINATE);
    if (state & STATE_WALL) codec_bearing(codec, &footing->wall);
    if (state & STATE_CEILING) codec_bearing(codec, &footing->ceiling);
    for (uint32_t i = 0; (state & STATE_CRUSHED) && i < 2; i++)
        codec_bearing(codec, &footing->crushers[i]);
}

/* Version 1 had two more bits of state, and a carrier, which follow from the rest. Its conveyor was
 * that of the whole stack: see load.c. */
static void codec_footing_1(Codec *codec, SavedBody *body) {
    enum { KEPT = (1 << 6) - 1, CARRIED = 1 << 7 };
    const uint32_t state = codec_up_to(codec, 0, UINT8_MAX);
    Footing *footing = &body->footing;
    body->state = state & KEPT;
    codec_require(codec, !(state & CARRIED) || (state & STATE_GROUNDED));
    if (state & STATE_GROUNDED) {
        codec_id(codec, &footing->ground.body.bits);
        codec_u64(codec, 0);
        codec_vec3(codec, &footing->conveyor, SHOVE_MAX_COORDINATE);
        footing->ground.tag = codec_u32(codec, 0);
    }
    if (state & (STATE_GROUNDED | STATE_STEEP))
        codec_vec3(codec, &footing->ground.normal, SAVED_NORMAL);
    if (state & STATE_WALL) codec_vec3(codec, &footing->wall.normal, SAVED_NORMAL);
    for (uint32_t i = 0; (state & STATE_CRUSHED) && i < 2; i++)
        codec_id(codec, &footing->crushers[i].body.bits);
}

/* -0 counts, since it must come back as it was. */
static bool float_has_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits != 0;
}

static void codec_drop(Codec *codec, Extras *extras) {
    codec_id(codec, &extras->drop_ground.bits);
    codec_vec3(codec, &extras->drop_place, SAVED_REACH);
    codec_vec3(codec, &extras->drop_offset, 2 * SAVED_REACH);
    codec_flags(codec, (bool *const[]){&extras->drop_begun}, 1);
    if (codec->version >= 2) codec_vec3(codec, &extras->drop_normal, SAVED_NORMAL);
}

static void codec_quat(Codec *codec, Quat *q) {
    float *const parts[] = {&q->x, &q->y, &q->z, &q->w};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        *parts[i] = codec_float(codec, *parts[i], SAVED_NORMAL);
}

/* Zero, or a unit that is tilted. */
static void codec_tilt(Codec *codec, Quat *q) {
    codec_quat(codec, q);
    if (codec->mode == CODEC_READ)
        codec_require(codec, quat_equal(*q, quat_is_tilted(*q) ? quat_unit(*q) : QUAT_ZERO));
}

static void codec_tilts(Codec *codec, shove_body_type type, Extras *extras) {
    codec_tilt(codec, &extras->orientation);
    codec_tilt(codec, &extras->start_orientation);
    if (extras->has_target) codec_tilt(codec, &extras->target_orientation);
    const float most = type == SHOVE_CHARACTER ? 0 : SHOVE_MAX_COORDINATE;
    extras->spin_xy.x = codec_float(codec, extras->spin_xy.x, most);
    extras->spin_xy.y = codec_float(codec, extras->spin_xy.y, most);
    extras->torque_xy.x =
        codec_float(codec, extras->torque_xy.x, type == SHOVE_RIGID ? ENDLESS : 0);
    extras->torque_xy.y =
        codec_float(codec, extras->torque_xy.y, type == SHOVE_RIGID ? ENDLESS : 0);
}

/* Only the parts that are in use, so Extras that hold nothing are the same as none. True if
 * there are any. */
static bool codec_extras(Codec *codec, SavedBody *body) {
    const shove_body_type type = body->def.type;
    Extras *extras = &body->extras;
    bool turned = float_has_bits(extras->angle) || float_has_bits(extras->start_angle) ||
                  float_has_bits(extras->spin);
    bool forced = !vec3_is_zero(extras->force) || extras->torque != 0;
    bool ignores = extras->ignored_count > 0;
    bool tilted = quat_is_tilted(extras->orientation) ||
                  quat_is_tilted(extras->start_orientation) ||
                  (extras->has_target && quat_is_tilted(extras->target_orientation)) ||
                  float_has_bits(extras->spin_xy.x) || float_has_bits(extras->spin_xy.y) ||
                  extras->torque_xy.x != 0 || extras->torque_xy.y != 0;
    bool *const parts[] = {&turned,           &forced,  &extras->has_target,
                           &extras->dropping, &ignores, &tilted};
    codec_flags(codec, parts, codec->version < 2 ? 5 : COUNT_OF(parts));
    if (tilted) codec_tilts(codec, type, extras);
    if (turned) {
        extras->angle = codec_float(codec, extras->angle, SHOVE_MAX_COORDINATE);
        extras->start_angle = codec_float(codec, extras->start_angle, SAVED_REACH);
        extras->spin =
            codec_float(codec, extras->spin, type == SHOVE_CHARACTER ? 0 : SHOVE_MAX_COORDINATE);
    }
    if (forced) {
        codec_vec3(codec, &extras->force, SHOVE_MAX_COORDINATE);
        extras->torque = codec_float(codec, extras->torque,
                                     type == SHOVE_DYNAMIC || type == SHOVE_RIGID ? ENDLESS : 0);
    }
    if (extras->has_target && codec_require(codec, type == SHOVE_KINEMATIC)) {
        codec_vec3(codec, &extras->target, SHOVE_MAX_COORDINATE);
        extras->target_angle = codec_float(codec, extras->target_angle, SHOVE_MAX_COORDINATE);
    }
    if (extras->dropping) codec_drop(codec, extras);
    if (ignores)
        extras->ignored_count = codec_count(codec, extras->ignored_count, sizeof(uint64_t));
    if (codec->mode == CODEC_READ)
        body->ignored = codec_skip(codec, (uint64_t)extras->ignored_count * sizeof(uint64_t));
    else
        for (uint32_t i = 0; i < extras->ignored_count; i++)
            codec_u64(codec, ((const shove_body_id *)body->ignored)[i].bits);
    return turned || tilted || forced || extras->has_target || extras->dropping || ignores;
}

static void codec_past(Codec *codec, RigidPast *past) {
    past->still = codec_up_to(codec, past->still, RESTING);
    codec_vec3(codec, &past->drift, ENDLESS);
    codec_vec3(codec, &past->turning, ENDLESS);
    past->count = codec_up_to(codec, past->count, MOST_WARM_STARTS);
    for (WarmStart *start = past->starts; start < past->starts + past->count; start++) {
        uint32_t *other = &past->others[start - past->starts];
        *other = codec_u32(codec, *other);
        codec_vec3(codec, &start->place, FLT_MAX);
        for (size_t i = 0; i < COUNT_OF(start->impulse); i++)
            start->impulse[i] = codec_float(codec, start->impulse[i], FLT_MAX);
    }
}

/* A bounce can leave a velocity far past the limit, until the next step clamps it. */
void codec_body(Codec *codec, SavedBody *body) {
    shove_body_def *def = &body->def;
    bool *const flags[] = {
        &def->enabled,        &def->sensor,         &def->bullet,    &def->mirrored, &def->events,
        &def->shape_events,   &def->floating,       &def->sleep,     &def->pushes,   &def->clings,
        &def->one_way_events, &def->fixed_rotation, &def->own_center};
    def->type = (shove_body_type)codec_up_to(codec, def->type, SHOVE_RIGID);
    codec_flags(codec, flags, codec->version < 2 ? 7 : COUNT_OF(flags));
    if (def->own_center) codec_vec3(codec, &def->center_of_mass, FLT_MAX);
    codec_user(codec, &def->user);
    codec_vec3(codec, &def->position, SAVED_REACH);
    codec_vec3(codec, &def->velocity, ENDLESS);
    body->has_extras = codec_extras(codec, body);
    if (def->type == SHOVE_STATIC || !def->enabled) return;
    codec_vec3(codec, &body->start, SAVED_REACH);
    if (codec->version < 2) {
        codec_footing_1(codec, body);
    } else {
        body->state = codec_up_to(codec, body->state, STATE_ALL);
        body->calm = codec_up_to(codec, body->calm, CALM_STEPS);
        codec_footing(codec, body->state, &body->footing);
    }
    if (def->type == SHOVE_RIGID) codec_past(codec, &body->past);
    codec_require(codec,
                  def->type != SHOVE_KINEMATIC || !(body->state & ~(uint32_t)STATE_AT_LIMIT));
}

/* ---- Joints ---- */

void codec_joint(Codec *codec, Joint *joint) {
    shove_joint_def *def = &joint->def;
    def->kind = (shove_joint_kind)codec_up_to(codec, def->kind, SHOVE_BALL);
    def->motor.mode = (shove_motor_mode)codec_up_to(codec, def->motor.mode, SHOVE_MOTOR_TARGET);
    codec_flags(codec, (bool *const[]){&def->collide}, 1);
    codec_id(codec, &def->a.bits);
    codec_id(codec, &def->b.bits);
    codec_user(codec, &def->user);
    codec_vec3(codec, &def->at, 2 * SAVED_REACH);
    codec_vec3(codec, &def->to, 2 * SAVED_REACH);
    codec_vec3(codec, &def->axis, SAVED_NORMAL);
    codec_vec3(codec, &def->axle, SAVED_NORMAL);
    for (Quat *frame = joint->frames; frame < joint->frames + 2; frame++) {
        codec_quat(codec, frame);
        if (codec->mode == CODEC_READ)
            codec_require(codec,
                          !quat_equal(*frame, QUAT_ZERO) && quat_equal(*frame, quat_unit(*frame)));
    }
    float *const numbers[] = {
        &def->length,      &def->low,          &def->high,         &def->stiffness,
        &def->damping,     &def->motor.speed,  &def->motor.target, &def->motor.max_force,
        &def->break_force, &def->break_torque, &joint->past.angle, &joint->past.motor_force};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = codec_float(codec, *numbers[i], SHOVE_UNLIMITED);
    codec_vec3(codec, &joint->past.force, SHOVE_UNLIMITED);
    codec_vec3(codec, &joint->past.torque, SHOVE_UNLIMITED);
    for (size_t i = 0; i < COUNT_OF(joint->past.impulses); i++) {
        joint->past.impulses[i] = codec_float(codec, joint->past.impulses[i], SHOVE_UNLIMITED);
        joint->past.phases[i] =
            (int32_t)codec_up_to(codec, (uint32_t)(joint->past.phases[i] + 2), 4) - 2;
    }
}

/* ---- Contacts and markers ---- */

/* -1, for no cell, is written as 0. */
static int32_t codec_cell(Codec *codec, int32_t cell) {
    return (int32_t)codec_up_to(codec, (uint32_t)(cell + 1), SHOVE_MAX_GRID_CELLS) - 1;
}

static void codec_part(Codec *codec, shove_part *part) {
    codec_id(codec, &part->body.bits);
    codec_id(codec, &part->shape.bits);
    codec_user(codec, &part->user);
    part->tag = codec_u32(codec, part->tag);
    part->column = codec_cell(codec, part->column);
    part->row = codec_cell(codec, part->row);
    const uint32_t both =
        codec_up_to(codec, part->tile | (uint32_t)(part->floor + 1) << 16, INT32_MAX);
    part->tile = (shove_tile)both;
    part->floor = (int16_t)((int32_t)(both >> 16) - 1);
}

void codec_contact(Codec *codec, Report *report) {
    shove_contact *last = &report->last;
    codec_part(codec, &last->a);
    codec_part(codec, &last->b);
    codec_vec3(codec, &last->normal, SAVED_NORMAL);
    codec_vec3(codec, &last->point, FLT_MAX);
    last->depth = codec_float(codec, last->depth, FLT_MAX);
    last->speed = codec_float(codec, last->speed, FLT_MAX);
    bool struck = last->impulse != 0;
    codec_flags(codec, (bool *const[]){&last->sensor, &report->begun, &report->touched, &struck},
                4);
    if (struck) last->impulse = codec_float(codec, last->impulse, FLT_MAX);
}

void codec_marker(Codec *codec, shove_marker *marker) {
    marker->name = codec_string(codec, marker->name);
    marker->class_name = codec_string(codec, marker->class_name);
    codec_vec3(codec, &marker->bounds.min, ENDLESS);
    codec_vec3(codec, &marker->bounds.max, ENDLESS);
    codec_id(codec, &marker->body.bits);
    marker->property_count =
        (int32_t)codec_count(codec, (uint32_t)marker->property_count, 2 * SAVED_STRING_SIZE);
}

void codec_property(Codec *codec, shove_property *property) {
    property->name = codec_string(codec, property->name);
    property->value = codec_string(codec, property->value);
}
