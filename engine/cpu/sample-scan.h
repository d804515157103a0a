/* Measuring a few rows against all of them. */
#pragma once

#include "cpu/cpu.h"

typedef struct CopSampleScan CopSampleScan;
struct CopSampleScan {
    const gint32 *queries;
    gint32 count;
    double cap; /* squared distances above it are of no interest */

    /* Gets the other rows within a query's cap, and returns its cap from then on. Calls for one
     * query come on one thread. A square may differ from the deciding one by its rounding. */
    double (*take)(CopSampleScan *scan, gint32 query, gint32 row, double square);
};

gboolean cop_cpu_scan_sample(const CopRows *points, CopSampleScan *scan, CopContext *context,
                             GError **error);
