/* Vectors and attributes of any plain type, as text. */
#include "core/memory.h"
#include "io/hdf5/reader.h"
#include "io/number.h"
#include <math.h>

enum {
    BYTES_FOR_A_TEXT = 64, /* besides its stored width */
    LARGEST_ATTRIBUTE = 1 << 24,
    LONGEST_ENUM_NAME = 255,
};

/* The first `count` entries of an attribute or a data set. */
typedef struct {
    hid_t object;
    hid_t stored; /* the type of an entry, or of its field */
    const char *field;
    gint64 count;
} Entries;

static char *copy_valid(const char *text)
{
    if (!text || g_utf8_validate(text, -1, NULL))
        return g_strdup(text ? text : "");
    /* Older tools wrote names in the encoding of their machine. */
    char *converted = g_convert(text, -1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
    return converted ? converted : g_utf8_make_valid(text, -1);
}

static char *format_real(double value, gboolean is_narrow)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (!isfinite(value))
        return g_strdup(isnan(value) ? "" : value > 0 ? "inf" : "-inf");
    if (is_narrow && value != rint(value))
        return g_strdup(g_ascii_formatd(text, sizeof text, "%.7g", value));
    return g_strdup(cop_number_format(value, text));
}

/* Returns the type to read entries as, or none if they are neither text nor numbers. */
static CopHandle choose_held_type(hid_t stored)
{
    switch (H5Tget_class(stored)) {
    case H5T_FLOAT:
        return H5Tcopy(H5T_NATIVE_DOUBLE);
    case H5T_INTEGER:
        return H5Tcopy(H5Tget_sign(stored) == H5T_SGN_NONE ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64);
    case H5T_ENUM:
        return H5Tcopy(stored);
    case H5T_STRING: {
        CopHandle type = H5Tcopy(stored);
        if (H5Tis_variable_str(stored) == 0 && (H5Tset_size(type, H5Tget_size(stored) + 1) < 0 ||
                                                H5Tset_strpad(type, H5T_STR_NULLTERM) < 0))
            cop_handle_close(&type);
        return type;
    }
    default:
        return H5I_INVALID_HID;
    }
}

/* Frees a string of variable length. */
static char *take_entry(void *entry, hid_t held, hid_t stored)
{
    char name[LONGEST_ENUM_NAME + 1] = "";
    switch (H5Tget_class(held)) {
    case H5T_FLOAT:
        return format_real(*(double *)entry, H5Tget_size(stored) <= sizeof(float));
    case H5T_INTEGER:
        return H5Tget_sign(held) == H5T_SGN_NONE
                   ? g_strdup_printf("%" G_GUINT64_FORMAT, *(guint64 *)entry)
                   : g_strdup_printf("%" G_GINT64_FORMAT, *(gint64 *)entry);
    case H5T_ENUM:
        H5Tenum_nameof(held, entry, name, LONGEST_ENUM_NAME);
        return copy_valid(name);
    default:
        if (H5Tis_variable_str(held) == 0)
            return copy_valid(entry);
        char *text = copy_valid(*(char **)entry);
        H5free_memory(*(char **)entry);
        return text;
    }
}

static gboolean read_raw(const Entries *entries, hid_t held, void *raw)
{
    if (H5Iget_type(entries->object) == H5I_ATTR)
        return H5Aread(entries->object, held, raw) >= 0;
    if (!entries->field)
        return cop_hdf5_read_run(entries->object, held, 0, entries->count, raw);
    g_auto(CopHandle) record = H5Tcreate(H5T_COMPOUND, H5Tget_size(held));
    return H5Tinsert(record, entries->field, 0, held) >= 0 &&
           cop_hdf5_read_run(entries->object, record, 0, entries->count, raw);
}

/* Sets `error` only for a want of memory. */
static char **read_entries(const Entries *entries, hid_t held, GError **error)
{
    const gsize size = H5Tget_size(held);
    g_autofree char *raw = cop_alloc(entries->count + 1, size, error);
    g_autofree char **texts = cop_new(char *, entries->count + 1, error);
    if (!raw || !texts || !read_raw(entries, held, raw))
        return NULL;
    for (gint64 i = 0; i < entries->count; i++)
        texts[i] = take_entry(raw + i * size, held, entries->stored);
    return g_steal_pointer(&texts);
}

static CopHandle open_entry_type(hid_t dataset, const char *field)
{
    g_auto(CopHandle) type = H5Dget_type(dataset);
    if (!field)
        return H5Tcopy(type);
    const int index = H5Tget_member_index(type, field);
    return index < 0 ? H5I_INVALID_HID : H5Tget_member_type(type, index);
}

static gboolean measure(const CopHdf5Reader *reader, hid_t dataset, CopHdf5Vector *vector,
                        GError **error)
{
    gint64 lengths[2];
    if (cop_hdf5_get_lengths(dataset, lengths) != 1)
        return cop_hdf5_refuse(reader, vector->path, error, "is not a vector");
    if (vector->length >= 0 && lengths[0] != vector->length)
        return cop_hdf5_refuse(reader, vector->path, error,
                               "has %" G_GINT64_FORMAT " entries, but the matrix calls for "
                               "%" G_GINT64_FORMAT,
                               lengths[0], vector->length);
    if (vector->kept < 0)
        vector->kept = lengths[0];
    return cop_hdf5_check_storage(reader, dataset, vector->path, error);
}

char **cop_hdf5_read_texts(const CopHdf5Reader *reader, CopHdf5Vector vector, GError **error)
{
    g_auto(CopHandle) dataset = cop_hdf5_reach(reader, vector.path, error);
    if (dataset < 0 || !cop_context_continue(reader->context, error) ||
        !measure(reader, dataset, &vector, error))
        return NULL;
    g_auto(CopHandle) stored = open_entry_type(dataset, vector.field);
    g_auto(CopHandle) held = choose_held_type(stored);
    if (held < 0) {
        cop_hdf5_refuse(reader, vector.path, error, "holds neither text nor numbers");
        return NULL;
    }
    const double bytes = (double)vector.kept * (double)(H5Tget_size(held) + BYTES_FOR_A_TEXT);
    if (!cop_source_check_memory(reader->source, reader->held + bytes, error))
        return NULL;

    GError *problem = NULL;
    char **texts =
        read_entries(&(Entries){dataset, stored, vector.field, vector.kept}, held, &problem);
    if (problem)
        g_propagate_error(error, problem);
    else if (!texts)
        cop_hdf5_refuse(reader, vector.path, error, COP_HDF5_DAMAGED);
    return texts;
}

char **cop_hdf5_read_attribute(const CopHdf5Reader *reader, const char *path, const char *name)
{
    g_auto(CopHandle) object = cop_hdf5_reach(reader, path, NULL);
    g_auto(CopHandle) attribute = H5Aopen(object, name, H5P_DEFAULT);
    g_auto(CopHandle) space = H5Aget_space(attribute);
    g_auto(CopHandle) stored = H5Aget_type(attribute);
    g_auto(CopHandle) held = choose_held_type(stored);
    const gint64 count = H5Sget_simple_extent_npoints(space);
    if (held < 0 || count < 0 || (double)count * (double)H5Tget_size(held) > LARGEST_ATTRIBUTE)
        return NULL;
    return read_entries(&(Entries){attribute, stored, NULL, count}, held, NULL);
}

char *cop_hdf5_read_word(const CopHdf5Reader *reader, const char *path, const char *name)
{
    g_auto(GStrv) texts = cop_hdf5_read_attribute(reader, path, name);
    return texts && texts[0] && !texts[1] ? g_strdup(texts[0]) : NULL;
}
