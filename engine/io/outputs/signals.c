#include "core/fmri.h"
#include "io/outputs/outputs.h"

static gboolean check_signals(const CopOutput *output, const CopJob *job, GError **error)
{
    if (g_strcmp0(cop_job_get(job, "axis"), "columns") == 0)
        return cop_fail(error, COP_ERROR_USAGE, "--signals needs the rows to be clustered");
    return cop_output_check_cut(output, job, error);
}

static gboolean has_signals(const CopOutput *output, const CopResult *result)
{
    return cop_result_get_labels(result, COP_AXIS_ROWS) != NULL;
}

static CopMatrix *get_signals(const CopResult *result, GError **error)
{
    const CopMatrix *matrix = cop_result_get_matrix(result);
    const gint64 *labels = cop_result_get_labels(result, COP_AXIS_ROWS);
    gint64 clusters = 0;
    for (gint64 row = 0; row < cop_matrix_get_rows(matrix); row++)
        clusters = MAX(clusters, labels[row]);
    double *means = cop_mean_signals(matrix, labels, clusters, error);
    if (!means)
        return NULL;
    g_autoptr(GBytes) values =
        g_bytes_new_take(means, clusters * cop_matrix_get_columns(matrix) * sizeof *means);
    return cop_cluster_matrix_new(result, values, clusters, error);
}

const CopOutput cop_signals_output = {
    .name = "signals",
    .title = "Mean signals",
    .help = "Write the mean of each cluster's rows, such as a parcel's time course, one a row.",
    .formats = cop_cluster_matrix_formats,
    .check = check_signals,
    .is_in = has_signals,
    .absence = "its rows were not cut into clusters",
    .get_matrix = get_signals,
};
