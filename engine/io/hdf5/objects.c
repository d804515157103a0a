/* Finding the objects of a file, and telling whether they can be trusted with a read. */
#include "core/memory.h"
#include "io/hdf5/reader.h"

enum {
    BEST_RATIO = 2000,        /* deflate's is 1032 */
    HARMLESS_BYTES = 1 << 26, /* so few may well be nearly all one value */
    LONGEST_FILTER_NAME = 100,
};

gboolean cop_hdf5_refuse(const CopHdf5Reader *reader, const char *path, GError **error,
                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *rest = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *sentence = g_strconcat(path, " ", rest, NULL);
    g_autofree char *valid = g_utf8_make_valid(sentence, -1);
    return cop_source_fail(reader->source, error, "%s", valid);
}

static herr_t refuse_external_link(const char *parent_file, const char *parent_group,
                                   const char *file, const char *object, unsigned *flags,
                                   hid_t access, void *was_met)
{
    *(gboolean *)was_met = TRUE;
    return -1;
}

static gboolean is_stored_elsewhere(hid_t object)
{
    if (H5Iget_type(object) != H5I_DATASET)
        return FALSE;
    g_auto(CopHandle) layout = H5Dget_create_plist(object);
    return H5Pget_layout(layout) == H5D_VIRTUAL || H5Pget_external_count(layout) > 0;
}

CopHandle cop_hdf5_reach(const CopHdf5Reader *reader, const char *path, GError **error)
{
    gboolean leads_out = FALSE;
    g_auto(CopHandle) links = H5Pcreate(H5P_LINK_ACCESS);
    CopHandle object = H5Pset_elink_cb(links, refuse_external_link, &leads_out) < 0
                           ? H5I_INVALID_HID
                           : H5Oopen(reader->file, path, links);
    if (leads_out || is_stored_elsewhere(object)) {
        cop_handle_close(&object);
        cop_hdf5_refuse(reader, path, error,
                        "refers to another file, which is not followed; open that file instead");
    } else if (object < 0) {
        cop_hdf5_refuse(reader, path, error, "is not in the file, or is damaged");
    }
    return object;
}

gboolean cop_hdf5_has(const CopHdf5Reader *reader, const char *path)
{
    g_auto(CopHandle) object = cop_hdf5_reach(reader, path, NULL);
    return object >= 0;
}

char *cop_hdf5_join(const char *group, const char *name)
{
    return g_build_path("/", group, name, NULL);
}

static herr_t add_name(hid_t group, const char *name, const H5L_info_t *link, void *names)
{
    g_ptr_array_add(names, g_strdup(name));
    return 0;
}

GPtrArray *cop_hdf5_list(const CopHdf5Reader *reader, const char *path)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_auto(CopHandle) group = cop_hdf5_reach(reader, path, NULL);
    if (H5Iget_type(group) == H5I_GROUP)
        H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, add_name, names);
    return names;
}

int cop_hdf5_get_lengths(hid_t dataset, gint64 lengths[2])
{
    g_auto(CopHandle) space = H5Dget_space(dataset);
    hsize_t stored[H5S_MAX_RANK];
    const int rank = H5Sget_simple_extent_ndims(space);
    if (rank < 0 || rank > H5S_MAX_RANK || H5Sget_simple_extent_dims(space, stored, NULL) < 0)
        return -1;
    for (int i = 0; i < 2; i++)
        lengths[i] = i < rank ? (gint64)MIN(stored[i], G_MAXINT64) : 1;
    return rank;
}

gboolean cop_hdf5_holds_numbers(hid_t dataset)
{
    g_auto(CopHandle) type = H5Dget_type(dataset);
    const H5T_class_t kind = H5Tget_class(type);
    /* h5py stores booleans as an enumeration. */
    return kind == H5T_FLOAT || kind == H5T_INTEGER ||
           (kind == H5T_ENUM && H5Tget_nmembers(type) == 2);
}

static gboolean check_filters(const CopHdf5Reader *reader, hid_t dataset, const char *path,
                              GError **error)
{
    g_auto(CopHandle) layout = H5Dget_create_plist(dataset);
    for (int i = 0; i < H5Pget_nfilters(layout); i++) {
        char name[LONGEST_FILTER_NAME + 1] = "";
        const H5Z_filter_t filter =
            H5Pget_filter2(layout, i, NULL, NULL, NULL, LONGEST_FILTER_NAME, name, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            return cop_hdf5_refuse(reader, path, error,
                                   "is packed with the filter \"%s\" (number %d), which this HDF5 "
                                   "library lacks; save it with gzip compression, or point "
                                   "HDF5_PLUGIN_PATH at the filter's plug-in",
                                   name, filter);
    }
    return TRUE;
}

gboolean cop_hdf5_check_storage(const CopHdf5Reader *reader, hid_t dataset, const char *path,
                                GError **error)
{
    g_auto(CopHandle) type = H5Dget_type(dataset);
    gint64 lengths[2];
    hsize_t file_bytes = 0;
    if (cop_hdf5_get_lengths(dataset, lengths) < 0 ||
        H5Fget_filesize(reader->file, &file_bytes) < 0)
        return cop_hdf5_refuse(reader, path, error, COP_HDF5_DAMAGED);

    const double claimed = (double)lengths[0] * (double)lengths[1] * (double)H5Tget_size(type);
    const hsize_t own_bytes = H5Dget_storage_size(dataset);
    const double stored = (double)MIN(own_bytes, file_bytes);
    if (claimed > 0 && (stored == 0 || claimed > MAX(stored * BEST_RATIO, HARMLESS_BYTES))) {
        g_autofree char *size = cop_format_bytes(stored);
        return cop_hdf5_refuse(reader, path, error,
                               "claims %" G_GINT64_FORMAT " x %" G_GINT64_FORMAT " values, but the "
                               "file holds only %s of it; it was not written in full",
                               lengths[0], lengths[1], size);
    }
    return check_filters(reader, dataset, path, error);
}

gboolean cop_hdf5_read_run(hid_t dataset, hid_t type, gint64 start, gint64 count, void *values)
{
    const hsize_t from = start, length = count;
    g_auto(CopHandle) stored = H5Dget_space(dataset);
    g_auto(CopHandle) held = H5Screate_simple(1, &length, NULL);
    return count == 0 ||
           (H5Sselect_hyperslab(stored, H5S_SELECT_SET, &from, NULL, &length, NULL) >= 0 &&
            H5Dread(dataset, type, held, stored, H5P_DEFAULT, values) >= 0);
}
