#include "ui/scene/track.h"

#include "app/session/heatmap-options.h"
#include "core/memory.h"

#define LOWEST_COLOUR 0xf4f4f2
#define MISSING_COLOUR 0x8c8c8c

static void code_categories(CopTrack *track, const CopTextColumn *annotation, const gint64 *order,
                            gint64 length)
{
    g_autoptr(GHashTable) codes = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint code = 0; code < track->n_categories; code++)
        g_hash_table_insert(codes, (gpointer)track->categories[code], GUINT_TO_POINTER(code));
    for (gint64 position = 0; position < length; position++) {
        const char *value = annotation->values[order ? order[position] : position];
        track->codes[position] =
            value[0] ? GPOINTER_TO_UINT(g_hash_table_lookup(codes, value)) : COP_NO_CATEGORY;
    }
}

static void code_numbers(CopTrack *track, const CopTextColumn *annotation, const gint64 *order,
                         gint64 length)
{
    for (gint64 position = 0; position < length; position++) {
        const char *value = annotation->values[order ? order[position] : position];
        track->codes[position] = cop_scale_shade(&track->scale, cop_annotation_to_number(value));
    }
}

CopTrack *cop_track_new(const CopTextColumn *annotation, const CopAnnotationSummary *summary,
                        const gint64 *order, gint64 length, guint first_colour, GError **error)
{
    static const CopColour dark_colours[] = {0x1b6b5a, 0x55449c, 0x882255, 0x6b4030, 0x35566e};
    CopTrack *track = cop_alloc(1, sizeof(CopTrack) + length, error);
    if (!track)
        return NULL;
    track->heading = annotation->heading;
    track->colours[COP_NO_CATEGORY] = MISSING_COLOUR;
    if (summary->kind == COP_ANNOTATION_NUMBERS) {
        track->scale = (CopScale){.low = summary->minimum, .high = summary->maximum};
        cop_track_set_colour(track, 0, dark_colours[first_colour % G_N_ELEMENTS(dark_colours)]);
        code_numbers(track, annotation, order, length);
        return track;
    }
    track->n_categories = summary->n_categories;
    for (guint code = 0; code < track->n_categories; code++) {
        track->categories[code] = summary->categories[code];
        track->colours[code] = cop_category_colour(first_colour + code);
    }
    code_categories(track, annotation, order, length);
    return track;
}

guint cop_track_count_colours(const CopTrack *track)
{
    return MAX(track->n_categories, 1);
}

CopColour cop_track_get_colour(const CopTrack *track, guint index)
{
    return track->colours[track->n_categories > 0 ? index : COP_SHADE_HIGHEST];
}

void cop_track_set_colour(CopTrack *track, guint index, CopColour colour)
{
    if (track->n_categories > 0) {
        track->colours[index] = colour;
        return;
    }
    for (int shade = 0; shade <= COP_SHADE_HIGHEST; shade++)
        track->colours[shade] =
            cop_colour_mix(LOWEST_COLOUR, colour, (double)shade / COP_SHADE_HIGHEST);
}

char *cop_track_dup_colour_key(const CopTrack *track, guint index)
{
    return g_strchug(g_strjoin(":", track->heading,
                               track->n_categories > 0 ? track->categories[index] : NULL, NULL));
}

char *cop_track_colours_replace(const char *colours, const char *key, CopColour colour)
{
    g_auto(GStrv) items = cop_list_split(colours);
    g_autofree char *item = g_strdup_printf("%s=#%06x", key, colour);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (char **other = items; *other; other++)
        if (strlen(*other) != strlen(item) || strncmp(*other, item, strlen(key) + 1) != 0)
            g_ptr_array_add(kept, *other);
    g_ptr_array_add(kept, item);
    g_ptr_array_add(kept, NULL);
    return cop_list_join((const char *const *)kept->pdata);
}
