/* Tables that look like any other, but in which certain rows or columns are not data. They are told
 * from their cells, so they are still known after a spreadsheet or R has saved them again. */
#pragma once

#include "io/table/layout.h"

typedef struct {
    const char *name; /* its value of `format` */
    const char *title;
    gboolean (*matches)(const CopGrid *grid);
    gboolean (*adapt)(CopGrid *grid, CopLayout *layout, GError **error);
} CopDialect;

extern const CopDialect cop_cdt_dialect, cop_cluster3_dialect, cop_featurecounts_dialect,
    cop_htseq_dialect;

/* Fills `layout` and takes out the rows that are not data, if the grid is in a dialect. `format` is
 * the job's, or NULL. */
gboolean cop_dialect_apply(CopGrid *grid, CopLayout *layout, const char *format, GError **error);
