/* The values of a .npy file. Floats in this machine's layout go straight into the matrix. */
#include "core/memory.h"
#include "io/format.h"
#include "io/npy.h"
#include <math.h>

enum {
    ELEMENTS_IN_A_STEP = 1 << 15
};

static double widen_half(guint16 bits)
{
    int exponent = bits >> 10 & 0x1F, fraction = bits & 0x3FF;
    double size = exponent == 0x1F ? (fraction ? NAN : INFINITY)
                  : exponent == 0  ? ldexp(fraction, -24)
                                   : ldexp(fraction + 0x400, exponent - 25);
    return bits >> 15 ? -size : size;
}

static double decode(const CopNpyHeader *header, const guchar *bytes)
{
    const gboolean big_endian = header->swapped == (G_BYTE_ORDER == G_LITTLE_ENDIAN);
    guint64 bits = 0;
    for (int i = 0; i < header->size; i++)
        bits = bits << 8 | bytes[big_endian ? i : header->size - 1 - i];

    if (header->kind == 'i') {
        const guint64 sign = (guint64)1 << (8 * header->size - 1);
        return (double)(gint64)((bits ^ sign) - sign);
    }
    if (header->kind != 'f')
        return (double)bits;
    union {
        guint64 bits;
        double value;
    } wide = {bits};
    union {
        guint32 bits;
        float value;
    } narrow = {(guint32)bits};
    return header->size == 8 ? wide.value : header->size == 4 ? narrow.value : widen_half(bits);
}

static gboolean refuse_cut_short(const CopSource *source, const CopNpyHeader *header,
                                 GError **error)
{
    return cop_source_fail(source, error,
                           "the file is cut short: it does not hold the %" G_GINT64_FORMAT
                           " x %" G_GINT64_FORMAT " values that its header promises",
                           header->rows, header->columns);
}

static gboolean read_elements(CopSource *source, const CopNpyHeader *header, void *buffer,
                              gint64 count, GError **error)
{
    gint64 bytes = cop_source_read(source, buffer, count * header->size, error);
    return bytes >= 0 && (bytes == count * header->size || refuse_cut_short(source, header, error));
}

static gboolean read_converted(CopSource *source, const CopNpyHeader *header, CopType type,
                               void *values, GError **error)
{
    const gint64 total = header->rows * header->columns;
    g_autofree guchar *buffer = g_malloc_n(ELEMENTS_IN_A_STEP, header->size);
    for (gint64 start = 0; start < total; start += ELEMENTS_IN_A_STEP) {
        const gint64 count = MIN(ELEMENTS_IN_A_STEP, total - start);
        if (!read_elements(source, header, buffer, count, error))
            return FALSE;
        for (gint64 i = 0; i < count; i++) {
            gint64 to = start + i;
            if (header->fortran_order)
                to = to % header->rows * header->columns + to / header->rows;
            double value = decode(header, buffer + i * header->size);
            if (type == COP_TYPE_F32)
                ((float *)values)[to] = (float)value;
            else
                ((double *)values)[to] = value;
        }
    }
    return TRUE;
}

/* Reading to the end also has gzip's checksum verified. */
static gboolean check_end(CopSource *source, CopContext *context, GError **error)
{
    char extra;
    gint64 count = cop_source_read(source, &extra, 1, error);
    if (count > 0)
        cop_context_warn(context, "%s: more data follows the first array, and is not read",
                         cop_source_get_name(source));
    return count >= 0;
}

CopMatrix *cop_npy_read(CopSource *source, const CopJob *job, CopContext *context,
                        JsonObject *summary, GError **error)
{
    CopNpyHeader header;
    if (!cop_npy_read_header(source, &header, error))
        return NULL;
    const double count = (double)header.rows * (double)header.columns;
    if ((double)header.offset + count * header.size >
        MIN(cop_source_get_size_bound(source), 0x1p59)) {
        refuse_cut_short(source, &header, error);
        return NULL;
    }

    const CopType type = header.kind == 'f' && header.size <= 4 ? COP_TYPE_F32 : COP_TYPE_F64;
    const gsize size = cop_type_size(type);
    if (!cop_source_check_shape(source, header.rows, header.columns, (double)size, error))
        return NULL;
    g_autofree void *values = cop_alloc(header.rows * header.columns, size, error);
    if (!values)
        return NULL;

    gboolean is_native =
        header.kind == 'f' && header.size >= 4 && !header.swapped && !header.fortran_order;
    if (is_native ? !read_elements(source, &header, values, header.rows * header.columns, error)
                  : !read_converted(source, &header, type, values, error))
        return NULL;
    g_autoptr(CopMatrix) matrix = cop_matrix_new_take(type, header.rows, header.columns,
                                                      g_steal_pointer(&values), NULL, NULL);
    if (!check_end(source, context, error) || !cop_format_check_finite(source, matrix, error))
        return NULL;
    json_object_set_string_member(summary, "format", "npy");
    return g_steal_pointer(&matrix);
}
