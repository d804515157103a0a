/* The conventions that keep each axis' names and annotations as the vectors of one group. */
#include "io/hdf5/reader.h"
#include "io/result/load.h"

typedef struct {
    const char *group;
    const char *const *names; /* the vectors that may hold the names, the best first */
    const char *null;         /* what stands for no annotation; may be NULL */
    const char *symbols;      /* the vector to head "symbol", as in a 10x folder; may be NULL */
} Convention;

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

gboolean cop_hdf5_annotate(const CopHdf5Reader *reader, CopNames *names, const char *heading,
                           char **texts, GError *problem, GError **error)
{
    g_auto(GStrv) owned = texts;
    g_autofree char *valid = g_utf8_make_valid(heading, -1);
    if (owned)
        return cop_names_add_annotation(names, valid, (const char *const *)owned, error);
    if (!g_error_matches(problem, COP_ERROR, COP_ERROR_INPUT)) {
        g_propagate_error(error, problem);
        return FALSE;
    }
    cop_context_warn(reader->context, "%s; the annotation %s is left out", problem->message, valid);
    g_error_free(problem);
    return TRUE;
}

static char **read_member(const CopHdf5Reader *reader, const CopHdf5Matrix *matrix, CopAxis axis,
                          const char *group, const char *member, GError **error)
{
    g_autofree char *path = cop_hdf5_join(group, member);
    return cop_hdf5_read_texts(
        reader, (CopHdf5Vector){path, NULL, matrix->lengths[axis], matrix->kept[axis]}, error);
}

static const char *choose_names(const Convention *convention, GPtrArray *members)
{
    for (const char *const *name = convention->names; *name; name++)
        if (g_ptr_array_find_with_equal_func(members, *name, g_str_equal, NULL))
            return *name;
    return NULL;
}

static gboolean is_annotation(const CopHdf5Reader *reader, const CopHdf5Matrix *matrix,
                              CopAxis axis, const char *group, const char *member)
{
    g_autofree char *path = cop_hdf5_join(group, member);
    g_auto(CopHandle) dataset = cop_hdf5_reach(reader, path, NULL);
    gint64 lengths[2];
    return *member != '_' && cop_hdf5_get_lengths(dataset, lengths) == 1 &&
           lengths[0] == matrix->lengths[axis];
}

static CopNames *read_members(const CopHdf5Reader *reader, const CopHdf5Matrix *matrix,
                              CopAxis axis, const Convention *convention, GPtrArray *members,
                              GError **error)
{
    g_autoptr(CopNames) names = cop_names_new(matrix->kept[axis]);
    const char *chosen = choose_names(convention, members);
    if (chosen) {
        g_auto(GStrv) texts = read_member(reader, matrix, axis, convention->group, chosen, error);
        if (!texts || !cop_names_set_names(names, chosen, (const char *const *)texts, error))
            return NULL;
    }
    for (guint i = 0; i < members->len; i++) {
        const char *member = members->pdata[i];
        if (g_strcmp0(member, chosen) == 0 ||
            !is_annotation(reader, matrix, axis, convention->group, member))
            continue;
        GError *problem = NULL;
        char **texts = read_member(reader, matrix, axis, convention->group, member, &problem);
        for (char **text = texts; convention->null && text && *text; text++)
            if (g_str_equal(*text, convention->null))
                **text = '\0';
        const char *heading = g_strcmp0(member, convention->symbols) == 0 ? "symbol" : member;
        if (!cop_hdf5_annotate(reader, names, heading, texts, problem, error))
            return NULL;
    }
    return g_steal_pointer(&names);
}

static CopNames *read_group(const CopHdf5Reader *reader, const CopHdf5Matrix *matrix, CopAxis axis,
                            const Convention *convention, GError **error)
{
    g_autoptr(GPtrArray) members = cop_hdf5_list(reader, convention->group);
    return read_members(reader, matrix, axis, convention, members, error);
}

CopNames *cop_hdf5_name_gctx(const CopHdf5Reader *reader, const CopHdf5Matrix *matrix, CopAxis axis,
                             GError **error)
{
    const Convention convention = {axis == COP_AXIS_ROWS ? "/0/META/ROW" : "/0/META/COL",
                                   LIST("id"), .null = "-666"};
    return read_group(reader, matrix, axis, &convention, error);
}

CopNames *cop_hdf5_name_loom(const CopHdf5Reader *reader, const CopHdf5Matrix *matrix, CopAxis axis,
                             GError **error)
{
    const Convention conventions[] = {
        [COP_AXIS_ROWS] = {"/row_attrs", LIST("Gene", "var_names", "Accession"), NULL, NULL},
        [COP_AXIS_COLUMNS] = {"/col_attrs", LIST("CellID", "obs_names"), NULL, NULL},
    };
    return read_group(reader, matrix, axis, &conventions[axis], error);
}

CopNames *cop_hdf5_name_10x(const CopHdf5Reader *reader, const CopHdf5Matrix *matrix, CopAxis axis,
                            GError **error)
{
    g_autofree char *features = cop_hdf5_join(matrix->path, "features");
    if (axis == COP_AXIS_ROWS && cop_hdf5_has(reader, features))
        return read_group(reader, matrix, axis,
                          &(Convention){features, LIST("id"), .symbols = "name"}, error);

    /* The barcodes, and before Cell Ranger 3 the genes too, lie among the matrix's own vectors. */
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    g_ptr_array_add(members, axis == COP_AXIS_ROWS ? "genes" : "barcodes");
    if (axis == COP_AXIS_ROWS)
        g_ptr_array_add(members, "gene_names");
    return read_members(
        reader, matrix, axis,
        &(Convention){matrix->path, LIST("genes", "barcodes"), .symbols = "gene_names"}, members,
        error);
}

CopNames *cop_hdf5_name_own(const CopHdf5Reader *reader, const CopHdf5Matrix *matrix, CopAxis axis,
                            GError **error)
{
    if (!g_str_equal(matrix->path, "/matrix"))
        return cop_names_new(matrix->kept[axis]);
    g_autoptr(CopNames) names =
        cop_result_file_read_names(reader->file, cop_source_get_name(reader->source), axis,
                                   matrix->lengths[axis], reader->context->cancellable, error);
    if (!names || matrix->kept[axis] == matrix->lengths[axis])
        return g_steal_pointer(&names);
    return cop_names_select(names, NULL, matrix->kept[axis], error);
}
