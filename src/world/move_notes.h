/* Which contacts a move that took a shortcut makes, and in what order: just those that the general
 * slide or walk would have noted. */
#ifndef SHOVE_MOVE_NOTES_H
#define SHOVE_MOVE_NOTES_H

#include "world/post.h"
#include "world/shortcuts.h"

/* The shape of a face that a row lies against at `place`, or NONE. */
ALWAYS_INLINE uint32_t face_shape(Shortcuts *shortcuts, uint32_t row, uint32_t vote,
                                  const Vec3 *place) {
    const Rows *rows = &shortcuts->world->dynamic;
    const uint32_t walls = rows->walls[row];
    if (!(vote & walls) || vote == walls || (vote == shortcuts->floor && !(walls & ROOM_POST)))
        return rows->host[row];
    return room_find_wall(shortcuts->world, row, vote, place,
                          &shortcuts->last_walls[vote_index(vote)]);
}

/* For entry i, which flat faces stopped. False if only the general way can tell what it met; it
 * then notes again whatever these did. */
INTERNAL bool move_note(Shortcuts *shortcuts, const Moves *moves, uint32_t i);
INTERNAL bool walk_note(Shortcuts *shortcuts, const Moves *moves, uint32_t i);

/* For POST_EDGE. */
INTERNAL void edge_note(World *world, const PostMove *move);

#endif
