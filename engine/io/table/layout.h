/* Giving meaning to a grid: the way into the table reader for every format that holds a table. */
#pragma once

#include "core/job.h"
#include "data/matrix.h"
#include "io/table/grid.h"

/* What a format says of its table. Whatever is left zero is detected, as in a plain table. */
typedef struct {
    const char *format;           /* for the summary */
    const char *header;           /* "yes" or "no" */
    CopRole *roles;               /* one for each column of the grid */
    gboolean detects_text;        /* a column of words is an annotation, whatever `roles` says */
    CopNames *column_annotations; /* with an entry for each column of the grid */
    const char *null_annotation;  /* an annotation that stands for none */
} CopLayout;

void cop_layout_clear(CopLayout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopLayout, cop_layout_clear)

/* Makes the columns before `first_value` annotations, but for that of the `names`, which may be -1,
 * and the others values. */
gboolean cop_layout_state_roles(CopLayout *layout, const CopGrid *grid, gint64 names,
                                gint64 first_value, GError **error);

/* Makes a column annotation of `row`, whose first cell is its heading. The row is used up. */
gboolean cop_layout_annotate_columns(CopLayout *layout, const CopGrid *grid, const CopRow *row,
                                     GError **error);

/* Returns the matrix, and adds what was decided to `summary`. The job's flags overrule the layout.
 * `grid` has at least one row and column, and is left empty. */
CopMatrix *cop_grid_to_matrix(CopGrid *grid, const CopLayout *layout, const CopJob *job,
                              JsonObject *summary, GError **error);
