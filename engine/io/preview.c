/* The import preview runs the format's own reader, on the start of the text and in little memory.
 */
#include "core/preview.h"

#include "io/format.h"
#include "io/input.h"
#include <math.h>

enum {
    FIRST_TEXT_LIMIT = 1 << 20,
    LAST_TEXT_LIMIT = 1 << 26,
    BUDGET = 1 << 28,
    MOST_VALUE_COLUMNS = 200,
};

void cop_preview_free(CopPreview *preview)
{
    for (gint64 i = 0; i < preview->n_columns; i++) {
        g_free(preview->columns[i].heading);
        g_free(preview->columns[i].key);
    }
    for (gint64 i = 0; i < preview->n_rows * preview->n_columns; i++)
        g_free(preview->cells[i]);
    g_free(preview->columns);
    g_free(preview->cells);
    json_object_unref(preview->detected);
    g_ptr_array_unref(preview->warnings);
    g_clear_error(&preview->problem);
    g_free(preview);
}

static void add_text_column(CopPreview *preview, gint64 index, const CopTextColumn *column,
                            CopRole role)
{
    preview->columns[index] =
        (CopPreviewColumn){.heading = g_strdup(column->heading), .role = role};
    for (gint64 row = 0; row < preview->n_rows; row++)
        preview->cells[row * preview->n_columns + index] = g_strdup(column->values[row]);
}

static void add_value_column(CopPreview *preview, gint64 index, const CopMatrix *matrix,
                             gint64 column)
{
    const char *name = cop_matrix_get_name(matrix, COP_AXIS_COLUMNS, column);
    preview->columns[index] = (CopPreviewColumn){.heading = g_strdup(name ? name : "")};
    for (gint64 row = 0; row < preview->n_rows; row++) {
        char text[G_ASCII_DTOSTR_BUF_SIZE] = "NA";
        const double value = cop_matrix_get(matrix, row, column);
        if (!isnan(value))
            g_ascii_formatd(text, sizeof text, "%.7g", value);
        preview->cells[row * preview->n_columns + index] = g_strdup(text);
    }
}

static void show_matrix(CopPreview *preview, const CopMatrix *matrix)
{
    const CopNames *rows = cop_matrix_get_names(matrix, COP_AXIS_ROWS);
    const CopTextColumn *names = cop_names_get_names(rows);
    const gint64 n_values = MIN(cop_matrix_get_columns(matrix), MOST_VALUE_COLUMNS);
    preview->n_rows = MIN(cop_matrix_get_rows(matrix), preview->max_rows);
    preview->n_columns = (names != NULL) + cop_names_count_annotations(rows) + n_values;
    preview->columns = g_new(CopPreviewColumn, preview->n_columns);
    preview->cells = g_new(char *, preview->n_rows * preview->n_columns);

    gint64 index = 0;
    if (names)
        add_text_column(preview, index++, names, COP_ROLE_NAMES);
    for (guint i = 0; i < cop_names_count_annotations(rows); i++)
        add_text_column(preview, index++, cop_names_get_annotation(rows, i), COP_ROLE_ANNOTATION);
    for (gint64 i = 0; i < n_values; i++)
        add_value_column(preview, index++, matrix, i);
}

static void keep_warning(CopEvent *event, gpointer warnings)
{
    if (cop_event_get_kind(event) == COP_EVENT_WARNING)
        g_ptr_array_add(warnings, g_strdup(cop_event_get_message(event)));
}

static CopPreview *look(const CopJob *job, gint64 max_rows, gint64 text_limit,
                        GCancellable *cancellable, GError **error)
{
    g_autoptr(CopPreview) preview = g_new0(CopPreview, 1);
    preview->detected = json_object_new();
    preview->warnings = g_ptr_array_new_with_free_func(g_free);
    preview->total_rows = preview->total_columns = -1;
    preview->max_rows = max_rows;

    g_autoptr(CopContext) context = cop_context_new(keep_warning, preview->warnings, cancellable);
    context->budget = MIN(context->budget, BUDGET);
    g_autoptr(CopSource) source = cop_source_open(cop_job_get(job, "file"), context, error);
    if (!source)
        return NULL;
    cop_source_set_preview(source, preview, text_limit);
    g_autoptr(CopMatrix) matrix =
        cop_input_read_source(source, job, context, preview->detected, &preview->problem);
    if (!cop_context_continue(context, error))
        return NULL;

    if (g_error_matches(preview->problem, COP_ERROR, COP_ERROR_MEMORY)) {
        g_clear_error(&preview->problem);
        preview->is_partial = TRUE;
    }
    if (matrix && !preview->is_partial) {
        preview->total_rows = cop_matrix_get_rows(matrix);
        preview->total_columns = cop_matrix_get_columns(matrix);
    }
    if (matrix && !preview->has_roles)
        show_matrix(preview, matrix);
    return g_steal_pointer(&preview);
}

/* A long preamble or long lines may fill the start of a text. */
static gboolean needs_more_text(const CopPreview *preview)
{
    if (!preview->is_partial || preview->n_rows == preview->max_rows)
        return FALSE;
    return preview->n_rows > 0 ? preview->n_rows < 3 : preview->problem != NULL;
}

CopPreview *cop_input_preview(const CopJob *job, gint64 max_rows, GCancellable *cancellable,
                              GError **error)
{
    if (!cop_job_get(job, "file")) {
        g_set_error(error, COP_ERROR, COP_ERROR_USAGE, "no data file is given");
        return NULL;
    }
    for (gint64 limit = FIRST_TEXT_LIMIT;; limit *= 8) {
        g_autoptr(CopPreview) preview = look(job, max_rows, limit, cancellable, error);
        if (!preview || !needs_more_text(preview))
            return g_steal_pointer(&preview);
        if (limit < LAST_TEXT_LIMIT)
            continue;
        if (preview->n_rows == 0)
            g_clear_error(&preview->problem); /* it may only be that the text was cut */
        return g_steal_pointer(&preview);
    }
}

gboolean cop_preview_takes(const CopPreview *preview, const char *name)
{
    return !preview->format || cop_format_takes(preview->format, name);
}

/* Its role in the flags after the change, or -1 if it is left to detection. */
static int get_given_role(const CopPreview *preview, gint64 index, gint64 changed, CopRole role)
{
    const CopPreviewColumn *column = &preview->columns[index];
    if (index == changed)
        return (int)role;
    if (column->role == COP_ROLE_NAMES && role == COP_ROLE_NAMES)
        return COP_ROLE_ANNOTATION;
    return column->is_given ? (int)column->role : -1;
}

static void list_columns(const CopPreview *preview, CopJob *job, const char *flag, CopRole listed,
                         gint64 changed, CopRole role)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (gint64 i = 0; i < preview->n_columns; i++)
        if (get_given_role(preview, i, changed, role) == (int)listed)
            g_string_append_printf(list, "%s%s", list->len > 0 ? "," : "", preview->columns[i].key);
    cop_job_set(job, flag, list->len > 0 ? list->str : NULL, NULL);
}

void cop_preview_set_role(const CopPreview *preview, CopJob *job, gint64 column, CopRole role)
{
    g_return_if_fail(preview->has_roles && column >= 0 && column < preview->n_columns);
    list_columns(preview, job, "value-columns", COP_ROLE_VALUE, column, role);
    list_columns(preview, job, "annotation-columns", COP_ROLE_ANNOTATION, column, role);
    list_columns(preview, job, "ignore", COP_ROLE_IGNORED, column, role);
    if (role == COP_ROLE_NAMES)
        cop_job_set(job, "row-names", preview->columns[column].key, NULL);
    else if (preview->columns[column].role == COP_ROLE_NAMES)
        cop_job_set(job, "row-names", "none", NULL);
}
