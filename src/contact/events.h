/* The pairs that are reported to be in contact, and the events that they make.
 *
 * A step tells of each contact that it had. A pair that was not known begins, and one that was
 * known and is not told of ends, unless it is parked. Events come in the order of the list, which
 * is state; the table that finds a pair is not. */
#ifndef SHOVE_EVENTS_H
#define SHOVE_EVENTS_H

#include "contact/contact.h"

ALWAYS_INLINE uint32_t reports_count(const Reports *reports) {
    return BUFFER_COUNT(&reports->items, Report);
}

ALWAYS_INLINE Report *report_at(const Reports *reports, uint32_t index) {
    return (Report *)reports->items.data + index;
}

ALWAYS_INLINE uint32_t part_name(const shove_part *part, bool by_shape) {
    if (!by_shape) return id_slot(part->body.bits);
    return id_slot(part->shape.bits) + (uint32_t)part->column * 0x9E3779B9u +
           (uint32_t)part->row * 0x85EBCA6Bu + (uint32_t)part->floor * 0xC2B2AE35u;
}

/* Where a pair's chain begins. The higher name is not mixed, so that bodies which were made one
 * after another, and stand on one level, have their chains side by side. */
ALWAYS_INLINE const uint32_t *reports_chain(const Reports *reports, const shove_contact *contact,
                                            bool by_shape) {
    static const uint32_t empty = NONE;
    const uint32_t a = part_name(&contact->a, by_shape);
    const uint32_t b = part_name(&contact->b, by_shape), low = a < b ? a : b;
    const uint32_t hash = (low * 0x9E3779B9u >> 8) + (a ^ b ^ low);
    if (RARELY(reports->room == 0)) return &empty;
    return (uint32_t *)reports->table.data + (hash & (reports->table.size / sizeof(uint32_t) - 1));
}

/* The index may be NONE. */
ALWAYS_INLINE void report_prefetch(const Reports *reports, uint32_t index) {
    const uintptr_t address = (uintptr_t)reports->items.data + (uintptr_t)index * sizeof(Report);
    PREFETCH((const char *)address);
    PREFETCH((const char *)(address + offsetof(Report, touched)));
}

/* Tells of a contact between bodies that both want to hear of it. A step's first describes the
 * pair, unless a solid one follows a sensor's. */
INTERNAL void world_report(World *world, Workspace *work, const shove_contact *contact);

/* Puts the pairs from `first` on, each of which has an active row as its `a`, in the order of those
 * rows. Those of one row keep their order. */
INTERNAL void reports_sort_from(Reports *reports, const Motions *motions, uint32_t first);

/* Ends a step: turns what was told since the last one into events. */
INTERNAL void reports_publish(const World *world, Workspace *work, Reports *reports);

/* Makes room for this many pairs. Leaves the events alone: the game may be reading them. */
INTERNAL bool reports_make_room(Reports *reports, Memory *memory, uint32_t count);

/* The same, and for their events if the game has none to read. */
INTERNAL bool reports_reserve(Reports *reports, Memory *memory, uint32_t count);

/* Rebuilds the table from the items, for which there must be room. */
INTERNAL void reports_rehash(Reports *reports);

/* Gives SHOVE_ERROR_FORMAT if the pair is there already, or SHOVE_ERROR_MEMORY. */
INTERNAL shove_status reports_add_saved(Reports *reports, Memory *memory, const Report *saved);

/* sensors.c: reports the overlaps that push nothing, and what fast bodies crossed. `platforms`
 * lists the kinematic rows. */
INTERNAL void motions_sense(World *world, const Motions *motions, const uint32_t *platforms,
                            uint32_t platform_count);

#endif
