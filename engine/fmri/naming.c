#include "fmri/naming.h"

#include "core/memory.h"

enum {
    NAME_BYTES = 16 /* the indices of a grid within the limits have at most 12 digits in all */
};

/* Writes backwards, as printf() would take longer than reading the image. */
static const char *name_voxel(const CopSpace *space, gint64 position, char *end)
{
    gint64 index[3];
    cop_space_index(space, position, index);
    for (int axis = 2; axis >= 0; axis--) {
        *--end = axis == 2 ? '\0' : '_';
        do
            *--end = (char)('0' + index[axis] % 10);
        while ((index[axis] /= 10) > 0);
    }
    return end;
}

CopNames *cop_name_voxels(const CopVolume *volume, GError **error)
{
    g_autofree char *digits = cop_alloc(volume->count, NAME_BYTES, error);
    g_autofree const char **texts = cop_new(const char *, volume->count, error);
    if (!digits || !texts)
        return NULL;
    for (gint64 row = 0; row < volume->count; row++)
        texts[row] =
            name_voxel(&volume->space, volume->voxels[row], digits + (row + 1) * NAME_BYTES);
    g_autoptr(CopNames) names = cop_names_new(volume->count);
    cop_names_set_volume(names, volume);
    return cop_names_set_names(names, "voxel", texts, error) ? g_steal_pointer(&names) : NULL;
}

CopNames *cop_name_scans(const CopRuns *runs, GError **error)
{
    g_autoptr(CopNames) names = cop_names_new(runs->scans);
    if (runs->count == 1)
        return g_steal_pointer(&names);
    g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
    g_autofree const char **texts = cop_new(const char *, runs->scans, error);
    if (!texts)
        return NULL;
    gint64 column = 0;
    for (guint run = 0; run < runs->count; run++) {
        /* Numbered, because subjects' files often differ only in their folders. */
        g_autofree char *file = g_filename_display_basename(runs->runs[run].path);
        g_ptr_array_add(titles, g_strdup_printf("%u: %s", run + 1, file));
        for (gint64 scan = 0; scan < runs->runs[run].scans; scan++)
            texts[column++] = titles->pdata[run];
    }
    return cop_names_add_annotation(names, "run", texts, error) ? g_steal_pointer(&names) : NULL;
}
