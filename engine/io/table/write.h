/* Writing TSV and CSV. Errors stay on the stream. */
#pragma once

#include "data/names.h"
#include "data/tree.h"
#include <stdio.h>

/* The rows of SciPy's linkage matrix, under a header. */
void cop_table_write_tree(FILE *stream, const CopTree *tree);

/* A name and a label a line, under a header. With no `names`, numbers from 1 stand for them. */
void cop_table_write_labels(FILE *stream, char delimiter, const CopTextColumn *names,
                            const gint64 *labels, gint64 count);
