#include "io/nifti/image.h"

#include "core/memory.h"

enum {
    SKIP_BYTES = 1 << 16
};

/* Returns the file that exists beside `path` with the extension `to` in place of `from`, or NULL.
 */
static char *find_partner(const char *path, const char *from, const char *to)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(lower, ".gz"))
        lower[strlen(lower) - strlen(".gz")] = '\0';
    if (!g_str_has_suffix(lower, from))
        return NULL;
    g_autofree char *stem = g_strndup(path, strlen(lower) - strlen(from));
    g_autofree char *capitals = g_ascii_strup(to, -1);
    for (int variant = 0; variant < 4; variant++) {
        g_autofree char *partner =
            g_strconcat(stem, variant & 2 ? capitals : to, variant & 1 ? ".gz" : "", NULL);
        if (g_file_test(partner, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&partner);
    }
    return NULL;
}

gboolean cop_image_has_header_file(const char *path)
{
    g_autofree char *partner = find_partner(path, ".img", ".hdr");
    return partner != NULL;
}

static gboolean refuse_cut_short(const CopImage *image, GError **error)
{
    const gint64 *shape = image->header.space.shape;
    return cop_source_fail(image->values, error,
                           "the file is cut short: it does not hold the %" G_GINT64_FORMAT
                           " x %" G_GINT64_FORMAT " x %" G_GINT64_FORMAT " x %" G_GINT64_FORMAT
                           " values that its header promises",
                           shape[0], shape[1], shape[2], image->header.volumes);
}

static gboolean read_exactly(CopImage *image, void *buffer, gint64 bytes, GError **error)
{
    const gint64 count = cop_source_read(image->values, buffer, bytes, error);
    return count >= 0 && (count == bytes || refuse_cut_short(image, error));
}

static gboolean skip_bytes(CopImage *image, gint64 bytes, GError **error)
{
    g_autofree char *buffer = g_malloc(SKIP_BYTES);
    for (; bytes > 0; bytes -= SKIP_BYTES)
        if (!read_exactly(image, buffer, MIN(bytes, SKIP_BYTES), error))
            return FALSE;
    return TRUE;
}

static gboolean read_header(CopImage *image, const char *path, CopContext *context, GError **error)
{
    g_autofree char *header_path = find_partner(path, ".img", ".hdr");
    if (header_path) {
        g_autoptr(CopSource) header = cop_source_open(header_path, context, error);
        return header && cop_nifti_parse_header(header, &image->header, error);
    }
    if (!cop_nifti_parse_header(image->values, &image->header, error))
        return FALSE;
    if (!image->header.is_pair)
        return TRUE;

    g_autofree char *values_path = find_partner(path, ".hdr", ".img");
    if (!values_path)
        return cop_source_fail(image->values, error,
                               "this is only the header of an image; it must be named .hdr and "
                               "have its .img file beside it");
    g_autoptr(CopSource) header = image->owns_values ? image->values : NULL;
    image->values = cop_source_open(values_path, context, error);
    image->owns_values = TRUE;
    return image->values != NULL;
}

CopImage *cop_image_open(const char *path, CopSource *opened, CopContext *context, GError **error)
{
    g_autoptr(CopImage) image = g_new0(CopImage, 1);
    const CopNiftiHeader *header = &image->header;
    image->name = g_filename_display_name(path);
    image->owns_values = !opened;
    image->values = opened ? opened : cop_source_open(path, context, error);
    if (!image->values || !read_header(image, path, context, error))
        return NULL;

    image->volume_bytes = cop_space_count(&header->space) * header->type->size;
    if ((double)(header->offset + image->volume_bytes * header->volumes) >
        cop_source_get_size_bound(image->values)) {
        refuse_cut_short(image, error);
        return NULL;
    }
    return skip_bytes(image, header->offset, error) ? g_steal_pointer(&image) : NULL;
}

void cop_image_free(CopImage *image)
{
    if (image->owns_values && image->values)
        cop_source_free(image->values);
    g_free(image->name);
    g_free(image);
}

gboolean cop_image_skip(CopImage *image, gint64 volumes, GError **error)
{
    return skip_bytes(image, volumes * image->volume_bytes, error);
}

gboolean cop_image_read(CopImage *image, void *stored, gint64 volumes, GError **error)
{
    const int size = image->header.type->size;
    if (!read_exactly(image, stored, volumes * image->volume_bytes, error))
        return FALSE;
    if (image->header.swapped)
        cop_nifti_swap(stored, volumes * image->volume_bytes / size, size);
    return TRUE;
}

gboolean cop_image_finish(CopImage *image, GError **error)
{
    char extra = 0;
    return cop_source_read(image->values, &extra, 1, error) >= 0;
}

double *cop_image_read_volume(CopImage *image, GError **error)
{
    const gint64 count = cop_space_count(&image->header.space);
    if (!cop_source_check_memory(
            image->values, (double)image->volume_bytes + (double)count * sizeof(double), error))
        return NULL;
    g_autofree void *stored = cop_alloc(image->volume_bytes, 1, error);
    g_autofree double *values = cop_new(double, count, error);
    if (!stored || !values || !cop_image_read(image, stored, 1, error))
        return NULL;
    cop_nifti_decode(&image->header, stored, count, values);
    return g_steal_pointer(&values);
}
