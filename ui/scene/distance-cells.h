/* The cells of a distance heatmap, which is too large to hold: the tiles in view are computed on a
 * worker thread, and coarser ones show meanwhile. Use it on one thread at a time. */
#pragma once

#include "ui/scene/distance-tile.h"
#include "ui/scene/pyramid.h"

typedef struct CopDistanceCells CopDistanceCells;

/* References `result`, copies `order`, and computes the one tile that covers all. */
CopDistanceCells *cop_distance_cells_new(CopResult *result, const gint64 *order,
                                         GCancellable *cancellable, GError **error);
void cop_distance_cells_unref(CopDistanceCells *self);

/* Suggests a scale; then one must be set, once, before anything is drawn. */
CopScale cop_distance_cells_suggest_scale(const CopDistanceCells *self);
void cop_distance_cells_set_scale(CopDistanceCells *self, const CopScale *scale);

/* The least and the greatest distance; the latter is infinite unless it is known. */
CopSpan cop_distance_cells_get_extent(const CopDistanceCells *self);

/* From now on, tiles that a frame lacks are computed in the background, and `on_tiles` is called on
 * the main loop when some have come. NULL stops that for good. */
void cop_distance_cells_follow(CopDistanceCells *self, void (*on_tiles)(gpointer data),
                               gpointer data);

/* Whether the last frame lacked tiles that are still to come. */
gboolean cop_distance_cells_is_busy(const CopDistanceCells *self);

void cop_distance_cells_begin_frame(CopDistanceCells *self);

/* As cop_pyramid_get_tile(), but the caller frees the shades, with g_free(). O(pixels). */
CopTile cop_distance_cells_compose(CopDistanceCells *self, const CopRuler rulers[COP_N_AXES],
                                   double resolution, CopRect *box);

/* Computes, here and now, the tiles that the last frame lacked. */
gboolean cop_distance_cells_complete(CopDistanceCells *self, GCancellable *cancellable,
                                     GError **error);

/* The distance at two positions. The first is NaN until its finest tile has come; the second
 * measures the pair, in O(d). */
double cop_distance_cells_peek(const CopDistanceCells *self, const gint64 positions[COP_N_AXES]);
double cop_distance_cells_measure(const CopDistanceCells *self, const gint64 positions[COP_N_AXES]);
