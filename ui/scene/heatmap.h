/* All that is worked out once to draw a result: orders, trees, tracks, colours and the pyramid.
 * It is immutable, so it can be built on one thread and drawn on another. */
#pragma once

#include "ui/scene/dendrogram.h"
#include "ui/scene/pyramid.h"
#include "ui/scene/track.h"
#include <coppice/result.h>

#define COP_MAX_TRACKS 4

typedef struct {
    gint64 length;
    gint64 *order;             /* the row or column at each position */
    CopDendrogram *dendrogram; /* NULL if the axis is not clustered */
    CopTrack *tracks[COP_MAX_TRACKS];
    guint n_tracks;
} CopHeatmapAxis;

typedef struct {
    CopResult *result;
    CopMatrix *matrix;
    CopHeatmapAxis axes[COP_N_AXES];
    const char *value_title; /* "z-score", "Value" */
    CopScale scale;
    CopColour colours[COP_N_SHADES];
    CopPyramid *pyramid;
} CopHeatmap;

/* References `result`. O(cells). */
CopHeatmap *cop_heatmap_new(CopResult *result, GCancellable *cancellable, GError **error);
void cop_heatmap_free(CopHeatmap *heatmap);

/* Returns the name at a position, or else its number, counted from 1. Free it with g_free(). */
char *cop_heatmap_dup_name(const CopHeatmap *heatmap, CopAxis axis, gint64 position);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopHeatmap, cop_heatmap_free)
