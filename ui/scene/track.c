#include "ui/scene/track.h"

#include <stdlib.h>

static int compare_categories(const void *a, const void *b)
{
    const char *x = *(const char *const *)a, *y = *(const char *const *)b;
    char *x_end, *y_end;
    double x_value = g_ascii_strtod(x, &x_end), y_value = g_ascii_strtod(y, &y_end);
    gboolean x_is_number = *x_end == '\0' && x_value == x_value;
    gboolean y_is_number = *y_end == '\0' && y_value == y_value;
    if (x_is_number != y_is_number)
        return y_is_number - x_is_number;
    if (x_is_number && x_value != y_value)
        return x_value < y_value ? -1 : 1;
    return strcmp(x, y);
}

CopTrack *cop_track_new(const CopTextColumn *annotation, const gint64 *order, gint64 length,
                        guint first_colour)
{
    g_autoptr(GHashTable) codes = g_hash_table_new(g_str_hash, g_str_equal);
    for (gint64 i = 0; i < length && g_hash_table_size(codes) <= COP_MAX_CATEGORIES; i++)
        if (annotation->values[i][0] != '\0')
            g_hash_table_add(codes, (gpointer)annotation->values[i]);
    guint count;
    g_autofree gpointer *categories = g_hash_table_get_keys_as_array(codes, &count);
    if (count == 0 || count > COP_MAX_CATEGORIES || count == length)
        return NULL;
    qsort(categories, count, sizeof(gpointer), compare_categories);

    CopTrack *track = g_malloc0(sizeof(CopTrack) + length);
    track->heading = annotation->heading;
    track->n_categories = count;
    for (guint code = 0; code < count; code++) {
        track->categories[code] = categories[code];
        track->colours[code] = cop_category_colour(first_colour + code);
        g_hash_table_insert(codes, categories[code], GUINT_TO_POINTER(code));
    }
    for (gint64 position = 0; position < length; position++) {
        const char *value = annotation->values[order[position]];
        track->codes[position] =
            value[0] ? GPOINTER_TO_UINT(g_hash_table_lookup(codes, value)) : COP_NO_CATEGORY;
    }
    return track;
}
