/* The distances along an axis of a result, for the work that follows its clustering. They are in
 * proportion to those of the job's metric, or are the matrix's own values if it is precomputed. */
#pragma once

#include "algorithms/hac/embedding.h"
#include "core/result.h"
#include "cpu/tiles.h"

typedef struct {
    const CopMatrix *matrix;
    CopAxis axis;
    CopHacMethod method;
    const gint64 *members; /* the row or column at each position */
    CopEmbedding embedding;
    CopPoints points;
    CopTiles tiles;
    gint32 width; /* the most positions for one call to measure against */
} CopAxisDistances;

/* `members` must outlive the distances. Clear them also after a failure. */
gboolean cop_axis_distances_init(CopAxisDistances *self, const CopResult *result, CopAxis axis,
                                 const gint64 *members, gint64 count, CopContext *context,
                                 GError **error);
void cop_axis_distances_clear(CopAxisDistances *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopAxisDistances, cop_axis_distances_clear)

double cop_axis_distances_bytes(const CopHacMethod *method, CopShape shape, CopAxis axis,
                                int threads);

/* As cop_tiles_measure(), between positions. Safe on the context's threads. */
void cop_axis_distances_measure(const CopAxisDistances *self, const gint32 *rows, gint32 first,
                                gint32 count, CopTile out);

/* Fills a zeroed triangle with every pair of positions, all of which must have a distance. */
gboolean cop_axis_distances_fill(const CopAxisDistances *self, CopTriangle *triangle,
                                 CopContext *context, GError **error);
