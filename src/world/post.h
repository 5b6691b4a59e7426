/* A shortcut for a simple body beside its room's post, perhaps on a floor: it passes the post,
 * slides along a face, or rolls round an edge. It calls what the general slide calls, in the one
 * order that such a move can take, and declines the rest. */
#ifndef SHOVE_POST_H
#define SHOVE_POST_H

#include "world/planes.h"
#include "world/room.h"

typedef enum PostMet { POST_MISSED, POST_FACE, POST_EDGE, POST_DOUBT } PostMet;

typedef struct PostMove {
    uint32_t row;
    bool feels;
    uint32_t floor; /* the vote of the floor, if the move presses on it */
    Vec3 from, target;
    Vec3 end; /* as far as the floor lets it go, and then as far as the post does */
    /* What it met. An edge's normal is measured again where the move ends. */
    Plane plane;
    Vec3 last_normal;
} PostMove;

/* It changes only the move. */
INTERNAL PostMet post_slide(const World *world, PostMove *move);

/* What POST_EDGE leaves of the velocity. */
INTERNAL Vec3 post_velocity(const World *world, const PostMove *move);

#endif
