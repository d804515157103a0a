/* Excel workbooks as input. A sheet goes through the table reader's rules for headers and roles. */
#pragma once

#include "io/format.h"
#include "io/table/grid.h"

gboolean cop_is_xlsx(const CopSource *source);

/* In a build without the `xlsx` feature, these two fail with COP_ERROR_UNAVAILABLE. */
CopReader cop_xlsx_read;

/* Gives the sheet called `name`, or if that is NULL the first, without its titles and comments. */
gboolean cop_xlsx_read_grid(CopGrid *grid, CopSource *source, const char *name, CopContext *context,
                            GError **error);
