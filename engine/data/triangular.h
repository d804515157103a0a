/* Numbering the cells of a lower triangle by triangular numbers, so that two nested loops become
 * one (Angeletti, Bonny and Koko 2019, algorithms 2 to 4). Everything counts from 0. With side 4:
 *
 *     row-wise    column-wise    strict
 *     0           0              .
 *     1 2         1 4            0 .
 *     3 4 5       2 5 7          1 3 .
 *     6 7 8 9     3 6 8 9        2 4 5 .
 *
 * The strict numbering is SciPy's condensed order. Sides may reach 2^31. */
#pragma once

#include "core/internal.h"

typedef enum {
    COP_NUMBERING_ROW_WISE,
    COP_NUMBERING_COLUMN_WISE,
    COP_NUMBERING_STRICT,
} CopNumbering;

typedef struct {
    gint64 row, column; /* column <= row */
} CopTriangularCell;

COP_INTERNAL gint64 cop_triangular_count(CopNumbering numbering, gint64 side);

/* These two are inverses, and cost O(1). */
COP_INTERNAL CopTriangularCell cop_triangular_cell(CopNumbering numbering, gint64 side,
                                                   gint64 index);
COP_INTERNAL gint64 cop_triangular_index(CopNumbering numbering, gint64 side,
                                         CopTriangularCell cell);
