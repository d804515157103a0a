/* Walking one point's columns in order ranks it against a whole vector of others at once. A tile
 * does that from both sides. Doubled ranks are whole numbers, so their sums are exact. */
#include "core/memory.h"
#include "cpu/tiles.h"
#include <math.h>
#include <omp.h>
#include <stdlib.h>

#define ROWS COP_TILE_ROWS
#define LANES COP_TILE_LANES

/* For each column: the rows' presence, a panel's presence, and the ranks from both sides. */
#define SCRATCH_PER_COLUMN (ROWS + LANES + 2 * ROWS * LANES)

double cop_spearman_bytes(const CopMeasure *measure, double count, int threads)
{
    return (double)measure->dimensions *
           (count * sizeof(gint32) + (double)threads * SCRATCH_PER_COLUMN * sizeof(double));
}

static int compare_columns(const void *a, const void *b, void *row)
{
    double x = ((const double *)row)[*(const gint32 *)a];
    double y = ((const double *)row)[*(const gint32 *)b];
    return isnan(x) || isnan(y) ? !!isnan(x) - !!isnan(y) : (x > y) - (x < y);
}

gboolean cop_spearman_init(CopTiles *tiles, CopContext *context, GError **error)
{
    gint64 dimensions = tiles->points.measure.dimensions;
    tiles->orders = cop_alloc(tiles->points.count, (gsize)dimensions * sizeof(gint32), error);
    tiles->ranks =
        cop_alloc(context->threads * dimensions, SCRATCH_PER_COLUMN * sizeof(double), error);
    if (tiles->orders == NULL || tiles->ranks == NULL)
        return FALSE;
#pragma omp parallel for num_threads(context->threads)
    for (gint64 i = 0; i < tiles->points.count; i++) {
        if (cop_context_is_cancelled(context))
            continue;
        gint32 *order = tiles->orders + i * dimensions;
        for (gint32 k = 0; k < dimensions; k++)
            order[k] = k;
        qsort_r(order, (gsize)dimensions, sizeof *order, compare_columns,
                (void *)tiles->points.rows[i]);
    }
    return cop_context_continue(context, error);
}

/* Ranks a point on the columns that it shares with each of `others` points, whose presence is laid
 * out [column][other]. Twice the rank, or 0 if unshared, goes to ranks[column ROWS LANES + other
 * stride]. Gives the number of shared columns, and the sum of the squares of those ranks. */
static inline __attribute__((always_inline)) void
rank_against(const CopTiles *tiles, gint32 point, const double *restrict present, const int others,
             double *restrict ranks, const gint64 stride, double *restrict shared,
             double *restrict squares)
{
    gint64 dimensions = tiles->points.measure.dimensions;
    const double *row = tiles->points.rows[point];
    const gint32 *order = tiles->orders + point * dimensions;
    double before[LANES] = {0}, sums[LANES] = {0};
    for (gint64 first = 0, end = 0; first < dimensions; first = end) {
        double after[LANES], exists = !isnan(row[order[first]]);
        for (int o = 0; o < others; o++)
            after[o] = before[o];
        do {
#pragma omp simd
            for (int o = 0; o < others; o++)
                after[o] += exists * present[(gint64)order[end] * others + o];
        } while (++end < dimensions && row[order[end]] == row[order[first]]);

        for (gint64 i = first; i < end; i++) {
            gint64 column = order[i];
#pragma omp simd
            for (int o = 0; o < others; o++) {
                double rank = (before[o] + after[o] + 1) * exists * present[column * others + o];
                ranks[column * ROWS * LANES + o * stride] = rank;
                sums[o] += rank * rank;
            }
        }
        for (int o = 0; o < others; o++)
            before[o] = after[o];
    }
    for (int o = 0; o < others; o++) {
        shared[o * stride] = before[o];
        squares[o * stride] = sums[o];
    }
}

static inline double rank_distance(double xx, double yy, double xy)
{
    const double variances = xx * yy, root = sqrt(variances), distance = 1 - xy / root;
    if (variances <= 0)
        return NAN;
    if (G_LIKELY(distance > 1e-4))
        return distance;
    /* That cancelled, but xx yy - xy^2 can be had to the last bit. */
    return (fma(-xy, xy, variances) + fma(xx, yy, -variances)) / (root * (root + xy));
}

void cop_spearman_measure(const CopTiles *tiles, const gint32 *rows, gint32 first, gint32 count,
                          CopTile out)
{
    gint64 dimensions = tiles->points.measure.dimensions;
    double *rows_present = tiles->ranks + omp_get_thread_num() * dimensions * SCRATCH_PER_COLUMN;
    double *lanes_present = rows_present + dimensions * ROWS;
    double *x = lanes_present + dimensions * LANES, *y = x + dimensions * ROWS * LANES;
    for (gint64 k = 0; k < dimensions; k++)
        for (int r = 0; r < ROWS; r++)
            rows_present[k * ROWS + r] = !isnan(tiles->points.rows[rows[r]][k]);

    for (gint32 start = 0; start < count; start += LANES) {
        const double *panel = tiles->panels + (first + start) * dimensions;
        for (gint64 i = 0; i < dimensions * LANES; i++)
            lanes_present[i] = !isnan(panel[i]);
        double shared[ROWS * LANES], xx[ROWS * LANES], yy[ROWS * LANES], xy[ROWS * LANES] = {0};
        for (gint64 r = 0; r < ROWS; r++)
            rank_against(tiles, rows[r], lanes_present, LANES, x + r * LANES, 1, shared + r * LANES,
                         xx + r * LANES);
        for (int lane = 0; lane < LANES; lane++)
            rank_against(tiles, first + MIN(start + lane, count - 1), rows_present, ROWS, y + lane,
                         LANES, shared + lane, yy + lane);
        for (gint64 k = 0; k < dimensions; k++)
            for (int i = 0; i < ROWS * LANES; i++)
                xy[i] += x[k * ROWS * LANES + i] * y[k * ROWS * LANES + i];

        for (int i = 0; i < ROWS * LANES; i++) {
            double mean_part = shared[i] * (shared[i] + 1) * (shared[i] + 1);
            out[i / LANES][start + i % LANES] =
                rank_distance(xx[i] - mean_part, yy[i] - mean_part, xy[i] - mean_part);
        }
    }
}
