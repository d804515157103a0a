/* The part of the matrix that one run fills: a row for each voxel and a column for each scan. */
#pragma once

#include <coppice/matrix.h>

typedef struct {
    CopType type;
    void *values; /* of the whole matrix */
    gint64 rows, stride;
    gint64 first, scans; /* this run's columns */
} CopSeries;

static inline double cop_series_get(const CopSeries *series, gint64 row, gint64 scan)
{
    const gint64 position = row * series->stride + series->first + scan;
    return series->type == COP_TYPE_F32 ? ((const float *)series->values)[position]
                                        : ((const double *)series->values)[position];
}

static inline void cop_series_set(const CopSeries *series, gint64 row, gint64 scan, double value)
{
    const gint64 position = row * series->stride + series->first + scan;
    if (series->type == COP_TYPE_F32)
        ((float *)series->values)[position] = (float)value;
    else
        ((double *)series->values)[position] = value;
}
