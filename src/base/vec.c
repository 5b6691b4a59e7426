/* The game's vector functions. Lengths are found in double precision, where the square of every
 * float is exact and neither overflows nor vanishes. */
#include "base/trig.h"

static double vec3_wide_length(Vec3 v) {
    const double x = v.x, y = v.y, z = v.z;
    return sqrt(x * x + y * y + z * z);
}

float shove_length(shove_vec3 v) { return (float)vec3_wide_length(v); }

shove_vec3 shove_unit(shove_vec3 v) {
    const double length = vec3_wide_length(v);
    if (length == 0) return VEC3_ZERO;
    return (Vec3){(float)(v.x / length), (float)(v.y / length), (float)(v.z / length)};
}

shove_vec3 shove_direction(float angle) {
    const Vec2 direction = trig_direction(angle);
    return shove_xy(direction.x, direction.y);
}
