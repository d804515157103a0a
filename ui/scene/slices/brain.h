/* What slices need of a result whose rows are voxels. It is made once, off the main thread, so that
 * a frame costs what the screen holds, whatever the cut. */
#pragma once

#include "core/fmri.h"
#include "ui/scene/cut.h"
#include <gio/gio.h>

typedef struct {
    CopResult *result;
    const CopVolume *volume;
    CopOrientation orientation;
    gint32 *rows; /* at each position of the grid, or -1 */

    /* Any cluster is a run of places in this order. */
    gint64 *order, *places;
    CopDendrogram *dendrogram; /* NULL without a tree */
    CopCut *fixed_cut;         /* of labels with no tree; else NULL */
    gint64 own_clusters;       /* in the result; 1 if it is not cut */
    gint64 fewest_clusters;    /* that the tree can be cut into */

    gint64 low[3], high[3]; /* the indices that are drawn; `high` is past the last */
    double black, white;    /* the mean image's range */
    double *running_sums, *running_counts;
} CopBrain;

CopBrain *cop_brain_new(CopResult *result, GCancellable *cancellable, GError **error);
void cop_brain_free(CopBrain *brain);

/* Gives the mean time course of the rows at `size` places from `first`, in a time that does not
 * grow with their number. */
void cop_brain_average(const CopBrain *brain, gint64 first, gint64 size, double *means);

/* Returns the one of `rows` that lies nearest to their middle; `rows` is NULL for all. O(count). */
gint64 cop_brain_find_central(const CopBrain *brain, const gint64 *rows, gint64 count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopBrain, cop_brain_free)
