/* Which points lie near which, from coordinates that are laid out [column][point]. */
#pragma once

#include "cpu/kernels/vectors.h"

#if FLOAT_LANES == 16
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#elif FLOAT_LANES == 8
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14
#else
#define EVEN_LANES 0, 2, 4, 6
#endif

/* A bit for each of FLOAT_LANES points from `first`. */
ALWAYS_INLINE guint32 near_lanes(const CopColumns *columns, gint64 dimensions, gint64 from,
                                 gint64 first)
{
    Doubles sums[2] = {0};
    for (gint64 k = 0; k < dimensions; k++) {
        const double *column = columns->values + k * columns->stride;
        UNROLLED
        for (gint64 half = 0; half < 2; half++) {
            Doubles step = column[from] - load_doubles(column + first + half * DOUBLE_LANES);
            sums[half] = k == 0 ? step * step : sums[half] + step * step;
        }
    }
    return lane_bits(__builtin_shufflevector((Ints)(sums[0] <= columns->limit),
                                             (Ints)(sums[1] <= columns->limit), EVEN_LANES));
}

ALWAYS_INLINE int find_near_in(CopColumns columns, gint64 dimensions, CopPositions queries,
                               CopPositions others, CopHit *restrict hits)
{
    int found = 0;
    for (gint32 from = queries.first; from < queries.end; from++) {
        for (gint32 first = MAX(others.first, from + 1); first < others.end;
             first += COP_HIT_SPAN) {
            int count = MIN(others.end - first, COP_HIT_SPAN);
            guint32 mask = 0;
            for (int lane = 0; lane < count; lane += FLOAT_LANES)
                mask |= near_lanes(&columns, dimensions, from, first + lane) << lane;
            mask &= G_MAXUINT32 >> (COP_HIT_SPAN - count);
            hits[found] = (CopHit){from, first, mask};
            found += mask != 0;
        }
    }
    return found;
}

static int find_near(const CopColumns *columns, CopPositions queries, CopPositions others,
                     CopHit *hits)
{
    if (columns->dimensions == 2)
        return find_near_in(*columns, 2, queries, others, hits);
    if (columns->dimensions == 3)
        return find_near_in(*columns, 3, queries, others, hits);
    return find_near_in(*columns, columns->dimensions, queries, others, hits);
}
