/* Convex pieces, and what can be asked of one or of two.
 *
 * A piece is a core grown by a radius, or an ellipse. Pieces are never posed: they are stored
 * already turned, and a pair is given by `offset`, the place of a's origin as seen from b's. Small
 * differences are exact in floats, so precision does not fade far from the world's origin. */
#ifndef SHOVE_CONVEX_H
#define SHOVE_CONVEX_H

#include "base/fault.h"
#include "base/quat.h"

typedef enum FormKind {
    /* The core is `core` itself, rounded in all three dimensions. With ENDLESS z it is a rectangle,
     * rounded rectangle, circle, point, or a line or capsule along an axis; otherwise a box3d, a
     * sphere or an upright capsule3d. Nothing follows the head. */
    FORM_BOX,
    /* An outline of `count` points, rounded in its own plane and extruded along `axis`: a polygon,
     * line, cylinder or ramp, or a rounded planar shape with a z range. */
    FORM_PRISM,
    /* The hull of `count` points in space, rounded: a slanted capsule3d, a triangle or a column
     * of terrain. */
    FORM_HULL,
    /* These three are made of convex pieces: see form.h. */
    FORM_COMPOUND,
    FORM_GRID,
    FORM_HEIGHTMAP,
    /* A convex piece again, last because saved worlds hold these numbers: an ellipse in x and y,
     * extruded along z. Its `core` is its bounds, and it has no radius. */
    FORM_ELLIPSE,
    /* Two more, in polyhedron.h: a hull, or a box3d or ramp that is turned off every axis, */
    FORM_POLYHEDRON,
    /* and a cylinder that is. */
    FORM_CYLINDER,
    /* Triangles: see mesh.h. */
    FORM_MESH
} FormKind;

enum {
    FORM_PLANAR = 1,   /* turns only about z */
    FORM_ONE_SIDED = 2 /* a chain's segment that is solid only towards convex_solid_side() */
};

/* The head of a block of geometry. The rest of the block follows it in memory and holds no
 * pointers, so a block can be moved or copied as bytes. Blocks are aligned to 4 bytes. */
typedef struct Form {
    uint8_t kind, flags, axis, count;
    float radius;
    Aabb core; /* bounds before rounding */
} Form;

/* A Form that is one convex piece. */
typedef Form Convex;

/* Room for any convex piece but that of a SHOVE_HULL. */
typedef union ConvexStorage {
    Convex head;
    float floats[12 + 4 * (SHOVE_MAX_CONVEX_POINTS + 8)];
} ConvexStorage;

/* Tight bounds. */
ALWAYS_INLINE Aabb form_bounds(const Form *form) {
    const Vec3 all = vec3_splat(form->radius);
    const Vec3 rounding = form->kind == FORM_PRISM ? vec3_with(all, form->axis, 0) : all;
    return (Aabb){vec3_sub(form->core.min, rounding), vec3_add(form->core.max, rounding)};
}

/* Whether any of its surface is curved. */
ALWAYS_INLINE bool convex_is_round(const Convex *convex) {
    return (convex->radius > 0) | (convex->kind == FORM_ELLIPSE) || convex->kind == FORM_CYLINDER;
}

/* Finds a shape's struct_size and z range sound. */
INTERNAL shove_status shape_check_head(const shove_shape *shape, Fault *fault);

/* Checks a shape's geometry and z range and makes its piece, as a FORM_BOX wherever it can be one.
 * A shape that is valid but needs several pieces gives SHOVE_ERROR_NOT_CONVEX, and so does any
 * hull: see polyhedron_wrap(). */
INTERNAL shove_status convex_from_shape(const shove_shape *shape, ConvexStorage *out, Fault *fault);

/* The bytes in the piece's block, as it is and at most after convex_turn(). */
INTERNAL size_t convex_size(const Convex *convex);
INTERNAL size_t convex_turned_size(const Convex *convex);

typedef struct Turn {
    float cos, sin; /* of its part about z, which is all that a planar piece takes */
    bool mirrored;  /* in x, before turning */
    Quat tilted;    /* the whole turn if there is more to it than that, and otherwise zero */
} Turn;

/* Whole quarter turns come out exact. */
INTERNAL Turn turn_by(float angle, bool mirrored);
INTERNAL Turn turn_of(Quat orientation, bool mirrored);

#define NO_TURN ((Turn){.cos = 1})

ALWAYS_INLINE bool turn_is_none(Turn turn) {
    return turn.cos == 1 && turn.sin == 0 && !turn.mirrored && !quat_is_tilted(turn.tilted);
}

/* All that it does, mirroring too. */
INTERNAL Basis turn_basis(Turn turn);

/* Gives the simplest kind that holds the piece as it is turned. `out` has convex_turned_size()
 * bytes. */
INTERNAL void convex_turn_by(const Convex *convex, const Turn *turn, Convex *out);

ALWAYS_INLINE void convex_turn(const Convex *convex, Turn turn, Convex *out) {
    convex_turn_by(convex, &turn, out);
}

INTERNAL Vec3 convex_solid_side(const Convex *segment);

/* How far the piece extends from its origin along a unit direction. Exact along an axis. */
INTERNAL float convex_reach(const Convex *convex, Vec3 direction);

typedef struct Gap {
    float distance; /* negative: the depth of the overlap */
    Vec3 normal;    /* the way out for a; exactly along an axis on a face that is */
    bool curved;    /* the normal would change if a slid a little */
} Gap;

/* The true signed distance, apart or overlapping. */
INTERNAL Gap convex_gap(const Convex *a, const Convex *b, Vec3 offset);

/* A point in the middle of where the two touch or overlap along `normal`, on b's surface and
 * relative to b's origin. */
INTERNAL Vec3 convex_contact_point(const Convex *a, const Convex *b, Vec3 offset, Vec3 normal);

/* Whether all of `inner`, whose origin is at `offset`, is inside `outer` or on its surface. */
INTERNAL bool convex_contains(const Convex *outer, const Convex *inner, Vec3 offset);

/* What a sweep met, in the order that breaks ties. */
typedef enum Feature {
    FEATURE_INSIDE, /* it began more than the tolerance deep; the normal is the shortest way out */
    FEATURE_FACE,   /* a flat face, well inside its edges */
    FEATURE_CURVE,  /* a rounded part */
    FEATURE_CORNER, /* within the tolerance of several faces; the normal is that of the one which
                       opposes the move least, so a body that skims a seam stays on top */
    FEATURE_CLEAR   /* nothing, as a plane shows: see kernel_sweep() */
} Feature;

typedef struct Impact {
    float fraction; /* where the two first touch, from 0 to 1 */
    Vec3 normal;
    Feature feature;
} Impact;

/* What a quick way makes of a sweep or a ray. */
typedef enum Verdict { VERDICT_MISS, VERDICT_HIT, VERDICT_UNSURE } Verdict;

/* Moves a by `move`. It hits only if its path goes more than `tolerance` deep into b, so sliding
 * along a face that it touches, or past a corner, is a miss. A start that is inside always hits.
 * A pair with no depth, such as a point and a line, hits by crossing and stops a tolerance short.
 */
INTERNAL bool convex_sweep(const Convex *a, const Convex *b, Vec3 offset, Vec3 move,
                           float tolerance, Impact *impact);

/* convex_contact_point() for a sweep that hit. `offset` is where it did. */
INTERNAL Vec3 convex_impact_point(const Convex *a, const Convex *b, Vec3 offset,
                                  const Impact *impact);

#endif
