/* Writing TSV and CSV. Errors stay on the stream. */
#pragma once

#include "core/output.h"
#include "data/names.h"
#include "data/tree.h"
#include <stdio.h>

/* One cell, quoted if need be. With commas, it is never a formula to a spreadsheet. */
void cop_table_write_text(FILE *stream, const char *text, char delimiter);

/* One name as a cell. With no `names`, numbers from 1 stand for them. */
void cop_table_write_name(FILE *stream, const CopTextColumn *names, gint64 index, char delimiter);

/* The same two for formats that have tabs and no quoting: a tab or line break becomes a space. */
void cop_table_write_plain(FILE *stream, const char *text);
void cop_table_write_plain_name(FILE *stream, const CopTextColumn *names, gint64 index);

/* The cells of one row, with every digit, and with nothing before or after them. `order` gives
 * the columns, unless it is NULL. */
void cop_table_write_values(FILE *stream, const CopMatrix *matrix, gint64 row, const gint64 *order,
                            char delimiter, const char *missing);

/* write-matrix.c: values, names and the rows' annotations. Fails only when cancelled. */
gboolean cop_table_write_matrix(const CopMatrix *matrix, char delimiter, const CopDestination *to,
                                GError **error);

/* The rows of SciPy's linkage matrix, under a header. */
void cop_table_write_tree(FILE *stream, const CopTree *tree);

/* A name and a label a line, under a header. With no `names`, numbers from 1 stand for them. */
void cop_table_write_labels(FILE *stream, char delimiter, const CopTextColumn *names,
                            const gint64 *labels, gint64 count);
