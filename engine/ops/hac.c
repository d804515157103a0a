#include "algorithms/hac/hac.h"
#include "core/result-trees.h"
#include "data/matrix.h"
#include "ops/operations.h"
#include "parallel/device.h"
#include <math.h>

enum {
    ON_ROWS,
    ON_COLUMNS,
    ON_BOTH
};

static const char *const axis_names[] = {"rows", "columns", "both", NULL};
static const char *const algorithm_names[] = {"auto", "matrix", NULL};

static const CopParam params[] = {
    {.name = "axis",
     .title = "Cluster",
     .type = COP_PARAM_CHOICE,
     .choices = axis_names,
     .fallback = "rows",
     .help = "What to cluster."},
    {.name = "linkage",
     .title = "Linkage",
     .type = COP_PARAM_CHOICE,
     .choices = cop_linkage_names,
     .fallback = "ward",
     .help = "How the distance between two clusters is measured."},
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
     .only_if = "metric=minkowski|column-metric=minkowski",
     .help = "The exponent of the Minkowski metric."},
    {.name = "k",
     .title = "Clusters",
     .type = COP_PARAM_INT,
     .placeholder = "K",
     .minimum = 1,
     .maximum = G_MAXINT32,
     .unset_title = "No cut",
     .help = "Cut the tree into exactly this many clusters."},
    {.name = "height",
     .title = "Cut height",
     .type = COP_PARAM_REAL,
     .placeholder = "H",
     .minimum = 0,
     .maximum = INFINITY,
     .unset_title = "No cut",
     .advanced = TRUE,
     .help = "Cut the tree so that no cluster has a merge above this height."},
    {.name = "column-linkage",
     .title = "Column linkage",
     .type = COP_PARAM_CHOICE,
     .choices = cop_linkage_names,
     .unset_title = "As for rows",
     .only_if = "axis=both",
     .advanced = TRUE,
     .help = "The columns' linkage, if not that of the rows."},
    {.name = "column-metric",
     .title = "Column metric",
     .type = COP_PARAM_CHOICE,
     .choices = cop_metric_names,
     .unset_title = "As for rows",
     .only_if = "axis=both",
     .advanced = TRUE,
     .help = "The columns' metric, if not that of the rows."},
    {.name = "column-k",
     .title = "Column clusters",
     .type = COP_PARAM_INT,
     .placeholder = "K",
     .minimum = 1,
     .maximum = G_MAXINT32,
     .unset_title = "No cut",
     .only_if = "axis=both",
     .help = "Cut the columns' tree into exactly this many clusters."},
    {.name = "column-height",
     .title = "Column cut height",
     .type = COP_PARAM_REAL,
     .placeholder = "H",
     .minimum = 0,
     .maximum = INFINITY,
     .unset_title = "No cut",
     .only_if = "axis=both",
     .advanced = TRUE,
     .help = "Cut the columns' tree at this height."},
    {.name = "algorithm",
     .title = "Algorithm",
     .type = COP_PARAM_CHOICE,
     .choices = algorithm_names,
     .fallback = "auto",
     .advanced = TRUE,
     .help = "The fastest plan that fits, or the traditional method on the whole distance matrix."},
    {0},
};

static gboolean clusters_axis(const CopJob *job, CopAxis axis)
{
    return cop_job_get_choice(job, "axis") != (axis == COP_AXIS_ROWS ? ON_COLUMNS : ON_ROWS);
}

static gboolean check_axis(const CopJob *job, CopAxis axis, GError **error)
{
    g_autofree char *count = cop_axis_key(job, axis, '-', "k");
    g_autofree char *height = cop_axis_key(job, axis, '-', "height");
    if (cop_job_is_set(job, count) && cop_job_is_set(job, height)) {
        g_autofree char *flag = cop_param_flag(cop_job_find_param(job, count));
        return cop_fail(error, COP_ERROR_USAGE, "%s and --%s both cut the tree: give one of them",
                        flag, height);
    }
    CopHacMethod method = cop_hac_method_of(job, axis);
    if (!cop_linkage_works_on_squares(method.linkage) || method.metric == COP_METRIC_EUCLIDEAN)
        return TRUE;
    g_autofree char *linkage = cop_axis_key(job, axis, '-', "linkage");
    return cop_fail(error, COP_ERROR_USAGE,
                    "%s linkage needs the euclidean metric, not %s; use --%s average, or euclidean "
                    "with --scale %s, which orders distances as correlation does",
                    cop_linkage_names[method.linkage], cop_metric_names[method.metric], linkage,
                    axis_names[axis]);
}

static gboolean check_hac(const CopJob *job, GError **error)
{
    for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++)
        if (clusters_axis(job, axis) && !check_axis(job, axis, error))
            return FALSE;
    return TRUE;
}

static CopEstimate estimate_hac(const CopJob *job, CopShape shape, int threads, double available)
{
    /* The axes run one after the other. The rows' tree and labels outlive their run. */
    CopEstimate peak = {0};
    double kept = 0;
    for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++) {
        if (!clusters_axis(job, axis))
            continue;
        CopHacMethod method = cop_hac_method_of(job, axis);
        CopEstimate estimate = cop_hac_estimate(&method, shape, axis, threads, available - kept);
        estimate.bytes += kept;
        if (estimate.bytes > peak.bytes)
            peak = estimate;
        kept = (double)shape.rows * (sizeof(CopMerge) + sizeof(gint64));
    }
    return peak;
}

static gboolean check_size(const CopJob *job, const CopMatrix *matrix, CopAxis axis, GError **error)
{
    gint64 length = cop_matrix_get_length(matrix, axis);
    if (length < 2)
        return cop_fail(error, COP_ERROR_INPUT,
                        "clustering needs at least 2 %s, but there is only %" G_GINT64_FORMAT,
                        axis_names[axis], length);
    if (length > COP_HAC_MOST_POINTS)
        return cop_fail(error, COP_ERROR_INPUT, "at most %d %s can be clustered",
                        COP_HAC_MOST_POINTS, axis_names[axis]);
    g_autofree char *name = cop_axis_key(job, axis, '-', "k");
    if (cop_job_get_int(job, name) > length)
        return cop_fail(error, COP_ERROR_INPUT,
                        "%s clusters were asked for, but there are only %" G_GINT64_FORMAT " %s",
                        cop_job_get(job, name), length, axis_names[axis]);
    return TRUE;
}

static void summarise(const CopJob *job, CopAxis axis, const char *name, const char *value,
                      CopResult *result)
{
    g_autofree char *key = cop_axis_key(job, axis, '_', name);
    json_object_set_string_member(cop_result_get_summary(result), key, value);
}

static gboolean run_axis(const CopJob *job, CopAxis axis, CopContext *context, CopResult *result,
                         GError **error)
{
    cop_context_begin_phase(context, axis == COP_AXIS_ROWS ? "cluster rows" : "cluster columns");
    CopHacMethod method = cop_hac_method_of(job, axis);
    const char *plan = NULL;
    CopMerge *merges = cop_hac(cop_result_get_matrix(result), axis, &method, context, &plan, error);
    if (merges == NULL)
        return FALSE;
    cop_result_take_tree(result, axis, merges);
    summarise(job, axis, "linkage", cop_linkage_names[method.linkage], result);
    summarise(job, axis, "metric", cop_metric_names[method.metric], result);
    summarise(job, axis, "algorithm", plan, result);
    return cop_result_apply_cut(result, axis, error);
}

static gboolean run_hac(const CopJob *job, CopContext *context, CopResult *result, GError **error)
{
    for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++)
        if (clusters_axis(job, axis) &&
            !check_size(job, cop_result_get_matrix(result), axis, error))
            return FALSE;
    json_object_set_string_member(cop_result_get_summary(result), "kernels", context->device->name);
    for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++)
        if (clusters_axis(job, axis) && !run_axis(job, axis, context, result, error))
            return FALSE;
    return TRUE;
}

const CopOperation cop_hac_operation = {
    .name = "hac",
    .title = "Hierarchical clustering",
    .help = "Cluster rows, columns or both into a dendrogram.",
    .params = params,
    .outputs =
        (const char *const[]){"tree", "labels", "column-tree", "column-labels", "signals", NULL},
    .check = check_hac,
    .estimate = estimate_hac,
    .run = run_hac,
};
