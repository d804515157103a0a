/* The squared distance that decides: eight interleaved sums and a fixed tree, an order that no
 * vector width changes. Fewer than eight columns are summed one after another. */
#pragma once

#include "cpu/kernels/vectors.h"

#define GAP_SUMS 8

typedef struct {
    const double *a, *a_offset, *b, *b_offset;
    int offsets; /* how many of the two are there, that of `a` first */
} Gap;

ALWAYS_INLINE double short_gap(Gap gap, gint64 dimensions)
{
    double total = 0;
    for (gint64 k = 0; k < dimensions; k++) {
        double step = gap.a[k] - gap.b[k];
        if (gap.offsets > 0)
            step += gap.offsets == 1 ? gap.a_offset[k] : gap.a_offset[k] - gap.b_offset[k];
        total += step * step;
    }
    return total;
}

ALWAYS_INLINE Doubles squared_steps(Gap gap, gint64 at)
{
    Doubles step = load_doubles(gap.a + at) - load_doubles(gap.b + at);
    if (gap.offsets == 1)
        step += load_doubles(gap.a_offset + at);
    if (gap.offsets == 2)
        step += load_doubles(gap.a_offset + at) - load_doubles(gap.b_offset + at);
    return step * step;
}

ALWAYS_INLINE double gap_of(Gap gap, gint64 dimensions)
{
    static const double counted[2 * GAP_SUMS] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};
    if (dimensions < GAP_SUMS)
        return short_gap(gap, dimensions);

    /* The last eight columns overlap the whole blocks; only those that are left over count. */
    Doubles sums[GAP_SUMS / DOUBLE_LANES];
    gint64 whole = (dimensions - 1) / GAP_SUMS * GAP_SUMS;
    UNROLLED
    for (gint64 lane = 0; lane < GAP_SUMS; lane += DOUBLE_LANES)
        sums[lane / DOUBLE_LANES] = squared_steps(gap, dimensions - GAP_SUMS + lane) *
                                    load_doubles(counted + (dimensions - whole) + lane);
    for (gint64 k = 0; k < whole; k += GAP_SUMS) {
        UNROLLED
        for (gint64 lane = 0; lane < GAP_SUMS; lane += DOUBLE_LANES)
            sums[lane / DOUBLE_LANES] += squared_steps(gap, k + lane);
    }
    double s[GAP_SUMS];
    memcpy(s, sums, sizeof s);
    return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
}

static double squared_gap(const double *a, const double *a_offset, const double *b,
                          const double *b_offset, gint64 dimensions)
{
    if (a_offset != NULL && b_offset != NULL)
        return gap_of((Gap){a, a_offset, b, b_offset, 2}, dimensions);
    if (a_offset != NULL)
        return gap_of((Gap){a, a_offset, b, NULL, 1}, dimensions);
    if (b_offset != NULL)
        return gap_of((Gap){b, b_offset, a, NULL, 1}, dimensions);
    return gap_of((Gap){a, NULL, b, NULL, 0}, dimensions);
}
