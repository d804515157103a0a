#include "data/matrix.h"
#include "io/npy.h"

enum {
    PREFIX_BYTES = 10, /* the magic, the version and the header's length */
    ALIGNMENT = 64,
};

void cop_npy_write_header(FILE *stream, CopType type, gint64 rows, gint64 columns)
{
    static const char *const codes[] = {
        [COP_TYPE_F64] = "f8", [COP_TYPE_F32] = "f4", [COP_TYPE_I64] = "i8"};
    cop_npy_write_header_as(stream, codes[type], rows, columns);
}

void cop_npy_write_header_as(FILE *stream, const char *code, gint64 rows, gint64 columns)
{
    g_autoptr(GString) header = g_string_new(NULL);
    g_string_printf(header,
                    "{'descr': '%c%s', 'fortran_order': False, 'shape': (%" G_GINT64_FORMAT ",",
                    G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>', code, rows);
    if (columns > 0)
        g_string_append_printf(header, " %" G_GINT64_FORMAT, columns);
    g_string_append(header, "), }");
    while ((PREFIX_BYTES + header->len + 1) % ALIGNMENT != 0)
        g_string_append_c(header, ' ');
    g_string_append_c(header, '\n');

    const guchar version_and_length[] = {1, 0, header->len & 0xFF, header->len >> 8};
    fputs(COP_NPY_MAGIC, stream);
    fwrite(version_and_length, 1, sizeof version_and_length, stream);
    fputs(header->str, stream);
}

void cop_npy_write(FILE *stream, CopType type, gint64 rows, gint64 columns, const void *values)
{
    cop_npy_write_header(stream, type, rows, columns);
    fwrite(values, cop_type_size(type), rows * MAX(columns, 1), stream);
}
