/* The parts of matrices that only Coppice's own code uses. */
#pragma once

#include "data/names.h"
#include <coppice/matrix.h>

gsize cop_type_size(CopType type);

/* Returns a matrix that takes over `values`, which come from cop_alloc(), and references the names,
 * either of which may be NULL. */
CopMatrix *cop_matrix_new_take(CopType type, gint64 rows, gint64 columns, void *values,
                               CopNames *row_names, CopNames *column_names);

/* Likewise in f64, for values that start `offset` into `block`. Its statistics take `threads`. */
CopMatrix *cop_matrix_new_within(double *block, gint64 offset, gint64 rows, gint64 columns,
                                 CopNames *row_names, CopNames *column_names, int threads);

/* Returns a matrix with the same values, shared, under other names. */
CopMatrix *cop_matrix_rename(const CopMatrix *matrix, CopNames *row_names, CopNames *column_names);

/* Never NULL. The matrix owns it. */
COP_INTERNAL CopNames *cop_matrix_get_names(const CopMatrix *matrix, CopAxis axis);

COP_INTERNAL gint64 cop_matrix_get_length(const CopMatrix *matrix, CopAxis axis);
COP_INTERNAL double cop_matrix_get_bytes(const CopMatrix *matrix);
COP_INTERNAL double cop_matrix_get(const CopMatrix *matrix, gint64 row, gint64 column);

/* Copies a row into `out`, in f64. */
COP_INTERNAL void cop_matrix_read_row(const CopMatrix *matrix, gint64 row, double *out);

typedef struct {
    gint64 missing;
    gint64 first_infinite;   /* a row-major position, or -1 */
    double minimum, maximum; /* of the values present */
} CopMatrixStats;

/* Gathered once, when the matrix is made. */
COP_INTERNAL const CopMatrixStats *cop_matrix_get_stats(const CopMatrix *matrix);

/* What a memory estimate needs to know of a matrix. */
typedef struct {
    gint64 rows, columns;
    gboolean has_missing;
    CopType type;
    double largest; /* magnitude */
} CopShape;

CopShape cop_matrix_get_shape(const CopMatrix *matrix);

/* Returns the transpose in f64, with the names exchanged. */
CopMatrix *cop_matrix_transpose(const CopMatrix *matrix, GError **error);

/* For messages: `row 12 ("TP53")` or `column 3`, counted from 1. */
COP_INTERNAL char *cop_matrix_describe(const CopMatrix *matrix, CopAxis axis, gint64 index);
