/* Annotation files: a table with a column of names, joined to a matrix by them. */
#pragma once

#include "core/context.h"
#include "data/matrix.h"

/* Returns `matrix` with the file's other columns added to the annotations of `axis`. Rows or
 * columns that the file lacks get empty texts and one warning; if it lacks all, that is an error.
 */
CopMatrix *cop_annotations_join(const CopMatrix *matrix, CopAxis axis, const char *path,
                                CopContext *context, GError **error);
