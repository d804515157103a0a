/* The outputs that can be taken from a result. Flags and export menus are made from this table. */
#pragma once

#include "core/staged-file.h"
#include <coppice/job.h>

typedef struct {
    const char *name; /* "tree", "labels", "column-tree", "column-labels" */
    const char *title;
    const char *help;
    const char *const *extensions; /* ".npy", ...; ends with NULL */
} CopOutput;

COP_INTERNAL const CopOutput *cop_output_find(const char *name);

/* Before a run: fails with COP_ERROR_USAGE if `job` will not make this output, or the extension is
 * unknown. The path "-" stands for TSV. */
COP_INTERNAL gboolean cop_output_check(const CopOutput *output, const CopJob *job, const char *path,
                                       GError **error);

COP_INTERNAL gboolean cop_output_is_in(const CopOutput *output, const CopResult *result);

/* Writes to `stream` in the format that `path` names. */
COP_INTERNAL gboolean cop_output_write(const CopOutput *output, const CopResult *result,
                                       const char *path, FILE *stream, GError **error);

/* cop_result_save() without the commit. */
COP_INTERNAL gboolean cop_result_write(const CopResult *result, CopStagedFile *file,
                                       GCancellable *cancellable, GError **error);

/* Whether the file's content marks it as a result file. */
COP_INTERNAL gboolean cop_is_result_file(const char *path);
