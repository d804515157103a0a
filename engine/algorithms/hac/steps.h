/* The merges as a plan finds them, and their conversion to SciPy's linkage matrix. */
#pragma once

#include "core/sort.h"
#include "data/tree.h"

/* A cluster's name is its first point. A step holds a value's bits and two names, in order. */
typedef struct {
    gint32 points, count;
    CopKeyed *steps;
} CopSteps;

typedef enum {
    COP_STEPS_IN_ORDER,
    COP_STEPS_CHILDREN_FIRST, /* a reducible linkage's merges, in any such order */
    COP_STEPS_EDGES,          /* a minimum spanning tree's edges, between any two points */
} CopStepsOrder;

static inline void cop_steps_add(CopSteps *steps, gint32 a, gint32 b, double value)
{
    steps->steps[steps->count++] = (CopKeyed){cop_double_bits(value), MIN(a, b), MAX(a, b)};
}

/* Returns the merges with the steps' values as heights, to be freed with g_free(). */
CopMerge *cop_steps_to_merges(CopSteps *steps, CopStepsOrder order, int threads, GError **error);

/* With the steps themselves and the merges. */
#define COP_STEPS_BYTES_PER_POINT (2 * sizeof(CopKeyed) + sizeof(CopMerge) + 12)
