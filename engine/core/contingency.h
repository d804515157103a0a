/* Comparing two ways of grouping the same rows or columns. */
#pragma once

#include "core/result.h"

/* An axis of a result, grouped by an annotation or, if `annotation` is NULL, by its labels. */
typedef struct {
    const CopResult *result;
    CopAxis axis;
    const char *annotation;
} CopGrouping;

typedef struct {
    gint64 lengths[2]; /* the groups of the first and of the second */
    GStrv titles[2];   /* of those groups */
    gint64 *counts;    /* lengths[0] x lengths[1] */
    gint64 *cells;     /* for each row of the first: its place in `counts`, or -1 */
    gint64 compared;
    gint64 left_out; /* in one result only, or with an empty annotation */
    double adjusted_rand;
} CopContingency;

/* Two results are matched by name if their names differ, and else by position. O(n + cells). */
COP_INTERNAL CopContingency *cop_contingency_new(CopGrouping first, CopGrouping second,
                                                 GError **error);
COP_INTERNAL void cop_contingency_free(CopContingency *contingency);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopContingency, cop_contingency_free)
