/* Points sorted into the cells of a grid on a few keys, such that two within the join's distance
 * lie in the same cell or in touching ones. Only cells that hold points are stored, in flat arrays
 * that any device can take (Gowanlock, Gallet and Donnelly 2023). */
#pragma once

#include <glib.h>

#define COP_GRID_MOST_AXES 10

typedef struct {
    int axes;
    gint32 count;
    gint32 *order; /* the point at each position */

    gint32 cell_count;
    guint64 *cells; /* ids, rising, and then G_MAXUINT64. Along the first axis they go up by 1. */
    gint32 *starts; /* of each cell's positions, and then `count` */

    /* Add one of these to a cell's id, and the next three ids are a row of cells that touch it.
     * With itself and the next cell, those are all that touch it and come later. */
    gint32 row_count;
    guint64 *rows;
} CopCellGrid;

static inline void cop_cell_grid_clear(CopCellGrid *grid)
{
    g_free(grid->order);
    g_free(grid->cells);
    g_free(grid->starts);
    g_free(grid->rows);
}
