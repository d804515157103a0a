/* What a grid is laid on: GDS-Join's columns, and COSS's reference points. */
#include "algorithms/join/grid.h"
#include "core/memory.h"
#include "core/sort.h"
#include "parallel/device.h"
#include <math.h>

#define SAMPLE 1024

static const double *sampled_row(const CopRows *points, gint64 i)
{
    return cop_rows_at(points, i * points->count / MIN(SAMPLE, points->count));
}

static double sum_squares(const CopRows *points, gint64 column)
{
    double mean = 0, squares = 0;
    for (int i = 0; i < MIN(SAMPLE, points->count); i++) {
        double value = sampled_row(points, i)[column], step = value - mean;
        mean += step / (i + 1);
        squares += fabs(step * (value - mean));
    }
    return squares;
}

gint32 *cop_order_columns(const CopRows *points, gboolean by_variance, GError **error)
{
    g_autofree CopKeyed *items = cop_new(CopKeyed, 2 * points->dimensions, error);
    gint32 *columns = items != NULL ? cop_new(gint32, points->dimensions, error) : NULL;
    if (columns == NULL)
        return NULL;
    for (gint32 k = 0; k < points->dimensions; k++)
        items[k] = (CopKeyed){by_variance ? ~cop_double_bits(sum_squares(points, k)) : 0, k, 0};
    cop_sort_in(items, items + points->dimensions, points->dimensions);
    for (gint32 k = 0; k < points->dimensions; k++)
        columns[k] = items[k].first;
    return columns;
}

static void choose_references(const CopRows *points, int count, const CopArithmetic *arithmetic,
                              const double **references)
{
    double gaps[SAMPLE] = {0};
    const double *last = sampled_row(points, 0);
    for (int r = 0; r < count; r++) {
        int furthest = 0;
        for (int i = 0; i < MIN(SAMPLE, points->count); i++) {
            double gap = arithmetic->squared_gap(sampled_row(points, i), NULL, last, NULL,
                                                 points->dimensions);
            gaps[i] = r < 2 ? gap : fmin(gaps[i], gap);
            furthest = gaps[i] > gaps[furthest] ? i : furthest;
        }
        last = references[r] = sampled_row(points, furthest);
    }
}

double *cop_measure_references(const CopRows *points, int count, double *width, CopContext *context,
                               GError **error)
{
    const CopArithmetic *arithmetic = context->device->arithmetic;
    const double *references[COP_GRID_MOST_AXES];
    double *keys = cop_new(double, (gint64)points->count *count, error), largest = 0;
    if (keys == NULL)
        return NULL;
    choose_references(points, count, arithmetic, references);
#pragma omp parallel for num_threads(context->threads) reduction(max : largest)
    for (gint64 i = 0; i < points->count; i++) {
        for (int r = 0; r < count; r++) {
            keys[i * count + r] = sqrt(arithmetic->squared_gap(
                cop_rows_at(points, i), NULL, references[r], NULL, points->dimensions));
            largest = MAX(largest, keys[i * count + r]);
        }
    }
    *width += largest * (double)(points->dimensions + 8) * 0x1p-51 + 1e-150;
    return keys;
}
