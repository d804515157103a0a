/* Giving meaning to a grid: the way into the table reader for every format that holds a table. */
#pragma once

#include "core/job.h"
#include "data/matrix.h"
#include "io/table/grid.h"

/* What a format says of its table. Whatever is left zero is detected, as in a plain table. */
typedef struct {
    const char *format;   /* for the summary */
    const char *header;   /* "yes" or "no" */
    const CopRole *roles; /* of the first `n_roles` columns; the others are then values */
    gint64 n_roles;
    const CopNames *column_annotations; /* with an entry for each column of the grid */
    const char *null_annotation;        /* a row's annotation that stands for none */
} CopLayout;

/* Returns the matrix, and adds what was decided to `summary`. The job's flags overrule the layout.
 * `grid` has at least one row and column, and is left empty. */
CopMatrix *cop_grid_to_matrix(CopGrid *grid, const CopLayout *layout, const CopJob *job,
                              JsonObject *summary, GError **error);
