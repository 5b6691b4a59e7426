/* Which contacts a move that took a shortcut makes, and in what order: just those that the general
 * slide or walk would have noted. */
#ifndef SHOVE_MOVE_NOTES_H
#define SHOVE_MOVE_NOTES_H

#include "world/post.h"
#include "world/shortcuts.h"

/* The shape of a face that stopped entry i, or NONE. */
ALWAYS_INLINE uint32_t face_shape(Shortcuts *shortcuts, const Moves *moves, uint32_t i,
                                  uint32_t vote) {
    const Rows *rows = &shortcuts->world->dynamic;
    const uint32_t row = moves->first + i, walls = rows->walls[row];
    if (!(vote & walls) || vote == walls || (vote == shortcuts->floor && !(walls & ROOM_POST)))
        return rows->host[row];
    const Vec3 end = move_stop(moves, i);
    return room_find_wall(shortcuts->world, row, vote, &end,
                          &shortcuts->last_walls[vote_index(vote)]);
}

/* For entry i, which flat faces stopped. False if only the general way can tell what it met; it
 * then notes again whatever these did. */
INTERNAL bool move_note(Shortcuts *shortcuts, const Moves *moves, uint32_t i);
INTERNAL bool walk_note(Shortcuts *shortcuts, const Moves *moves, uint32_t i);

/* For POST_EDGE. */
INTERNAL void edge_note(World *world, const PostMove *move);

#endif
