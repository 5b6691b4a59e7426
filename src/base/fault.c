#include "base/fault.h"

#include <stdarg.h>
#include <stdio.h>

void fault_describe(Fault *fault, const char *format, ...) {
    if (!fault) return;
    const int used =
        fault->call ? snprintf(fault->text, sizeof fault->text, "%s: ", fault->call) : 0;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fault->text + used, sizeof fault->text - (size_t)used, format, arguments);
    va_end(arguments);
}

shove_status check_number(Fault *fault, const char *name, float value) {
    if (fabsf(value) <= SHOVE_MAX_COORDINATE) return SHOVE_OK;
    if (fabsf(value) <= FLT_MAX)
        return REFUSE(fault, SHOVE_ERROR_LIMIT, "%s is %g; keep it within %.0f of zero", name,
                      (double)value, (double)SHOVE_MAX_COORDINATE);
    return REFUSE(fault, SHOVE_ERROR_NOT_FINITE, "%s is NaN or infinite; pass a finite number",
                  name);
}

shove_status check_vector(Fault *fault, const char *name, Vec3 value) {
    TRY(check_number(fault, name, value.x));
    TRY(check_number(fault, name, value.y));
    return check_number(fault, name, value.z);
}

shove_status check_range(Fault *fault, const char *name, float value, float low, float high) {
    if (value >= low && value <= high) return SHOVE_OK;
    TRY(check_number(fault, name, value));
    return REFUSE(fault, SHOVE_ERROR_RANGE, "%s is %g; pass a value from %g to %g", name,
                  (double)value, (double)low, (double)high);
}

shove_status check_size(Fault *fault, const char *name, float value) {
    return check_range(fault, name, value, 0, SHOVE_MAX_COORDINATE);
}

const char *shove_status_text(int32_t status) {
    switch (status) {
    case SHOVE_ERROR_NULL: return "a required pointer is null";
    case SHOVE_ERROR_ID: return "an id is null, was destroyed, or belongs to another world";
    case SHOVE_ERROR_NOT_FINITE: return "a number is NaN or infinite; pass finite numbers";
    case SHOVE_ERROR_RANGE: return "a size, count, index or enum is outside its range";
    case SHOVE_ERROR_LIMIT: return "a value is past one of the SHOVE_MAX_ limits in shove.h";
    case SHOVE_ERROR_NO_DEFAULTS:
        return "a struct skipped its defaults; start it from the shove_ function that makes it";
    case SHOVE_ERROR_DEGENERATE: return "an outline has too few distinct points, or no area";
    case SHOVE_ERROR_SELF_CROSSING: return "a polygon crosses itself; untangle or split it";
    case SHOVE_ERROR_NOT_CONVEX: return "the shape is not one convex piece; give it to a body";
    case SHOVE_ERROR_UNSUPPORTED:
        return "the call does not apply to this type of body, kind of shape or processor";
    case SHOVE_ERROR_NO_ROOM: return "the new shape would overlap something solid";
    case SHOVE_ERROR_LOCKED: return "a callback cannot change the world; do it after the step";
    case SHOVE_ERROR_MEMORY: return "out of memory; the allocator refused a block";
    case SHOVE_ERROR_FORMAT: return "the data is damaged, or was written by a later version";
    case SHOVE_ERROR_FILE: return "a file could not be read";
    default: return status >= 0 ? "no error" : "unknown status";
    }
}
