/* Making a grid from cells, for formats that are not delimited text, such as xlsx and ARFF. */
#pragma once

#include "io/table/grid.h"

typedef struct CopGridBuilder CopGridBuilder;

CopGridBuilder *cop_grid_builder_new(CopSource *source, CopContext *context);
void cop_grid_builder_free(CopGridBuilder *builder);

/* Adds the cell at `column`, counted from 0, of the row that messages call `line`. Neither may go
 * back; cells that are left out are empty. `text` is UTF-8, with a point in its numbers; a `length`
 * of -1 takes a string. */
gboolean cop_grid_builder_add(CopGridBuilder *builder, gint64 line, gint64 column, const char *text,
                              gssize length, GError **error);

/* Fills `grid`, which may get no rows. Follow it with cop_grid_trim_margins() if it may have titles
 * and comments, and then with cop_grid_to_matrix(). */
gboolean cop_grid_builder_finish(CopGridBuilder *builder, CopGrid *grid, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopGridBuilder, cop_grid_builder_free)
