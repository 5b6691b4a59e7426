/* What is solid, and why. No format says, so the answer comes from the caller's rules, then the
 * caller's layers, then conventions: the words that people put in properties, classes and layer
 * names. The nearest word wins: a thing's own before its layer's, and that before its group's. */
#ifndef SHOVE_LEVEL_ROLES_H
#define SHOVE_LEVEL_ROLES_H

#include "level/properties.h"

/* A role and its reason, as in: "the property" "collides". Zeroed is no opinion. */
typedef struct Verdict {
    shove_role role;
    const char *why, *word; /* constants; the word may be null */
} Verdict;

/* Solid is firmer than one-way, that than a sensor, and that than nothing. */
static inline bool role_is_firmer(shove_role a, shove_role b) {
    return a != SHOVE_ROLE_NONE && (b == SHOVE_ROLE_NONE || a < b);
}

/* A layer or a group, with what it takes from the groups around it. */
typedef struct Scope {
    const char *name; /* with its groups */
    const char *class_name;
    Properties properties;
    Verdict verdict;
    bool chosen;    /* by the caller */
    bool scenery;   /* so named, and a tile's shapes alone do not make it solid */
    bool platforms; /* so named, and the class "platform" tells nothing more */
} Scope;

/* A tile, an IntGrid value, an object, an entity, or a shape within a tile. */
typedef struct Subject {
    const char *name, *class_name; /* either may be null */
    const char *const *tags;
    size_t tag_count;
    Properties properties;
    int64_t number;   /* a cell's tile id or value, else -1 */
    bool is_value;    /* of an IntGrid */
    bool has_shapes;  /* drawn for it in a tileset */
    bool one_way_row; /* by its place in a tileset made for collision */
} Subject;

/* All that a shape needs besides its geometry. It has no padding, so its bytes can be a key. */
typedef struct Style {
    shove_role role;
    uint32_t category, tag;
    float friction, bounce, z_min, z_max;
    uint32_t ruled; /* a rule decided, so the shapes within a tile have no say */
} Style;

static inline bool role_same_style(const Style *a, const Style *b) {
    return a->role == b->role && a->category == b->category && a->tag == b->tag &&
           a->friction == b->friction && a->bounce == b->bounce && a->z_min == b->z_min &&
           a->z_max == b->z_max;
}

/* `outer` is null at the top. The strings given need not last. */
LEVEL_INTERNAL Scope role_scope(Loader *loader, const Scope *outer, const char *name,
                                const char *class_name, Properties properties);

/* Whether `choice` is the path itself, or a group that holds it. */
LEVEL_INTERNAL bool role_path_within(const char *path, const char *choice);

/* `style->tag` is the tag to use if no rule gives one. */
LEVEL_INTERNAL Verdict role_decide(const Loader *loader, const Scope *scope, const Subject *subject,
                                   Style *style);

/* The style of one shape within a tile of this style. */
LEVEL_INTERNAL Style role_refine(const Loader *loader, const Scope *scope, const Subject *shape,
                                 Style style);

#endif
