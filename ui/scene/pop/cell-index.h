/* Finds the cells of a phase that hold a point, without trying them all. */
#pragma once

#include "core/pop-record.h"

typedef struct CopCellIndex CopCellIndex;

/* `reach` is how far beyond its box a cell holds points. It borrows `cells`; there must be one. */
CopCellIndex *cop_cell_index_new(const CopPopCell *cells, gint64 count, double reach,
                                 GError **error);
void cop_cell_index_free(CopCellIndex *index);

/* Returns cells among which are all that hold `point`, and gives their number. */
const gint64 *cop_cell_index_get_near(const CopCellIndex *index, CopPopPoint point, gint64 *count);

static inline gboolean cop_cell_holds(const CopPopCell *cell, double reach, CopPopPoint point)
{
    return point.x >= cell->left - reach && point.x <= cell->right + reach &&
           point.y >= cell->bottom - reach && point.y <= cell->top + reach;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopCellIndex, cop_cell_index_free)
