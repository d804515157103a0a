/* The data frames `obs` and `var` of an .h5ad file, which describe its rows and its columns. Since
 * AnnData 0.7 a frame is a group with a member for each column; before, it was a vector of records.
 */
#include "io/hdf5/reader.h"

typedef struct {
    const CopHdf5Reader *reader;
    const char *path;
    gboolean has_records;
    gint64 length, kept;
} Frame;

static char **read_vector(const Frame *frame, const char *group, const char *name, GError **error)
{
    g_autofree char *path = cop_hdf5_join(group, name);
    return cop_hdf5_read_texts(frame->reader,
                               (CopHdf5Vector){path, NULL, frame->length, frame->kept}, error);
}

/* Reads a plain vector, or a group of `values` and the `mask` of those that are missing. */
static char **read_nullable(const CopHdf5Reader *reader, CopHdf5Vector vector, GError **error)
{
    g_autofree char *values = cop_hdf5_join(vector.path, "values");
    g_autofree char *mask = cop_hdf5_join(vector.path, "mask");
    if (!cop_hdf5_has(reader, values))
        return cop_hdf5_read_texts(reader, vector, error);

    vector.path = values;
    g_auto(GStrv) texts = cop_hdf5_read_texts(reader, vector, error);
    if (!texts)
        return NULL;
    vector = (CopHdf5Vector){mask, NULL, vector.length, g_strv_length(texts)};
    g_auto(GStrv) is_missing = cop_hdf5_read_texts(reader, vector, error);
    if (!is_missing)
        return NULL;
    for (gint64 i = 0; texts[i]; i++)
        if (g_str_equal(is_missing[i], "TRUE") || g_str_equal(is_missing[i], "1"))
            *texts[i] = '\0';
    return g_steal_pointer(&texts);
}

/* Takes over `codes`, which may be NULL after a failure. The code -1 is a missing value. */
static char **decode(const CopHdf5Reader *reader, char **codes, const char *path, GError **error)
{
    g_auto(GStrv) texts = codes;
    g_auto(GStrv) categories =
        texts ? read_nullable(reader, (CopHdf5Vector){path, NULL, -1, -1}, error) : NULL;
    if (!categories)
        return NULL;
    const gint64 count = g_strv_length(categories);
    double bytes = 0;
    for (char **text = texts; *text; text++) {
        gint64 code;
        if (!g_ascii_string_to_signed(*text, 10, -1, count - 1, &code, NULL)) {
            cop_hdf5_refuse(reader, path, error, "has no category for the code %s", *text);
            return NULL;
        }
        const char *category = code < 0 ? "" : categories[code];
        bytes += (double)strlen(category);
        if (bytes > reader->context->budget / 2 &&
            !cop_source_check_memory(reader->source, 2 * bytes, error))
            return NULL;
        g_free(*text);
        *text = g_strdup(category);
    }
    return g_steal_pointer(&texts);
}

static char **read_field(const Frame *frame, const char *name, GError **error)
{
    g_autofree char *categories = g_strconcat("/uns/", name, "_categories", NULL);
    char **texts = cop_hdf5_read_texts(
        frame->reader, (CopHdf5Vector){frame->path, name, frame->length, frame->kept}, error);
    return cop_hdf5_has(frame->reader, categories) ? decode(frame->reader, texts, categories, error)
                                                   : texts;
}

static char **read_column(const Frame *frame, const char *name, GError **error)
{
    if (frame->has_records)
        return read_field(frame, name, error);
    g_autofree char *path = cop_hdf5_join(frame->path, name);
    g_autofree char *categories = cop_hdf5_join(path, "categories");
    g_autofree char *older = g_build_path("/", frame->path, "__categories", name, NULL);
    if (cop_hdf5_has(frame->reader, categories))
        return decode(frame->reader, read_vector(frame, path, "codes", error), categories, error);
    if (cop_hdf5_has(frame->reader, older))
        return decode(frame->reader, read_vector(frame, frame->path, name, error), older, error);
    return read_nullable(frame->reader, (CopHdf5Vector){path, NULL, frame->length, frame->kept},
                         error);
}

/* Returns the names of the index and then of the other columns. */
static GPtrArray *list_columns(Frame *frame)
{
    GPtrArray *columns = g_ptr_array_new_with_free_func(g_free);
    g_auto(CopHandle) object = cop_hdf5_reach(frame->reader, frame->path, NULL);
    g_auto(CopHandle) type = H5Dget_type(object);
    frame->has_records = H5Tget_class(type) == H5T_COMPOUND && H5Tget_nmembers(type) > 0;
    if (frame->has_records) {
        for (int i = 0; i < H5Tget_nmembers(type); i++) {
            char *name = H5Tget_member_name(type, i);
            g_ptr_array_add(columns, g_strdup(name ? name : ""));
            H5free_memory(name);
        }
        return columns;
    }
    char *index = cop_hdf5_read_word(frame->reader, frame->path, "_index");
    g_auto(GStrv) order = cop_hdf5_read_attribute(frame->reader, frame->path, "column-order");
    g_ptr_array_add(columns, index ? index : g_strdup("_index"));
    for (char **name = order; name && *name; name++)
        if (!g_str_equal(*name, columns->pdata[0]))
            g_ptr_array_add(columns, g_strdup(*name));
    return columns;
}

/* Returns the frame that describes an axis of the matrix at `path`, or NULL. */
static const char *find_frame(const char *path, CopAxis axis)
{
    static const struct {
        const char *prefix;
        const char *frames[2];
    } places[] = {
        {"/X", {"/obs", "/var"}},         {"/layers/", {"/obs", "/var"}},
        {"/raw/X", {"/obs", "/raw/var"}}, {"/raw.X", {"/obs", "/raw.var"}},
        {"/obsm/", {"/obs", NULL}},       {"/obsp/", {"/obs", "/obs"}},
        {"/varm/", {"/var", NULL}},       {"/varp/", {"/var", "/var"}},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        if (g_str_has_prefix(path, places[i].prefix))
            return places[i].frames[axis];
    return NULL;
}

CopNames *cop_hdf5_name_anndata(const CopHdf5Reader *reader, const CopHdf5Matrix *matrix,
                                CopAxis axis, GError **error)
{
    Frame frame = {reader, find_frame(matrix->path, axis), FALSE, matrix->lengths[axis],
                   matrix->kept[axis]};
    g_autoptr(CopNames) names = cop_names_new(frame.kept);
    if (!frame.path)
        return g_steal_pointer(&names);

    g_autoptr(GPtrArray) columns = list_columns(&frame);
    g_autofree char *heading = g_utf8_make_valid(columns->pdata[0], -1);
    g_auto(GStrv) index = read_column(&frame, columns->pdata[0], error);
    if (!index || !cop_names_set_names(names, g_str_equal(heading, "_index") ? "" : heading,
                                       (const char *const *)index, error))
        return NULL;
    for (guint i = 1; i < columns->len; i++) {
        GError *problem = NULL;
        char **texts = read_column(&frame, columns->pdata[i], &problem);
        if (!cop_hdf5_annotate(reader, names, columns->pdata[i], texts, problem, error))
            return NULL;
    }
    return g_steal_pointer(&names);
}
