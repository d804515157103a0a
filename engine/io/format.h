/* The formats of input files. Each is a row of the table in formats.c. */
#pragma once

#include "core/job.h"
#include "data/matrix.h"
#include "io/source.h"
#include <json-glib/json-glib.h>

/* Returns a matrix with no infinity, and adds `format` and what it decided to `summary`. */
typedef CopMatrix *CopReader(CopSource *source, const CopJob *job, CopContext *context,
                             JsonObject *summary, GError **error);

CopReader cop_npy_read, cop_table_read;

/* The values of `format`; ends with NULL. */
extern const char *const cop_format_names[];

/* Returns the reader of the format called `name`, or if that is NULL of the one that the content
 * shows. Refuses a format that is known but not read. */
CopReader *cop_format_find_reader(const CopSource *source, const char *name, GError **error);
