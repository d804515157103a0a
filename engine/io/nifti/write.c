#include "io/nifti/write.h"

#include "core/memory.h"
#include "io/nifti/fields.h"
#include "io/nifti/header.h"
#include <zlib.h>

enum {
    INTENT_LABEL = 1002,
    GZIP_WRAPPER = 16,
};

static gboolean fits_floats(const double *values, int count)
{
    for (int i = 0; i < count; i++)
        if ((float)values[i] != values[i])
            return FALSE;
    return TRUE;
}

/* More programs read NIfTI-1, so it is used unless it would change the geometry. */
static int choose_version(const CopSpace *space)
{
    gboolean fits =
        fits_floats(space->spacing, 3) && (space->qform_code == 0 || fits_floats(space->qform, 6));
    for (int axis = 0; axis < 3; axis++)
        fits = fits && space->shape[axis] <= G_MAXINT16 &&
               (space->sform_code == 0 || fits_floats(space->affine[axis], 4));
    return fits ? 1 : 2;
}

static void set_geometry(const CopNiftiFields *fields, const CopSpace *space)
{
    cop_nifti_set(fields, COP_FIELD_DIM, 0, 3);
    cop_nifti_set(fields, COP_FIELD_PIXDIM, 0, space->qform[6]);
    for (int axis = 0; axis < 7; axis++) {
        cop_nifti_set(fields, COP_FIELD_DIM, axis + 1, axis < 3 ? (double)space->shape[axis] : 1);
        cop_nifti_set(fields, COP_FIELD_PIXDIM, axis + 1, axis < 3 ? space->spacing[axis] : 1);
    }
    cop_nifti_set(fields, COP_FIELD_UNITS, 0, (double)space->unit_code);
    cop_nifti_set(fields, COP_FIELD_QFORM_CODE, 0, (double)space->qform_code);
    cop_nifti_set(fields, COP_FIELD_SFORM_CODE, 0, (double)space->sform_code);
    for (int i = 0; i < 6; i++)
        cop_nifti_set(fields, COP_FIELD_QUATERNION, i, space->qform[i]);
    for (int i = 0; i < 12; i++)
        cop_nifti_set(fields, COP_FIELD_SFORM, i, space->affine[i / 4][i % 4]);
}

static void set_header(const CopNiftiFields *fields, const CopNiftiType *type, gint64 largest)
{
    static const char *const magics[] = {"n+1", "n+2\0\r\n\x1A\n"};
    const int version = fields->version;
    memcpy(fields->bytes + COP_NIFTI_MAGIC_OFFSET(version), magics[version - 1],
           version == 1 ? 4 : 8);
    cop_nifti_set(fields, COP_FIELD_HEADER_SIZE, 0, COP_NIFTI_HEADER_SIZE(version));
    cop_nifti_set(fields, COP_FIELD_OFFSET, 0, COP_NIFTI_HEADER_SIZE(version) + 4);
    cop_nifti_set(fields, COP_FIELD_DATATYPE, 0, type->code);
    cop_nifti_set(fields, COP_FIELD_BITPIX, 0, 8 * type->size);
    cop_nifti_set(fields, COP_FIELD_SLOPE, 0, 1);
    cop_nifti_set(fields, COP_FIELD_INTENT, 0, INTENT_LABEL);
    cop_nifti_set(fields, COP_FIELD_DISPLAY_MAXIMUM, 0, (double)largest);
}

static GBytes *pack(GBytes *plain, GError **error)
{
    z_stream stream = {.next_in = (Bytef *)g_bytes_get_data(plain, NULL)};
    const gsize size = g_bytes_get_size(plain);
    int state =
        deflateInit2(&stream, 3, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, 8, Z_DEFAULT_STRATEGY);
    const gsize room = deflateBound(&stream, size);
    g_autofree Bytef *packed = stream.next_out = cop_alloc((gint64)room, 1, NULL);
    while (packed && state == Z_OK) {
        /* zlib takes its lengths in 32 bits. */
        const gsize left = size - stream.total_in;
        stream.avail_in = MIN(left, G_MAXINT32);
        stream.avail_out = MIN(room - stream.total_out, G_MAXINT32);
        state = deflate(&stream, left == stream.avail_in ? Z_FINISH : Z_NO_FLUSH);
    }
    const gsize length = stream.total_out;
    deflateEnd(&stream);
    if (state == Z_STREAM_END)
        return g_bytes_new_take(g_steal_pointer(&packed), length);
    g_set_error(error, COP_ERROR, COP_ERROR_MEMORY, "not enough memory to pack the image");
    return NULL;
}

GBytes *cop_nifti_format_labels(const CopVolume *volume, const gint64 *labels, gboolean gzipped,
                                GError **error)
{
    gint64 largest = 0;
    for (gint64 row = 0; row < volume->count; row++)
        largest = MAX(largest, labels[row]);
    const CopNiftiType *type =
        cop_nifti_find_type(largest <= G_MAXINT16 ? COP_NIFTI_INT16 : COP_NIFTI_INT32);
    CopNiftiFields fields = {.version = choose_version(&volume->space)};
    const gint64 offset = COP_NIFTI_HEADER_SIZE(fields.version) + 4;
    const gint64 size = offset + cop_space_count(&volume->space) * type->size;
    fields.bytes = cop_alloc(size, 1, error);
    if (!fields.bytes)
        return NULL;

    set_header(&fields, type, largest);
    set_geometry(&fields, &volume->space);
    void *values = fields.bytes + offset;
    for (gint64 row = 0; row < volume->count; row++) {
        if (type->code == COP_NIFTI_INT16)
            ((gint16 *)values)[volume->voxels[row]] = (gint16)labels[row];
        else
            ((gint32 *)values)[volume->voxels[row]] = (gint32)labels[row];
    }
    g_autoptr(GBytes) plain = g_bytes_new_take(fields.bytes, size);
    return gzipped ? pack(plain, error) : g_steal_pointer(&plain);
}
