/* Refusing bad input with a message that names the argument and the remedy. */
#ifndef SHOVE_FAULT_H
#define SHOVE_FAULT_H

#include "base/vec.h"

/* Every function that takes a Fault takes null too, and then only returns the status. */
typedef struct Fault {
    const char *call; /* the API function that is running, or null */
    char text[256];
} Fault;

INTERNAL void fault_describe(Fault *fault, const char *format, ...) PRINTF_LIKE(2, 3);

/* Writes the message and gives `status`: `return REFUSE(fault, SHOVE_ERROR_RANGE, "...")`. */
#define REFUSE(fault, status, ...) (fault_describe(fault, __VA_ARGS__), (status))

/* Finite and from `low` to `high`. */
INTERNAL shove_status check_range(Fault *fault, const char *name, float value, float low,
                                  float high);

/* Finite and within SHOVE_MAX_COORDINATE of 0. */
INTERNAL shove_status check_number(Fault *fault, const char *name, float value);
INTERNAL shove_status check_vector(Fault *fault, const char *name, Vec3 value);

/* The same, and not negative. */
INTERNAL shove_status check_size(Fault *fault, const char *name, float value);

/* What check_vector() accepts, for hot paths. NaN fails it. */
ALWAYS_INLINE bool vector_is_valid(Vec3 v) {
    return fabsf(v.x) <= SHOVE_MAX_COORDINATE && fabsf(v.y) <= SHOVE_MAX_COORDINATE &&
           fabsf(v.z) <= SHOVE_MAX_COORDINATE;
}

#endif
