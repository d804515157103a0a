#include "ui/scene/distance-tile.h"

#include <string.h>

CopDistanceTile *cop_distance_tile_new(const CopResult *result, const gint64 *order, CopTileKey key,
                                       GCancellable *cancellable, GError **error)
{
    const gint64 length = cop_matrix_get_rows(cop_result_get_matrix(result));
    gint64 rows[COP_N_AXES][COP_DISTANCE_TILE];
    CopDistanceTile *tile = g_new0(CopDistanceTile, 1);
    tile->key = key;
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        const gint64 first = key.places[axis] * COP_DISTANCE_TILE,
                     step = (gint64)1 << key.levels[axis];
        tile->counts[axis] =
            (gint32)MIN(cop_level_length(length, key.levels[axis]) - first, COP_DISTANCE_TILE);
        for (gint32 i = 0; i < tile->counts[axis]; i++)
            rows[axis][i] = order[MIN((first + i) * step + step / 2, length - 1)];
    }
    tile->values = g_new(double, (gsize)tile->counts[0] * tile->counts[1]);
    if (cop_result_measure(result, (const gint64 *[]){rows[0], rows[1]}, tile->counts, tile->values,
                           cancellable, error))
        return tile;
    cop_distance_tile_free(tile);
    return NULL;
}

void cop_distance_tile_free(gpointer data)
{
    CopDistanceTile *tile = data;
    g_free(tile->values);
    g_free(tile->shades);
    g_free(tile);
}

void cop_distance_tile_shade(CopDistanceTile *tile, const CopScale *scale)
{
    const gint32 count = tile->counts[0] * tile->counts[1];
    tile->shades = g_malloc(count);
    for (gint32 i = 0; i < count; i++)
        tile->shades[i] = cop_scale_shade(scale, tile->values[i]);
    if (tile->key.levels[0] + tile->key.levels[1] > 0)
        g_clear_pointer(&tile->values, g_free);
}

/* In many dimensions all distances are far from 0, so the diagonal is left out of the range. */
CopScale cop_distance_tile_choose_scale(const CopDistanceTile *tile)
{
    const gint64 side = tile->counts[0];
    double *values = g_memdup2(tile->values, side * side * sizeof *values);
    for (gint64 i = 0; i < side; i++)
        values[i * side + i] = NAN;
    g_autoptr(GBytes) bytes = g_bytes_new_take(values, side * side * sizeof *values);
    g_autoptr(CopMatrix) sample = cop_matrix_new(COP_TYPE_F64, side, side, bytes, NULL);
    CopScale scale = cop_scale_for_matrix(sample);
    if (scale.low < scale.high / 4)
        scale.low = 0;
    return scale;
}

guint cop_tile_key_hash(gconstpointer data)
{
    const CopTileKey *key = data;
    return (guint)((key->places[0] * 7919 + key->places[1]) * 4093) + key->levels[0] * 64 +
           key->levels[1];
}

gboolean cop_tile_key_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(CopTileKey)) == 0;
}
