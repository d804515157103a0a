#include "core/result.h"
#include "data/matrix.h"
#include "ops/operations.h"
#include <math.h>

static CopEstimate estimate_info(const CopJob *job, CopShape shape, int threads, double available)
{
    return (CopEstimate){0};
}

static long double sum_part(const CopMatrix *matrix, gint64 from, gint64 to)
{
    const void *values = cop_matrix_get_values(matrix);
    gboolean narrow = cop_matrix_get_element_type(matrix) == COP_TYPE_F32;
    long double sum = 0;
    for (gint64 i = from; i < to; i++) {
        double value = narrow ? ((const float *)values)[i] : ((const double *)values)[i];
        sum += isnan(value) ? 0 : value;
    }
    return sum;
}

/* The parts are fixed, so that the sum does not depend on the threads. */
static long double sum_values(const CopMatrix *matrix, int threads)
{
    enum {
        PARTS = 256,
        VALUES_FOR_THREADS = 1 << 20
    };
    const gint64 count = cop_matrix_get_rows(matrix) * cop_matrix_get_columns(matrix);
    const gint64 step = count / PARTS + 1;
    long double parts[PARTS], sum = 0;
#pragma omp parallel for num_threads(threads) if (count > VALUES_FOR_THREADS) schedule(dynamic)
    for (gint64 i = 0; i < PARTS; i++)
        parts[i] = sum_part(matrix, i * step, MIN((i + 1) * step, count));
    for (int i = 0; i < PARTS; i++)
        sum += parts[i];
    return sum;
}

static gboolean run_info(const CopJob *job, CopContext *context, CopResult *result, GError **error)
{
    const CopMatrix *matrix = cop_result_get_matrix(result);
    const CopMatrixStats *stats = cop_matrix_get_stats(matrix);
    const long double sum = sum_values(matrix, context->threads);

    JsonObject *summary = cop_result_get_summary(result);
    json_object_set_string_member(summary, "algorithm", "none");
    json_object_set_int_member(summary, "missing", stats->missing);
    if (isfinite((double)sum))
        json_object_set_double_member(summary, "sum", (double)sum);
    else
        json_object_set_null_member(summary, "sum"); /* JSON has no infinity */
    json_object_set_double_member(summary, "min", stats->minimum);
    json_object_set_double_member(summary, "max", stats->maximum);
    return TRUE;
}

const CopOperation cop_info_operation = {
    .name = "info",
    .title = "Describe",
    .help = "Say what a file holds and how it was read.",
    .params = (const CopParam[]){{0}},
    .outputs = (const char *const[]){NULL},
    .estimate = estimate_info,
    .run = run_info,
};
