#include "core/result.h"
#include "data/matrix.h"
#include "ops/operations.h"
#include <math.h>

static CopEstimate estimate_info(const CopJob *job, CopShape shape, int threads, double available)
{
    return (CopEstimate){0};
}

static long double sum_row(const CopMatrix *matrix, gint64 row)
{
    gint64 columns = cop_matrix_get_columns(matrix);
    const void *values = cop_matrix_get_values(matrix);
    gboolean narrow = cop_matrix_get_element_type(matrix) == COP_TYPE_F32;
    long double sum = 0;
    for (gint64 i = row * columns; i < (row + 1) * columns; i++) {
        double value = narrow ? ((const float *)values)[i] : ((const double *)values)[i];
        sum += isnan(value) ? 0 : value;
    }
    return sum;
}

static gboolean run_info(const CopJob *job, CopContext *context, CopResult *result, GError **error)
{
    const CopMatrix *matrix = cop_result_get_matrix(result);
    const CopMatrixStats *stats = cop_matrix_get_stats(matrix);
    long double sum = 0;
    for (gint64 row = 0; row < cop_matrix_get_rows(matrix); row++)
        sum += sum_row(matrix, row);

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
