#include "data/volume.h"

#include "core/memory.h"

CopVolume *cop_volume_new_take(const CopSpace *space, gint64 count, gint64 *voxels, GBytes *mean)
{
    CopVolume *volume = g_atomic_rc_box_new0(CopVolume);
    *volume = (CopVolume){*space, count, voxels, g_bytes_get_data(mean, NULL), g_bytes_ref(mean)};
    return volume;
}

CopVolume *cop_volume_ref(const CopVolume *volume)
{
    return g_atomic_rc_box_acquire((CopVolume *)volume);
}

static void clear_volume(gpointer data)
{
    CopVolume *volume = data;
    g_free((gint64 *)volume->voxels);
    g_bytes_unref(volume->mean_bytes);
}

void cop_volume_unref(CopVolume *volume)
{
    g_atomic_rc_box_release_full(volume, clear_volume);
}

CopVolume *cop_volume_select(const CopVolume *volume, const gint64 *indices, gint64 count,
                             GError **error)
{
    gint64 *voxels = cop_new(gint64, MAX(count, 1), error);
    if (!voxels)
        return NULL;
    for (gint64 i = 0; i < count; i++)
        voxels[i] = volume->voxels[indices ? indices[i] : i];
    return cop_volume_new_take(&volume->space, count, voxels, volume->mean_bytes);
}

gint32 *cop_volume_map_rows(const CopVolume *volume, GError **error)
{
    gint32 *rows = cop_new(gint32, cop_space_count(&volume->space), error);
    if (!rows)
        return NULL;
    memset(rows, -1, cop_space_count(&volume->space) * sizeof *rows);
    for (gint64 row = 0; row < volume->count; row++)
        rows[volume->voxels[row]] = (gint32)row;
    return rows;
}
