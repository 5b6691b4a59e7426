/* What a name, or a property with its value, says about collision.
 *
 * Some words speak wherever they stand: "Collision Mask" collides. Nouns speak only if they are
 * what the name is about: "Stone Walls" are walls, and "Wall Torches" are not. */
#ifndef SHOVE_LEVEL_MARKS_H
#define SHOVE_LEVEL_MARKS_H

#include "level/words.h"

/* Zeroed says nothing. */
typedef struct Mark {
    const Term *term; /* the word that says it */
    Sense sense;      /* SENSE_NONE, or from SENSE_ACTOR on */
    bool platform;    /* platforms are named, whatever else is */
    bool flag;        /* a property says outright whether it collides, and not what it is */
    bool top;         /* it is one-way only for naming its top, so any other side makes it solid */
} Mark;

/* `name` may be null. */
LEVEL_INTERNAL Mark mark_of_name(Loader *loader, const char *name);

/* Free text says something only if it is a name, all of whose words are known. */
LEVEL_INTERNAL Mark mark_of_text(Loader *loader, const char *text);

LEVEL_INTERNAL Mark mark_of_property(Loader *loader, const char *name, const char *value);

static inline Mark mark_stronger(Mark a, Mark b) { return b.sense > a.sense ? b : a; }

/* Whether it says in so many words that the thing collides. */
static inline bool mark_affirms(Mark mark) {
    return mark.sense == SENSE_COLLISION || mark.sense == SENSE_SOLID;
}

/* The same, or that it is a wall or a platform. */
static inline bool mark_is_solid(Mark mark) {
    return mark_affirms(mark) || mark.sense == SENSE_WALL || mark.sense == SENSE_PLATFORM;
}

#endif
