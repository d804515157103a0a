#include "cpu/tiles.h"

#include "core/memory.h"

#define CACHED_BYTES (128 << 10)

double cop_tiles_bytes(const CopMeasure *measure, double count, int threads)
{
    double bytes = (count + COP_TILE_LANES) * (double)(measure->dimensions + 1) * sizeof(double);
    if (measure->kind == COP_MEASURE_SPEARMAN)
        bytes += cop_spearman_bytes(measure, count, threads);
    return bytes;
}

gboolean cop_tiles_init(CopTiles *tiles, const CopPoints *points, CopContext *context,
                        GError **error)
{
    gint64 dimensions = points->measure.dimensions;
    gint64 panel_length = dimensions * COP_TILE_LANES;
    gint64 panel_count = (points->count + (gint64)COP_TILE_LANES - 1) / COP_TILE_LANES;
    gint64 cached = CACHED_BYTES / (panel_length * (gint64)sizeof(double)) * COP_TILE_LANES;
    *tiles = (CopTiles){
        .points = *points,
        .kernels = cop_cpu_kernels(context),
        .width = (gint32)CLAMP(cached, COP_TILE_LANES, COP_TILE_MOST_WIDTH),
        .panels = cop_alloc(panel_count, (gsize)panel_length * sizeof(double), error),
    };
    if (tiles->panels == NULL)
        return FALSE;

#pragma omp parallel for num_threads(context->threads)
    for (gint64 i = 0; i < points->count; i++) {
        double *lane = tiles->panels + i / COP_TILE_LANES * panel_length + i % COP_TILE_LANES;
        for (gint64 k = 0; k < dimensions; k++)
            lane[k * COP_TILE_LANES] = points->rows[i][k];
    }
    return points->measure.kind != COP_MEASURE_SPEARMAN || cop_spearman_init(tiles, context, error);
}

void cop_tiles_clear(CopTiles *tiles)
{
    g_free(tiles->panels);
    g_free(tiles->orders);
    g_free(tiles->ranks);
}

void cop_tiles_measure(const CopTiles *tiles, const gint32 *rows, gint32 first, gint32 count,
                       CopTile out)
{
    const CopMeasure *measure = &tiles->points.measure;
    if (measure->kind == COP_MEASURE_SPEARMAN) {
        cop_spearman_measure(tiles, rows, first, count, out);
        return;
    }
    const double *points[COP_TILE_ROWS];
    for (int r = 0; r < COP_TILE_ROWS; r++)
        points[r] = tiles->points.rows[rows[r]];
    tiles->kernels->tile(measure, points, tiles->panels + first * measure->dimensions,
                         (count + COP_TILE_LANES - 1) / COP_TILE_LANES, (double *)out,
                         COP_TILE_MOST_WIDTH);
}
