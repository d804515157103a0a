/* The header of a .npy file: a Python dictionary after the magic, a version and a length. */
#include "io/npy.h"
#include "io/text.h"

enum {
    LONGEST_HEADER = 1 << 16
};

static gboolean refuse_damaged(const CopSource *source, GError **error)
{
    return cop_source_fail(source, error, "the .npy header is damaged");
}

static gboolean read_exactly(CopSource *source, void *buffer, gint64 length, GError **error)
{
    gint64 count = cop_source_read(source, buffer, length, error);
    if (count >= 0 && count < length)
        return cop_source_fail(source, error, "the file is cut short inside its .npy header");
    return count >= 0;
}

/* Returns the text of a key's value and what follows it, or "" if the key is absent. */
static const char *find_value(const char *dictionary, const char *key)
{
    const char *p = strstr(dictionary, key);
    if (!p)
        return "";
    p += strlen(key);
    return p + strspn(p, "'\"") + strspn(p + strspn(p, "'\""), ": ");
}

static gboolean parse_type(const CopSource *source, const char *text, CopNpyHeader *header,
                           GError **error)
{
    static const char *const known[] = {"f2", "f4", "f8", "i1", "i2", "i4", "i8",
                                        "u1", "u2", "u4", "u8", "b1", NULL};
    if (*text == '[')
        return cop_source_fail(source, error,
                               "the array holds records; save a plain array of numbers");
    if (*text != '\'' && *text != '"')
        return refuse_damaged(source, error);

    g_autofree char *type = g_strndup(text + 1, strcspn(text + 1, "'\""));
    const char *code = type + strspn(type, "<>|=");
    if (!g_strv_contains(known, code)) {
        g_autofree char *quoted = cop_text_quote(type, -1);
        return cop_source_fail(source, error,
                               "the array's type is %s; save it as floats, integers or booleans "
                               "of at most 64 bits",
                               quoted);
    }
    header->kind = code[0];
    header->size = code[1] - '0';
    header->swapped = *type == (G_BYTE_ORDER == G_LITTLE_ENDIAN ? '>' : '<');
    return TRUE;
}

static gboolean parse_shape(const CopSource *source, const char *text, CopNpyHeader *header,
                            GError **error)
{
    gint64 lengths[2] = {1, 1};
    int dimensions = 0;
    if (*text++ != '(')
        return refuse_damaged(source, error);
    for (text += strspn(text, " "); *text != ')'; dimensions++) {
        char *end;
        if (!g_ascii_isdigit(*text))
            return refuse_damaged(source, error);
        lengths[MIN(dimensions, 1)] = g_ascii_strtoll(text, &end, 10);
        text = end + strspn(end, "L, ");
    }
    if (dimensions < 1 || dimensions > 2)
        return cop_source_fail(source, error,
                               "the array has %d dimensions; reshape it to rows and columns",
                               dimensions);
    header->rows = lengths[0];
    header->columns = lengths[1];
    if (header->rows == 0 || header->columns == 0)
        return cop_source_fail(source, error, "the array is empty: it has no %s",
                               header->rows == 0 ? "rows" : "columns");
    return TRUE;
}

static char *read_dictionary(CopSource *source, gint64 *offset, GError **error)
{
    guchar start[8];
    if (!read_exactly(source, start, sizeof start, error))
        return NULL;
    const int version = start[6];
    if (memcmp(start, COP_NPY_MAGIC, strlen(COP_NPY_MAGIC)) != 0 || version < 1 || version > 3) {
        cop_source_set_error(source, error, "this is not a .npy file of version 1, 2 or 3");
        return NULL;
    }

    const int length_bytes = version == 1 ? 2 : 4;
    guint32 length = 0;
    if (!read_exactly(source, &length, length_bytes, error))
        return NULL;
    length = GUINT32_FROM_LE(length);
    if (length > LONGEST_HEADER) {
        refuse_damaged(source, error);
        return NULL;
    }
    g_autofree char *dictionary = g_malloc0(length + 1);
    *offset = (gint64)sizeof start + length_bytes + length;
    return read_exactly(source, dictionary, length, error) ? g_steal_pointer(&dictionary) : NULL;
}

gboolean cop_npy_read_header(CopSource *source, CopNpyHeader *header, GError **error)
{
    g_autofree char *dictionary = read_dictionary(source, &header->offset, error);
    if (!dictionary || !parse_type(source, find_value(dictionary, "descr"), header, error))
        return FALSE;
    const char *order = find_value(dictionary, "fortran_order");
    header->fortran_order = g_str_has_prefix(order, "True");
    if (!header->fortran_order && !g_str_has_prefix(order, "False"))
        return refuse_damaged(source, error);
    return parse_shape(source, find_value(dictionary, "shape"), header, error);
}
