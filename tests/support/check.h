/* cmocka, assertions that fail on NaN, and repeatable random numbers. */
#ifndef SHOVE_TESTS_CHECK_H
#define SHOVE_TESTS_CHECK_H

#include "support/rng.h"

#include <shove/shove.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static inline void check_near(double got, double want, double within, const char *what,
                              const char *file, int line) {
    if (fabs(got - want) <= within) return;
    print_error("%s is %.9g, want %.9g within %g\n", what, got, want, within);
    _fail(file, line);
}

static inline void check_vec3_near(shove_vec3 got, shove_vec3 want, double within, const char *what,
                                   const char *file, int line) {
    if (fabs((double)got.x - want.x) <= within && fabs((double)got.y - want.y) <= within &&
        fabs((double)got.z - want.z) <= within)
        return;
    print_error("%s is (%.9g, %.9g, %.9g), want (%.9g, %.9g, %.9g) within %g\n", what, got.x, got.y,
                got.z, want.x, want.y, want.z, within);
    _fail(file, line);
}

static inline void check_status(int64_t got, shove_status want, const char *what, const char *file,
                                int line) {
    if (got == want) return;
    print_error("%s gave %d (%s), want %d\n", what, (int)got, shove_status_text((int32_t)got),
                want);
    _fail(file, line);
}

#define assert_near(got, want, within) check_near(got, want, within, #got, __FILE__, __LINE__)
#define assert_vec3_near(got, want, within)                                                        \
    check_vec3_near(got, want, within, #got, __FILE__, __LINE__)
#define assert_status(call, want) check_status(call, want, #call, __FILE__, __LINE__)
#define assert_ok(call) assert_status(call, SHOVE_OK)

#endif
