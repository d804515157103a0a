#include "algorithms/hac/axis-distances.h"

#include "core/memory.h"
#include <math.h>

static CopHacMethod without_linkage(CopHacMethod method)
{
    method.linkage = COP_LINKAGE_AVERAGE; /* which takes distances as they are */
    return method;
}

double cop_axis_distances_bytes(const CopHacMethod *method, CopShape shape, CopAxis axis,
                                int threads)
{
    if (method->is_precomputed)
        return 0;
    gint64 count = axis == COP_AXIS_ROWS ? shape.rows : shape.columns;
    gint64 dimensions = axis == COP_AXIS_ROWS ? shape.columns : shape.rows;
    CopMeasure measure = cop_embedding_measure(method, dimensions, shape.has_missing);
    return cop_embedding_bytes(method, shape, axis, threads) +
           cop_tiles_bytes(&measure, (double)count, threads) + (double)count * sizeof(double *);
}

gboolean cop_axis_distances_init(CopAxisDistances *self, const CopResult *result, CopAxis axis,
                                 const gint64 *members, gint64 count, CopContext *context,
                                 GError **error)
{
    *self = (CopAxisDistances){
        .matrix = cop_result_get_matrix(result),
        .axis = axis,
        .method = without_linkage(cop_hac_method_of(cop_result_get_job(result), axis)),
        .members = members,
        .points.count = (gint32)count,
        .width = COP_TILE_MOST_WIDTH,
    };
    CopShape shape = cop_matrix_get_shape(self->matrix);
    if (self->method.is_precomputed)
        return shape.rows == shape.columns ||
               cop_fail(error, COP_ERROR_INPUT, "the result's distance matrix is not square");

    double bytes = cop_axis_distances_bytes(&self->method, shape, axis, context->threads);
    gint64 dimensions = cop_matrix_get_length(self->matrix, !axis);
    self->points.measure = cop_embedding_measure(&self->method, dimensions, shape.has_missing);
    if (!cop_context_check_memory(context, bytes, "measuring the distances", error) ||
        !cop_embedding_init(&self->embedding, self->matrix, axis, &self->method, context, error) ||
        (self->points.rows = cop_new(const double *, count, error)) == NULL)
        return FALSE;
    for (gint64 i = 0; i < count; i++)
        self->points.rows[i] = self->embedding.values + members[i] * dimensions;
    gboolean ok = cop_tiles_init(&self->tiles, &self->points, context, error);
    self->width = self->tiles.width;
    return ok;
}

void cop_axis_distances_clear(CopAxisDistances *self)
{
    cop_tiles_clear(&self->tiles);
    g_free(self->points.rows);
    g_free(self->embedding.copy);
}

void cop_axis_distances_measure(const CopAxisDistances *self, const gint32 *rows, gint32 first,
                                gint32 count, CopTile out)
{
    if (!self->method.is_precomputed) {
        cop_tiles_measure(&self->tiles, rows, first, count, out);
        return;
    }
    for (int r = 0; r < COP_TILE_ROWS; r++)
        for (gint32 j = 0; j < count; j++)
            out[r][j] = fabs(
                cop_matrix_get(self->matrix, self->members[rows[r]], self->members[first + j]));
}

gboolean cop_axis_distances_fill(const CopAxisDistances *self, CopTriangle *triangle,
                                 CopContext *context, GError **error)
{
#pragma omp parallel for schedule(dynamic) num_threads(context->threads)
    for (gint32 top = 0; top < triangle->count; top += COP_TILE_LANES) {
        CopTile tile;
        for (gint32 first = top; first < triangle->count && !cop_context_is_cancelled(context);
             first += self->width) {
            gint32 end = MIN(first + self->width, triangle->count), rows[COP_TILE_LANES];
            for (int r = 0; r < COP_TILE_LANES; r++)
                rows[r] = MIN(top + r, triangle->count - 1);
            for (int r = 0; r < COP_TILE_LANES; r++) {
                if (r % COP_TILE_ROWS == 0)
                    cop_axis_distances_measure(self, rows + r, first, end - first, tile);
                for (gint32 j = MAX(first, rows[r] + 1); j < end; j++)
                    *cop_triangle_at(triangle, rows[r], j) = tile[r % COP_TILE_ROWS][j - first];
            }
        }
        cop_context_progress(context, (double)top / triangle->count);
    }
    return cop_context_continue(context, error);
}
