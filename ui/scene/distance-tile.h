/* A square piece of a distance matrix in the order drawn. At level L along an axis, a cell stands
 * for 2^L positions, and shows the distance of the one in their middle. */
#pragma once

#include "core/distance-view.h"
#include "ui/scene/geometry.h"
#include "ui/scene/scale.h"

#define COP_DISTANCE_TILE 128

typedef struct {
    int levels[COP_N_AXES];
    gint64 places[COP_N_AXES]; /* in tiles */
} CopTileKey;

typedef struct {
    CopTileKey key;
    gint32 counts[COP_N_AXES]; /* fewer than a full tile's at the matrix's edge */
    double *values;            /* row after row; NULL once only the shades are wanted */
    guint8 *shades;
    guint64 last_frame; /* that showed it */
} CopDistanceTile;

/* The number of cells along an axis of `length` positions. */
static inline gint64 cop_level_length(gint64 length, int level)
{
    return ((length - 1) >> level) + 1;
}

/* `order` gives the result's row at each position. Safe on any thread. */
CopDistanceTile *cop_distance_tile_new(const CopResult *result, const gint64 *order, CopTileKey key,
                                       GCancellable *cancellable, GError **error);
void cop_distance_tile_free(gpointer tile);

/* Only a tile at level 0 keeps its values, for them to be written in its cells. */
void cop_distance_tile_shade(CopDistanceTile *tile, const CopScale *scale);

/* A scale for the whole matrix, from the values of the tile that covers it. */
CopScale cop_distance_tile_choose_scale(const CopDistanceTile *tile);

guint cop_tile_key_hash(gconstpointer key);
gboolean cop_tile_key_equal(gconstpointer a, gconstpointer b);
