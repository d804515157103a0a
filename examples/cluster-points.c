/* Clusters six points that are already in memory, and prints the tree and two clusters.
 *
 *   cc cluster-points.c $(pkg-config --cflags --libs coppice) -o cluster-points
 */
#include <coppice/coppice.h>
#include <stdio.h>

static const double points[][2] = {{0, 0}, {0, 1}, {2, 0}, {10, 10}, {10, 13}, {15, 10}};

static CopResult *cluster(GError **error)
{
    g_autoptr(GBytes) values = g_bytes_new_static(points, sizeof points);
    g_autoptr(CopMatrix) matrix =
        cop_matrix_new(COP_TYPE_F64, G_N_ELEMENTS(points), 2, values, error);
    if (!matrix)
        return NULL;

    /* Parameters have the names and values of the flags of `coppice hac`. */
    g_autoptr(CopJob) job = cop_job_new("hac", error);
    if (!job || !cop_job_set(job, "linkage", "average", error) ||
        !cop_job_set(job, "k", "2", error))
        return NULL;

    cop_job_set_matrix(job, matrix);
    return cop_job_run(job, NULL, NULL, NULL, error);
}

int main(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(CopResult) result = cluster(&error);
    if (!result) {
        fprintf(stderr, "%s\n", error->message);
        return 1;
    }

    gint64 merges, rows;
    const double *tree = cop_result_get_array(result, "row_tree", COP_TYPE_F64, &merges, NULL);
    const gint64 *labels = cop_result_get_array(result, "row_labels", COP_TYPE_I64, &rows, NULL);

    for (const double *merge = tree; merge < tree + 4 * merges; merge += 4)
        printf("%.0f and %.0f merge at %.3f\n", merge[0], merge[1], merge[2]);

    printf("clusters:");
    for (gint64 row = 0; row < rows; row++)
        printf(" %" G_GINT64_FORMAT, labels[row]);
    printf("\n");
    return 0;
}
