/* Names in a file of no known convention: the vectors beside the matrix that are as long as one of
 * its axes. */
#include "io/hdf5/reader.h"
#include "io/table/table.h"

enum {
    MOST_SIBLINGS = 200
};

static gboolean matches(const char *pattern, const char *name)
{
    return g_regex_match_simple(pattern, name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* In a square matrix only its name can tell which axis a vector is for. "col" outweighs "gene". */
static gboolean is_meant_for(const char *name, CopAxis axis)
{
    const gboolean says_rows = matches("(^|[^a-z])rows?($|[^a-z]|name|id|label)", name);
    const gboolean says_columns = matches("(^|[^a-z])col(umn)?s?($|[^a-z]|name|id|label)", name);
    if (says_rows != says_columns)
        return axis == (says_rows ? COP_AXIS_ROWS : COP_AXIS_COLUMNS);
    return matches("^(names?|ids?|labels?)$", name);
}

static gboolean are_distinct(char **texts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **text = texts; *text; text++)
        if (!g_hash_table_add(seen, *text))
            return FALSE;
    return TRUE;
}

static gboolean holds_names(const char *name, hid_t dataset, char **texts)
{
    const CopCell heading = {(char *)name, (gint64)strlen(name), FALSE};
    return cop_is_names_heading(&heading) ||
           (!cop_hdf5_holds_numbers(dataset) && are_distinct(texts));
}

static gboolean add_sibling(const CopHdf5Reader *reader, const CopHdf5Matrix *matrix, CopAxis axis,
                            const char *path, CopNames *names, GError **error)
{
    g_auto(CopHandle) dataset = cop_hdf5_reach(reader, path, NULL);
    g_autofree char *name = g_utf8_make_valid(strrchr(path, '/') + 1, -1);
    gint64 lengths[2];
    if (cop_hdf5_get_lengths(dataset, lengths) != 1 || lengths[0] != matrix->lengths[axis])
        return TRUE;
    if (lengths[0] == matrix->lengths[1 - axis] && !is_meant_for(name, axis)) {
        if (axis == COP_AXIS_ROWS && !is_meant_for(name, COP_AXIS_COLUMNS))
            cop_context_warn(reader->context,
                             "%s: the matrix is square, so %s may be about its rows or its "
                             "columns, and is left out; put \"row\" or \"column\" in that name",
                             cop_source_get_name(reader->source), name);
        return TRUE;
    }

    GError *problem = NULL;
    char **texts = cop_hdf5_read_texts(
        reader, (CopHdf5Vector){path, NULL, lengths[0], matrix->kept[axis]}, &problem);
    if (!texts || cop_names_get_names(names) || !holds_names(name, dataset, texts))
        return cop_hdf5_annotate(reader, names, name, texts, problem, error);
    g_auto(GStrv) owned = texts;
    return cop_names_set_names(names, name, (const char *const *)owned, error);
}

CopNames *cop_hdf5_name_by_siblings(const CopHdf5Reader *reader, const CopHdf5Matrix *matrix,
                                    CopAxis axis, GError **error)
{
    static const char *const sparse_parts[] = {"data", "indices", "indptr", "shape", NULL};
    const gboolean is_root = g_str_equal(matrix->path, "/");
    g_autofree char *group = g_path_get_dirname(matrix->path);
    g_autoptr(GPtrArray) members = cop_hdf5_list(reader, group);
    g_autoptr(CopNames) names = cop_names_new(matrix->kept[axis]);
    for (guint i = 0; i < members->len && cop_names_count_annotations(names) < MOST_SIBLINGS; i++) {
        g_autofree char *path = cop_hdf5_join(group, members->pdata[i]);
        if (g_str_equal(path, matrix->path) ||
            (is_root && g_strv_contains(sparse_parts, members->pdata[i])))
            continue;
        if (!add_sibling(reader, matrix, axis, path, names, error))
            return NULL;
    }
    return g_steal_pointer(&names);
}
