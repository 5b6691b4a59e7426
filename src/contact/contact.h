/* The one record of a contact, between two movable bodies or one and an immovable.
 *
 * It is a plane that the two must keep to either side of. Between movables, every pair of pieces
 * that the broadphase finds has one, touching or not: while the plane shows them to be apart, they
 * are, and once it does not, they are measured again. A contact that has pushed keeps its plane for
 * the rest of the step. */
#ifndef SHOVE_CONTACT_RECORD_H
#define SHOVE_CONTACT_RECORD_H

#include "motion/travel.h"

typedef enum ContactFlag {
    CONTACT_TOUCHING = 1 << 0, /* as last measured; with an immovable, as the mover last ended */
    CONTACT_PRESSED = 1 << 1,  /* it has pushed, or borne weight, and is reported */
    CONTACT_CURVED = 1 << 2,
    CONTACT_SOFT = 1 << 3,    /* both are round where they meet, and may be left overlapping */
    CONTACT_FAST = 1 << 4,    /* only a sweep could have found it */
    CONTACT_LATER = 1 << 5,   /* it waits until what either body entered first has pushed */
    CONTACT_ALLOWED = 1 << 6, /* by one-way surfaces and the callback */
    CONTACT_DEAD = 1 << 7,    /* by them; or it is a crusher that has given way */
    CONTACT_REPORT_ONLY = 1 << 8,
    CONTACT_STOPS_A = 1 << 9, /* the other did not give way */
    CONTACT_STOPS_B = 1 << 10,
    CONTACT_SKIRTED = 1 << 11, /* one went round the other, so their straight paths mean nothing */
    CONTACT_EASED = 1 << 12 /* it has pushed, aslant, with nothing behind either: see SOFT_PIXELS */
} ContactFlag;

typedef struct Contact {
    Vec normal;       /* the way that `a` must move */
    float distance;   /* between their positions along it, when they are flush */
    uint32_t row[2];  /* of a and b; b is NONE for an immovable */
    uint32_t next[2]; /* in each row's list, or NONE */
    uint16_t flags;
    uint16_t measured; /* the sum of its rows' moves at the time */
    /* For an immovable, its Touch. Otherwise its ContactPieces, or NONE if each row has just one.
     */
    uint32_t detail;
    float depth; /* as it was first pressed */
    float entry; /* the fraction of the step at which they met; at the end, their closing speed */
} Contact;

typedef struct ContactPieces {
    const Convex *convex[2];
    uint32_t shape[2];
    float width; /* the least of either */
} ContactPieces;

/* Two pieces that are to have a contact. */
typedef struct Candidate {
    Pair pair;
    uint32_t detail; /* as the contact's */
} Candidate;

ALWAYS_INLINE Contact *contact_at(const Motions *motions, uint32_t index) {
    return WORK_ITEMS(motions->work, SCRATCH_CONTACTS, Contact) + index;
}

ALWAYS_INLINE uint32_t contact_count(const Motions *motions) {
    return WORK_COUNT(motions->work, SCRATCH_CONTACTS, Contact);
}

ALWAYS_INLINE bool contact_is_wall(const Contact *contact) { return contact->row[1] == NONE; }

ALWAYS_INLINE Touch *contact_touch(const Motions *motions, const Contact *wall) {
    return WORK_ITEMS(motions->work, SCRATCH_TOUCHES, Touch) + wall->detail;
}

/* Which of the two a row is. */
ALWAYS_INLINE uint32_t contact_side(const Contact *contact, uint32_t row) {
    return contact->row[1] == row;
}

/* Walks a row's contacts: for (at = motion->first_contact; at != NONE; at = contact_after(...)) */
ALWAYS_INLINE uint32_t contact_after(const Motions *motions, uint32_t index, uint32_t row) {
    const Contact *contact = contact_at(motions, index);
    return contact->next[contact_side(contact, row)];
}

/* Those with movables end at `first_wall`. This walks on from there. */
ALWAYS_INLINE uint32_t wall_after(const Motions *motions, uint32_t index) {
    return contact_at(motions, index)->next[0];
}

ALWAYS_INLINE Vec contact_normal(const Contact *contact, uint32_t side) {
    return vec_flipped(contact->normal, side);
}

ALWAYS_INLINE Vec contact_offset(const Motions *motions, const Contact *pair) {
    return vec_sub(motions->of[pair->row[0]].position, motions->of[pair->row[1]].position);
}

ALWAYS_INLINE float pair_depth(const Motions *motions, const Contact *pair) {
    return pair->distance - vec_dot(pair->normal, contact_offset(motions, pair));
}

/* The same, as the step began. */
ALWAYS_INLINE float pair_start_depth(const Motions *motions, const Contact *pair) {
    return pair->distance - vec_dot(pair->normal, vec_sub(motion_start(motions, pair->row[0]),
                                                          motion_start(motions, pair->row[1])));
}

/* How far through the plane they are now. */
ALWAYS_INLINE float contact_depth(const Motions *motions, const Contact *contact) {
    if (contact_is_wall(contact))
        return plane_depth(contact_touch(motions, contact)->plane,
                           motions->of[contact->row[0]].position);
    return pair_depth(motions, contact);
}

/* A knot may draw two bodies that have pushed on a slant a little apart again. */
ALWAYS_INLINE bool contact_is_flush(const Motions *motions, const Contact *contact,
                                    float tolerance) {
    const float depth = contact_depth(motions, contact);
    return depth >= -2 * tolerance ||
           ((contact->flags & CONTACT_PRESSED) && !contact_is_wall(contact) &&
            !is_along_axis(contact->normal) &&
            depth >= -SLIGHT_PIXELS * motions->world->def.pixel_size);
}

/* The positions at which one side is flush with the other as that lies now. */
ALWAYS_INLINE Plane contact_plane(const Motions *motions, const Contact *contact, uint32_t side) {
    if (contact_is_wall(contact)) return contact_touch(motions, contact)->plane;
    const Vec normal = contact_normal(contact, side);
    return (Plane){
        normal, vec_along(motions->of[contact->row[1 - side]].position, normal, contact->distance)};
}

ALWAYS_INLINE float motion_tolerance(const Motions *motions, uint32_t row) {
    return motions->of[row].tolerance;
}

ALWAYS_INLINE void contact_press(Contact *contact, float depth) {
    if (!(contact->flags & CONTACT_PRESSED)) contact->depth = maxf(depth, 0);
    contact->flags |= CONTACT_PRESSED | CONTACT_TOUCHING;
}

ALWAYS_INLINE bool contact_stops(const Contact *contact, uint32_t side) {
    return contact->flags & (CONTACT_STOPS_A << side);
}

/* Has it stop one side outright. */
ALWAYS_INLINE void contact_stop(const Motions *motions, Contact *contact, uint32_t side) {
    contact->flags |= (uint16_t)(CONTACT_STOPS_A << side);
    motions->of[contact->row[side]].flags |= MOTION_BEARS | MOTION_STOPPED;
}

/* contact.c: makes contacts of the touches that a row's mover has listed, from `first` on. They
 * take over from its earlier ones. */
INTERNAL void contacts_add_touches(const Motions *motions, uint32_t row, uint32_t first);

/* Makes the contacts of two rows, unless `again` and they have them. They are yet to be measured.
 */
INTERNAL void contacts_add_pair(const Motions *motions, Pair pair, bool again);

/* Replaces SCRATCH_CANDIDATES by those of a list of pairs that have no contacts. */
INTERNAL void candidates_list(const Motions *motions, const Pair *pairs, uint32_t count);

/* clumps.c: drops most of those that are within a clump. Returns whether there were any. */
INTERNAL bool candidates_thin(const Motions *motions);

/* Makes and measures the contacts from `first_pair` on, which are blank, from as many candidates.
 */
INTERNAL void contacts_fill(const Motions *motions, const Candidate *candidates);

/* Lists the contacts between movables that have any of these flags, in SCRATCH_CHOSEN. Returns how
 * many. */
INTERNAL uint32_t contacts_choose(const Motions *motions, uint32_t flags);

/* Room in SCRATCH_CHOSEN for every contact from `first_pair` on, or null. */
INTERNAL uint32_t *contacts_chosen(const Motions *motions);

ALWAYS_INLINE uint32_t contact_shape(const Motions *motions, const Contact *pair, uint32_t side) {
    if (pair->detail == NONE) return motions->world->movables.shape[pair->row[side]];
    return WORK_ITEMS(motions->work, SCRATCH_PIECES, ContactPieces)[pair->detail].shape[side];
}

/* Of what lies on a contact's other side. */
ALWAYS_INLINE Material contact_material(const Motions *motions, const Contact *contact,
                                        uint32_t side) {
    if (contact_is_wall(contact)) return contact_touch(motions, contact)->material;
    const World *world = motions->world;
    return (Material){row_surface(world, &world->movables, contact->row[1 - side],
                                  contact_shape(motions, contact, 1 - side)),
                      NULL};
}

ALWAYS_INLINE const Convex *contact_convex(const Motions *motions, const Contact *pair,
                                           uint32_t side) {
    if (pair->detail != NONE)
        return WORK_ITEMS(motions->work, SCRATCH_PIECES, ContactPieces)[pair->detail].convex[side];
    return heap_at(&motions->world->heap, motions->of[pair->row[side]].piece);
}

/* One side's piece, where it is now. */
ALWAYS_INLINE void contact_place(const Motions *motions, const Contact *pair, uint32_t side,
                                 Placed *placed) {
    const uint32_t row = pair->row[side];
    row_place(motions->world, &motions->world->movables, row, contact_shape(motions, pair, side),
              contact_convex(motions, pair, side), vec3_of(motions->of[row].position), placed);
}

/* The largest bounce of a pair's two sides. */
INTERNAL float contact_bounce(const Motions *motions, const Contact *pair);

/* As the game is told of it. */
INTERNAL void contact_describe(const Motions *motions, const Contact *pair, float depth,
                               float speed, shove_contact *contact);

/* narrowphase.c: measures the contacts from `first` on, which are all between movables. */
INTERNAL void contacts_measure(const Motions *motions, uint32_t first);

/* Has one-way surfaces and the callback decide about two that touch. */
INTERNAL void contact_judge(const Motions *motions, Contact *pair, float depth);

/* Measures one again, as if a had gone from one offset from b to another. */
INTERNAL void contact_measure_from(const Motions *motions, Contact *pair, Vec from, Vec offset);

/* The same for their moves so far. */
ALWAYS_INLINE void contact_measure(const Motions *motions, Contact *pair) {
    contact_measure_from(
        motions, pair,
        vec_sub(motion_start(motions, pair->row[0]), motion_start(motions, pair->row[1])),
        contact_offset(motions, pair));
}

/* Brings a pair up to date if its plane no longer shows it to be more than `gap` apart. Returns its
 * depth if it then touches and may push, and otherwise -ENDLESS. */
ALWAYS_INLINE float contact_refresh(const Motions *motions, Contact *pair, float gap) {
    float depth = pair_depth(motions, pair);
    if (depth < -gap || (pair->flags & (CONTACT_DEAD | CONTACT_LATER))) return -ENDLESS;
    if (!(pair->flags & CONTACT_PRESSED) &&
        pair->measured != motions->of[pair->row[0]].moves + motions->of[pair->row[1]].moves) {
        contact_measure(motions, pair);
        depth = pair_depth(motions, pair);
    }
    return (pair->flags & (CONTACT_TOUCHING | CONTACT_DEAD)) == CONTACT_TOUCHING ? depth : -ENDLESS;
}

#endif
