/* Points in f64, with the way to measure between two of them. */
#pragma once

#include <glib.h>

typedef enum {
    COP_MEASURE_SQUARES, /* the sum of squared differences */
    COP_MEASURE_EUCLIDEAN,
    COP_MEASURE_CITYBLOCK,
    COP_MEASURE_CHEBYSHEV,
    COP_MEASURE_MINKOWSKI,
    /* Only with missing values. Without, these three are COP_MEASURE_SQUARES on unit rows. */
    COP_MEASURE_COSINE,
    COP_MEASURE_CORRELATION,
    COP_MEASURE_SPEARMAN,
} CopMeasureKind;

/* With missing values, only the columns that both points have count, and sums are scaled up to
 * the full length. The measure is NaN where that leaves it undefined. */
typedef struct {
    CopMeasureKind kind;
    gint64 dimensions;
    double exponent; /* COP_MEASURE_MINKOWSKI */
    gboolean has_missing;
} CopMeasure;

typedef struct {
    CopMeasure measure;
    gint32 count;
    const double **rows;
} CopPoints;

/* Complete points that lie one after another. */
typedef struct {
    const double *values;
    gint32 count;
    gint64 dimensions;
} CopRows;

static inline const double *cop_rows_at(const CopRows *rows, gint64 index)
{
    return rows->values + index * rows->dimensions;
}

/* Up to here, points are searched with a k-d tree and renumbered so that neighbours lie together.
 */
#define COP_FEW_DIMENSIONS 6

static inline gboolean cop_measure_is_euclidean(const CopMeasure *measure)
{
    return measure->kind <= COP_MEASURE_EUCLIDEAN && !measure->has_missing;
}
