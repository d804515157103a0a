/* The first rows of a file under each column's role. It shows a page of columns at a time, so that
 * its cost does not grow with their number. */
#pragma once

#include "app/session/import.h"
#include <adwaita.h>

#define COP_PREVIEW_GRID_ROWS 18

#define COP_TYPE_PREVIEW_GRID (cop_preview_grid_get_type())
G_DECLARE_FINAL_TYPE(CopPreviewGrid, cop_preview_grid, COP, PREVIEW_GRID, AdwBin)

void cop_preview_grid_bind(CopPreviewGrid *self, CopImport *import);
