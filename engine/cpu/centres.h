/* The CPU device's primitives for k-means and k-harmonic means. */
#pragma once

#include "cpu/cpu.h"

CopAssigner *cop_cpu_assigner_new(const CopRows *points, gint32 k, double span, CopContext *context,
                                  GError **error);
double cop_cpu_assigner_bytes(double count, double dimensions, double k, int threads);

gboolean cop_cpu_sum_harmonic(const CopRows *points, CopHarmonicSums *sums, CopContext *context,
                              GError **error);
double cop_cpu_harmonic_bytes(double dimensions, double k, int threads);
