/* Listing the matrices of a file. */
#include "io/hdf5/reader.h"

typedef struct {
    const CopHdf5Reader *reader;
    GPtrArray *paths;
} Search;

/* One that cannot be reached may be a matrix too, and reading it will say what is wrong. */
static gboolean is_matrix(const CopHdf5Reader *reader, const char *path)
{
    g_auto(CopHandle) object = cop_hdf5_reach(reader, path, NULL);
    gint64 lengths[2];
    if (H5Iget_type(object) != H5I_DATASET)
        return object < 0 || cop_hdf5_is_sparse(reader, path);
    return cop_hdf5_get_lengths(object, lengths) == 2 && cop_hdf5_holds_numbers(object);
}

static herr_t visit(hid_t root, const char *name, const H5L_info_t *link, void *data)
{
    const Search *search = data;
    g_autofree char *path = cop_hdf5_join("/", name);
    if (link->type != H5L_TYPE_SOFT && g_utf8_validate(path, -1, NULL) &&
        is_matrix(search->reader, path))
        g_ptr_array_add(search->paths, g_steal_pointer(&path));
    return cop_context_is_cancelled(search->reader->context);
}

GPtrArray *cop_hdf5_find_matrices(const CopHdf5Reader *reader)
{
    Search search = {reader, g_ptr_array_new_with_free_func(g_free)};
    if (cop_hdf5_is_sparse(reader, "/"))
        g_ptr_array_add(search.paths, g_strdup("/"));
    if (H5Lvisit(reader->file, H5_INDEX_NAME, H5_ITER_INC, visit, &search) < 0)
        g_clear_pointer(&search.paths, g_ptr_array_unref);
    return search.paths;
}
