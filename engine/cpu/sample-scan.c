#include "cpu/sample-scan.h"

#include "core/memory.h"
#include "cpu/tiles.h"

#define BATCH 16 /* whole panels */
#define ROWS_BETWEEN_CHECKS 1024

static void scan_batch(const CopRows *points, const CopTiles *tiles, CopSampleScan *scan,
                       gint32 first, const CopContext *context)
{
    int count = MIN(BATCH, scan->count - first);
    double caps[BATCH], squares[COP_TILE_ROWS][BATCH] = {0};
    for (int q = 0; q < BATCH; q++)
        caps[q] = q < count ? scan->cap : -1;
    for (gint32 top = 0; top < points->count; top += COP_TILE_ROWS) {
        if (top % ROWS_BETWEEN_CHECKS == 0 && cop_context_is_cancelled(context))
            return;
        const double *rows[COP_TILE_ROWS];
        for (int r = 0; r < COP_TILE_ROWS; r++)
            rows[r] = cop_rows_at(points, MIN(top + r, points->count - 1));
        tiles->kernels->tile(&tiles->points.measure, rows,
                             tiles->panels + first * points->dimensions,
                             (count + COP_TILE_LANES - 1) / COP_TILE_LANES, squares[0], BATCH);
        for (int q = 0; q < count; q++) {
            double least =
                MIN(MIN(squares[0][q], squares[1][q]), MIN(squares[2][q], squares[3][q]));
            for (int r = 0; least <= caps[q] && r < MIN(COP_TILE_ROWS, points->count - top); r++)
                if (squares[r][q] <= caps[q] && top + r != scan->queries[first + q])
                    caps[q] = scan->take(scan, first + q, top + r, squares[r][q]);
        }
    }
}

gboolean cop_cpu_scan_sample(const CopRows *points, CopSampleScan *scan, CopContext *context,
                             GError **error)
{
    G_STATIC_ASSERT(COP_TILE_ROWS == 4);
    g_auto(CopTiles) tiles = {0};
    g_autofree const double **rows = cop_new(const double *, scan->count, error);
    for (gint32 q = 0; rows != NULL && q < scan->count; q++)
        rows[q] = cop_rows_at(points, scan->queries[q]);
    CopPoints queries = {
        {.kind = COP_MEASURE_SQUARES, .dimensions = points->dimensions}, scan->count, rows};
    if (rows == NULL || !cop_tiles_init(&tiles, &queries, context, error))
        return FALSE;
#pragma omp parallel for schedule(dynamic) num_threads(context->threads)
    for (gint32 first = 0; first < scan->count; first += BATCH) {
        scan_batch(points, &tiles, scan, first, context);
        cop_context_progress(context, (double)first / scan->count);
    }
    return cop_context_continue(context, error);
}
