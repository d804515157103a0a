#include "fmri/confounds.h"

#include "core/memory.h"
#include "io/input.h"
#include <math.h>

/* The reader's warnings name flags that would not reach this file, so they go unheard. */
static CopMatrix *read_table(const char *path, CopContext *context, GError **error)
{
    g_autoptr(CopJob) job = cop_job_new("info", NULL);
    g_autoptr(JsonObject) summary = json_object_new();
    g_autoptr(CopContext) quiet = cop_context_new(NULL, NULL, context->cancellable);
    quiet->threads = context->threads;
    quiet->budget = context->budget;
    return cop_job_set(job, "file", path, error) ? cop_input_read(job, quiet, summary, error)
                                                 : NULL;
}

static gboolean matches(const CopMatrix *table, gint64 column, const char *pattern)
{
    const char *heading = cop_matrix_get_name(table, COP_AXIS_COLUMNS, column);
    gint64 number = 0;
    return (heading && g_pattern_match_simple(pattern, heading)) ||
           (g_ascii_string_to_signed(pattern, 10, 1, G_MAXINT64, &number, NULL) &&
            number == column + 1);
}

/* Returns the indices of the chosen columns. One that is chosen twice does no harm. */
static GArray *choose_columns(const CopMatrix *table, const char *list, const char *name,
                              GError **error)
{
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_auto(GStrv) patterns = g_strsplit(list ? list : "", ",", -1);
    for (gint64 column = 0; !list && column < cop_matrix_get_columns(table); column++)
        g_array_append_val(chosen, column);
    for (char **pattern = patterns; *pattern; pattern++) {
        const guint before = chosen->len;
        g_strstrip(*pattern);
        for (gint64 column = 0; column < cop_matrix_get_columns(table); column++)
            if (matches(table, column, *pattern))
                g_array_append_val(chosen, column);
        if (chosen->len == before) {
            g_set_error(error, COP_ERROR, COP_ERROR_INPUT, "%s has no column of numbers \"%s\"",
                        name, *pattern);
            return NULL;
        }
    }
    return g_steal_pointer(&chosen);
}

/* A derivative has no first value; as in nilearn, it takes its second. */
static gboolean copy_column(const CopMatrix *table, gint64 column, gint64 scans, double *values,
                            const char *name, GError **error)
{
    const gint64 first = cop_matrix_get_rows(table) - scans;
    for (gint64 row = first; row < first + scans; row++) {
        double value = cop_matrix_get(table, row, column);
        values[row - first] = row == 0 && isnan(value) ? cop_matrix_get(table, 1, column) : value;
        if (isnan(values[row - first])) {
            g_autofree char *place = cop_matrix_describe(table, COP_AXIS_COLUMNS, column);
            return cop_fail(error, COP_ERROR_INPUT,
                            "%s: %s has no value in row %" G_GINT64_FORMAT
                            "; choose others with --confound-columns",
                            name, place, row + 1);
        }
    }
    return TRUE;
}

CopMatrix *cop_confounds_read(const CopJob *job, const char *path, const CopImage *image,
                              CopContext *context, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    g_autoptr(CopMatrix) table = read_table(path, context, error);
    if (!table)
        return NULL;
    const gint64 rows = cop_matrix_get_rows(table), volumes = image->header.volumes;
    const gint64 scans = volumes - cop_job_get_int(job, "drop-volumes");
    if (rows != volumes && rows != scans) {
        g_set_error(error, COP_ERROR, COP_ERROR_INPUT,
                    "%s has %" G_GINT64_FORMAT " rows of confounds, but %s has %" G_GINT64_FORMAT
                    " volumes",
                    name, rows, image->name, volumes);
        return NULL;
    }
    const char *list = cop_job_get(job, "confound-columns");
    const CopTextColumn *text =
        cop_names_get_annotation(cop_matrix_get_names(table, COP_AXIS_ROWS), 0);
    if (text && !list)
        cop_context_warn(context, "%s: columns of text, such as \"%s\", are not regressed out",
                         name, text->heading);

    g_autoptr(GArray) chosen = choose_columns(table, list, name, error);
    g_autofree double *values = chosen ? cop_new(double, chosen->len *scans, error) : NULL;
    if (!values)
        return NULL;
    for (guint i = 0; i < chosen->len; i++)
        if (!copy_column(table, g_array_index(chosen, gint64, i), scans, values + i * scans, name,
                         error))
            return NULL;
    return cop_matrix_new_take(COP_TYPE_F64, chosen->len, scans, g_steal_pointer(&values), NULL,
                               NULL);
}
