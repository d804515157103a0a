#include "algorithms/distances/distances.h"
#include "core/result.h"
#include "core/tuning.h"
#include "ops/operations.h"

static const char *const precision_names[] = {"f32", "f64", NULL};

static const CopParam params[] = {
    {.name = "metric",
     .title = "Metric",
     .type = COP_PARAM_CHOICE,
     .choices = cop_metric_names,
     .fallback = "euclidean",
     .help = "How the distance between two rows is measured."},
    {.name = "p",
     .title = "Exponent",
     .type = COP_PARAM_REAL,
     .placeholder = "P",
     .fallback = "2",
     .minimum = 0.1,
     .maximum = 1000,
     .only_if = "metric=minkowski",
     .help = "The exponent of the Minkowski metric."},
    {.name = "precision",
     .title = "Precision",
     .type = COP_PARAM_CHOICE,
     .choices = precision_names,
     .fallback = "f64",
     .help = "Single precision takes half the space, and has a relative error of at most 1e-4."},
    {.name = "summary-only",
     .title = "Keep no matrix",
     .type = COP_PARAM_FLAG,
     .fallback = "false",
     .help = "Keep only the least, greatest and mean distance, which needs little memory."},
    {.name = "block",
     .title = "Block of rows",
     .type = COP_PARAM_INT,
     .placeholder = "N",
     .minimum = 1,
     .maximum = COP_LARGEST_BLOCK,
     .unset_title = "Automatic",
     .advanced = TRUE,
     .help = "The rows along the side of a tile; fewer if the memory is short."},
    {.name = "column-block",
     .title = "Block of columns",
     .type = COP_PARAM_INT,
     .placeholder = "N",
     .minimum = 1,
     .maximum = COP_LARGEST_BLOCK,
     .unset_title = "Automatic",
     .advanced = TRUE,
     .help = "The most columns that are multiplied at a time."},
    {0},
};

/* The matrix is streamed only if it has to be, so that a result holds it whenever it can. */
static CopDistancePlan choose_plan(const CopJob *job, const CopDistanceMethod *method,
                                   CopShape shape, int threads, double available)
{
    const gboolean can_stream = cop_sink_takes(cop_job_get_sink(job, "distances"));
    const CopDistanceFate unkept = can_stream ? COP_DISTANCES_STREAMED : COP_DISTANCES_TALLIED;
    const CopDistanceFate wanted =
        cop_job_get_flag(job, "summary-only") ? unkept : COP_DISTANCES_KEPT;
    CopDistancePlan plan = cop_distances_plan(method, shape, wanted, threads, available);
    if (can_stream && (plan.bytes > available || plan.tiling.lean)) {
        CopDistancePlan streamed = cop_distances_plan(method, shape, unkept, threads, available);
        return streamed.bytes < plan.bytes || streamed.bytes <= available ? streamed : plan;
    }
    return plan;
}

static CopEstimate estimate_dist(const CopJob *job, CopShape shape, int threads, double available)
{
    const CopDistanceMethod method = cop_distance_method_of(job, shape.rows, NULL);
    const CopDistancePlan plan = choose_plan(job, &method, shape, threads, available);
    return (CopEstimate){plan.bytes, plan.fate != COP_DISTANCES_KEPT
                                         ? NULL
                                         : "use --summary-only, or write the distances to a .npy "
                                           "or .h5 file as they are computed"};
}

static gboolean check_size(const CopJob *job, gint64 rows, GError **error)
{
    if (rows < 2)
        return cop_fail(error, COP_ERROR_INPUT,
                        "distances need at least 2 rows, but there is only %" G_GINT64_FORMAT,
                        rows);
    if (rows > COP_DISTANCES_MOST_ROWS)
        return cop_fail(error, COP_ERROR_INPUT, "at most %d rows can be measured",
                        COP_DISTANCES_MOST_ROWS);
    /* Text takes at least a digit and a tab for each pair, twice. */
    CopStagedFile *file = cop_job_get_sink(job, "distances");
    gsize size = cop_sink_takes(file) ? cop_type_size(cop_distance_precision_of(job)) : 4;
    return file == NULL ||
           cop_sink_check_space(file, (double)cop_triangle_length(rows) * (double)size, error);
}

static void summarise(const CopJob *job, const CopDistancePlan *plan, const CopMeasure *measure,
                      const CopTally *tally, JsonObject *summary)
{
    static const char *const fates[] = {"memory", "file", "none"};
    const gboolean multiplies = cop_measure_suits_products(measure);
    json_object_set_string_member(summary, "metric", cop_job_get(job, "metric"));
    json_object_set_string_member(summary, "precision", cop_job_get(job, "precision"));
    json_object_set_string_member(summary, "algorithm", multiplies ? "products" : "differences");
    json_object_set_int_member(summary, "block", plan->tiling.block);
    if (multiplies)
        json_object_set_int_member(summary, "column_block", plan->tiling.depth);
    json_object_set_string_member(summary, "storage", fates[plan->fate]);
    if (plan->fate == COP_DISTANCES_STREAMED) {
        g_autofree char *name =
            g_filename_display_name(cop_staged_file_get_path(cop_job_get_sink(job, "distances")));
        json_object_set_string_member(summary, "streamed_to", name);
    }
    json_object_set_int_member(summary, "pairs", tally->count);
    json_object_set_double_member(summary, "min", tally->minimum);
    json_object_set_double_member(summary, "max", tally->maximum);
    json_object_set_double_member(summary, "mean", cop_tally_get_mean(tally));
}

static gboolean run_dist(const CopJob *job, CopContext *context, CopResult *result, GError **error)
{
    const CopMatrix *matrix = cop_result_get_matrix(result);
    const CopShape shape = cop_matrix_get_shape(matrix);
    if (!check_size(job, shape.rows, error))
        return FALSE;
    const CopDistanceMethod method = cop_distance_method_of(job, shape.rows, context);
    const CopDistancePlan plan =
        choose_plan(job, &method, shape, context->threads, context->budget - context->held);
    if (!cop_context_check_memory(context, plan.bytes, "the distance matrix", error))
        return FALSE;

    CopStagedFile *file = cop_job_get_sink(job, "distances");
    const gboolean streams = plan.fate == COP_DISTANCES_STREAMED;
    g_autoptr(CopSink) sink = streams ? cop_distances_open_sink(result, file, error) : NULL;
    if (streams && sink == NULL)
        return FALSE;
    g_autoptr(GBytes) values = NULL;
    CopTally tally;
    cop_context_begin_phase(context, "distances");
    if (!cop_distances_run(matrix, &method, &plan, sink, &values, &tally, context, error) ||
        (streams && !cop_staged_file_finish(file, error)))
        return FALSE;

    if (values != NULL)
        cop_result_set_array(result, "distances", plan.tiling.precision, tally.count, 1, values);
    const CopMeasure measure = cop_row_cloud_measure(&method, shape);
    json_object_set_string_member(cop_result_get_summary(result), "kernels", context->device->name);
    summarise(job, &plan, &measure, &tally, cop_result_get_summary(result));
    return TRUE;
}

const CopOperation cop_dist_operation = {
    .name = "dist",
    .title = "Distance matrix",
    .help = "Measure the distance between every two rows.",
    .params = params,
    .outputs = (const char *const[]){"distances", NULL},
    .estimate = estimate_dist,
    .run = run_dist,
};
