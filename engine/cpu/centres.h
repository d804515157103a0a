/* The CPU device's primitives for k-means and k-harmonic means. */
#pragma once

#include "cpu/cpu.h"

CopAssigner *cop_cpu_assigner_new(const CopRows *points, gint32 k, double span, CopContext *context,
                                  GError **error);
double cop_cpu_assigner_bytes(double count, double dimensions, double k, int threads);

/* dense-assigner.c: for centres that suit it. `scale` makes every step shorter than 1 in each
 * column. */
CopAssigner *cop_dense_assigner_new(const CopRows *points, gint32 k, double scale,
                                    CopContext *context, GError **error);

#define COP_DENSE_MOST_WORK 320
#define COP_DENSE_MOST_COLUMNS 24

static inline gboolean cop_dense_assigner_suits(double dimensions, double k)
{
    return dimensions <= COP_DENSE_MOST_COLUMNS && k * (dimensions + 4) <= COP_DENSE_MOST_WORK;
}

/* Of a sum of products in f32, with room for the roundings around it. */
static inline float cop_rank_error_rate(gint64 dimensions)
{
    return 1.02f * (float)(dimensions + 16) * 0x1p-24f;
}

static inline float cop_rank_underflow(gint64 dimensions)
{
    return (float)dimensions * 0x1p-118f;
}

gboolean cop_cpu_sum_harmonic(const CopRows *points, CopHarmonicSums *sums, CopContext *context,
                              GError **error);
double cop_cpu_harmonic_bytes(double dimensions, double k, int threads);
