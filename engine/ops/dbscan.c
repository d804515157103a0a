#include "algorithms/join/dbscan.h"
#include "ops/joining.h"
#include "ops/operations.h"

static const CopParam params[] = {
    COP_DISTANCE_PARAMS,
    {.name = "min-points",
     .title = "Least points",
     .type = COP_PARAM_INT,
     .placeholder = "N",
     .fallback = "5",
     .minimum = 1,
     .maximum = G_MAXINT32,
     .help = "A core row has at least this many rows within ε, counting itself."},
    COP_INDEX_PARAMS,
    {0},
};

static CopEstimate estimate_dbscan(const CopJob *job, CopShape shape, int threads, double available)
{
    CopEstimate estimate = cop_estimate_join(job, shape, threads);
    estimate.bytes += (double)shape.rows * COP_DBSCAN_BYTES_PER_ROW;
    return estimate;
}

static void summarise(const gint64 *labels, gint64 least_points, CopResult *result)
{
    gint64 rows = 0, clusters = 0, noise = 0, cores = 0;
    const gint64 *counts =
        cop_result_get_array(result, "neighbor_counts", COP_TYPE_I64, &rows, NULL);
    for (gint64 row = 0; row < rows; row++) {
        clusters = MAX(clusters, labels[row]);
        noise += labels[row] == 0;
        cores += counts[row] + 1 >= least_points;
    }
    JsonObject *summary = cop_result_get_summary(result);
    json_object_set_int_member(summary, "clusters", clusters);
    json_object_set_int_member(summary, "core_points", cores);
    json_object_set_int_member(summary, "noise", noise);
}

static gboolean run_dbscan(const CopJob *job, CopContext *context, CopResult *result,
                           GError **error)
{
    g_auto(CopJoinPoints) points = {0};
    g_auto(CopJoin) join = {0};
    if (!cop_begin_join(&points, &join, result, context, error))
        return FALSE;
    cop_context_begin_phase(context, "count neighbours");
    g_autofree gint32 *counts = cop_join_count(&join, error);
    gint64 least_points = cop_job_get_int(job, "min-points");
    gint64 *labels = counts != NULL ? cop_dbscan(&join, counts, least_points, error) : NULL;
    if (labels == NULL)
        return FALSE;
    g_autoptr(GBytes) values = g_bytes_new_take(labels, (gsize)points.rows.count * sizeof *labels);
    cop_result_set_array(result, "row_labels", COP_TYPE_I64, points.rows.count, 1, values);
    if (!cop_store_counts(&join, counts, result, error))
        return FALSE;
    summarise(labels, least_points, result);
    return TRUE;
}

const CopOperation cop_dbscan_operation = {
    .name = "dbscan",
    .title = "DBSCAN",
    .help = "Find the dense groups of rows, and leave the rest as noise.",
    .params = params,
    .outputs = (const char *const[]){"labels", NULL},
    .check = cop_check_distance_params,
    .estimate = estimate_dbscan,
    .run = run_dbscan,
};
