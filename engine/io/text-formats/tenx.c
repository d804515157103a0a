/* 10x Genomics' matrices: a Matrix Market file, with its names in two lists beside it. */
#include "core/memory.h"
#include "io/format.h"
#include "io/text-formats/lines.h"
#include "io/text-formats/matrix-market.h"

#define MATRIX "matrix.mtx"

typedef struct {
    const char *noun;
    const char *files[3];    /* any one of them, gzipped or not */
    const char *headings[4]; /* of the names, and then of the annotations */
} List;

static const List lists[] = {
    [COP_AXIS_ROWS] = {"rows", {"features.tsv", "genes.tsv"}, {"id", "symbol", "feature_type"}},
    [COP_AXIS_COLUMNS] = {"columns", {"barcodes.tsv"}, {""}},
};

/* Returns what comes before "matrix.mtx", such as "folder/GSM1_", or NULL for another name. */
static char *get_prefix(const char *path)
{
    const gsize length = strlen(path);
    if (g_str_has_suffix(path, MATRIX))
        return g_strndup(path, length - strlen(MATRIX));
    return g_str_has_suffix(path, MATRIX ".gz") ? g_strndup(path, length - strlen(MATRIX ".gz"))
                                                : NULL;
}

static char *find_file(const char *prefix, const char *const *names)
{
    for (; prefix && *names; names++) {
        for (int gzipped = 0; gzipped < 2; gzipped++) {
            g_autofree char *path = g_strconcat(prefix, *names, gzipped ? ".gz" : "", NULL);
            if (g_file_test(path, G_FILE_TEST_EXISTS))
                return g_steal_pointer(&path);
        }
    }
    return NULL;
}

static gboolean take_texts(const CopGrid *grid, const List *list, CopNames *names, GError **error)
{
    gint64 width = 0;
    while (width < grid->width && list->headings[width])
        width++;
    g_autofree const char **texts = cop_new(const char *, width * grid->n_rows, error);
    if (!texts)
        return FALSE;
    for (gint64 row = 0; row < grid->n_rows; row++) {
        CopCursor cursor = cop_grid_cursor(grid, &grid->rows[row]);
        CopCell cell;
        for (gint64 i = 0; i < width && cop_cursor_next(&cursor, &cell); i++)
            texts[i * grid->n_rows + row] = cop_cell_take_text(&cell);
    }
    for (gint64 i = 1; i < width; i++)
        if (!cop_names_add_annotation(names, list->headings[i], texts + i * grid->n_rows, error))
            return FALSE;
    return cop_names_set_names(names, list->headings[0], texts, error);
}

static CopNames *read_list(const char *path, const List *list, gint64 length, CopContext *context,
                           GError **error)
{
    g_autoptr(CopNames) names = cop_names_new(length);
    if (!path)
        return g_steal_pointer(&names);
    g_autoptr(CopSource) source = cop_source_open(path, context, error);
    g_auto(CopGrid) grid = {0};
    if (!source || !cop_grid_open(&grid, source, context, error) ||
        !cop_grid_split(&grid, cop_first_line(&grid), "\t", error))
        return NULL;
    if (grid.n_rows != length) {
        cop_source_set_error(source, error,
                             "it has %" G_GINT64_FORMAT
                             " lines, but the matrix beside it has %" G_GINT64_FORMAT
                             " %s; it should have one for each, and no header",
                             grid.n_rows, length, list->noun);
        return NULL;
    }
    return take_texts(&grid, list, names, error) ? g_steal_pointer(&names) : NULL;
}

CopMatrix *cop_matrix_market_read(CopSource *source, const CopJob *job, CopContext *context,
                                  JsonObject *summary, GError **error)
{
    g_autoptr(CopMatrix) matrix = cop_matrix_market_parse(source, context, summary, error);
    g_autofree char *prefix = g_strcmp0(cop_job_get(job, "format"), "mtx") == 0
                                  ? NULL
                                  : get_prefix(cop_source_get_path(source));
    g_autofree char *features = find_file(prefix, lists[COP_AXIS_ROWS].files);
    g_autofree char *barcodes = find_file(prefix, lists[COP_AXIS_COLUMNS].files);
    if (!matrix || (!features && !barcodes))
        return g_steal_pointer(&matrix);

    json_object_set_string_member(summary, "format", "10x");
    g_autoptr(CopNames) rows =
        read_list(features, &lists[COP_AXIS_ROWS], cop_matrix_get_rows(matrix), context, error);
    g_autoptr(CopNames) columns = !rows ? NULL
                                        : read_list(barcodes, &lists[COP_AXIS_COLUMNS],
                                                    cop_matrix_get_columns(matrix), context, error);
    if (columns && (!features || !barcodes))
        cop_context_warn(context, "%s: there is no %s beside it, so its %s have no names",
                         cop_source_get_name(source),
                         lists[features ? COP_AXIS_COLUMNS : COP_AXIS_ROWS].files[0],
                         lists[features ? COP_AXIS_COLUMNS : COP_AXIS_ROWS].noun);
    return columns ? cop_matrix_rename(matrix, rows, columns) : NULL;
}

/* Returns the number of matrices in the folder, up to 2, and the prefix of one. */
static int find_matrices(const CopSource *folder, char **prefix)
{
    g_autoptr(GDir) listing = g_dir_open(cop_source_get_path(folder), 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(cop_source_get_path(folder), name, NULL);
        g_autofree char *found = *name == '.' ? NULL : get_prefix(path);
        if (found && *prefix && !g_str_equal(found, *prefix))
            return 2;
        if (!*prefix)
            *prefix = g_steal_pointer(&found);
    }
    return *prefix != NULL;
}

gboolean cop_tenx_folder_matches(const CopSource *source)
{
    g_autofree char *prefix = NULL;
    return find_matrices(source, &prefix) > 0;
}

CopMatrix *cop_tenx_folder_read(CopSource *source, const CopJob *job, CopContext *context,
                                JsonObject *summary, GError **error)
{
    g_autofree char *prefix = NULL;
    const int count = find_matrices(source, &prefix);
    g_autofree char *path = find_file(prefix, (const char *const[]){MATRIX, NULL});
    if (count != 1 || !path) {
        cop_source_set_error(source, error, "the folder has %s " MATRIX "; name the file to read",
                             count > 1 ? "more than one" : "no");
        return NULL;
    }
    g_autoptr(CopSource) matrix = cop_source_open(path, context, error);
    if (!matrix)
        return NULL;
    cop_source_set_preview(matrix, cop_source_get_preview(source),
                           cop_source_get_text_limit(source));
    return cop_matrix_market_read(matrix, job, context, summary, error);
}
