/* Reading a job's input, whatever its format. */
#pragma once

#include "core/context.h"
#include "core/job.h"
#include "io/source.h"
#include <json-glib/json-glib.h>

/* The parameters of COP_SECTION_INPUT. The first is "file". */
extern const CopParam cop_input_params[];

/* Returns the matrix in the job's file, and adds to `summary` what was detected. */
CopMatrix *cop_input_read(const CopJob *job, CopContext *context, JsonObject *summary,
                          GError **error);

/* Reads `path` as the job's file is read, less the parameters that its format has no use for. */
CopMatrix *cop_input_read_second(const CopJob *job, const char *path, CopContext *context,
                                 JsonObject *summary, GError **error);

/* Only the reading of `source`: no transposing, and no annotation files. */
CopMatrix *cop_input_read_source(CopSource *source, const CopJob *job, CopContext *context,
                                 JsonObject *summary, GError **error);
