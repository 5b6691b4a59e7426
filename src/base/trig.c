/* An angle is reduced to quarter turns and a rest of at most an eighth of a turn, whose sine and
 * cosine come from their series in double precision. */
#include "base/trig.h"

#define TRIG_QUARTER_TURN 1.57079632679489661923

/* The angle in quarter turns, less some whole turns. 2 / pi is split into parts of 24 bits, so that
 * each product with a float is exact, and so is dropping its whole turns. */
static double trig_quarters(double angle) {
    static const double parts[] = {0xA2F983p-24,  0x6E4E44p-48,  0x1529FCp-72, 0x2757D1p-96,
                                   0xF534DDp-120, 0xC0DB62p-144, 0x95993Cp-168};
    if (fabs(angle) < 0x1p16) return angle / TRIG_QUARTER_TURN;
    double quarters = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const double product = angle * parts[i];
        quarters += product - 4 * floor(product / 4);
    }
    return quarters;
}

static double trig_sine(double x) {
    const double s = x * x;
    const double tail = 1.0 / 5040 - s * (1.0 / 362880 - s * (1.0 / 39916800));
    return x * (1 - s * (1.0 / 6 - s * (1.0 / 120 - s * tail)));
}

static double trig_cosine(double x) {
    const double s = x * x;
    const double tail = 1.0 / 720 - s * (1.0 / 40320 - s * (1.0 / 3628800));
    return 1 - s * (1.0 / 2 - s * (1.0 / 24 - s * tail));
}

Vec2 trig_direction(float angle) {
    if (!(fabsf(angle) <= FLT_MAX)) return (Vec2){NAN, NAN};
    const double size = fabsf(angle);
    const double quarters = trig_quarters(size);
    const uint32_t whole = (uint32_t)(quarters + 0.5);
    double rest = (quarters - whole) * TRIG_QUARTER_TURN;
    /* Two roundings cover an angle that was computed, as 3 * pi / 2 or 270 * (pi / 180) is. */
    if (size < 1000 * TRIG_QUARTER_TURN && fabs(rest) <= size * FLT_EPSILON) rest = 0;

    const float c = (float)trig_cosine(rest), s = (float)trig_sine(rest);
    const Vec2 by_quarter[4] = {{c, s}, {0 - s, c}, {0 - c, 0 - s}, {s, 0 - c}};
    const Vec2 direction = by_quarter[whole % 4];
    static const float signs[2] = {1, -1}; /* a branch would be a guess */
    return (Vec2){direction.x, 0 + signs[angle < 0] * direction.y};
}

/* Halving the angle twice leaves a tangent of at most 0.2, whose series is short. */
double trig_angle(double x, double y) {
    const double length = sqrt(x * x + y * y);
    if (length == 0) return 0;
    double tangent = y / (length + fabs(x));
    for (uint32_t i = 0; i < 2; i++) tangent /= 1 + sqrt(1 + tangent * tangent);
    const double s = tangent * tangent;
    const double tail = 1.0 / 7 - s * (1.0 / 9 - s * (1.0 / 11 - s * (1.0 / 13)));
    const double angle = 8 * tangent * (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * tail)));
    return x >= 0 ? angle : (y < 0 ? -2 : 2) * TRIG_QUARTER_TURN - angle;
}
