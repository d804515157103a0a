/* Where the rows of an image's matrix lie. */
#pragma once

#include "data/space.h"

/* Reference-counted and immutable. */
typedef struct {
    CopSpace space;
    gint64 count;
    const gint64 *voxels; /* each row's position in the grid; distinct, and not always rising */
    const float *mean;    /* at each position, the mean over time before any cleaning, or NaN */
    GBytes *mean_bytes;
} CopVolume;

/* Takes over `voxels`, which come from cop_alloc(), and references `mean`. */
CopVolume *cop_volume_new_take(const CopSpace *space, gint64 count, gint64 *voxels, GBytes *mean);
CopVolume *cop_volume_ref(const CopVolume *volume);
void cop_volume_unref(CopVolume *volume);

/* Returns the volume of the rows at `indices`, or of the first `count` if that is NULL. */
CopVolume *cop_volume_select(const CopVolume *volume, const gint64 *indices, gint64 count,
                             GError **error);

/* Returns the row at each position of the grid, or -1 where there is none. Free with g_free(). */
COP_INTERNAL gint32 *cop_volume_map_rows(const CopVolume *volume, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopVolume, cop_volume_unref)
