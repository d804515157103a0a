/* The clusters of constrained Ward: their means, and whom they touch. A region is a node: a row, or
 * rows + i for the one made by merge i. */
#pragma once

#include "algorithms/hac/steps.h"
#include "algorithms/hac/voxel-graph.h"
#include "data/matrix.h"
#include "parallel/device.h"

typedef struct {
    double gap; /* the squared distance between the means; only a lower bound unless exact */
    gint32 node;
    gboolean is_exact;
} CopBorder;

typedef struct {
    CopBorder *borders; /* with the regions that it touched when it was made */
    double *mean;       /* NULL while it is a row's */
    gint32 border_count;
    gint32 size, name;
    gint32 nearest; /* the border with the least value */
    gint32 place;   /* among the borders of the region that last came to touch it */
} CopRegion;

typedef struct {
    const CopMatrix *matrix;
    const double *values; /* the rows in f64, or NULL to read the matrix's f32 */
    gint32 rows;
    gint64 dimensions;
    CopContext *context;

    gint32 count;
    CopRegion *regions;
    gint32 *parents; /* a living region's is itself */
    CopBorder *first_borders;
    double *pool, **spare_means;
    gint64 pool_used, spare_count;
    double *scratch; /* two rows for each thread */
} CopRegions;

/* Makes a region of each row, but one of touching rows that are equal, which it adds to `steps`.
 * The first five members must be set. Clear the regions also after a failure. */
gboolean cop_regions_init(CopRegions *self, const CopVoxelGraph *graph, CopSteps *steps,
                          GError **error);
void cop_regions_clear(CopRegions *self);
double cop_regions_bytes(double rows, double dimensions, int neighbours, int threads);

/* The living region that holds `node`. */
gint32 cop_regions_find(CopRegions *self, gint32 node);

/* `slot`, 0 or 1, names the thread's room that a row in f32 is widened into. */
const double *cop_regions_mean(const CopRegions *self, gint32 node, int slot);
void cop_regions_prefetch(const CopRegions *self, gint32 node);

/* Makes the last region of two whose means are `gap` apart, squared. */
gboolean cop_regions_merge(CopRegions *self, gint32 a, gint32 b, double gap, GError **error);
