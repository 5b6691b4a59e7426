/* The choices that make a layer: which entries it takes, and its cells. They rest on a small sample
 * and on how crowded a trial left the buckets. A poor choice costs time, and never a result. */
#ifndef SHOVE_PLAN_H
#define SHOVE_PLAN_H

#include "broadphase/layer.h"

enum { PLAN_SAMPLES = 15 };

/* The entries that a layer takes: those of these sizes, and perhaps only of the pivot's filter. */
typedef struct Intake {
    uint32_t pivot; /* the row of one of them */
    float least[3], most[3];
    bool by_filter;
} Intake;

typedef struct Plan {
    Intake intake;
    uint32_t samples[PLAN_SAMPLES]; /* rows */
    bool for_pairs;
    bool mixed;       /* the intake leaves out some of the samples */
    float spread[3];  /* about how far most of the entries extend */
    uint32_t shrinks; /* the times that the cells were made smaller */
} Plan;

/* Whether an intake from plan_begin() takes every entry of a layer. */
INTERNAL bool intake_takes(const Intake *intake, const Layer *layer);

/* Takes the entries from `first` on that are not much larger than a typical one. */
INTERNAL Plan plan_begin(const Index *index, uint32_t first, bool for_pairs);

/* Takes only those that are much like the typical one on every axis. */
INTERNAL void plan_narrow(Plan *plan, const Index *index);

/* Gives the layer, which has been measured, its first lattice. */
INTERNAL void plan_lattice(Plan *plan, const Index *index, Layer *layer);

/* Gives it a finer one. `crowding` is the mean number of entries that share an entry's bucket.
 * False if there is none. */
INTERNAL bool plan_refine(Plan *plan, const Index *index, Layer *layer, float crowding);

#endif
