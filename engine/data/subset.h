/* Part of a matrix: some of its rows and columns. */
#pragma once

#include "data/matrix.h"

/* Positions along one axis, in the order wanted. With no `indices`, the whole axis. */
typedef struct {
    const gint64 *indices;
    gint64 count;
} CopPick;

/* Returns the names of the picked rows or columns. Those with no names are named by their numbers
 * in `matrix`, or nothing would tell which stayed. */
CopNames *cop_matrix_pick_names(const CopMatrix *matrix, CopAxis axis, CopPick pick,
                                GError **error);

/* Returns a copy of the picked cells, of the same type, with their names and annotations. */
COP_INTERNAL CopMatrix *cop_matrix_pick(const CopMatrix *matrix, CopPick rows, CopPick columns,
                                        GError **error);
