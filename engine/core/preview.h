/* A quick look at a job's input file, for the user to check and mend how it is read. */
#pragma once

#include "core/job.h"
#include <json-glib/json-glib.h>

typedef struct CopFormat CopFormat;

typedef enum {
    COP_ROLE_VALUE,
    COP_ROLE_NAMES,
    COP_ROLE_ANNOTATION,
    COP_ROLE_IGNORED,
} CopRole;

typedef struct {
    char *heading; /* empty if it has none */
    CopRole role;
    char *key;         /* what names it in a flag; NULL if its role cannot change */
    gboolean is_given; /* its role comes from the job, not from detection */
} CopPreviewColumn;

/* Shows the file as it is, before --transpose. All text is valid UTF-8. */
typedef struct {
    const CopFormat *format;
    const char *title;    /* of the format, such as "a GCT file"; NULL if it is unknown */
    JsonObject *detected; /* as in a summary: format, encoding, delimiter, header, ... */
    GPtrArray *warnings;
    GError *problem; /* why reading would fail, or NULL; there may be rows all the same */

    gint64 total_rows, total_columns; /* of the matrix; -1 where the start does not tell */
    gboolean is_partial;              /* only the start of the file was looked at */
    gboolean has_roles;               /* cop_preview_set_role() applies */

    /* There are no rows if even the first would take long to reach. */
    gint64 max_rows, n_rows, n_columns;
    CopPreviewColumn *columns; /* with roles all of them, else only the first 200 of values */
    char **cells;              /* n_rows x n_columns, without the header */
} CopPreview;

/* Returns up to `max_rows` rows, at a cost that does not grow with the file. It reads, so it is not
 * for a main thread. Fails only if the file cannot be opened or on cancellation. */
COP_INTERNAL CopPreview *cop_input_preview(const CopJob *job, gint64 max_rows,
                                           GCancellable *cancellable, GError **error);

/* Gives `column` a role in `job`, which `preview` was made from, by rewriting row-names,
 * value-columns, annotation-columns and ignore. The former names become an annotation. Take a new
 * preview afterwards. */
COP_INTERNAL void cop_preview_set_role(const CopPreview *preview, CopJob *job, gint64 column,
                                       CopRole role);

/* Whether the file's format takes the input parameter `name`, such as "delimiter". */
COP_INTERNAL gboolean cop_preview_takes(const CopPreview *preview, const char *name);

COP_INTERNAL void cop_preview_free(CopPreview *preview);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopPreview, cop_preview_free)
