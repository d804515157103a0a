#include "io/outputs/outputs.h"

static gboolean has_centers(const CopOutput *output, const CopResult *result)
{
    return cop_result_get_array(result, "centers", COP_TYPE_F64, NULL, NULL) != NULL;
}

static CopMatrix *get_centers(const CopResult *result, GError **error)
{
    gint64 rows, columns;
    const double *centers = cop_result_get_array(result, "centers", COP_TYPE_F64, &rows, &columns);
    g_autoptr(GBytes) values = g_bytes_new_with_free_func(centers, rows * columns * sizeof *centers,
                                                          (GDestroyNotify)cop_result_unref,
                                                          cop_result_ref((CopResult *)result));
    return cop_cluster_matrix_new(result, values, rows, error);
}

const CopOutput cop_centers_output = {
    .name = "centers",
    .title = "Centres",
    .help = "Write the centre of each cluster, one a row.",
    .formats = cop_cluster_matrix_formats,
    .is_in = has_centers,
    .absence = "only k-means gives them",
    .get_matrix = get_centers,
};
