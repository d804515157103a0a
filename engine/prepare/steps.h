/* The working copy that the steps of preparation change in place, and their building blocks. */
#pragma once

#include "core/context.h"
#include "core/job.h"
#include "data/matrix.h"

typedef struct {
    const CopMatrix *input;
    CopContext *context;
    double *values;
    gint64 rows, columns;
    gint64 *origins; /* for each row, its row in the input */
    gint64 dropped_constant;
} CopDraft;

typedef struct {
    const char *param; /* that asks for it */
    gboolean (*apply)(const CopJob *job, CopDraft *draft, GError **error);
} CopStep;

/* In their order; ends with an entry that has no parameter. */
extern const CopStep cop_steps[];

/* lines.c: a line is a row or a column. */

/* Of the values present in a line. The sum, the mean and the deviation are of the values times
 * `unit`, a power of two that keeps their squares from overflowing or vanishing. */
typedef struct {
    gint64 count;
    double minimum, maximum;
    double unit;
    double sum;
    double mean, mean_error; /* the mean is their sum */
    double deviation;        /* standard, with divisor n - 1; 0 only if the line is constant */
} CopMoments;

/* x becomes (x * unit - origin - origin_error) / divisor * factor; a missing value, `fill`. */
typedef struct {
    double unit, origin, origin_error, divisor, factor, fill;
} CopLineMap;

/* Returns FALSE if the line cannot be mapped. */
typedef gboolean CopMakeLineMap(const CopMoments *moments, CopLineMap *map);

CopMoments cop_draft_measure_row(const CopDraft *draft, gint64 row);

/* Maps every line of `axis`. Returns the first that could not be mapped, or -1. One thread sums a
 * whole line, in order, so the result is the same for any number of them. */
gint64 cop_draft_map_lines(CopDraft *draft, CopAxis axis, CopMakeLineMap *make);

/* select.c: both keep rows in their order. */

/* Of rows with equal variance, the earlier are kept. */
gboolean cop_draft_keep_most_variable(CopDraft *draft, gint64 count, GError **error);

/* Drops the rows whose present values are all equal; fails if that is every row. */
gboolean cop_draft_drop_constant(CopDraft *draft, GError **error);
