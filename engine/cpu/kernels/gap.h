/* The squared distance that decides: eight interleaved sums, a fixed tree, then the last columns
 * in order. No vector width changes that order. */
#pragma once

#include "cpu/kernels/vectors.h"

#define GAP_SUMS 8

ALWAYS_INLINE double gap_of(const double *a, const double *a_offset, const double *b,
                            const double *b_offset, gint64 dimensions, int offsets)
{
    double total = 0;
    gint64 k = 0;
    if (dimensions >= GAP_SUMS) {
        Doubles sums[GAP_SUMS / DOUBLE_LANES] = {0};
        for (; k + GAP_SUMS <= dimensions; k += GAP_SUMS) {
            UNROLLED
            for (gint64 v = 0; v < GAP_SUMS / DOUBLE_LANES; v++) {
                gint64 at = k + v * DOUBLE_LANES;
                Doubles step = load_doubles(a + at) - load_doubles(b + at);
                if (offsets == 1)
                    step += load_doubles(a_offset + at);
                if (offsets == 2)
                    step += load_doubles(a_offset + at) - load_doubles(b_offset + at);
                sums[v] += step * step;
            }
        }
        double s[GAP_SUMS];
        memcpy(s, sums, sizeof s);
        total = ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
    }
    for (; k < dimensions; k++) {
        double step = a[k] - b[k];
        if (offsets > 0)
            step += offsets == 1 ? a_offset[k] : a_offset[k] - b_offset[k];
        total += step * step;
    }
    return total;
}

static double squared_gap(const double *a, const double *a_offset, const double *b,
                          const double *b_offset, gint64 dimensions)
{
    if (a_offset != NULL && b_offset != NULL)
        return gap_of(a, a_offset, b, b_offset, dimensions, 2);
    if (a_offset != NULL)
        return gap_of(a, a_offset, b, NULL, dimensions, 1);
    if (b_offset != NULL)
        return gap_of(b, b_offset, a, NULL, dimensions, 1);
    return gap_of(a, NULL, b, NULL, dimensions, 0);
}
