#include "algorithms/join/dimension.h"
#include "core/result.h"
#include "ops/operations.h"
#include <math.h>

static const CopParam params[] = {
    {.name = "sample",
     .title = "Rows to sample",
     .type = COP_PARAM_INT,
     .placeholder = "N",
     .fallback = "200",
     .minimum = 1,
     .maximum = G_MAXINT32,
     .help = "How many rows have their neighbourhood examined."},
    {0},
};

static CopEstimate estimate_dimension(const CopJob *job, CopShape shape, int threads,
                                      double available)
{
    double sample = (double)MIN(cop_job_get_int(job, "sample"), shape.rows);
    return (CopEstimate){cop_join_points_bytes(shape, threads) +
                             cop_intrinsic_dimension_bytes(sample, (double)shape.columns, threads),
                         NULL};
}

static gboolean run_dimension(const CopJob *job, CopContext *context, CopResult *result,
                              GError **error)
{
    g_auto(CopJoinPoints) points = {0};
    double dimension = 0;
    cop_context_begin_phase(context, "sample");
    if (!cop_join_points_of(&points, result, context, error) ||
        !cop_intrinsic_dimension(&points, cop_job_get_int(job, "sample"), &dimension, context,
                                 error))
        return FALSE;
    CopJoinAdvice advice = cop_advise_join(points.rows.count, points.rows.dimensions, dimension);
    JsonObject *summary = cop_result_get_summary(result);
    json_object_set_string_member(summary, "algorithm", "local-pca");
    json_object_set_double_member(summary, "mean_dimension", dimension);
    json_object_set_int_member(summary, "intrinsic_dimension", lround(dimension));
    json_object_set_int_member(summary, "indexed_dimensions", advice.axes);
    json_object_set_string_member(summary, "recommended", advice.prefers_coss ? "coss" : "gds");
    return TRUE;
}

const CopOperation cop_dimension_operation = {
    .name = "dimension",
    .title = "Intrinsic dimension",
    .help = "Estimate in how many dimensions the rows really lie, and advise an index for a join.",
    .params = params,
    .outputs = (const char *const[]){NULL},
    .estimate = estimate_dimension,
    .run = run_dimension,
};
