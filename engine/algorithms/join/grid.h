/* Building a grid, on coordinates or on distances to reference points. */
#pragma once

#include "core/context.h"
#include "data/cell-grid.h"
#include "data/points.h"

/* Key a of point i is values[i stride + columns[a]]. Those of a near pair differ by at most
 * `width`. */
typedef struct {
    const double *values;
    gint64 stride;
    const gint32 *columns;
    int axes;
    gint32 count;
    double width;
} CopGridKeys;

gboolean cop_grid_build(CopCellGrid *grid, const CopGridKeys *keys, CopContext *context,
                        GError **error);
double cop_grid_bytes(double count);

/* Guesses, from a sample, the share of all pairs that lie in touching cells. */
double cop_grid_guess_share(const CopGridKeys *keys);

/* Returns the columns in order, or by falling variance in a sample. Free it with g_free(). */
gint32 *cop_order_columns(const CopRows *points, gboolean by_variance, GError **error);

/* Returns each point's distance to `count` reference points, each of which is the furthest in a
 * sample from those before it; and adds to `width` what rounding may do to them. */
double *cop_measure_references(const CopRows *points, int count, double *width, CopContext *context,
                               GError **error);
