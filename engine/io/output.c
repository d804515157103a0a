#include "core/output.h"

#include "core/operation.h"
#include "core/result.h"
#include "data/matrix.h"
#include "io/newick.h"
#include "io/npy.h"
#include "io/table/write.h"

/* What a result has for one axis. */
typedef struct {
    CopTree tree;
    const gint64 *labels;
    const CopTextColumn *names;
    gint64 length;
} Clustering;

typedef gboolean Writer(FILE *stream, const Clustering *clustering, GError **error);

static gboolean write_tree_npy(FILE *stream, const Clustering *clustering, GError **error)
{
    cop_npy_write(stream, COP_TYPE_F64, clustering->length - 1, 4, clustering->tree.merges);
    return TRUE;
}

static gboolean write_tree_tsv(FILE *stream, const Clustering *clustering, GError **error)
{
    cop_table_write_tree(stream, &clustering->tree);
    return TRUE;
}

static gboolean write_tree_newick(FILE *stream, const Clustering *clustering, GError **error)
{
    return cop_newick_write(stream, &clustering->tree, clustering->names, error);
}

static gboolean write_labels_npy(FILE *stream, const Clustering *clustering, GError **error)
{
    cop_npy_write(stream, COP_TYPE_I64, clustering->length, 0, clustering->labels);
    return TRUE;
}

static gboolean write_labels_tsv(FILE *stream, const Clustering *clustering, GError **error)
{
    cop_table_write_labels(stream, '\t', clustering->names, clustering->labels, clustering->length);
    return TRUE;
}

static gboolean write_labels_csv(FILE *stream, const Clustering *clustering, GError **error)
{
    cop_table_write_labels(stream, ',', clustering->names, clustering->labels, clustering->length);
    return TRUE;
}

/* A writer for each extension, in their order. */
static const char *const tree_extensions[] = {".npy", ".tsv", ".nwk", NULL};
static Writer *const tree_writers[] = {write_tree_npy, write_tree_tsv, write_tree_newick};
static const char *const labels_extensions[] = {".npy", ".tsv", ".csv", NULL};
static Writer *const labels_writers[] = {write_labels_npy, write_labels_tsv, write_labels_csv};

typedef struct {
    CopOutput output; /* first, so that a pointer to it is a pointer to the whole */
    Writer *const *writers;
    gboolean needs_cut;
    gboolean is_for_columns;
} Entry;

static const Entry entries[] = {
    {{"tree", "Tree", "Write the tree, as SciPy's linkage matrix or as Newick.", tree_extensions},
     .writers = tree_writers},
    {{"labels", "Clusters", "Write the cluster of each row, counted from 1.", labels_extensions},
     labels_writers,
     .needs_cut = TRUE},
    {{"column-tree", "Column tree", "Write the tree of the columns.", tree_extensions},
     tree_writers,
     .is_for_columns = TRUE},
    {{"column-labels", "Column clusters", "Write the cluster of each column, counted from 1.",
      labels_extensions},
     labels_writers,
     .needs_cut = TRUE,
     .is_for_columns = TRUE},
};

const CopOutput *cop_output_find(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(entries); i++)
        if (g_str_equal(entries[i].output.name, name))
            return &entries[i].output;
    return NULL;
}

static Writer *find_writer(const CopOutput *output, const char *path, GError **error)
{
    const char *extension = g_str_equal(path, "-") ? ".tsv" : strrchr(path, '.');
    for (int i = 0; extension && output->extensions[i]; i++)
        if (g_ascii_strcasecmp(extension, output->extensions[i]) == 0)
            return ((const Entry *)output)->writers[i];

    g_autofree char *name = g_filename_display_name(path);
    g_autofree char *known = g_strjoinv(", ", (char **)output->extensions);
    g_set_error(error, COP_ERROR, COP_ERROR_USAGE,
                "--%s %s: the extension picks the format, and must be one of %s", output->name,
                name, known);
    return NULL;
}

gboolean cop_output_check(const CopOutput *output, const CopJob *job, const char *path,
                          GError **error)
{
    const Entry *entry = (const Entry *)output;
    const CopOperation *operation = cop_job_get_operation(job);
    if (!operation->outputs || !g_strv_contains(operation->outputs, output->name))
        return cop_fail(error, COP_ERROR_USAGE, "%s has no output --%s", operation->name,
                        output->name);

    const char *axis = cop_job_get(job, "axis");
    if (entry->is_for_columns && g_strcmp0(axis, "rows") == 0)
        return cop_fail(error, COP_ERROR_USAGE, "--%s needs --axis both or --axis columns",
                        output->name);

    gboolean is_second = entry->is_for_columns && g_strcmp0(axis, "both") == 0;
    if (entry->needs_cut && !cop_job_is_set(job, is_second ? "column-k" : "k") &&
        !cop_job_is_set(job, is_second ? "column-height" : "height"))
        return cop_fail(error, COP_ERROR_USAGE, "--%s needs a cut; add %s", output->name,
                        is_second ? "--column-k K or --column-height H" : "-k K or --height H");
    return find_writer(output, path, error) != NULL;
}

/* Returns FALSE if the result lacks the output. */
static gboolean get_clustering(const CopOutput *output, const CopResult *result,
                               Clustering *clustering)
{
    const Entry *entry = (const Entry *)output;
    CopAxis axis = COP_AXIS_ROWS;
    if (entry->is_for_columns || !cop_result_get_tree(result, axis, &clustering->tree)) {
        axis = COP_AXIS_COLUMNS;
        if (!cop_result_get_tree(result, axis, &clustering->tree))
            return FALSE;
    }
    const CopMatrix *matrix = cop_result_get_matrix(result);
    clustering->labels = cop_result_get_labels(result, axis);
    clustering->names = cop_names_get_names(cop_matrix_get_names(matrix, axis));
    clustering->length = cop_matrix_get_length(matrix, axis);
    return clustering->labels || !entry->needs_cut;
}

gboolean cop_output_is_in(const CopOutput *output, const CopResult *result)
{
    Clustering clustering;
    return get_clustering(output, result, &clustering);
}

gboolean cop_output_write(const CopOutput *output, const CopResult *result, const char *path,
                          FILE *stream, GError **error)
{
    Clustering clustering;
    if (!get_clustering(output, result, &clustering))
        return cop_fail(error, COP_ERROR_USAGE, "the result has no %s: it was not %s", output->name,
                        ((const Entry *)output)->needs_cut ? "cut into clusters"
                                                           : "clustered on that axis");
    Writer *write = find_writer(output, path, error);
    return write && write(stream, &clustering, error);
}

gboolean cop_result_export(const CopResult *result, const char *output, const char *path,
                           GError **error)
{
    const CopOutput *found = cop_output_find(output);
    if (!found)
        return cop_fail(error, COP_ERROR_USAGE, "there is no output called \"%s\"", output);
    g_autoptr(CopStagedFile) file = cop_staged_file_new(path, error);
    return file && cop_output_write(found, result, path, cop_staged_file_get_stream(file), error) &&
           cop_staged_file_commit(file, error);
}
