/* The outputs that can be taken from a result. Flags and export menus are made from this table. */
#pragma once

#include "core/staged-file.h"
#include <coppice/job.h>

typedef struct CopOperation CopOperation;
typedef struct CopOutput CopOutput;

/* Where an output goes. */
typedef struct {
    const char *path; /* its extension picks the format; "-" stands for TSV */
    FILE *stream;
    CopStagedFile *file;       /* the stream's; NULL only if the path is "-" */
    GCancellable *cancellable; /* may be NULL */
    GPtrArray *left_out; /* gains a phrase for each thing the format can't hold; may be NULL */
} CopDestination;

/* Errors in writing may stay on the stream. */
typedef gboolean CopWriter(const CopOutput *output, const CopResult *result,
                           const CopDestination *to, GError **error);

/* Tables of these end with an entry that has no extension. */
typedef struct {
    const char *extension; /* ".npy", ".nii.gz" */
    CopWriter *write;
    gboolean (*suits)(const CopResult *result); /* whether to offer it in a menu; NULL for always */
    const char *const *companions;              /* extensions of files that it may add beside it */
} CopOutputFormat;

struct CopOutput {
    const char *name; /* its flag */
    const char *title;
    const char *help;
    const CopOutputFormat *formats;
    gboolean is_common;      /* to all operations; the others list their outputs */
    gboolean is_for_columns; /* the columns' twin of another output */

    /* Refuses a job that will not make it. May be NULL. */
    gboolean (*check)(const CopOutput *output, const CopJob *job, GError **error);
    gboolean (*is_in)(const CopOutput *output, const CopResult *result);
    const char *absence; /* why a result may lack it: "it was not cut into clusters" */

    /* For cop_matrix_formats and cop_cluster_matrix_formats. The caller owns the matrix. */
    CopMatrix *(*get_matrix)(const CopResult *result, GError **error);
};

/* All outputs; ends with NULL. */
COP_INTERNAL const CopOutput *const *cop_outputs(void);
COP_INTERNAL const CopOutput *cop_output_find(const char *name);
COP_INTERNAL gboolean cop_output_applies(const CopOutput *output, const CopOperation *operation);

/* Returns the extensions that suit `result`, or all if that is NULL. Free with g_strfreev(). */
COP_INTERNAL char **cop_output_list_extensions(const CopOutput *output, const CopResult *result);

/* Fails with COP_ERROR_USAGE if the extension is unknown. */
COP_INTERNAL const CopOutputFormat *cop_output_find_format(const CopOutput *output,
                                                           const char *path, GError **error);

/* Before a run: fails with COP_ERROR_USAGE if `job` will not make this output, or the extension is
 * unknown. */
COP_INTERNAL gboolean cop_output_check(const CopOutput *output, const CopJob *job, const char *path,
                                       GError **error);

COP_INTERNAL gboolean cop_output_is_in(const CopOutput *output, const CopResult *result);

COP_INTERNAL gboolean cop_output_write(const CopOutput *output, const CopResult *result,
                                       const CopDestination *to, GError **error);

/* The destination that `file` is. */
COP_INTERNAL CopDestination cop_destination_of(CopStagedFile *file, GCancellable *cancellable);

void cop_destination_leave_out(const CopDestination *to, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

/* cop_result_save() without the commit. */
COP_INTERNAL gboolean cop_result_write(const CopResult *result, CopStagedFile *file,
                                       GCancellable *cancellable, GError **error);

/* Whether the file's content marks it as a result file. */
COP_INTERNAL gboolean cop_is_result_file(const char *path);
