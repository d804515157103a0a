/* Silhouettes (Rousseeuw 1987). The points are laid out by cluster, so that each mean distance is
 * a sum over one run of them. */
#include "algorithms/hac/axis-distances.h"
#include "algorithms/judge/judging.h"
#include "algorithms/random.h"
#include "core/memory.h"
#include "core/sort.h"
#include <math.h>

#define LEAST_SAMPLE 500
#define BAND 16 /* whole tiles */

typedef struct {
    gint32 count, clusters;
    gint64 *members;    /* by position */
    gint32 *cluster_of; /* by position, from 0 */
    gint32 *starts;     /* by cluster, and one more */
    CopAxisDistances distances;
} Layout;

static void clear_layout(Layout *layout)
{
    cop_axis_distances_clear(&layout->distances);
    g_free(layout->members);
    g_free(layout->cluster_of);
    g_free(layout->starts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, clear_layout)

static gboolean lay_out(Layout *layout, const gint64 *labels, gint64 length, int threads,
                        GError **error)
{
    g_autofree CopKeyed *items = cop_new(CopKeyed, length, error);
    layout->members = cop_new(gint64, length, error);
    layout->cluster_of = cop_new(gint32, length, error);
    layout->starts = cop_new(gint32, length + 1, error);
    if (!items || !layout->members || !layout->cluster_of || !layout->starts)
        return FALSE;
    for (gint32 i = 0; i < length; i++)
        if (labels[i] > 0)
            items[layout->count++] = (CopKeyed){(guint64)labels[i], i, 0};
    if (!cop_sort(items, layout->count, NULL, NULL, threads, error))
        return FALSE;
    for (gint32 i = 0; i < layout->count; i++) {
        layout->clusters += i == 0 || items[i].key != items[i - 1].key;
        layout->members[i] = items[i].first;
        layout->cluster_of[i] = layout->clusters - 1;
        layout->starts[layout->clusters] = i + 1;
    }
    return layout->clusters >= 2 ||
           cop_fail(error, COP_ERROR_INPUT, "silhouettes need at least 2 clusters");
}

/* One point's way through the others. */
typedef struct {
    double sum;    /* over the present cluster */
    double within; /* the mean over its own */
    double nearest;
} Tally;

static void add_distances(const Layout *layout, gint32 position, const double *distances,
                          gint32 first, gint32 end, Tally *tally)
{
    for (gint32 from = first; from < end;) {
        gint32 cluster = layout->cluster_of[from], cluster_end = layout->starts[cluster + 1];
        double sum = tally->sum;
        for (; from < MIN(end, cluster_end); from++)
            sum += from != position ? distances[from - first] : 0;
        tally->sum = from < cluster_end ? sum : 0;
        if (from < cluster_end)
            return;
        double size = cluster_end - layout->starts[cluster];
        if (cluster == layout->cluster_of[position])
            tally->within = size > 1 ? sum / (size - 1) : -1;
        else if (sum / size < tally->nearest || isnan(sum))
            tally->nearest = sum / size;
    }
}

static void measure_band(const Layout *layout, const gint32 *positions, int count,
                         const CopContext *context, double *widths)
{
    gint32 rows[BAND];
    Tally tallies[BAND];
    for (int r = 0; r < BAND; r++) {
        rows[r] = positions[MIN(r, count - 1)];
        tallies[r] = (Tally){.nearest = INFINITY};
    }
    CopTile tile;
    gint32 width = layout->distances.width;
    for (gint32 first = 0; first < layout->count && !cop_context_is_cancelled(context);
         first += width) {
        gint32 end = MIN(first + width, layout->count);
        for (int r = 0; r < count; r++) {
            if (r % COP_TILE_ROWS == 0)
                cop_axis_distances_measure(&layout->distances, rows + r, first, end - first, tile);
            add_distances(layout, rows[r], tile[r % COP_TILE_ROWS], first, end, &tallies[r]);
        }
    }
    for (int r = 0; r < count; r++) {
        double a = tallies[r].within, b = tallies[r].nearest;
        widths[r] = a < 0 || a == b ? 0 : (b - a) / fmax(a, b);
    }
}

static gboolean sort_within_clusters(CopSilhouettes *silhouettes, const Layout *layout,
                                     const gint32 *positions, int threads, GError **error)
{
    g_autofree double *widths = g_steal_pointer(&silhouettes->widths);
    g_autofree CopKeyed *items = cop_new(CopKeyed, silhouettes->count, error);
    silhouettes->widths = cop_new(double, silhouettes->count, error);
    silhouettes->members = cop_new(gint64, silhouettes->count, error);
    if (!items || !silhouettes->widths || !silhouettes->members)
        return FALSE;
    for (gint32 i = 0; i < silhouettes->count; i++) {
        if (isnan(widths[i]))
            return cop_judging_refuse_gaps(error);
        silhouettes->mean += widths[i] / (double)silhouettes->count;
        items[i] = (CopKeyed){(guint64)layout->cluster_of[positions[i]] << 32 |
                                  (guint64)((1 - widths[i]) * G_MAXINT32),
                              i, 0};
    }
    if (!cop_sort(items, silhouettes->count, NULL, NULL, threads, error))
        return FALSE;
    for (gint32 i = 0; i < silhouettes->count; i++) {
        silhouettes->members[i] = layout->members[positions[items[i].first]];
        silhouettes->widths[i] = widths[items[i].first];
    }
    return TRUE;
}

static gint64 sample_size(const CopResult *result, CopAxis axis, gint64 count, gint64 sample)
{
    double each =
        (double)count * (double)(cop_matrix_get_length(cop_result_get_matrix(result), !axis) + 16);
    if (sample == COP_SAMPLE_AUTOMATIC)
        sample = MAX((gint64)(COP_JUDGING_WORK / each), LEAST_SAMPLE);
    return MIN(sample, count);
}

CopSilhouettes *cop_judge_silhouettes(const CopResult *result, CopAxis axis, const gint64 *labels,
                                      gint64 sample, const CopWatch *watch, GError **error)
{
    g_autoptr(CopContext) context = cop_context_for_watch(watch, "silhouettes");
    g_auto(Layout) layout = {0};
    gint64 length = cop_matrix_get_length(cop_result_get_matrix(result), axis);
    if (!lay_out(&layout, labels, length, context->threads, error) ||
        !cop_axis_distances_init(&layout.distances, result, axis, layout.members, layout.count,
                                 context, error))
        return NULL;

    g_autoptr(CopSilhouettes) silhouettes = g_new0(CopSilhouettes, 1);
    gint64 count = silhouettes->count = sample_size(result, axis, layout.count, sample);
    silhouettes->is_sampled = count < layout.count;
    silhouettes->widths = cop_new(double, count, error);
    g_autofree gint32 *positions = cop_new(gint32, count, error);
    if (silhouettes->widths == NULL || positions == NULL)
        return NULL;
    CopRandom random = cop_random_new(cop_judging_seed(result), 0);
    for (gint32 position = 0, picked = 0; picked < count; position++)
        if (cop_random_picks(&random, count - picked, layout.count - position))
            positions[picked++] = position;

#pragma omp parallel for schedule(dynamic) num_threads(context->threads)
    for (gint64 first = 0; first < count; first += BAND) {
        measure_band(&layout, positions + first, (int)MIN(BAND, count - first), context,
                     silhouettes->widths + first);
        cop_context_progress(context, (double)first / (double)count);
    }
    if (!cop_context_continue(context, error) ||
        !sort_within_clusters(silhouettes, &layout, positions, context->threads, error))
        return NULL;
    return g_steal_pointer(&silhouettes);
}

void cop_silhouettes_free(CopSilhouettes *silhouettes)
{
    if (silhouettes == NULL)
        return;
    g_free(silhouettes->members);
    g_free(silhouettes->widths);
    g_free(silhouettes);
}
