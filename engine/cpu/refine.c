/* Measuring candidates one at a time, with the paper's SHORTC and ILP each on or off. */
#include "cpu/join.h"
#include <math.h>

#define SUMS 8

static inline double sum_in_order(const double *a, const double *b, gint64 dimensions, double stop)
{
    double sum = 0;
    for (gint64 k = 0; k < dimensions && sum <= stop; k++)
        sum += (a[k] - b[k]) * (a[k] - b[k]);
    return sum;
}

static inline double total_of(const double sums[SUMS])
{
    return ((sums[0] + sums[4]) + (sums[2] + sums[6])) +
           ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

/* Independent sums, which the processor works on at once; it stops only between groups. */
static inline double sum_in_parallel(const double *a, const double *b, gint64 dimensions,
                                     double stop)
{
    double sums[SUMS] = {0};
    gint64 k = 0;
    for (; k + SUMS <= dimensions; k += SUMS) {
        for (int i = 0; i < SUMS; i++)
            sums[i] += (a[k + i] - b[k + i]) * (a[k + i] - b[k + i]);
        if (stop < INFINITY && total_of(sums) > stop)
            return INFINITY;
    }
    return total_of(sums) + sum_in_order(a + k, b + k, dimensions - k, INFINITY);
}

guint32 cop_refine(const CopJoinTask *task, const double *point, const double *others, int count,
                   guint32 *sure)
{
    gint64 dimensions = task->points.dimensions;
    double doubt = cop_join_doubt(dimensions);
    double above = task->limit * (1 + doubt), below = task->limit * (1 - doubt);
    gboolean stops = (task->optimisations & COP_JOIN_SHORT_CIRCUIT) != 0;
    gboolean is_parallel = (task->optimisations & COP_JOIN_PARALLEL_SUMS) != 0;
    guint32 near = *sure = 0;
    for (int i = 0; i < count; i++) {
        const double *other = others + i * dimensions;
        double sum = is_parallel
                         ? sum_in_parallel(point, other, dimensions, stops ? above : INFINITY)
                         : sum_in_order(point, other, dimensions, stops ? above : INFINITY);
        near |= (guint32)(sum <= above) << i;
        *sure |= (guint32)(sum <= below) << i;
    }
    return near;
}
