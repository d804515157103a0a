/* The inner loops for distances that are stored, of which there is a set for each precision. Below,
 * a "real" is a number of that precision. Their last bits may differ between instruction sets. */
#pragma once

#include "data/cloud.h"

/* Some columns of some points, to be written as reals, (value - centre) scale, in panels. A panel
 * holds `lanes` points, laid out [column][point]. */
typedef struct {
    const CopCloud *cloud;
    const gint32 *points; /* NULL for those from `first` on */
    gint32 first, count;
    gint64 column;
    gint32 depth;
    const double *centre;
    double scale;
} CopPacking;

typedef struct {
    const void *panels;
    const double *norms; /* squared, over all columns */
    gint32 first, count; /* positions in both */
} CopProductSide;

/* With s the sum of two points' norms, their squared distance is t = s - 2 (their product). It is
 * in doubt if t < ratio s + floor. What is stored is t or its root, times both factors. */
typedef struct {
    double ratio, floor;
    gboolean takes_root;
    double factors[2];
} CopProductRule;

/* Row r gets its columns from starts[r] on, which never falls, at values[offsets[r] + column]. */
typedef struct {
    void *values;
    gint64 *offsets;
    gint32 *starts;
    guint64 *doubts; /* a bit for each pair, and `words` for each row */
    gint64 words;
} CopProductOutput;

/* One slab of columns of a tile. The columns' side starts a panel, and can be read on to the end of
 * its last `width` points. */
typedef struct {
    CopProductSide rows, columns;
    gint64 stride; /* reals from one panel to the next */
    gint32 depth;
    gint32 cached_columns; /* a multiple of `width` */
    gboolean is_first, is_last;
    void *sums; /* carried between slabs */
    const CopProductRule *rule;
    const CopProductOutput *output;
} CopProductSlab;

typedef struct {
    double minimum, maximum, sum;
} CopSurvey;

typedef struct {
    int lanes;
    int height, width; /* of the block of products that is held in registers */

    /* Also adds the squares of what it writes to `norms`, to the end of the last panel. */
    void (*pack)(const CopPacking *packing, void *panels, gint64 stride, double *norms);
    void (*multiply)(const CopProductSlab *slab);

    /* Writes values times both factors as reals, and returns whether any is below `floor`. */
    gboolean (*store)(const double *values, gint32 count, const double factors[2], double floor,
                      void *reals);

    /* A NaN shows only in the sum. */
    CopSurvey (*survey)(const void *reals, gint32 count);

    /* For two points that are given as reals, in f64: the sum of their squared differences, and
     * their largest difference. */
    double (*squared_gap)(const void *a, const void *b, gint64 dimensions);
    double (*widest_gap)(const void *a, const void *b, gint64 dimensions);
} CopStoredKernels;
