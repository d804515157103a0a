#include "algorithms/join/dimension.h"

#include "algorithms/eigen.h"
#include "algorithms/join/neighbours.h"
#include "core/memory.h"
#include <math.h>
#include <omp.h>

#define LEAST_SHARE 0.05
#define ROWS_FOR_FULL_WEIGHT 5e6
#define COSS_FROM_RATIO 16

static gint64 scratch_length(gint64 dimensions)
{
    return COP_DIMENSION_NEIGHBOURS * (dimensions + 2 * (gint64)COP_DIMENSION_NEIGHBOURS + 1);
}

static void centre_neighbours(const CopRows *rows, const CopKeyed *nearest, gint64 count,
                              double *centred)
{
    gint64 dimensions = rows->dimensions;
    const double *origin = cop_rows_at(rows, nearest[0].first);
    for (gint64 k = 0; k < dimensions; k++) {
        double sum = 0;
        for (gint64 i = 0; i < count; i++)
            sum += centred[i * dimensions + k] = cop_rows_at(rows, nearest[i].first)[k] - origin[k];
        for (gint64 i = 0; i < count; i++)
            centred[i * dimensions + k] -= sum / (double)count;
    }
}

/* X'X and XX' have the same eigenvalues, so it takes the smaller. */
static int count_components(const CopRows *rows, const CopKeyed *nearest, gint64 count,
                            double *scratch)
{
    gint64 dimensions = rows->dimensions, size = MIN(count, dimensions);
    double *centred = scratch, *products = centred + count * dimensions;
    double *vectors = products + size * size, *values = vectors + size * size;
    centre_neighbours(rows, nearest, count, centred);
    gint64 outer = size == dimensions ? 1 : dimensions, inner = size == dimensions ? dimensions : 1;
    for (gint64 i = 0; i < size; i++) {
        for (gint64 j = 0; j <= i; j++) {
            double sum = 0;
            for (gint64 t = 0; t < MAX(count, dimensions); t++)
                sum += centred[i * outer + t * inner] * centred[j * outer + t * inner];
            products[i * size + j] = products[j * size + i] = sum;
        }
    }
    cop_eigen_solve(products, size, values, vectors);
    int large = 0;
    while (large < size && values[large] > LEAST_SHARE * values[0])
        large++;
    return large;
}

gboolean cop_intrinsic_dimension(const CopJoinPoints *points, gint64 sample, double *dimension,
                                 CopContext *context, GError **error)
{
    g_auto(CopSampleNeighbours) found = {0};
    gint64 length = scratch_length(points->rows.dimensions), total = 0;
    g_autofree double *scratch = cop_new(double, length * context->threads, error);
    if (scratch == NULL ||
        !cop_sample_neighbours(&found, points, sample, COP_DIMENSION_NEIGHBOURS, context, error))
        return FALSE;
#pragma omp parallel for schedule(dynamic) num_threads(context->threads) reduction(+ : total)
    for (gint64 query = 0; query < found.count; query++)
        if (!cop_context_is_cancelled(context))
            total += count_components(&points->rows, found.nearest + query * found.k, found.k,
                                      scratch + length * omp_get_thread_num());
    *dimension = (double)total / found.count;
    return cop_context_continue(context, error);
}

double cop_intrinsic_dimension_bytes(double sample, double dimensions, int threads)
{
    return cop_sample_neighbours_bytes(sample, COP_DIMENSION_NEIGHBOURS, dimensions) +
           (double)scratch_length((gint64)dimensions) * threads * sizeof(double);
}

CopJoinAdvice cop_advise_join(gint64 rows, gint64 dimensions, double intrinsic_dimension)
{
    double weight = sqrt((double)rows / ROWS_FOR_FULL_WEIGHT);
    gint64 axes = MIN(2 + lround(weight * log2(fmax(round(intrinsic_dimension), 1))), dimensions);
    return (CopJoinAdvice){(int)axes, dimensions >= COSS_FROM_RATIO * axes};
}
