/* Merge height and inertia against the number of clusters. */
#include "algorithms/judge/judging.h"
#include "algorithms/kmeans/kmeans.h"
#include "algorithms/random.h"
#include "core/memory.h"
#include "data/subset.h"
#include <math.h>

#define SAMPLE_VALUES 1000000
#define SAMPLE_FOR_A_CLUSTER 100
#define RESTARTS 3

/* What each cluster has in each column, where some values may be missing. */
typedef struct {
    double count, mean;
} Cell;

/* Returns the inertia of the labelled clusters, by Welford's update. */
static double gather(const CopMatrix *matrix, CopAxis axis, const gint64 *labels, Cell *cells,
                     CopContext *context)
{
    gint64 rows = cop_matrix_get_rows(matrix), columns = cop_matrix_get_columns(matrix);
    double inertia = 0;
    for (gint64 i = 0; i < rows && !cop_context_is_cancelled(context); i++) {
        double part = 0;
        for (gint64 j = 0; j < columns; j++) {
            double value = cop_matrix_get(matrix, i, j);
            Cell *cell = axis == COP_AXIS_ROWS ? &cells[(labels[i] - 1) * columns + j]
                                               : &cells[(labels[j] - 1) * rows + i];
            if (isnan(value))
                continue;
            double step = value - cell->mean;
            cell->mean += step / ++cell->count;
            part += step * (value - cell->mean);
        }
        inertia += part;
        if (i % 256 == 0)
            cop_context_progress(context, (double)i / (double)rows);
    }
    return inertia;
}

/* Returns how much the inertia rises. */
static double merge_cells(Cell *kept, const Cell *gone, gint64 dimensions)
{
    double rise = 0;
    for (gint64 k = 0; k < dimensions; k++) {
        double count = kept[k].count + gone[k].count, step = gone[k].mean - kept[k].mean;
        double share = gone[k].count / fmax(count, 1);
        rise += kept[k].count * share * step * step;
        kept[k] = (Cell){count, kept[k].mean + share * step};
    }
    return rise;
}

static gboolean follow_tree(const CopMatrix *matrix, CopAxis axis, const CopTree *tree,
                            CopCurves *curves, CopContext *context, GError **error)
{
    gint64 n = tree->leaves, dimensions = cop_matrix_get_length(matrix, !axis);
    g_autofree gint64 *labels = cop_tree_cut_count(tree, curves->count, error);
    g_autofree gint64 *label_of_merge = labels != NULL ? cop_new(gint64, n, error) : NULL;
    g_autofree Cell *cells = cop_new(Cell, curves->count * dimensions, error);
    curves->heights = cop_new(double, curves->count, error);
    if (!label_of_merge || !cells || !curves->heights)
        return FALSE;
    curves->inertias[curves->count - 1] = gather(matrix, axis, labels, cells, context);

    for (gint64 i = 0; i < n - 1; i++) {
        gint64 left = (gint64)tree->merges[i].left, right = (gint64)tree->merges[i].right;
        gint64 kept = label_of_merge[i] = left < n ? labels[left] : label_of_merge[left - n];
        gint64 gone = right < n ? labels[right] : label_of_merge[right - n], k = n - 1 - i;
        if (k <= curves->count)
            curves->heights[k - 1] = tree->merges[i].height;
        if (k < curves->count)
            curves->inertias[k - 1] =
                curves->inertias[k] + merge_cells(cells + (kept - 1) * dimensions,
                                                  cells + (gone - 1) * dimensions, dimensions);
    }
    return cop_context_continue(context, error);
}

static CopMatrix *draw_rows(CopMatrix *matrix, gint64 count, guint64 seed, GError **error)
{
    gint64 rows = cop_matrix_get_rows(matrix);
    if (count >= rows)
        return cop_matrix_ref(matrix);
    g_autofree gint64 *picks = cop_new(gint64, count, error);
    CopRandom random = cop_random_new(seed, 0);
    for (gint64 row = 0, picked = 0; picks != NULL && picked < count; row++)
        if (cop_random_picks(&random, count - picked, rows - row))
            picks[picked++] = row;
    return picks != NULL ? cop_matrix_pick(matrix, (CopPick){picks, count}, (CopPick){0}, error)
                         : NULL;
}

static gboolean run_kmeans(const CopResult *result, CopCurves *curves, CopContext *context,
                           GError **error)
{
    CopMatrix *matrix = cop_result_get_matrix(result);
    gint64 wanted = MAX(SAMPLE_VALUES / (cop_matrix_get_columns(matrix) + 16),
                        SAMPLE_FOR_A_CLUSTER * curves->count);
    g_autoptr(CopMatrix) sample = draw_rows(matrix, wanted, cop_judging_seed(result), error);
    if (sample == NULL)
        return FALSE;
    double growth = (double)cop_matrix_get_rows(matrix) / (double)cop_matrix_get_rows(sample);
    curves->is_sampled = growth > 1;

    g_autoptr(CopContext) quiet = cop_context_new(NULL, NULL, context->cancellable);
    for (gint64 k = 1; k <= curves->count; k++) {
        CopKmeansMethod method = {.k = k,
                                  .restarts = RESTARTS,
                                  .most_iterations = 300,
                                  .tolerance = 1e-4,
                                  .seed = cop_judging_seed(result)};
        g_auto(CopKmeans) kmeans = {0};
        g_autoptr(GError) failure = NULL;
        if (cop_kmeans(sample, &method, quiet, NULL, NULL, &kmeans, &failure)) {
            curves->inertias[k - 1] = kmeans.inertia * growth;
        } else if (k > 1 && g_error_matches(failure, COP_ERROR, COP_ERROR_INPUT)) {
            curves->count = k - 1; /* there are no more distinct rows */
        } else {
            g_propagate_error(error, g_steal_pointer(&failure));
            return FALSE;
        }
        cop_context_progress(context, pow((double)k / (double)curves->count, 2));
    }
    return TRUE;
}

CopCurves *cop_judge_curves(const CopResult *result, CopAxis axis, gint64 most,
                            const CopWatch *watch, GError **error)
{
    const CopMatrix *matrix = cop_result_get_matrix(result);
    g_autoptr(CopContext) context = cop_context_for_watch(watch, "inertia");
    g_autoptr(CopCurves) curves = g_new0(CopCurves, 1);
    curves->count = CLAMP(most, 1, cop_matrix_get_length(matrix, axis));
    curves->inertias = cop_new(double, curves->count, error);
    if (curves->inertias == NULL)
        return NULL;

    CopTree tree;
    gboolean ok = cop_result_get_tree(result, axis, &tree)
                      ? follow_tree(matrix, axis, &tree, curves, context, error)
                  : axis == COP_AXIS_ROWS
                      ? run_kmeans(result, curves, context, error)
                      : cop_fail(error, COP_ERROR_USAGE, "the columns were not clustered");
    return ok ? g_steal_pointer(&curves) : NULL;
}

void cop_curves_free(CopCurves *curves)
{
    if (curves == NULL)
        return;
    g_free(curves->heights);
    g_free(curves->inertias);
    g_free(curves);
}
